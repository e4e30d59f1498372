<?xml version="1.0" encoding="UTF-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.NodePanel">
        <t t-set="locked" t-value="!props.doc.state.editable"/>
        <t t-set="nameLabel">Name</t>
        <t t-set="parametersLabel">Parameters as JSON</t>
        <div class="d-flex align-items-center gap-3 p-3 border-bottom">
            <NodeIcon look="props.node.look"/>
            <fieldset class="o_sam_node_name flex-grow-1 fw-bold" t-att-disabled="locked">
                <TextInput value="props.form.name" label="'' + nameLabel" onChange.bind="rename"/>
                <div class="small fw-normal text-muted text-truncate" t-att-title="props.form.type">
                    <t t-out="props.node.look.label"/> <t t-out="props.form.version"/>
                </div>
            </fieldset>
            <button type="button" class="btn-close" aria-label="Close" t-on-click="() => props.doc.select([])"/>
        </div>
        <div class="o_sam_node_panel flex-grow-1 overflow-auto p-3">
            <div t-foreach="props.node.issues" t-as="issue" t-key="issue_index" class="alert px-2 py-1 mb-2 small"
                t-att-class="issue.level === 'problem' ? 'alert-danger' : 'alert-info'" t-out="issue.text"/>
            <fieldset class="d-flex flex-column gap-3" t-att-disabled="locked">
                <t t-if="props.form.fields">
                    <ParameterField t-foreach="props.form.fields" t-as="field" t-key="field.path[0]" field="field" set.bind="setParameter"/>
                </t>
                <TextInput t-else="" value="props.form.parameters" json="true" rows="6" label="'' + parametersLabel" onChange.bind="setAllParameters"/>
                <div t-if="!props.node.backdrop" class="d-flex flex-column gap-2 pt-3 border-top">
                    <label class="fw-bold">
                        On Error
                        <select class="form-select form-select-sm" t-on-change="(ev) => this.configure({ on_error: ev.target.value })">
                            <option t-foreach="errorModes" t-as="mode" t-key="mode[0]" t-att-value="mode[0]" t-att-selected="mode[0] === props.form.onError" t-out="mode[1]"/>
                        </select>
                    </label>
                    <label class="form-check">
                        <input type="checkbox" class="form-check-input" t-att-checked="props.form.disabled" t-on-change="(ev) => this.configure({ disabled: ev.target.checked })"/>
                        Skip this node
                    </label>
                </div>
            </fieldset>
        </div>
        <div class="d-flex justify-content-between p-2 border-top">
            <button type="button" class="o_sam_node_ask btn btn-secondary" t-on-click="props.onAsk">Ask SAM about this node</button>
            <button t-if="!locked" type="button" class="o_sam_node_remove btn btn-link text-danger" t-on-click="remove">Delete</button>
        </div>
    </t>

    <t t-name="ai_sam_base.TextInput">
        <t t-set="look" t-value="{'is-invalid': state.refused, 'font-monospace': props.json or props.rows > 5 or text.startsWith('=')}"/>
        <textarea t-if="rows > 1 and !props.password" t-ref="input" class="form-control form-control-sm" t-att-class="look" t-att-rows="rows" spellcheck="false"
            t-att-aria-label="props.label" t-att-placeholder="props.placeholder" t-on-change="onChange"/>
        <input t-else="" t-ref="input" class="form-control form-control-sm" t-att-class="look" t-att-type="props.password ? 'password' : 'text'"
            t-att-autocomplete="props.password ? 'new-password' : 'off'" t-att-list="props.list"
            t-att-aria-label="props.label" t-att-placeholder="props.placeholder" t-on-change="onChange"/>
    </t>

    <t t-name="ai_sam_base.ParameterField">
        <t t-set="field" t-value="props.field"/>
        <div class="o_sam_parameter" t-att-data-name="field.path.join('.')">
            <div class="d-flex align-items-center gap-2">
                <input t-if="kind === 'boolean'" t-att-id="id" type="checkbox" class="form-check-input m-0 flex-shrink-0" t-att-checked="!!field.value"
                    t-on-change="(ev) => this.set(ev.target.checked)"/>
                <label class="fw-bold" t-att-for="id"><t t-out="field.label"/><span t-if="field.required" class="text-danger"> *</span></label>
                <i t-if="field.help" class="fa fa-question-circle text-muted" t-att-data-tooltip="field.help"/>
                <span class="flex-grow-1"/>
                <button t-if="canSwitch" type="button" class="o_sam_parameter_mode btn btn-link btn-sm p-0" t-on-click="toggleMode">
                    <t t-if="isSimple and kind === 'text'">Value</t>
                    <t t-elif="isSimple">Expression</t>
                    <t t-elif="state.raw">Form</t>
                    <t t-else="">JSON</t>
                </button>
                <t t-if="props.removable" t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="field.path"/></t>
            </div>
            <t t-if="kind !== 'boolean'" t-call="ai_sam_base.ParameterField.{{kind}}"/>
        </div>
    </t>

    <t t-name="ai_sam_base.ParameterRemove">
        <button type="button" class="btn btn-link btn-sm p-0 text-muted align-self-end" title="Remove" aria-label="Remove" t-on-click="() => this.props.set(path, undefined)">
            <i class="fa fa-trash-o"/>
        </button>
    </t>

    <t t-name="ai_sam_base.ParameterField.text">
        <TextInput value="field.value" label="field.label" placeholder="field.placeholder" rows="field.rows" password="field.password" list="id + '_options'" onChange.bind="setText"/>
        <datalist t-att-id="id + '_options'">
            <option t-foreach="field.options or []" t-as="option" t-key="option_index" t-att-value="option[0]" t-out="option[1]"/>
        </datalist>
    </t>

    <t t-name="ai_sam_base.ParameterField.json">
        <TextInput value="field.value" label="field.label" json="true" rows="3" onChange="(value) => this.set(value)"/>
    </t>

    <t t-name="ai_sam_base.ParameterField.choice">
        <select t-att-id="id" class="form-select form-select-sm" t-on-change="(ev) => this.set(field.options[ev.target.value][0])">
            <option t-if="isUnlisted" selected="selected" disabled="disabled" t-out="field.value"/>
            <option t-foreach="field.options" t-as="option" t-key="option_index" t-att-value="'' + option_index" t-att-selected="isChosen(option[0])" t-out="option[1]"/>
        </select>
    </t>

    <t t-name="ai_sam_base.ParameterField.choices">
        <div class="o_sam_parameter_choices overflow-auto">
            <label t-foreach="field.options" t-as="option" t-key="option_index" class="form-check">
                <input type="checkbox" class="form-check-input" t-att-checked="isChosen(option[0])" t-on-change="() => this.toggleChoice(option[0])"/>
                <t t-out="option[1]"/>
            </label>
        </div>
    </t>

    <t t-name="ai_sam_base.ParameterField.locator">
        <div class="d-flex gap-2">
            <select t-if="field.modes.length" t-att-id="id" class="form-select form-select-sm w-auto" t-on-change="(ev) => this.setLocator({ mode: ev.target.value })">
                <option t-foreach="field.modes" t-as="mode" t-key="mode[0]" t-att-value="mode[0]" t-att-selected="mode[0] === locator.mode" t-att-disabled="mode[0] === 'list'" t-out="mode[1]"/>
            </select>
            <TextInput value="locator.value" label="field.label" onChange="(value) => this.setLocator({ value })"/>
        </div>
        <div t-if="locator.cachedResultName" class="small text-muted" t-out="locator.cachedResultName"/>
    </t>

    <t t-name="ai_sam_base.ParameterField.collection">
        <div class="o_sam_parameter_group">
            <ParameterField t-foreach="field.fields" t-as="child" t-key="child.path.at(-1)" field="child" set="props.set" removable="true"/>
            <select t-if="field.unused.length" t-att-id="id" class="form-select form-select-sm text-muted" t-on-change="addOption">
                <option value="">Add…</option>
                <option t-foreach="field.unused" t-as="option" t-key="option.path.at(-1)" t-att-value="'' + option_index" t-out="option.label"/>
            </select>
        </div>
    </t>

    <t t-name="ai_sam_base.ParameterField.groups">
        <t t-foreach="field.groups" t-as="group" t-key="group_index">
            <div t-foreach="group.rows" t-as="row" t-key="row_index" class="o_sam_parameter_group">
                <ParameterField t-foreach="row.fields" t-as="child" t-key="child.path.at(-1)" field="child" set="props.set"/>
                <t t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="row.path"/></t>
            </div>
            <button t-if="group.many or !group.rows.length" type="button" class="o_sam_parameter_add btn btn-link btn-sm ps-0" t-on-click="() => this.addRow(group)">
                <i class="fa fa-plus me-1"/><t t-out="group.label"/>
            </button>
        </t>
    </t>

    <t t-name="ai_sam_base.ParameterField.conditions">
        <t t-set="valueLabel">Value</t>
        <t t-set="otherLabel">Compared with</t>
        <select t-if="rowsOf('conditions').length > 1" t-att-id="id" class="form-select form-select-sm" t-on-change="(ev) => this.set(ev.target.value, 'combinator')">
            <option value="and" t-att-selected="field.value.combinator !== 'or'">All of these</option>
            <option value="or" t-att-selected="field.value.combinator === 'or'">Any of these</option>
        </select>
        <div t-foreach="rowsOf('conditions')" t-as="row" t-key="row_index" class="o_sam_parameter_group">
            <TextInput value="row.leftValue" label="'' + valueLabel" placeholder="'={{ $json.field }}'" onChange="(text) => this.set(text, 'conditions', row_index, 'leftValue')"/>
            <div class="d-flex gap-2">
                <select class="form-select form-select-sm" aria-label="Type" t-on-change="(ev) => this.setOperator(row, row_index, { type: ev.target.value })">
                    <option t-foreach="field.comparisons" t-as="type" t-key="type" t-att-value="type" t-att-selected="type === row.operator?.type" t-out="wording[type] or type"/>
                </select>
                <select class="form-select form-select-sm" aria-label="Comparison" t-on-change="(ev) => this.setOperator(row, row_index, { operation: ev.target.value })">
                    <option t-foreach="field.comparisons[row.operator?.type] or []" t-as="name" t-key="name" t-att-value="name" t-att-selected="name === row.operator.operation" t-out="wording[name] or name"/>
                </select>
                <t t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="[...field.path, 'conditions', row_index]"/></t>
            </div>
            <TextInput t-if="!field.unary.includes(row.operator?.operation)" value="row.rightValue" label="'' + otherLabel"
                onChange="(text) => this.setTyped(text, row.operator?.type, 'conditions', row_index, 'rightValue')"/>
        </div>
        <button type="button" class="o_sam_parameter_add btn btn-link btn-sm ps-0"
            t-on-click="() => this.append('conditions', { leftValue: '', rightValue: '', operator: { type: 'string', operation: 'equals' } })">
            <i class="fa fa-plus me-1"/>Condition
        </button>
    </t>

    <t t-name="ai_sam_base.ParameterField.assignments">
        <t t-set="nameLabel">Name</t>
        <t t-set="valueLabel">Value</t>
        <div t-foreach="rowsOf('assignments')" t-as="row" t-key="row_index" class="o_sam_parameter_group">
            <div class="d-flex gap-2">
                <TextInput value="row.name" label="'' + nameLabel" placeholder="'' + nameLabel" onChange="(text) => this.set(text, 'assignments', row_index, 'name')"/>
                <select class="form-select form-select-sm w-auto" aria-label="Type" t-on-change="(ev) => this.setFieldType(row, row_index, ev.target.value)">
                    <option t-foreach="field.fieldTypes" t-as="type" t-key="type" t-att-value="type" t-att-selected="type === row.type" t-out="wording[type] or type"/>
                </select>
                <t t-call="ai_sam_base.ParameterRemove"><t t-set="path" t-value="[...field.path, 'assignments', row_index]"/></t>
            </div>
            <TextInput value="row.value" label="'' + valueLabel" placeholder="'' + valueLabel" onChange="(text) => this.setTyped(text, row.type, 'assignments', row_index, 'value')"/>
        </div>
        <button type="button" class="o_sam_parameter_add btn btn-link btn-sm ps-0" t-on-click="() => this.append('assignments', { name: '', value: '', type: 'string' })">
            <i class="fa fa-plus me-1"/>Field
        </button>
    </t>
</templates>
