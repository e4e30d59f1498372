<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Exchange">
        <article class="o_sam_exchange d-flex flex-column gap-2" t-att-data-state="exchange.state" t-att-aria-busy="isRunning ? 'true' : 'false'">
            <div class="d-flex flex-column align-items-end ms-4">
                <small t-if="props.showsPlace and exchange.place" class="o_sam_place text-muted text-truncate mw-100 mb-1">
                    <i class="fa fa-map-marker me-1" role="img" aria-label="Asked on"/><t t-esc="exchange.place"/>
                </small>
                <div class="o_sam_question text-prewrap text-break px-3 py-2 rounded-3 bg-200" dir="auto" t-esc="exchange.question"/>
                <div t-if="exchange.files.length" class="d-flex flex-wrap justify-content-end gap-1 mw-100 mt-1">
                    <FileChip t-foreach="exchange.files" t-as="file" t-key="file.id" file="file"/>
                </div>
            </div>
            <ul t-if="steps.length or (isRunning and exchange.statuses.length)" class="list-unstyled small text-muted m-0">
                <li t-foreach="exchange.statuses" t-as="text" t-key="'status' + text_index" class="o_sam_status">
                    <i class="fa fa-fw fa-angle-right me-1" aria-hidden="true"/><t t-esc="text"/>
                </li>
                <li t-foreach="steps" t-as="step" t-key="step_index" class="o_sam_step">
                    <i t-if="step.running and isRunning" class="fa fa-fw fa-circle-o-notch fa-spin me-1" role="img" aria-label="Running"/>
                    <i t-elif="step.failed or step.running" class="fa fa-fw fa-exclamation-triangle text-warning me-1" role="img" aria-label="Failed"/>
                    <i t-else="" class="fa fa-fw fa-check text-success me-1" role="img" aria-label="Done"/>
                    <t t-esc="step.label"/>
                </li>
            </ul>
            <div t-if="exchange.html or exchange.tail" class="o_sam_answer text-break" dir="auto" t-att-class="{ o_sam_has_tail: exchange.tail }" t-on-click="onAnswerClick">
                <t t-out="html"/><span t-if="exchange.tail" class="o_sam_tail" t-esc="exchange.tail"/>
            </div>
            <div t-if="isRunning and (exchange.waiting or exchange.isThinking or !exchange.text)" class="o_sam_waiting small text-muted" role="status">
                <i class="fa fa-fw fa-circle-o-notch fa-spin me-1" aria-hidden="true"/>
                <t t-if="exchange.waiting" t-esc="exchange.waiting"/>
                <t t-elif="exchange.isThinking">Thinking it through…</t>
                <t t-else="">Thinking…</t>
            </div>
            <div t-if="exchange.unverified?.length" class="o_sam_unverified_note small text-warning-emphasis" role="note">
                <i class="fa fa-exclamation-triangle me-1" aria-hidden="true"/>No data backs the marked figures. Check them before you use them:
                <t t-esc="exchange.unverified.join('; ')"/>
            </div>
            <t t-foreach="parts" t-as="part" t-key="part.type + (part.id ?? part_index)">
                <t t-component="componentOf(part)" part="part"/>
                <PinActions t-if="pinUnder(part)" pin="pinUnder(part)" t-key="pinUnder(part).id"/>
            </t>
            <div t-if="exchange.error" class="o_sam_error alert alert-warning text-break p-2 m-0" role="alert" t-esc="exchange.error"/>
            <div t-if="!isRunning" class="o_sam_actions d-flex align-items-center gap-3 small">
                <span t-if="exchange.state === 'stopped'" class="text-muted">Stopped</span>
                <CopyButton t-if="exchange.text" className="'o_sam_copy btn-link btn-sm p-0 text-muted fw-normal'" copyText="copyText" content="exchange.text"/>
                <button t-if="props.isLast and !hasChanged" class="o_sam_retry btn btn-link btn-sm p-0 text-muted fw-normal" t-on-click="() => sam.retry(exchange)">
                    <i class="fa fa-refresh me-1" aria-hidden="true"/>Try again
                </button>
                <span t-if="exchange.is_reported" class="o_sam_reported text-muted ms-auto" role="status">Sent to the administrators</span>
                <button t-elif="exchange.state === 'done' and exchange.id" class="o_sam_thumb_down btn btn-link btn-sm p-0 ms-auto text-muted" title="Report a wrong answer" aria-label="Report a wrong answer" t-on-click="() => state.isReporting = true">
                    <i class="fa fa-thumbs-o-down" aria-hidden="true"/>
                </button>
            </div>
            <Feedback t-if="state.isReporting" exchange="exchange" close="() => state.isReporting = false"/>
        </article>
    </t>
</templates>
