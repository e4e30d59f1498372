<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.TablePart">
        <div class="o_sam_table border rounded overflow-hidden">
            <div class="o_sam_table_scroller" tabindex="0" role="group" aria-label="Table">
                <table class="table table-sm small m-0" t-att-class="{ o_sam_report: props.part.columns.at(-1).source }">
                    <thead>
                        <tr>
                            <th t-foreach="props.part.columns" t-as="column" t-key="column_index" scope="col" t-att-class="{ 'text-end': column.is_number }" t-esc="column.label"/>
                        </tr>
                    </thead>
                    <tbody>
                        <tr t-foreach="rows" t-as="row" t-key="row_index" t-att-class="{ 'fw-bold': row[0].is_sum }">
                            <t t-call="ai_sam_base.TableCells"/>
                        </tr>
                    </tbody>
                    <tfoot class="fw-bold">
                        <tr t-foreach="props.part.totals" t-as="row" t-key="row_index">
                            <t t-call="ai_sam_base.TableCells"/>
                        </tr>
                    </tfoot>
                </table>
            </div>
            <div class="d-flex align-items-center">
                <button t-if="rows.length lt props.part.rows.length" class="o_sam_table_more btn btn-link btn-sm flex-grow-1" t-on-click="() => state.isOpen = true">
                    <t t-esc="moreLabel"/>
                </button>
                <div t-if="props.part.download" class="ms-auto px-2 py-1"><DownloadButton url="props.part.download"/></div>
            </div>
        </div>
    </t>
    <t t-name="ai_sam_base.TableCells">
        <td t-foreach="row" t-as="cell" t-key="cell_index" t-att-class="classOf(cell_index)" t-att-dir="props.part.columns[cell_index].is_number ? 'ltr' : undefined">
            <a t-if="cell.url" t-att-href="cell.url" t-on-click="(event) => this.onLinkClick(event, cell.url)" t-esc="cell.text"/>
            <a t-elif="cell.domain" href="#" class="o_sam_figure_rows" title="Open these rows" t-on-click.prevent="() => this.openRows(cell, cell_index)" t-esc="cell.text"/>
            <a t-elif="cell.source" href="#" class="o_sam_figure_rows" title="Open these rows" t-on-click.prevent="() => this.sam.navigator.openSource(cell.source)" t-esc="cell.text"/>
            <t t-else="" t-esc="cell.text"/>
        </td>
    </t>
</templates>
