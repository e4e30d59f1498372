<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <template id="question_message">
        <t t-if="problem">
            <p>SAM has paused this schedule, and will send nothing until you resume it.</p>
            <p t-out="problem"/>
        </t>
        <p t-if="new_rows">New rows: <strong t-out="new_rows"/></p>
        <table t-if="table and table['rows']" style="border-collapse: collapse; margin-bottom: 12px">
            <t t-set="border" t-value="'padding: 4px 8px; border-bottom: 1px solid #dee2e6; '"/>
            <t t-set="styles" t-value="[border + ('text-align: right' if column['is_number'] else 'text-align: left') for column in table['columns']]"/>
            <tr>
                <th t-foreach="table['columns']" t-as="column" t-att-style="styles[column_index]" t-out="column['label']"/>
            </tr>
            <tr t-foreach="table['rows'] + table['totals']" t-as="row" t-att-style="'font-weight: bold' if row_index &gt;= len(table['rows']) or row[0].get('is_sum') else None">
                <td t-foreach="row" t-as="cell" t-att-style="styles[cell_index]">
                    <a t-if="cell.get('url')" t-att-href="base_url + cell['url']" t-out="cell['text']"/>
                    <t t-else="" t-out="cell['text']"/>
                </td>
            </tr>
        </table>
        <p t-elif="not problem">No rows match.</p>
        <p t-if="table and (new_rows &gt; len(table['rows']) or table['is_cut'])">There are more rows than this message shows.</p>
        <t t-foreach="sources" t-as="source">
            <p style="color: #6c757d" t-out="source['label']"/>
            <p t-foreach="source.get('cautions', [])" t-as="caution" style="color: #6c757d" t-out="caution"/>
        </t>
        <p><a t-att-href="base_url + '/odoo/sam-pins'">Change or stop this in your pinned answers</a></p>
    </template>
</odoo>
