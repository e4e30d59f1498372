<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.TermPart">
        <section class="o_sam_term d-flex flex-column gap-1 p-2 border rounded text-break" aria-label="Term">
            <strong t-esc="card.values.name"/>
            <div t-esc="card.values.description"/>
            <div t-foreach="card.details" t-as="detail" t-key="detail_index" class="small text-muted" t-esc="detail"/>
            <div t-if="!card.details.length" class="small text-muted">It has no filter, so the language model works it out from these words each time.</div>
            <div t-if="card.term_id" class="o_sam_term_kept d-flex align-items-baseline gap-2 text-success" role="status">
                <i class="fa fa-check" aria-hidden="true"/>
                <span t-if="card.is_shared">Remembered for everyone</span>
                <span t-else="">Remembered for you</span>
                <button class="btn btn-link btn-sm p-0" t-on-click="() => sam.navigator.openRecord('ai.sam.term', card.term_id)">Edit</button>
            </div>
            <div t-else="" class="d-flex flex-wrap gap-2 mt-1">
                <button class="o_sam_term_mine btn btn-primary btn-sm" t-att-disabled="state.isSaving" t-on-click="() => this.keep(false)">Remember for me</button>
                <button t-if="card.may_share" class="o_sam_term_shared btn btn-secondary btn-sm" t-att-disabled="state.isSaving" t-on-click="() => this.keep(true)">Remember for everyone</button>
            </div>
        </section>
    </t>
    <t t-name="ai_sam_base.TermsPart">
        <div t-foreach="props.part.names" t-as="text" t-key="text_index" class="o_sam_terms d-flex align-items-baseline gap-2 small text-muted">
            <i class="fa fa-book" aria-hidden="true"/><span t-esc="text"/>
        </div>
    </t>
</templates>
