<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Today">
        <section class="o_sam_today" aria-label="Today" t-att-aria-busy="state.lines or state.error ? 'false' : 'true'" t-on-click.capture="ignoreRepeat">
            <p class="fs-4 fw-bold mb-1">Today</p>
            <p t-if="state.error" class="text-muted m-0" role="status">
                <span t-esc="state.error"/> <button class="btn btn-link p-0 align-baseline" t-on-click="load">Try again</button>
            </p>
            <p t-elif="!state.lines" class="text-muted m-0">Loading…</p>
            <p t-elif="!state.lines.length" class="o_sam_today_clear text-muted m-0">None of your lists has anything waiting.</p>
            <div t-foreach="state.lines or []" t-as="line" t-key="line.id" class="o_sam_today_line d-flex align-items-center border-bottom">
                <button class="o_sam_today_open btn d-flex flex-grow-1 align-items-baseline gap-2 px-0 py-1 border-0 fw-normal text-start" t-att-title="titleOf(line)" t-att-disabled="!line.source" t-on-click="() => sam.navigator.openSource(line.source)">
                    <span class="flex-grow-1 text-wrap text-break" t-esc="line.name"/>
                    <span class="o_sam_today_count fw-bold text-primary text-nowrap" t-esc="countOf(line)"/>
                </button>
                <button class="o_sam_today_hide btn btn-sm text-muted pe-0" title="Hide this line" aria-label="Hide this line" t-on-click="() => this.hide(line)">
                    <i class="fa fa-fw fa-eye-slash" aria-hidden="true"/>
                </button>
            </div>
            <button t-if="state.has_hidden" class="o_sam_today_restore btn btn-link btn-sm px-0 text-muted fw-normal" t-on-click="restore">Show hidden lines</button>
        </section>
    </t>
</templates>
