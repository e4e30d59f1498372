<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ProposalStep">
        <div class="o_sam_later_step d-flex flex-column gap-1 border-top p-2" t-att-class="{ 'opacity-50': isOver }">
            <div>
                <span class="badge rounded-pill text-bg-secondary me-1" t-esc="props.step.number"/>
                <strong t-esc="props.step.names.slice(0, state.limit).join(', ')"/>
                <span class="text-muted ms-1" t-esc="props.step.label"/>
                <em t-if="isOver" class="ms-1">Not done</em>
            </div>
            <t t-foreach="shownDeeds" t-as="deed" t-key="deed_index">
                <t t-call="ai_sam_base.ProposalDeed">
                    <t t-set="isPreview" t-value="!isOver"/>
                    <t t-set="isEditable" t-value="!isOver and props.state !== 'running'"/>
                </t>
            </t>
            <button t-if="total > state.limit" class="o_sam_step_more btn btn-link btn-sm" t-on-click="showMore" t-esc="moreLabel"/>
        </div>
    </t>
</templates>
