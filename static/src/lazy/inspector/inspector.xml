<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Inspector">
        <div class="o_action o_sam_inspector">
            <Layout display="{ controlPanel: {} }" className="'p-3 bg-view'">
                <form class="row g-3 align-items-end mb-4" t-on-submit.prevent="inspect">
                    <div class="col-lg-4">
                        <label class="o_form_label fw-bold" for="sam_inspector_location">URL or JSON context</label>
                        <input id="sam_inspector_location" class="o_input w-100 font-monospace" t-model="state.location"/>
                    </div>
                    <div class="col-lg-3">
                        <label class="o_form_label fw-bold" for="sam_inspector_message">Message</label>
                        <input id="sam_inspector_message" class="o_input w-100" t-att-placeholder="state.report?.message" t-model="state.message"/>
                    </div>
                    <div class="o_sam_inspector_user col-8 col-lg-3">
                        <span class="o_form_label fw-bold">As user</span>
                        <RecordSelector resModel="'res.users'" resId="state.userId" domain="[['share', '=', false]]" update.bind="setUser"/>
                    </div>
                    <div class="col-4 col-lg-2">
                        <button type="submit" class="btn btn-primary">Inspect</button>
                    </div>
                </form>
                <div t-if="state.error" class="alert alert-warning" role="alert" t-esc="state.error"/>
                <div t-if="state.report?.is_borrowed" class="o_sam_inspector_borrowed alert alert-info" role="status">This is the screen as it first opens for that user, with their own default filters and company.</div>
                <t t-if="state.report" t-call="ai_sam_base.Inspector.Report">
                    <t t-set="report" t-value="state.report"/>
                </t>
            </Layout>
        </div>
    </t>

    <t t-name="ai_sam_base.Inspector.Report">
        <div class="row g-4">
            <section class="col-lg-4">
                <h3>Domain</h3>
                <p class="o_sam_inspector_domain">
                    <span class="badge text-bg-primary me-2" t-esc="report.domain"/><t t-esc="report.location.domain_reason"/>
                </p>
                <h3>Screen</h3>
                <table class="o_sam_inspector_location table table-sm">
                    <tr t-foreach="facts" t-as="fact" t-key="fact[0]">
                        <th class="fw-normal text-muted pe-3" t-esc="fact[0]"/>
                        <td class="text-break" t-esc="fact[1]"/>
                    </tr>
                </table>
                <h3>Flow and tools</h3>
                <p class="mb-1 fw-bold" t-esc="report.flow"/>
                <ul class="o_sam_inspector_tools ps-3">
                    <li t-foreach="report.tools" t-as="tool" t-key="tool.name"><code t-esc="tool.name"/>: <t t-esc="tool.description"/></li>
                </ul>
            </section>
            <section class="col-lg-8">
                <h3>Models</h3>
                <div t-if="report.models.length" class="o_sam_inspector_diagram position-relative d-flex border rounded mb-3">
                    <Graph nodes="nodes" edges="edges" fitKey="report.prompt_section">
                        <t t-set-slot="node" t-slot-scope="slot">
                            <div class="h-100 p-2 border rounded bg-view">
                                <div class="fw-bold text-truncate" t-esc="slot.node.id"/>
                                <div class="small text-muted text-truncate" t-esc="slot.node.label"/>
                            </div>
                        </t>
                    </Graph>
                </div>
                <p t-else="" class="text-muted">No model is described here.</p>
                <details t-foreach="report.models" t-as="model" t-key="model.name" class="o_sam_inspector_model mb-1">
                    <summary><b t-esc="model.name"/>: <t t-esc="fieldCounts(model)"/></summary>
                    <p class="mb-1"><b>Kept:</b> <t t-esc="model.kept.join(', ')"/></p>
                    <p class="text-muted"><b>Dropped:</b> <t t-esc="model.dropped.join(', ')"/></p>
                </details>
            </section>
            <section class="col-12">
                <h3>The request</h3>
                <p class="o_sam_inspector_size text-muted">
                    <t t-if="report.request" t-esc="size"/>
                    <span class="ms-1" t-esc="timing(report)"/>
                </p>
                <t t-if="report.request">
                    <pre class="o_sam_inspector_prompt p-3 border rounded bg-100 text-prewrap text-break" t-esc="report.prompt"/>
                    <details>
                        <summary>As it is sent, in JSON</summary>
                        <pre class="o_sam_inspector_body p-3 border rounded bg-100 text-prewrap text-break" t-esc="body"/>
                    </details>
                </t>
                <p t-else="" class="o_sam_inspector_unsent">SAM does not begin this message by asking the model. Try another one.</p>
            </section>
        </div>
    </t>
</templates>
