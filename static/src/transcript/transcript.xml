<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Transcript">
        <div class="o_sam_transcript flex-grow-1 overflow-auto" tabindex="0" role="log" aria-label="Conversation" t-ref="scroller" t-on-scroll="onScroll">
            <div class="d-flex flex-column gap-4 p-3" t-att-class="{ 'h-100': !thread.exchanges.length }">
                <button t-if="thread.hasMore" class="btn btn-link" t-on-click="() => thread.load({ older: true })">Show earlier messages</button>
                <t t-foreach="thread.exchanges" t-as="exchange" t-key="exchange.localId">
                    <Exchange exchange="exchange" isLast="exchange_last" showsPlace="exchange.place !== thread.exchanges[exchange_index - 1]?.place"/>
                </t>
                <div t-if="!thread.exchanges.length and !thread.isLoading" class="mt-auto">
                    <p class="fs-4 fw-bold mb-1">Ask about this screen</p>
                    <p class="text-muted">SAM sees what you see, and nothing that you may not.</p>
                    <div class="d-flex flex-column align-items-start gap-2">
                        <button t-foreach="sam.description?.starters or []" t-as="starter" t-key="starter_index" class="o_sam_starter btn btn-secondary fw-normal text-start text-wrap" t-on-click="() => sam.ask(starter)" t-esc="starter"/>
                    </div>
                </div>
            </div>
        </div>
    </t>
</templates>
