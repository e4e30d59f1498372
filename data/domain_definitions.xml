<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="domain_crm" model="ai.location.domain">
        <field name="key">crm</field>
        <field name="name">CRM</field>
        <field name="sequence">20</field>
        <field name="description">Leads and opportunities.</field>
        <field name="guidance">Lost leads are archived (won_status lost). prorated_revenue is expected revenue times probability.</field>
        <field name="menu_words">crm, pipeline, leads, opportunities</field>
        <field name="primary_models">crm.lead</field>
        <field name="model_patterns">crm.*</field>
        <field name="catalog_models">crm.stage, crm.team</field>
        <field name="related_models">res.partner, sale.order</field>
        <field name="starters">What is my open pipeline worth?
Which of these have an overdue activity?</field>
    </record>
    <record id="domain_sales" model="ai.location.domain">
        <field name="key">sales</field>
        <field name="name">Sales</field>
        <field name="sequence">30</field>
        <field name="description">Quotations and sales orders.</field>
        <field name="guidance">Only state sale is a confirmed order; draft and sent are quotations.</field>
        <field name="menu_words">sales, quotations</field>
        <field name="primary_models">sale.order, sale.order.line</field>
        <field name="model_patterns">sale.*, product.pricelist*</field>
        <field name="catalog_models">crm.team</field>
        <field name="related_models">stock.picking, stock.move, account.move, res.partner, product.product</field>
        <field name="starters">Who are the top customers among these?
Which of these are still to invoice?</field>
    </record>
    <record id="domain_purchase" model="ai.location.domain">
        <field name="key">purchase</field>
        <field name="name">Purchase</field>
        <field name="sequence">40</field>
        <field name="description">Requests for quotation and purchase orders.</field>
        <field name="guidance">Only state purchase is a confirmed order.</field>
        <field name="menu_words">purchase, purchases, vendors</field>
        <field name="primary_models">purchase.order, purchase.order.line</field>
        <field name="model_patterns">purchase.*, product.supplierinfo</field>
        <field name="related_models">stock.picking, stock.move, account.move, res.partner, product.product</field>
        <field name="starters">Which vendor do we spend the most with?
Which of these are late?</field>
    </record>
    <record id="domain_inventory" model="ai.location.domain">
        <field name="key">inventory</field>
        <field name="name">Inventory</field>
        <field name="sequence">50</field>
        <field name="description">Products, stock and transfers.</field>
        <field name="guidance">A transfer's lines are its move_ids. Stock is the stock.quant rows in internal locations. For a warehouse or a past day, filter product.product on warehouse_id, location_id or to_date.</field>
        <field name="menu_words">inventory, warehouse, stock</field>
        <field name="primary_models">stock.picking, product.product, product.template, stock.quant</field>
        <field name="model_patterns">stock.*, product.*, uom.*</field>
        <field name="catalog_models">stock.warehouse</field>
        <field name="related_models">stock.move, stock.location, stock.warehouse.orderpoint</field>
        <field name="starters">Which transfers are late?
Which products are we running out of?</field>
    </record>
    <record id="domain_accounting" model="ai.location.domain">
        <field name="key">accounting</field>
        <field name="name">Accounting</field>
        <field name="sequence">60</field>
        <field name="description">Invoices, bills, payments and journal entries.</field>
        <field name="guidance">account.move holds all of these; move_type tells which. Count only state posted. Unpaid is payment_state not_paid or partial; overdue is unpaid and due before today. Each instalment is an account.move.line (display_type payment_term) with date_maturity and amount_residual.</field>
        <field name="menu_words">accounting, invoicing, invoices, bills</field>
        <field name="primary_models">account.move, account.move.line, account.payment</field>
        <field name="model_patterns">account.*</field>
        <field name="catalog_models">account.journal</field>
        <field name="related_models">res.partner, product.product</field>
        <field name="starters">How much is still unpaid on these?
Which of these are overdue?</field>
    </record>
    <record id="domain_project" model="ai.location.domain">
        <field name="key">project</field>
        <field name="name">Projects</field>
        <field name="sequence">70</field>
        <field name="description">Projects and their tasks.</field>
        <field name="guidance">A task is open while is_closed is false. Templates are not real work.</field>
        <field name="menu_words">project, projects, tasks</field>
        <field name="primary_models">project.task, project.project</field>
        <field name="model_patterns">project.*, report.project.*</field>
        <field name="catalog_models">project.task.type</field>
        <field name="related_models">project.milestone, res.partner</field>
        <field name="starters">Which of these are past their deadline?
Who has the most open tasks?</field>
    </record>
    <record id="domain_hr" model="ai.location.domain">
        <field name="key">hr</field>
        <field name="name">Employees</field>
        <field name="sequence">80</field>
        <field name="description">Employees, departments and jobs.</field>
        <field name="guidance">Use child_of to include sub-departments. Former employees are archived.</field>
        <field name="menu_words">employees, human resources, hr, departments</field>
        <field name="primary_models">hr.employee, hr.employee.public, hr.department</field>
        <field name="model_patterns">hr.*</field>
        <field name="catalog_models">hr.department</field>
        <field name="related_models">hr.job</field>
        <field name="starters">How many people work in each department?</field>
    </record>
    <record id="domain_contacts" model="ai.location.domain">
        <field name="key">contacts</field>
        <field name="name">Contacts</field>
        <field name="sequence">90</field>
        <field name="description">Companies and people.</field>
        <field name="guidance">A company's people are its child_ids.</field>
        <field name="menu_words">contacts, address book</field>
        <field name="primary_models">res.partner</field>
        <field name="model_patterns">res.partner.*, res.bank, res.country*</field>
        <field name="catalog_models">res.partner.category</field>
        <field name="related_models">sale.order, account.move, crm.lead, purchase.order, res.country</field>
        <field name="starters">Which countries are these in?
Which of these have no email address?</field>
    </record>
    <record id="domain_generic" model="ai.location.domain">
        <field name="key">generic</field>
        <field name="name">Odoo</field>
        <field name="sequence">1000</field>
    </record>
</odoo>
