<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ProposalCard">
        <div t-if="card.state === 'gone'" class="o_sam_proposal border rounded bg-view small text-muted p-2">This proposal was not applied, and is no longer kept.</div>
        <section t-else="" t-ref="root" class="o_sam_proposal border rounded bg-view text-break" t-att-class="{ small: !props.isPage }" t-att-data-state="card.state" t-att-data-revision="card.revision" t-att-aria-busy="state.isBusy ? 'true' : 'false'" aria-label="Proposed change">
            <header t-ref="heading" tabindex="-1" class="d-flex align-items-center gap-2 p-2">
                <CheckBox t-if="isOpen and card.items.length > 1" className="'o_sam_tick_all m-0'" value="ticked.length === card.items.length" disabled="state.isBusy" onChange="(isTicked) => this.tick(card.items, isTicked)">
                    <span class="visually-hidden">All records</span>
                </CheckBox>
                <strong class="flex-grow-1 text-truncate">
                    <t t-if="isPlan">Plan</t>
                    <t t-elif="card.items.length > 1" t-esc="countLabel"/>
                    <t t-else="">Change</t>
                    <span t-if="card.company" class="fw-normal text-muted ms-2"><bdi t-esc="card.company"/></span>
                </strong>
                <span class="o_sam_proposal_status badge rounded-pill flex-shrink-0" t-attf-class="text-bg-{{ status.color }}" role="status" t-esc="status.text"/>
                <button t-if="!props.isPage and card.url" class="o_sam_proposal_page btn btn-link btn-sm p-0 text-muted" title="Open on a page" aria-label="Open on a page" t-on-click="openPage">
                    <i class="fa fa-fw fa-expand" aria-hidden="true"/>
                </button>
            </header>
            <div t-if="card.corrections.length and card.state === 'proposed'" class="o_sam_corrections alert alert-warning p-2 mx-2 mb-2" role="alert">
                <strong>Nothing was applied: Odoo would store something else than the card showed. This is the true card.</strong>
                <div t-foreach="card.corrections" t-as="correction" t-key="correction_index" t-esc="correction"/>
            </div>
            <div t-foreach="card.calculations" t-as="calculation" t-key="calculation_index" class="o_sam_calculation border-top p-2">
                <details>
                    <summary class="text-muted">Calculated by the server</summary>
                    <code class="text-prewrap" t-esc="calculation.sql"/>
                </details>
                <div t-foreach="calculation.cautions" t-as="caution" t-key="caution_index" class="text-warning-emphasis" t-esc="caution"/>
            </div>
            <div t-if="summary.length" class="o_sam_proposal_summary border-top p-2">
                <div t-foreach="summary" t-as="line" t-key="line" t-esc="line"/>
                <input type="search" class="form-control form-control-sm mt-2" placeholder="Find a record" aria-label="Find a record" t-model="state.search"/>
            </div>
            <t t-set="unticked" t-value="skippedKeys"/>
            <t t-set="paused" t-value="pausedKeys"/>
            <t t-foreach="shownItems" t-as="item" t-key="item.key">
                <ProposalItem item="item" state="card.state" isTicked="!unticked.has(item.key)" steps="card.steps[item.key]" isPaused="paused.has(item.key)"
                    onTick="isOpen and card.items.length > 1 ? (isTicked) => this.tick([item], isTicked) : undefined"/>
            </t>
            <button t-if="shownItems.length lt foundItems.length" class="o_sam_proposal_more btn btn-link btn-sm w-100 border-top rounded-0" t-on-click="showMore">
                <t t-esc="moreLabel"/>
                <span t-if="foldedRemarks" class="text-warning-emphasis ms-2"><i class="fa fa-exclamation-triangle me-1" role="img" aria-label="With remarks"/><t t-esc="foldedRemarks"/></span>
            </button>
            <div t-foreach="selections" t-as="selection" t-key="selection.key" class="o_sam_selection border-top p-2" t-att-class="{ 'opacity-50': state.skipped }">
                <div class="text-muted" t-esc="selectionLabel(selection)"/>
                <t t-call="ai_sam_base.ProposalDeed">
                    <t t-set="deed" t-value="selection.deed"/>
                    <t t-set="isPreview" t-value="card.state === 'proposed'"/>
                </t>
            </div>
            <div t-foreach="shownQuestions" t-as="question" t-key="question_index" class="o_sam_proposal_question d-flex flex-column gap-2 border-top p-2" t-att-data-state="question.state">
                <div>
                    <strong t-esc="questionTitle(question)"/>
                    <div t-if="question.is_pause and question.state === 'waiting'" class="text-warning-emphasis">This step moves money or sends a message. Its real values are above.</div>
                    <div t-elif="question.is_pause" class="text-warning-emphasis">This step was cancelled.</div>
                    <div t-elif="question.state === 'waiting'" class="text-warning-emphasis">Odoo asks this. The step is done only once it is answered.</div>
                    <div t-elif="question.state === 'completed'" class="text-muted">Confirmed with: <t t-esc="question.answer"/></div>
                    <div t-elif="question.state === 'cancelled'" class="text-warning-emphasis">The dialog was cancelled, so this step was not done.</div>
                    <div t-else="" class="text-warning-emphasis">SAM did not see how this dialog ended. Check the record.</div>
                    <div t-if="question.remark and question.state !== 'completed'" class="text-warning-emphasis" t-esc="question.remark"/>
                </div>
                <t t-if="question.card and !question.is_pause and question.state !== 'cancelled'" t-call="ai_sam_base.ProposalDialog">
                    <t t-set="dialog" t-value="question.card"/>
                    <t t-set="isPreview" t-value="question.state === 'waiting'"/>
                </t>
                <div t-if="question.state === 'waiting' and card.is_own" class="d-flex flex-wrap gap-2">
                    <button t-if="question.card.button" class="o_sam_continue btn btn-primary" t-att-disabled="state.isBusy" t-on-click="(event) => this.continueDialog(event, question)">Continue</button>
                    <t t-foreach="question.card.buttons" t-as="button" t-key="button">
                        <button t-if="button !== question.card.button" class="o_sam_answer btn btn-secondary" t-att-disabled="state.isBusy" t-on-click="(event) => this.continueDialog(event, question, button)" t-esc="button"/>
                    </t>
                    <button t-if="!question.is_pause" class="o_sam_open_dialog btn btn-secondary" t-att-disabled="state.isBusy" t-on-click="(event) => this.run(event, () => this.openDialog(question))">Open the dialog</button>
                    <button class="o_sam_cancel_dialog btn btn-link" t-att-disabled="state.isBusy" t-on-click="(event) => this.press(event, 'cancel_dialog', { key: question.key })">Cancel this step</button>
                </div>
            </div>
            <ProposalStep t-foreach="card.later" t-as="step" t-key="step.number" step="step" state="card.state"/>
            <ProposalOutcome outcome="card.outcome"/>
            <details t-if="card.left_out.length" class="o_sam_left_out border-top p-2" t-att-open="card.left_out.length lt 4">
                <summary>Left out: <t t-esc="card.left_out.length"/></summary>
                <div t-foreach="card.left_out" t-as="one" t-key="one_index" class="text-muted"><t t-esc="one.name"/>: <t t-esc="one.reason"/></div>
            </details>
            <footer class="d-flex flex-column gap-2 border-top p-2">
                <div t-if="isOpen and card.later.length" class="text-muted">Apply runs the steps in order, and confirms Odoo's dialogs. It waits for you before a payment, or before a message to anyone not named here.</div>
                <div t-foreach="isOpen or card.can_undo ? limits : []" t-as="limit" t-key="limit" class="o_sam_no_undo text-warning-emphasis">
                    <i class="fa fa-exclamation-circle me-1" aria-hidden="true"/><t t-esc="limit"/>
                </div>
                <div t-if="card.why_no_undo.length" class="o_sam_why_no_undo text-muted">
                    <div>There is no Undo.</div>
                    <div t-foreach="card.why_no_undo.filter((one) => !error?.includes(one))" t-as="cause" t-key="cause" t-esc="cause"/>
                </div>
                <div t-if="card.outcome.held.length" class="o_sam_held alert alert-warning p-2 m-0" role="alert">
                    <strong>Odoo has written to people whom this card did not name. These emails are not sent yet.</strong>
                    <div t-foreach="card.outcome.held" t-as="email" t-key="email_index">
                        <i class="fa fa-fw fa-envelope-o me-1" aria-hidden="true"/><t t-esc="email.to"/>
                        <span class="text-muted ms-1" t-esc="email.subject"/>
                    </div>
                    <button t-if="card.is_own" class="o_sam_send btn btn-primary d-block ms-auto mt-2" t-att-disabled="state.isBusy" t-on-click="(event) => this.run(event, () => this.click('send_emails'))">Send</button>
                </div>
                <div t-if="error" class="o_sam_proposal_error alert alert-warning text-prewrap p-2 m-0" role="alert" t-esc="error"/>
                <t t-if="card.state === 'running'">
                    <progress class="w-100" t-att-value="done.length" t-att-max="ticked.length"/>
                    <div class="text-muted">Odoo goes on with this in the background. You can leave the page.</div>
                </t>
                <div class="d-flex flex-wrap align-items-center gap-2">
                    <t t-if="isOpen">
                        <button t-if="needsRenewal" class="o_sam_renew btn btn-primary" t-att-disabled="state.isBusy" t-on-click="(event) => this.press(event, 'renew')">Preview again</button>
                        <t t-else="">
                            <!-- A dialog's amounts follow the ticks, so they must be seen first. -->
                            <t t-set="isBlocked" t-value="state.isBusy or !ticked.length or (!!state.skipped and card.selections.length > 0)"/>
                            <button class="o_sam_apply btn btn-primary" t-att-disabled="isBlocked" t-on-click="(event) => this.apply(event)" t-esc="applyLabel"/>
                            <button t-if="answersOneDialog" class="o_sam_open_dialog btn btn-secondary" t-att-disabled="isBlocked" t-on-click="(event) => this.apply(event, true)">Apply, but let me fill in the dialog</button>
                        </t>
                        <button class="o_sam_discard btn btn-secondary" t-att-disabled="state.isBusy" t-on-click="(event) => this.press(event, 'discard')">Discard</button>
                    </t>
                    <button t-elif="card.successor" class="o_sam_renew btn btn-secondary" t-att-disabled="state.isBusy" t-on-click="(event) => this.press(event, 'renew')">Show the fresh preview</button>
                    <!-- Far from where Apply was, so that a second click does not land on them. -->
                    <button t-elif="card.can_undo" class="o_sam_undo btn btn-secondary ms-auto order-1" t-att-disabled="state.isBusy" t-on-click="undo">
                        <i class="fa fa-undo me-1" aria-hidden="true"/>Undo
                    </button>
                    <button t-elif="card.is_own and (card.state === 'running' or waiting.length > 1)" class="o_sam_stop btn btn-secondary ms-auto order-1" t-att-disabled="state.isBusy" t-on-click="(event) => this.press(event, 'discard')">Stop</button>
                    <!-- Again, as the head of a long card is out of sight. -->
                    <span t-if="!isOpen" class="text-muted" aria-hidden="true" t-esc="status.text"/>
                    <i t-if="state.isBusy" class="fa fa-circle-o-notch fa-spin" role="img" aria-label="Working"/>
                </div>
            </footer>
        </section>
    </t>
</templates>
