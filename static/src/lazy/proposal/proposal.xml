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
                    <t t-elif="card.items.length > 1"><t t-esc="card.items.length"/> records</t>
                    <t t-else="">Change</t>
                    <span t-if="card.company" class="fw-normal text-muted ms-2" t-esc="card.company"/>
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
            <t t-foreach="shownItems" t-as="item" t-key="item.key">
                <ProposalItem item="item" state="card.state" isTicked="!skippedKeys.has(item.key)" steps="card.steps[item.key]" isPaused="pausedKeys.has(item.key)"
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
            <div t-foreach="card.later" t-as="step" t-key="step.number" class="o_sam_later_step d-flex flex-column gap-1 border-top p-2" t-att-class="{ 'opacity-50': isOver }">
                <div>
                    <span class="badge rounded-pill text-bg-secondary me-1" t-esc="step.number"/>
                    <strong t-esc="step.name"/>
                    <span class="text-muted ms-1" t-esc="step.label"/>
                    <em t-if="isOver" class="ms-1">Not done</em>
                </div>
                <t t-foreach="step.deeds" t-as="deed" t-key="deed_index">
                    <t t-call="ai_sam_base.ProposalDeed">
                        <t t-set="isPreview" t-value="!isOver"/>
                        <t t-set="isEditable" t-value="!isOver and card.state !== 'running'"/>
                    </t>
                </t>
            </div>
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
                <ProposalMessage t-if="deed.message" message="deed.message" isEditable="!!isEditable"/>
            </t>
        </div>
    </t>

    <t t-name="ai_sam_base.ProposalMessage">
        <div class="o_sam_message d-flex flex-column gap-1 border rounded bg-100 p-2">
            <t t-if="props.isEditable and props.message.key">
                <input class="o_sam_message_subject form-control form-control-sm fw-bold" aria-label="Subject" placeholder="Subject" t-att-value="text.subject" t-on-input="(event) => this.edit({ subject: event.target.value })" t-on-change="drafts.save"/>
                <textarea t-ref="body" class="o_sam_message_body form-control form-control-sm" aria-label="Message" t-att-value="text.body" t-on-input="(event) => this.edit({ body: event.target.value })" t-on-change="drafts.save"/>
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

    <t t-name="ai_sam_base.ProposalOutcome">
        <div t-if="props.outcome.groups.length or props.outcome.deleted.length or props.outcome.emails.length" class="o_sam_outcome d-flex flex-column gap-1 border-top p-2">
            <div t-foreach="props.outcome.groups" t-as="group" t-key="group_index" t-att-data-kind="group.kind">
                <span t-if="group.kind === 'created'" class="badge text-bg-success me-1">Created</span>
                <span t-else="" class="badge text-bg-secondary me-1">Also changed</span>
                <span class="text-muted" t-esc="group.label"/>
                <div t-foreach="group.first" t-as="record" t-key="record.id">
                    <a t-att-href="recordUrl(group.model, record.id)" t-on-click="(event) => this.open(event, group.model, record.id)" t-esc="record.name or group.label"/>
                    <span class="text-muted ms-1" t-esc="record.facts"/>
                </div>
                <button t-if="group.ids.length > group.first.length" class="btn btn-link btn-sm p-0" t-on-click="() => this.openAll(group)">Open all: <t t-esc="group.ids.length"/></button>
            </div>
            <div t-foreach="props.outcome.deleted" t-as="group" t-key="group_index">
                <span class="badge text-bg-danger me-1">Deleted</span><span class="text-muted"><t t-esc="group.label"/>: <t t-esc="group.count"/></span>
            </div>
            <details t-if="props.outcome.emails.length" class="o_sam_emails" t-att-open="props.outcome.emails.length lte firstEmails">
                <summary>Emails: <t t-esc="props.outcome.emails.length"/></summary>
                <div t-foreach="props.outcome.emails" t-as="email" t-key="email_index">
                    <i class="fa fa-fw fa-envelope-o me-1" aria-hidden="true"/><t t-esc="email.to"/>
                    <span class="text-muted ms-1" t-esc="email.subject"/>
                </div>
            </details>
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
