<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- Not on the login's layout, which the website app replaces by its own, with its menus and other people's scripts. -->
    <template id="oauth_page" name="SAM Sign-in Page">
        <t t-call="web.layout">
            <t t-set="html_data" t-value="{'lang': (env.lang or 'en_US').replace('_', '-')}"/>
            <t t-set="body_classname" t-value="'bg-100'"/>
            <t t-set="head">
                <meta name="viewport" content="width=device-width, initial-scale=1"/>
                <t t-call-assets="web.assets_frontend" t-js="false"/>
            </t>
            <main class="mx-auto p-3 py-md-5 text-break" style="max-width: 34rem;">
                <div class="bg-white border rounded p-3 p-md-4">
                    <h1 class="h3" t-out="title"/>
                    <p class="text-muted">
                        <t t-out="account"/>
                        <a t-attf-href="/web/session/logout?{{keep_query('redirect', redirect=here)}}" class="d-block">Use another account</a>
                    </p>
                    <div t-if="problem" class="alert alert-danger" role="alert" t-out="problem"/>
                    <t t-out="form"/>
                </div>
            </main>
        </t>
    </template>

    <template id="oauth_consent" name="SAM Consent">
        <t t-call="ai_sam_base.oauth_page">
            <t t-set="form">
                <form method="post" t-att-action="here">
                    <input type="hidden" name="csrf_token" t-att-value="request.csrf_token()"/>
                    <fieldset class="mb-3">
                        <legend class="fs-6 fw-bold mb-1">What it may do</legend>
                        <div class="form-check mb-2">
                            <input type="radio" class="form-check-input" id="read" name="access" value="sam_mcp_read" t-att-checked="chosen['scope'] != 'sam_mcp'"/>
                            <label class="form-check-label d-block" for="read">Read only</label>
                            <div class="small text-muted">It reads what you can read, and sends that to its own provider.</div>
                        </div>
                        <div t-if="'sam_mcp' in scopes" class="form-check">
                            <input type="radio" class="form-check-input" id="propose" name="access" value="sam_mcp" t-att-checked="chosen['scope'] == 'sam_mcp'"/>
                            <label class="form-check-label d-block" for="propose">Read and propose changes</label>
                            <div class="small text-muted">Business records change only when you press Apply in Odoo. It can edit your workflows in SAM at once, which you can undo.</div>
                            <div t-if="not may_propose" class="small text-muted">Proposals are off for you until an administrator turns them on.</div>
                        </div>
                    </fieldset>
                    <fieldset class="mb-3">
                        <legend class="fs-6 fw-bold mb-1">In these companies</legend>
                        <div t-foreach="companies" t-as="company" class="form-check">
                            <input type="checkbox" class="form-check-input" t-attf-id="company_{{company.id}}" name="company" t-att-value="company.id" t-att-checked="company.id in chosen['company_ids']"/>
                            <label class="form-check-label d-block" t-attf-for="company_{{company.id}}" t-out="company.name"/>
                        </div>
                    </fieldset>
                    <div class="mb-3">
                        <label class="fw-bold mb-1" for="days">For how long</label>
                        <select class="form-select" id="days" name="days">
                            <option t-foreach="durations" t-as="days" t-att-value="str(days)" t-att-selected="days == chosen['days']" t-out="days_value"/>
                        </select>
                        <div class="small text-muted mt-1">You can revoke it at any time under My Preferences > Security.</div>
                    </div>
                    <div class="alert alert-info" role="note" t-out="destination"/>
                    <div class="d-flex gap-2">
                        <button type="submit" name="decision" value="allow" class="btn btn-primary flex-fill">Allow</button>
                        <button type="submit" name="decision" value="deny" class="btn btn-light border flex-fill">Cancel</button>
                    </div>
                </form>
            </t>
        </t>
    </template>
</odoo>
