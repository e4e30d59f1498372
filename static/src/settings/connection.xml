<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.TestConnection">
        <button type="button" class="o_sam_test_connection btn btn-link ps-0" t-att-disabled="state.isTesting" t-on-click="test">
            <i class="fa fa-fw me-1" t-att-class="state.isTesting ? 'fa-circle-o-notch fa-spin' : 'fa-plug'" aria-hidden="true"/>Test connection
        </button>
        <div t-if="state.result" t-attf-class="o_sam_test_result alert alert-{{ state.result.type }} text-break p-2 mb-0" role="status" t-esc="state.result.message"/>
    </t>

    <t t-name="ai_sam_base.StoredKey">
        <div class="o_sam_stored_key text-muted" role="status">
            <t t-if="state.isRemoved">The key was removed.</t>
            <t t-else="">
                <t t-esc="note"/> <button type="button" class="btn btn-link p-0 align-baseline" t-on-click="remove">Remove it</button>
            </t>
        </div>
    </t>

    <t t-name="ai_sam_base.ModelField" t-inherit="web.CharField" t-inherit-mode="primary">
        <xpath expr="//input" position="attributes">
            <attribute name="t-attf-list">{{ props.name }}_suggestions</attribute>
            <attribute name="t-on-focus">suggest</attribute>
        </xpath>
        <xpath expr="//input" position="after">
            <datalist t-attf-id="{{ props.name }}_suggestions">
                <option t-foreach="suggestions.models" t-as="model" t-key="model.name" t-att-value="model.name" t-esc="model.note"/>
            </datalist>
        </xpath>
    </t>
</templates>
