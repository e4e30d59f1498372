<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="term_revenue_invoices" model="ai.sam.term">
        <field name="name">revenue</field>
        <field name="synonyms">turnover</field>
        <field name="description">Posted customer invoices less credit notes, before tax.</field>
        <field name="model_name">account.move</field>
        <field name="domain">[('state', '=', 'posted'), ('move_type', 'in', ['out_invoice', 'out_refund', 'out_receipt'])]</field>
        <field name="measure">amount_untaxed_signed:sum</field>
    </record>
    <record id="term_revenue_lines" model="ai.sam.term">
        <field name="name">revenue</field>
        <field name="synonyms">turnover</field>
        <field name="description">The lines of posted customer invoices less credit notes, before tax.</field>
        <field name="model_name">account.invoice.report</field>
        <field name="domain">[('state', '=', 'posted'), ('move_type', 'in', ['out_invoice', 'out_refund', 'out_receipt'])]</field>
        <field name="measure">price_subtotal:sum</field>
    </record>
    <record id="term_margin_invoices" model="ai.sam.term">
        <field name="name">margin</field>
        <field name="description">Invoiced revenue less the products' cost.</field>
        <field name="model_name">account.invoice.report</field>
        <field name="domain">[('state', '=', 'posted'), ('move_type', 'in', ['out_invoice', 'out_refund', 'out_receipt'])]</field>
        <field name="measure">price_margin:sum</field>
    </record>
    <record id="term_margin_orders" model="ai.sam.term">
        <field name="name">margin</field>
        <field name="description">Confirmed orders before tax, less their cost.</field>
        <field name="model_name">sale.order</field>
        <field name="domain">[('state', '=', 'sale')]</field>
        <field name="measure">margin:sum</field>
    </record>
    <record id="term_overdue_invoices" model="ai.sam.term">
        <field name="name">overdue</field>
        <field name="synonyms">past due</field>
        <field name="description">Posted, with an instalment that is unpaid and was due before today.</field>
        <field name="model_name">account.move</field>
        <field name="domain">[('state', '=', 'posted'), ('payment_state', 'in', ['not_paid', 'partial']), ('line_ids', 'any', [('display_type', '=', 'payment_term'), ('date_maturity', '&lt;', 'today'), ('amount_residual', '!=', 0)])]</field>
    </record>
    <record id="term_overdue_tasks" model="ai.sam.term">
        <field name="name">overdue</field>
        <field name="synonyms">past due</field>
        <field name="description">Not closed, and past its deadline.</field>
        <field name="model_name">project.task</field>
        <field name="domain">[('is_closed', '=', False), ('date_deadline', '&lt;', 'now')]</field>
    </record>
    <record id="term_overdue_transfers" model="ai.sam.term">
        <field name="name">overdue</field>
        <field name="synonyms">past due</field>
        <field name="description">Confirmed, not done, and past its scheduled date.</field>
        <field name="model_name">stock.picking</field>
        <field name="domain">[('state', 'in', ['waiting', 'confirmed', 'assigned']), ('scheduled_date', '&lt;', 'now')]</field>
    </record>
    <record id="term_open_invoices" model="ai.sam.term">
        <field name="name">open</field>
        <field name="synonyms">still open</field>
        <field name="description">Posted, and not fully paid.</field>
        <field name="model_name">account.move</field>
        <field name="domain">[('state', '=', 'posted'), ('payment_state', 'in', ['not_paid', 'partial']), ('amount_residual', '!=', 0)]</field>
    </record>
    <record id="term_open_leads" model="ai.sam.term">
        <field name="name">open</field>
        <field name="synonyms">still open</field>
        <field name="description">Neither won nor lost.</field>
        <field name="model_name">crm.lead</field>
        <field name="domain">[('won_status', '=', 'pending')]</field>
    </record>
    <record id="term_open_tasks" model="ai.sam.term">
        <field name="name">open</field>
        <field name="synonyms">still open</field>
        <field name="description">Neither done nor cancelled.</field>
        <field name="model_name">project.task</field>
        <field name="domain">[('is_closed', '=', False)]</field>
    </record>
    <record id="term_open_transfers" model="ai.sam.term">
        <field name="name">open</field>
        <field name="synonyms">still open</field>
        <field name="description">Confirmed, and not done.</field>
        <field name="model_name">stock.picking</field>
        <field name="domain">[('state', 'in', ['waiting', 'confirmed', 'assigned'])]</field>
    </record>
</odoo>
