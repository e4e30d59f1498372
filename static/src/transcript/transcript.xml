<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Transcript">
        <div class="o_sam_transcript flex-grow-1 overflow-auto" tabindex="0" role="log" aria-label="Conversation" t-ref="scroller" t-on-scroll="onScroll">
            <div class="d-flex flex-column gap-4 p-3" t-att-class="{ o_sam_empty: !thread.exchanges.length }">
                <button t-if="thread.hasMore" class="btn btn-link" t-on-click="() => thread.loadOlder()">Show earlier messages</button>
                <div t-if="thread.wasDeleted" class="o_sam_deleted alert alert-info p-2 m-0" role="status">This conversation was deleted. Your next message starts a new one.</div>
                <t t-foreach="thread.exchanges" t-as="exchange" t-key="exchange.localId">
                    <Exchange exchange="exchange" isLast="exchange_last" showsPlace="exchange.place !== thread.exchanges[exchange_index - 1]?.place"/>
                </t>
                <div t-if="thread.isLoading" class="small text-muted" role="status">
                    <i class="fa fa-fw fa-circle-o-notch fa-spin me-1" aria-hidden="true"/>Loading…
                </div>
                <div t-elif="thread.loadError and !thread.exchanges.length" class="alert alert-warning p-2 m-0" role="alert">
                    <t t-esc="thread.loadError"/> <button class="btn btn-link p-0 align-baseline" t-on-click="() => thread.load()">Reload</button>
                </div>
                <div t-elif="!thread.exchanges.length" class="d-flex flex-column flex-grow-1">
                    <Today t-if="sam.description and !sam.description.record"/>
                    <p class="fs-4 fw-bold mt-auto mb-1 pt-3">Ask about this screen</p>
                    <p class="text-muted">SAM sees what you see, and nothing that you may not.</p>
                    <div class="d-flex flex-column align-items-start gap-2">
                        <button t-foreach="sam.description?.starters or []" t-as="starter" t-key="starter_index" class="o_sam_starter btn btn-secondary fw-normal text-start text-wrap" t-on-click="() => sam.ask(starter)" t-esc="starter"/>
                    </div>
                </div>
            </div>
        </div>
    </t>
</templates>
