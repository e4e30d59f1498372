<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="cron_questions" model="ir.cron">
        <field name="name">SAM: Send scheduled answers and alerts</field>
        <field name="model_id" ref="model_ai_sam_question"/>
        <field name="state">code</field>
        <field name="code">model._run_due()</field>
        <field name="interval_number">5</field>
        <field name="interval_type">minutes</field>
    </record>

    <record id="today_late_activities" model="ai.sam.question">
        <field name="name">Late activities</field>
        <field name="sequence">20</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'mail.activity', 'domain': [['user_id', '=', '$me'], ['date_deadline', '&lt;', 'today']]}"/>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_activities" model="ai.sam.question">
        <field name="name">Activities due today</field>
        <field name="sequence">21</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'mail.activity', 'domain': [['user_id', '=', '$me'], ['date_deadline', '=', 'today']]}"/>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <!-- On a document, from outside the company, in the last two weeks, and with nothing after them in their thread. -->
    <record id="today_unanswered_messages" model="ai.sam.question">
        <field name="name">Messages awaiting a reply</field>
        <field name="sequence">22</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'mail.message', 'domain': [['notified_partner_ids.user_ids', 'in', ['$me']], ['message_type', 'in', ['email', 'comment']], ['date', '&gt;=', 'today -2w'], ['child_ids', '=', False], ['model', 'not in', ['discuss.channel', False]], '|', ['author_id', '=', False], ['author_id.partner_share', '=', True]]}"/>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_purchases_to_approve" model="ai.sam.question">
        <field name="name">Purchase orders to approve</field>
        <field name="sequence">30</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'purchase.order', 'domain': [['state', '=', 'to approve']]}"/>
        <field name="group">purchase.group_purchase_manager</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <!-- Record rules leave a manager those of their own people. The employees themselves are closed to managers. -->
    <record id="today_time_off_to_approve" model="ai.sam.question">
        <field name="name">Time off to approve</field>
        <field name="sequence">31</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'hr.leave', 'domain': [['state', '=', 'confirm'], ['holiday_status_id.leave_validation_type', '!=', 'hr'], ['user_id', '!=', '$me']]}"/>
        <field name="group">hr_holidays.group_hr_holidays_responsible</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_time_off_to_validate" model="ai.sam.question">
        <field name="name">Time off awaiting an officer's approval</field>
        <field name="sequence">32</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'hr.leave', 'domain': ['|', ['state', '=', 'validate1'], '&amp;', ['state', '=', 'confirm'], ['holiday_status_id.leave_validation_type', '=', 'hr']]}"/>
        <field name="group">hr_holidays.group_hr_holidays_user</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_expenses_to_approve" model="ai.sam.question">
        <field name="name">Expenses to approve</field>
        <field name="sequence">33</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'hr.expense', 'domain': [['state', '=', 'submitted'], ['manager_id', 'in', ['$me', False]]]}"/>
        <field name="group">hr_expense.group_hr_expense_team_approver</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_overdue_invoices" model="ai.sam.question">
        <field name="name">Overdue invoices</field>
        <field name="sequence">40</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'account.move', 'domain': [['move_type', 'in', ['out_invoice', 'out_receipt']], ['state', '=', 'posted'], ['payment_state', 'in', ['not_paid', 'partial']], ['line_ids', 'any', [['display_type', '=', 'payment_term'], ['date_maturity', '&lt;', 'today'], ['amount_residual', '!=', 0]]]]}"/>
        <field name="group">account.group_account_invoice</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_overdue_bills" model="ai.sam.question">
        <field name="name">Overdue bills</field>
        <field name="sequence">41</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'account.move', 'domain': [['move_type', 'in', ['in_invoice', 'in_receipt']], ['state', '=', 'posted'], ['payment_state', 'in', ['not_paid', 'partial']], ['line_ids', 'any', [['display_type', '=', 'payment_term'], ['date_maturity', '&lt;', 'today'], ['amount_residual', '!=', 0]]]]}"/>
        <field name="group">account.group_account_invoice</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_late_deliveries" model="ai.sam.question">
        <field name="name">Late deliveries</field>
        <field name="sequence">50</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'stock.picking', 'domain': [['picking_type_id.code', '=', 'outgoing'], ['state', 'in', ['waiting', 'confirmed', 'assigned']], '|', '|', ['has_deadline_issue', '=', True], ['date_deadline', '&lt;', 'today'], ['scheduled_date', '&lt;', 'today']]}"/>
        <field name="group">stock.group_stock_user</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_late_receipts" model="ai.sam.question">
        <field name="name">Late receipts</field>
        <field name="sequence">51</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'stock.picking', 'domain': [['picking_type_id.code', '=', 'incoming'], ['state', 'in', ['waiting', 'confirmed', 'assigned']], '|', '|', ['has_deadline_issue', '=', True], ['date_deadline', '&lt;', 'today'], ['scheduled_date', '&lt;', 'today']]}"/>
        <field name="group">stock.group_stock_user</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_expiring_quotations" model="ai.sam.question">
        <field name="name">My quotations that expire within a week</field>
        <field name="sequence">60</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'sale.order', 'domain': [['user_id', '=', '$me'], ['state', 'in', ['draft', 'sent']], ['validity_date', '&gt;=', 'today'], ['validity_date', '&lt;=', 'today +7d']]}"/>
        <field name="group">sales_team.group_sale_salesman</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
    <record id="today_late_tasks" model="ai.sam.question">
        <field name="name">My late tasks</field>
        <field name="sequence">70</field>
        <field name="tool">odoo_search</field>
        <field name="arguments" eval="{'model': 'project.task', 'domain': [['user_ids', 'in', ['$me']], ['is_closed', '=', False], ['has_template_ancestor', '=', False], ['date_deadline', '&lt;', 'today']]}"/>
        <field name="group">project.group_project_user</field>
        <field name="user_id" eval="False"/>
        <field name="is_in_today" eval="True"/>
    </record>
</odoo>
