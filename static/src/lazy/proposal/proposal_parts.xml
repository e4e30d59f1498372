<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ProposalDeed">
        <div class="o_sam_proposal_deed d-flex flex-column gap-1">
            <div>
                <i class="fa fa-fw me-1" t-att-class="{ 'fa-archive': deed.kind === 'archive', 'fa-hand-pointer-o': deed.kind === 'button', 'fa-sticky-note-o': deed.kind === 'note', 'fa-clock-o': deed.kind === 'activity', 'fa-paperclip': deed.kind === 'attachment', 'fa-envelope-o': deed.kind === 'message', 'fa-pencil': deed.kind === 'edit' }" aria-hidden="true"/>
                <span class="fw-bold" t-esc="deed.label"/>
            </div>
            <!-- Once a button is pressed, what it really did takes the place of what was foreseen. -->
            <t t-if="isPreview or deed.kind !== 'button'">
                <div t-if="deed.text" class="text-prewrap" t-esc="deed.text"/>
                <t t-if="deed.dialog" t-call="ai_sam_base.ProposalDialog"><t t-set="dialog" t-value="deed.dialog"/></t>
                <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="deed.rows"/></t>
                <t t-if="deed.may_email?.length">
                    <t t-set="names" t-value="deed.may_email.map((one) => one.name).join(', ')"/>
                    <details t-if="deed.may_email.length > 10" class="o_sam_may_email text-muted">
                        <summary>Customers, vendors and followers whom Odoo may email: <t t-esc="deed.may_email.length"/></summary>
                        <t t-esc="names"/>
                    </details>
                    <div t-else="" class="o_sam_may_email text-muted"><i class="fa fa-fw fa-envelope-o me-1" aria-hidden="true"/>Odoo may email: <t t-esc="names"/></div>
                </t>
                <ProposalMessage t-if="deed.message" message="deed.message" isEditable="!!isEditable"/>
            </t>
        </div>
    </t>

    <t t-name="ai_sam_base.ProposalDialog">
        <div class="o_sam_dialog d-flex flex-column gap-1 border rounded bg-100 p-2">
            <div t-if="dialog.title" class="fw-bold" t-esc="dialog.title"/>
            <div t-foreach="dialog.texts" t-as="text" t-key="text_index" t-esc="text"/>
            <div t-foreach="dialog.warnings" t-as="warning" t-key="warning_index" class="alert alert-warning text-prewrap px-2 py-1 m-0" t-esc="warning"/>
            <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="dialog.rows"/></t>
            <t t-call="ai_sam_base.ProposalLines"><t t-set="lines" t-value="dialog.lines"/></t>
            <div t-if="isPreview" class="o_sam_dialog_button text-muted">
                <t t-if="dialog.button">SAM confirms it with: <strong t-esc="dialog.button"/></t>
                <t t-else="">You complete this dialog yourself.</t>
            </div>
        </div>
    </t>

    <t t-name="ai_sam_base.ProposalLines">
        <div t-foreach="lines" t-as="line" t-key="line_index" class="o_sam_proposal_line border-start border-2 ps-2" t-att-class="{ 'border-success': line.kind === 'add', 'border-danger': line.kind === 'remove' }">
            <span t-if="line.kind === 'add'" class="text-success me-1">Add</span>
            <span t-elif="line.kind === 'remove'" class="text-danger me-1">Remove</span>
            <span class="fw-bold" t-esc="line.name or line.label"/>
            <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="line.rows"/></t>
        </div>
    </t>

    <t t-name="ai_sam_base.ProposalRows">
        <dl t-if="shown.length" class="o_sam_proposal_rows m-0">
            <t t-foreach="shown" t-as="row" t-key="row_index">
                <dt class="fw-normal text-muted" t-esc="row.label"/>
                <dd class="m-0 text-prewrap">
                    <t t-if="row.old !== null">
                        <del t-if="row.old" class="text-muted" t-esc="row.old"/>
                        <em t-else="" class="text-muted">empty</em>
                        <i class="oi oi-arrow-right text-muted mx-1" role="img" aria-label="becomes"/>
                    </t>
                    <span t-if="row.new" t-att-class="{ 'fw-bold': row.asked }" t-esc="row.new"/>
                    <em t-else="">empty</em>
                    <span t-if="!row.asked and row.old !== null and row.field !== 'amount_total' and !isResult" class="o_sam_side_effect text-info text-nowrap ms-1" title="Odoo changes this as a result">(by Odoo)</span>
                </dd>
            </t>
        </dl>
    </t>
</templates>
