<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.PanelContainer">
        <Panel t-if="sam.isOpen"/>
    </t>

    <t t-name="ai_sam_base.Panel">
        <aside class="o_sam_panel position-fixed end-0 bottom-0 d-flex flex-column border-start bg-view d-print-none" aria-label="SAM assistant" tabindex="-1" t-ref="root" t-on-keydown="onKeydown">
            <header class="d-flex align-items-center gap-1 px-3 py-2 border-bottom">
                <h2 class="fs-4 fw-bold m-0 me-auto">SAM</h2>
                <button t-if="!sam.description?.record" class="o_sam_new btn btn-light" title="New conversation" aria-label="New conversation" t-on-click="() => sam.startConversation()">
                    <i class="fa fa-fw fa-pencil-square-o" aria-hidden="true"/>
                </button>
                <button class="o_sam_show_pins btn btn-light" title="Pinned answers" aria-label="Pinned answers" t-on-click="() => sam.navigator.open('ai_sam_base.pins_action')">
                    <i class="fa fa-fw fa-thumb-tack" aria-hidden="true"/>
                </button>
                <button class="o_sam_show_history btn btn-light" t-att-class="{ active: sam.showsHistory }" title="History" aria-label="History" t-att-aria-pressed="sam.showsHistory ? 'true' : 'false'" t-on-click="() => sam.showsHistory = !sam.showsHistory">
                    <i class="fa fa-fw fa-history" aria-hidden="true"/>
                </button>
                <button t-if="isAdmin" class="o_sam_inspect btn btn-light" title="Inspect this location" aria-label="Inspect this location" t-on-click="inspect">
                    <i class="fa fa-fw fa-bug" aria-hidden="true"/>
                </button>
                <button class="o_sam_close btn btn-light" title="Close" aria-label="Close" t-on-click="() => sam.close()">
                    <i class="oi oi-fw oi-close" aria-hidden="true"/>
                </button>
            </header>
            <History t-if="sam.showsHistory"/>
            <t t-else="">
                <Transcript thread="sam.thread" t-key="sam.thread.localId"/>
                <footer class="px-3 pt-2 pb-3 border-top">
                    <div t-if="sam.description?.notice" class="o_sam_notice alert alert-info small p-2 mb-2" role="status" t-esc="sam.description.notice"/>
                    <div class="o_sam_chip small text-muted text-truncate mb-2" t-att-title="sam.description ? chip : undefined">
                        <i class="fa fa-fw fa-map-marker text-primary" role="img" aria-label="You are here"/><span t-if="sam.description" t-esc="chip"/>
                    </div>
                    <Composer thread="sam.thread" dropTarget="root"/>
                </footer>
            </t>
        </aside>
    </t>
</templates>
