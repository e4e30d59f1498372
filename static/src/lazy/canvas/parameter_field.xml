<?xml version="1.0" encoding="UTF-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ParameterField">
        <t t-set="field" t-value="props.field"/>
        <div class="o_sam_parameter" t-att-data-name="field.path.join('.')">
            <div class="d-flex align-items-center gap-2">
                <Check t-if="kind === 'boolean'" id="id" value="!!field.value" onChange.bind="set"/>
                <label class="fw-bold" t-att-for="id"><t t-out="field.label"/><span t-if="field.required" class="text-danger"> *</span></label>
                <i t-if="field.help" class="fa fa-question-circle text-muted" t-att-data-tooltip="field.help"/>
                <span class="flex-grow-1"/>
                <button t-if="canSwitch" type="button" class="o_sam_parameter_mode btn btn-link btn-sm p-0" t-on-click="toggleMode">
                    <t t-if="isSimple and holdsExpression">Value</t>
                    <t t-elif="isSimple">Expression</t>
                    <t t-elif="state.raw">Form</t>
                    <t t-else="">JSON</t>
                </button>
                <t t-if="props.removable" t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="props.path"/></t>
            </div>
            <t t-if="kind !== 'boolean'" t-call="ai_sam_base.ParameterField.{{kind}}"/>
        </div>
    </t>

    <t t-name="ai_sam_base.ParameterRemove">
        <button type="button" class="o_sam_parameter_remove btn btn-link btn-sm p-0 text-muted align-self-end" title="Remove" aria-label="Remove"
            t-on-click="(ev) => this.onRowButton(ev, 'remove', path)">
            <i class="fa fa-trash-o"/>
        </button>
    </t>

    <t t-name="ai_sam_base.ParameterField.text">
        <TextInput value="field.value" path="props.path" label="field.label" placeholder="field.placeholder" rows="field.rows" password="field.password"
            list="field.open and field.options?.length ? id + '_options' : undefined" onChange.bind="setText"/>
        <datalist t-att-id="id + '_options'">
            <option t-foreach="field.options or []" t-as="option" t-key="option_index" t-att-value="option[0]" t-out="option[1]"/>
        </datalist>
    </t>

    <t t-name="ai_sam_base.ParameterField.json">
        <TextInput value="field.value" path="props.path" label="field.label" json="true" rows="3" onChange.bind="set"/>
    </t>

    <t t-name="ai_sam_base.ParameterField.choice">
        <Choice id="id" value="field.value" options="options" onChange.bind="set"/>
    </t>

    <t t-name="ai_sam_base.ParameterField.choices">
        <div class="o_sam_parameter_choices overflow-auto">
            <label t-foreach="field.options" t-as="option" t-key="option_index" class="d-flex align-items-center gap-2 py-1">
                <Check value="isChosen(option[0])" onChange="(isChosen) => this.toggleChoice(option[0], isChosen)"/>
                <t t-out="option[1]"/>
            </label>
        </div>
    </t>

    <t t-name="ai_sam_base.ParameterField.locator">
        <div class="d-flex gap-2">
            <Choice t-if="modes.length" id="id" class="'w-auto flex-shrink-0'" value="locator.mode" options="modes" onChange="(mode) => this.setLocator({ mode })"/>
            <TextInput value="locator.value" path="at('value')" label="field.label" onChange="(value) => this.setLocator({ value })"/>
        </div>
        <div t-if="locator.cachedResultName" class="small text-muted" t-out="locator.cachedResultName"/>
    </t>

    <t t-name="ai_sam_base.ParameterField.collection">
        <div class="o_sam_parameter_group">
            <ParameterField t-foreach="field.fields" t-as="child" t-key="child.path.at(-1)" field="child" path="at(child.path.at(-1))" change="props.change" removable="true"/>
            <select t-if="field.unused.length" t-att-id="id" class="form-select form-select-sm text-muted" t-on-change="addOption">
                <option value="">Add…</option>
                <option t-foreach="field.unused" t-as="option" t-key="option.path.at(-1)" t-att-value="'' + option_index" t-out="option.label"/>
            </select>
        </div>
    </t>

    <t t-name="ai_sam_base.ParameterField.groups">
        <t t-foreach="field.groups" t-as="group" t-key="group_index">
            <div t-foreach="groupRows(group)" t-as="item" t-key="item.key" class="o_sam_parameter_group">
                <ParameterField t-foreach="item.row.fields" t-as="child" t-key="child.path.at(-1)" field="child" path="at(...item.path, child.path.at(-1))" change="props.change"/>
                <div class="o_sam_parameter_row_buttons d-flex justify-content-end gap-3">
                    <button t-if="item_index" type="button" class="o_sam_parameter_raise btn btn-link btn-sm p-0 text-muted" title="Move up" aria-label="Move up"
                        t-on-click="(ev) => this.onRowButton(ev, 'raise', this.at(...item.path))">
                        <i class="fa fa-arrow-up"/>
                    </button>
                    <t t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="at(...item.path)"/></t>
                </div>
            </div>
            <button t-if="group.many or !group.rows.length" type="button" class="o_sam_parameter_add btn btn-link btn-sm ps-0"
                t-on-click="(ev) => this.onRowButton(ev, group.many ? 'append' : 'set', this.at(group.path.at(-1)), group.blank)">
                <i class="fa fa-plus me-1"/><t t-out="group.label"/>
            </button>
        </t>
    </t>

    <t t-name="ai_sam_base.ParameterField.conditions">
        <t t-set="valueLabel">Value</t>
        <t t-set="typeLabel">Type</t>
        <t t-set="comparisonLabel">Comparison</t>
        <t t-set="otherLabel">Compared with</t>
        <t t-set="items" t-value="rowsOf('conditions')"/>
        <Choice t-if="items.length > 1" id="id" value="field.value.combinator or 'and'" options="combinators" onChange="(value) => this.set(value, 'combinator')"/>
        <div t-foreach="items" t-as="item" t-key="item.key" class="o_sam_parameter_group">
            <t t-set="operator" t-value="item.row.operator or {}"/>
            <TextInput value="item.row.leftValue" path="at(...item.path, 'leftValue')" label="'' + valueLabel" placeholder="'={{ $json.field }}'" onChange="(text) => this.set(text, ...item.path, 'leftValue')"/>
            <div class="d-flex gap-2">
                <Choice label="'' + typeLabel" value="operator.type" options="worded(Object.keys(field.comparisons))" onChange="(type) => this.setComparedType(item, type)"/>
                <Choice label="'' + comparisonLabel" value="operator.operation" options="worded(field.comparisons[operator.type])"
                    onChange="(name) => this.set(name, ...item.path, 'operator', 'operation')"/>
                <t t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="at(...item.path)"/></t>
            </div>
            <TextInput t-if="!field.unary.includes(operator.operation)" value="item.row.rightValue" path="at(...item.path, 'rightValue')" label="'' + otherLabel"
                onChange="(text) => this.set(text, ...item.path, 'rightValue')"/>
        </div>
        <button type="button" class="o_sam_parameter_add btn btn-link btn-sm ps-0" t-on-click="(ev) => this.onRowButton(ev, 'append', this.at('conditions'), field.blank)">
            <i class="fa fa-plus me-1"/>Condition
        </button>
    </t>

    <t t-name="ai_sam_base.ParameterField.assignments">
        <t t-set="nameLabel">Name</t>
        <t t-set="typeLabel">Type</t>
        <t t-set="valueLabel">Value</t>
        <div t-foreach="rowsOf('assignments')" t-as="item" t-key="item.key" class="o_sam_parameter_group">
            <div class="d-flex gap-2">
                <TextInput value="item.row.name" path="at(...item.path, 'name')" label="'' + nameLabel" placeholder="'' + nameLabel" onChange="(text) => this.set(text, ...item.path, 'name')"/>
                <Choice class="'w-auto flex-shrink-0'" label="'' + typeLabel" value="item.row.type" options="worded(field.fieldTypes)" onChange="(type) => this.set(type, ...item.path, 'type')"/>
                <t t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="at(...item.path)"/></t>
            </div>
            <TextInput value="item.row.value" path="at(...item.path, 'value')" label="'' + valueLabel" placeholder="'' + valueLabel" onChange="(text) => this.set(text, ...item.path, 'value')"/>
        </div>
        <button type="button" class="o_sam_parameter_add btn btn-link btn-sm ps-0" t-on-click="(ev) => this.onRowButton(ev, 'append', this.at('assignments'), field.blank)">
            <i class="fa fa-plus me-1"/>Field
        </button>
    </t>
</templates>
