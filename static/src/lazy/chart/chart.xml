<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ChartCard">
        <div class="o_sam_chart d-flex flex-column gap-1">
            <TablePart t-if="state.showsTable" part="props.part.table"/>
            <t t-else="">
                <Plot t-foreach="props.part.plots" t-as="plot" t-key="plot_index" plot="plot" onOpen.bind="openRows"/>
            </t>
            <div class="d-flex align-items-center gap-3 small text-muted">
                <button class="o_sam_chart_switch btn btn-link btn-sm p-0 text-muted fw-normal" t-on-click="() => state.showsTable = !state.showsTable">
                    <t t-if="state.showsTable"><i class="fa fa-bar-chart me-1" aria-hidden="true"/>Chart</t>
                    <t t-else=""><i class="fa fa-table me-1" aria-hidden="true"/>Table</t>
                </button>
                <DownloadButton t-if="props.part.download" url="props.part.download"/>
                <span t-if="props.part.table.is_cut" class="ms-auto" t-esc="cutLabel"/>
            </div>
        </div>
    </t>

    <t t-name="ai_sam_base.Plot">
        <figure class="border rounded p-2 m-0">
            <figcaption class="small text-body fw-bold mb-1" t-esc="plot.title"/>
            <div class="o_sam_plot position-relative">
                <canvas t-ref="canvas" role="img" t-att-aria-label="plot.title"/>
            </div>
        </figure>
    </t>
</templates>
