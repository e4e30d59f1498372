<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.PinActions">
        <t t-if="pin.question_id" t-call="ai_sam_base.Pinned"/>
        <button t-else="" class="o_sam_pin btn btn-link btn-sm align-self-start p-0 text-muted fw-normal" title="Keep this answer. It is worked out again each time." t-att-disabled="actions.isBusy" t-on-click="(event) => event.detail &lt; 2 and this.keep('pin')">
            <i class="fa fa-thumb-tack me-1" aria-hidden="true"/>Pin
        </button>
    </t>

    <t t-name="ai_sam_base.SchedulePart">
        <section class="o_sam_schedule d-flex flex-column gap-1 p-2 border rounded text-break" aria-label="Schedule" t-on-click.capture="ignoreRepeat">
            <strong t-esc="pin.values.name"/>
            <t t-if="pin.question_id" t-call="ai_sam_base.Pinned"/>
            <t t-else="">
                <div t-foreach="pin.details" t-as="detail" t-key="detail_index" class="small" t-esc="detail"/>
                <button class="o_sam_schedule_confirm btn btn-primary btn-sm align-self-start mt-1" t-att-disabled="actions.isBusy" t-on-click="() => this.keep('keep_schedule')">Confirm</button>
            </t>
        </section>
    </t>

    <t t-name="ai_sam_base.Pinned">
        <div class="o_sam_pinned small" role="status" t-on-click.capture="ignoreRepeat">
            <div class="d-flex flex-wrap align-items-baseline column-gap-3">
                <button class="o_sam_pin_open btn btn-link btn-sm p-0 text-success" title="Pinned answers" t-on-click="() => sam.navigator.open('ai_sam_base.pins_action')">
                    <i class="fa fa-thumb-tack me-1" aria-hidden="true"/>Pinned
                </button>
                <button class="o_sam_pin_edit btn btn-link btn-sm p-0 fw-normal" t-att-disabled="actions.isBusy" t-on-click="edit">Share or schedule</button>
                <button class="o_sam_unpin btn btn-link btn-sm p-0 text-muted fw-normal" t-att-disabled="actions.isBusy" t-on-click="unpin">Unpin</button>
            </div>
            <div t-foreach="pin.notes" t-as="note" t-key="note_index" class="o_sam_pin_note text-muted" t-esc="note"/>
        </div>
    </t>
</templates>
