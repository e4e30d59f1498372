<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ProposalMessage">
        <div class="o_sam_message d-flex flex-column gap-1 border rounded bg-100 p-2">
            <t t-if="props.isEditable and props.message.key">
                <input class="o_sam_message_subject form-control form-control-sm fw-bold" aria-label="Subject" placeholder="Subject" t-att-value="text.subject" t-att-readonly="cardState.isBusy" t-on-input="(event) => this.edit({ subject: event.target.value })" t-on-change="drafts.save"/>
                <textarea t-ref="body" class="o_sam_message_body form-control form-control-sm" aria-label="Message" t-att-value="text.body" t-att-readonly="cardState.isBusy" t-on-input="(event) => this.edit({ body: event.target.value })" t-on-change="drafts.save"/>
            </t>
            <t t-else="">
                <strong t-esc="props.message.subject"/>
                <div class="text-prewrap" t-esc="props.message.body"/>
            </t>
            <div t-if="!props.message.key" class="text-muted">It waits for you to see its recipients.</div>
            <div t-if="props.message.unverified.length" class="o_sam_message_unverified alert alert-warning px-2 py-1 m-0">
                SAM could not verify these figures: <t t-esc="props.message.unverified.join('; ')"/>
            </div>
        </div>
    </t>
</templates>
