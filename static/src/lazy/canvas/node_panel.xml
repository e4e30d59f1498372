<?xml version="1.0" encoding="UTF-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.NodePanel">
        <t t-set="locked" t-value="!props.doc.state.editable"/>
        <t t-set="nameLabel">Name</t>
        <t t-set="parametersLabel">Parameters as JSON</t>
        <div class="d-flex align-items-center gap-3 p-3 border-bottom">
            <NodeIcon look="props.node.look"/>
            <fieldset class="o_sam_node_name flex-grow-1 fw-bold" t-att-disabled="locked">
                <TextInput value="props.form.name" path="pathOf('name')" label="'' + nameLabel" oneLine="true" onChange="(name) => this.configure({ name })"/>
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
                    <ParameterField t-foreach="props.form.fields" t-as="field" t-key="field.path[0]" field="field" path="[props.form.id, ...field.path]" change.bind="change"/>
                </t>
                <TextInput t-else="" value="props.form.parameters" path="pathOf('parameters')" json="true" rows="6" label="'' + parametersLabel" onChange.bind="setAllParameters"/>
                <t t-if="!props.node.backdrop" t-call="ai_sam_base.NodeSettings"/>
            </fieldset>
        </div>
        <div class="d-flex justify-content-between p-2 border-top">
            <button type="button" class="o_sam_node_ask btn btn-secondary" t-on-click="props.onAsk">Ask SAM about this node</button>
            <button t-if="!locked" type="button" class="o_sam_node_remove btn btn-link text-danger" t-on-click="remove">Delete</button>
        </div>
    </t>

    <t t-name="ai_sam_base.NodeSettings">
        <t t-set="settings" t-value="props.form.settings"/>
        <t t-set="waitLabel">Milliseconds Between Tries</t>
        <t t-set="notesLabel">Notes</t>
        <div class="o_sam_node_settings d-flex flex-column gap-2 pt-3 border-top">
            <label class="fw-bold" data-name="on_error">
                On Error
                <Choice value="settings.on_error" options="errorModes" onChange="(on_error) => this.configure({ on_error })"/>
            </label>
            <label class="d-flex align-items-center gap-2" data-name="retry_on_fail">
                <Check value="!!settings.retry_on_fail" onChange="(value) => this.configure({ retry_on_fail: value })"/>
                Try again if it fails
            </label>
            <div t-if="settings.retry_on_fail" class="o_sam_parameter_group mt-0">
                <label class="fw-bold" data-name="max_tries">
                    Tries
                    <Choice value="settings.max_tries" options="tries" onChange="(value) => this.configure({ max_tries: value })"/>
                </label>
                <label class="fw-bold" data-name="wait_between_tries">
                    <t t-out="waitLabel"/>
                    <TextInput value="settings.wait_between_tries" path="pathOf('wait_between_tries')" label="'' + waitLabel" oneLine="true" onChange="(text) => this.configure({ wait_between_tries: text || 0 })"/>
                </label>
            </div>
            <label t-foreach="flags" t-as="flag" t-key="flag[0]" class="d-flex align-items-center gap-2" t-att-data-name="flag[0]">
                <Check value="!!settings[flag[0]]" onChange="(value) => this.configure({ [flag[0]]: value })"/>
                <t t-out="flag[1]"/>
            </label>
            <label class="fw-bold" data-name="notes">
                <t t-out="notesLabel"/>
                <TextInput value="settings.notes" path="pathOf('notes')" label="'' + notesLabel" rows="2" onChange="(text) => this.configure({ notes: text })"/>
            </label>
        </div>
    </t>

    <t t-name="ai_sam_base.TextInput">
        <t t-set="look" t-value="{'is-invalid': draft?.refusal, o_sam_masked: props.password, 'font-monospace': props.json or props.rows > 5 or text.startsWith('=')}"/>
        <div class="o_sam_text_field w-100">
            <textarea t-if="isTextArea" t-ref="input" class="o_sam_text form-control form-control-sm" t-att-class="look" t-att-rows="rows" spellcheck="false"
                t-att-aria-label="props.label" t-att-placeholder="props.placeholder" t-on-input="onInput" t-on-change="send" t-on-blur="send" t-on-keydown="onKeydown"/>
            <input t-else="" t-ref="input" type="text" class="o_sam_text form-control form-control-sm" t-att-class="look" autocomplete="off" t-att-list="props.list"
                t-att-aria-label="props.label" t-att-placeholder="props.placeholder" t-on-input="onInput" t-on-change="send" t-on-blur="send" t-on-keydown="onKeydown"/>
            <div t-if="draft?.refusal" class="small fw-normal text-danger" role="alert">
                <div t-out="draft.refusal"/>
                <button type="button" class="btn btn-link btn-sm p-0 me-3" t-on-click="() => drafts.retry(props.path)">Try again</button>
                <button type="button" class="o_sam_text_discard btn btn-link btn-sm p-0" t-on-click="() => drafts.discard(props.path)">Show the saved value</button>
            </div>
        </div>
    </t>

    <t t-name="ai_sam_base.Choice">
        <select t-ref="control" t-att-id="props.id" t-att-aria-busy="waiting.count and 'true' or undefined" class="form-select form-select-sm" t-att-class="props.class" t-att-aria-label="props.label" t-on-change="onChange">
            <option t-if="index === -1" disabled="disabled" t-out="props.value"/>
            <option t-foreach="props.options" t-as="option" t-key="option_index" t-att-value="'' + option[0]" t-out="option[1]"/>
        </select>
    </t>

    <t t-name="ai_sam_base.Check">
        <input t-ref="control" t-att-id="props.id" t-att-aria-busy="waiting.count and 'true' or undefined" type="checkbox" class="form-check-input m-0 flex-shrink-0" t-on-change="onChange"/>
    </t>
</templates>
