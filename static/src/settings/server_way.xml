<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ServerWay">
        <div class="o_sam_server_way mt-2" t-att-data-server="state.server" role="status">
            <span t-if="state.server === 'gevent'" class="text-success">Answers run on the gevent port, and hold no HTTP worker.</span>
            <span t-elif="state.server === 'threads'" class="text-muted">Answers run in threads. For many users, start Odoo with workers behind a proxy.</span>
            <span t-elif="state.server === 'workers'" class="text-warning">Each answer holds an HTTP worker, so few run at once. Have the proxy send every path under /websocket to the gevent port.</span>
            <span t-elif="state.server" class="text-warning">No request gets through under /websocket, so answers use /sam/chat. Each holds an HTTP worker, unless the proxy sends that path to the gevent port.</span>
        </div>
    </t>
</templates>
