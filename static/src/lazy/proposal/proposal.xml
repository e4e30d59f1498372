<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ProposalCard">
        <section class="o_sam_proposal border rounded bg-view text-break" t-att-class="{ small: !props.isPage }" t-att-data-state="card.state" t-att-aria-busy="state.isBusy ? 'true' : 'false'" aria-label="Proposed change">
            <header t-ref="heading" tabindex="-1" class="d-flex align-items-center gap-2 p-2">
                <CheckBox t-if="isOpen and card.items.length > 1" className="'o_sam_tick_all m-0'" value="ticked.length === card.items.length" disabled="state.isBusy" onChange="(isTicked) => this.tick(card.items, isTicked)">
                    <span class="visually-hidden">All records</span>
                </CheckBox>
                <strong class="flex-grow-1 text-truncate">
                    <t t-if="card.items.length > 1"><t t-esc="card.items.length"/> records</t>
                    <t t-else="">Change</t>
                    <span t-if="card.company" class="fw-normal text-muted ms-2" t-esc="card.company"/>
                </strong>
                <span class="o_sam_proposal_status badge rounded-pill flex-shrink-0" t-attf-class="text-bg-{{ status.color }}" role="status" t-esc="status.text"/>
                <button t-if="!props.isPage and card.url" class="o_sam_proposal_page btn btn-link btn-sm p-0 text-muted" title="Open on a page" aria-label="Open on a page" t-on-click="openPage">
                    <i class="fa fa-fw fa-expand" aria-hidden="true"/>
                </button>
            </header>
            <t t-foreach="shownItems" t-as="item" t-key="item.key">
                <ProposalItem item="item" state="card.state" isTicked="!skipped.includes(item.key)"
                    onTick="isOpen and card.items.length > 1 ? (isTicked) => this.tick([item], isTicked) : undefined"
                    onOpenResult="() => this.openResult(item)"/>
            </t>
            <button t-if="shownItems.length lt card.items.length" class="o_sam_proposal_more btn btn-link btn-sm w-100 border-top rounded-0" t-on-click="() => state.showsAll = true">
                Show the other <t t-esc="card.items.length - shownItems.length"/>
                <span t-if="foldedRemarks" class="text-warning-emphasis ms-2"><i class="fa fa-exclamation-triangle me-1" role="img" aria-label="With remarks"/><t t-esc="foldedRemarks"/></span>
            </button>
            <details t-if="card.left_out.length" class="o_sam_left_out border-top p-2" t-att-open="card.left_out.length lt 4">
                <summary>Left out: <t t-esc="card.left_out.length"/></summary>
                <div t-foreach="card.left_out" t-as="one" t-key="one_index" class="text-muted"><t t-esc="one.name"/>: <t t-esc="one.reason"/></div>
            </details>
            <footer class="d-flex flex-column gap-2 border-top p-2">
                <div t-foreach="isOpen or card.can_undo ? limits : []" t-as="limit" t-key="limit" class="o_sam_no_undo text-warning-emphasis">
                    <i class="fa fa-exclamation-circle me-1" aria-hidden="true"/><t t-esc="limit"/>
                </div>
                <div t-if="error" class="o_sam_proposal_error alert alert-warning text-prewrap p-2 m-0" role="alert" t-esc="error"/>
                <div class="d-flex align-items-center gap-2">
                    <t t-if="isOpen">
                        <button t-if="needsRenewal" class="o_sam_renew btn btn-primary" t-att-disabled="state.isBusy" t-on-click="renew">Preview again</button>
                        <button t-else="" class="o_sam_apply btn btn-primary" t-att-disabled="state.isBusy or !ticked.length" t-on-click="apply" t-esc="applyLabel"/>
                        <button class="o_sam_discard btn btn-secondary" t-att-disabled="state.isBusy" t-on-click="discard">Discard</button>
                    </t>
                    <button t-elif="card.successor" class="o_sam_renew btn btn-secondary" t-att-disabled="state.isBusy" t-on-click="renew">Show the fresh preview</button>
                    <!-- Far from where Apply was, so that a double click does not land on it. -->
                    <button t-elif="card.can_undo" class="o_sam_undo btn btn-secondary ms-auto order-1" t-att-disabled="state.isBusy" t-on-click="undo">
                        <i class="fa fa-undo me-1" aria-hidden="true"/>Undo
                    </button>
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
            <div class="d-flex flex-column flex-grow-1 gap-1 min-w-0" t-att-class="{ 'opacity-50': wasSkipped or props.state === 'discarded' or (props.onTick and !props.isTicked) }">
                <div>
                    <span t-if="item.is_new" class="badge text-bg-success me-1">New</span>
                    <a t-if="canOpen" class="o_sam_proposal_record fw-bold" t-att-href="url" t-on-click="open" t-esc="item.name or item.label"/>
                    <strong t-else="" t-esc="item.name"/>
                    <span class="text-muted ms-1" t-esc="item.label"/>
                    <em t-if="wasSkipped" class="ms-1">Unticked</em>
                    <div t-if="item.facts and !item.result" class="text-muted" t-esc="item.facts"/>
                </div>
                <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="rows"/></t>
                <div t-foreach="item.lines" t-as="line" t-key="line_index" class="o_sam_proposal_line border-start border-2 ps-2" t-att-class="{ 'border-success': line.kind === 'add', 'border-danger': line.kind === 'remove' }">
                    <span t-if="line.kind === 'add'" class="text-success me-1">Add</span>
                    <span t-elif="line.kind === 'remove'" class="text-danger me-1">Remove</span>
                    <span class="fw-bold" t-esc="line.name or line.label"/>
                    <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="line.rows"/></t>
                </div>
                <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="totals"/></t>
                <details t-if="defaults.length">
                    <summary class="text-muted">Filled in by Odoo</summary>
                    <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="defaults"/></t>
                </details>
                <div t-foreach="item.deeds" t-as="deed" t-key="deed_index" class="o_sam_proposal_deed">
                    <i class="fa fa-fw me-1" t-att-class="{ 'fa-archive': deed.kind === 'archive', 'fa-hand-pointer-o': deed.kind === 'button', 'fa-sticky-note-o': deed.kind === 'note', 'fa-clock-o': deed.kind === 'activity', 'fa-paperclip': deed.kind === 'attachment' }" aria-hidden="true"/>
                    <span class="fw-bold" t-esc="deed.label"/>
                    <div t-if="deed.text" class="text-prewrap" t-esc="deed.text"/>
                    <t t-call="ai_sam_base.ProposalRows"><t t-set="shown" t-value="deed.rows"/></t>
                </div>
                <div t-foreach="props.state === 'proposed' ? item.warnings : []" t-as="warning" t-key="warning_index" class="o_sam_proposal_warning alert alert-warning text-prewrap px-2 py-1 m-0" t-esc="warning"/>
                <div t-if="item.result" class="o_sam_proposal_result">
                    <div t-if="item.result.status">Now: <strong t-esc="item.result.status"/></div>
                    <div t-if="item.result.opened_dialog" t-att-class="item.result.is_waiting ? 'text-warning-emphasis' : 'text-muted'">
                        Odoo opened a dialog, and this step counts only if that is completed. <t t-esc="item.result.remark"/>
                    </div>
                    <button t-if="item.result.action and (item.result.is_waiting or !item.result.opened_dialog)" class="o_sam_open_result btn btn-link btn-sm p-0" t-on-click="() => props.onOpenResult()">
                        <t t-if="item.result.is_waiting">Open the dialog</t>
                        <t t-else="">Open the result</t>
                    </button>
                    <div t-foreach="item.result.kept or []" t-as="remark" t-key="remark_index" class="text-warning-emphasis text-prewrap" t-esc="remark"/>
                </div>
            </div>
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
                    <span t-if="!row.asked and row.old !== null and !isTotal(row)" class="o_sam_side_effect text-info text-nowrap ms-1" title="Odoo changes this as a result">(by Odoo)</span>
                </dd>
            </t>
        </dl>
    </t>
</templates>
