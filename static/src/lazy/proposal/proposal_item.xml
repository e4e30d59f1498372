<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ProposalItem">
        <div class="o_sam_proposal_item d-flex gap-2 border-top p-2">
            <CheckBox t-if="props.onTick" className="'m-0'" value="props.isTicked" onChange="props.onTick">
                <span class="visually-hidden" t-esc="item.name or item.label"/>
            </CheckBox>
            <div class="d-flex flex-column flex-grow-1 gap-1 min-w-0" t-att-class="{ 'opacity-50': isDimmed }">
                <div>
                    <span t-foreach="props.steps or []" t-as="number" t-key="number" class="badge rounded-pill text-bg-secondary me-1" t-esc="number"/>
                    <span t-if="item.is_new" class="badge text-bg-success me-1">New</span>
                    <a t-if="canOpen" class="o_sam_proposal_record fw-bold" t-att-href="url" t-on-click="open" t-esc="item.name or item.label"/>
                    <strong t-else="" t-esc="item.name"/>
                    <span class="text-muted ms-1" t-esc="item.label"/>
                    <em t-if="wasSkipped and !props.isTicked" class="ms-1">Unticked</em>
                    <em t-elif="wasSkipped" class="ms-1">Not applied</em>
                    <div t-if="item.facts and !item.result" class="text-muted" t-esc="item.facts"/>
                </div>
                <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="rows"/></t>
                <t t-call="ai_sam_base.ProposalLines"><t t-set="lines" t-value="item.lines"/></t>
                <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="totals"/></t>
                <details t-if="defaults.length">
                    <summary class="text-muted">Filled in by Odoo</summary>
                    <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="defaults"/></t>
                </details>
                <t t-foreach="item.deeds" t-as="deed" t-key="deed_index">
                    <t t-call="ai_sam_base.ProposalDeed">
                        <t t-set="isPreview" t-value="isAhead"/>
                        <t t-set="isEditable" t-value="isAhead"/>
                    </t>
                </t>
                <div t-if="recipients" class="o_sam_recipients text-warning-emphasis">
                    <i class="fa fa-fw fa-envelope-o me-1" aria-hidden="true"/>Odoo will email: <t t-esc="recipients"/>
                </div>
                <div t-foreach="isAhead ? item.warnings : []" t-as="warning" t-key="warning_index" class="o_sam_proposal_warning alert alert-warning text-prewrap px-2 py-1 m-0" t-esc="warning"/>
                <div t-if="item.result" class="o_sam_proposal_result">
                    <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="item.result.rows"/><t t-set="isResult" t-value="true"/></t>
                    <div t-if="status">Now: <strong t-esc="status"/></div>
                    <button t-if="item.result.action" class="o_sam_open_result btn btn-link btn-sm p-0" t-on-click="() => sam.navigator.open(item.result.action)">Open the result</button>
                    <t t-foreach="[item.result.error, item.result.remark].concat(item.result.kept or [])" t-as="remark" t-key="remark_index">
                        <div t-if="remark" class="text-warning-emphasis text-prewrap" t-esc="remark"/>
                    </t>
                </div>
            </div>
        </div>
    </t>
</templates>
