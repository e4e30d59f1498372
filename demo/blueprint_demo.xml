<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="blueprint_expenses" model="ai.blueprint">
        <field name="name">Expense Claims</field>
        <field name="user_id" ref="base.user_admin"/>
        <field name="member_ids" eval="[Command.link(ref('base.user_demo'))]"/>
        <field name="business_objectives">Repay small claims within a week, with no retyping.</field>
        <field name="systems">Email, Odoo</field>
        <field name="human_touchpoints">A manager approves claims over 200.</field>
        <field name="task_ids" eval="[Command.create({'name': 'Set up a mailbox for claims'})]"/>
    </record>
    <record id="blueprint_expenses_received" model="ai.blueprint.step">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="key">s1</field>
        <field name="name">Receive the claim</field>
        <field name="type">trigger</field>
        <field name="system">Email</field>
        <field name="description">A form or email from an employee, with a receipt.</field>
        <field name="data">Employee, date, amount, receipt</field>
    </record>
    <record id="blueprint_expenses_limit" model="ai.blueprint.step">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="key">s2</field>
        <field name="name">Over 200?</field>
        <field name="type">decision</field>
    </record>
    <record id="blueprint_expenses_approve" model="ai.blueprint.step">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="key">s3</field>
        <field name="name">Manager approves</field>
        <field name="type">human</field>
        <field name="system">Email</field>
        <field name="description">The employee's manager answers within two days.</field>
    </record>
    <record id="blueprint_expenses_record" model="ai.blueprint.step">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="key">s4</field>
        <field name="name">Record the expense</field>
        <field name="type">action</field>
        <field name="system">Odoo</field>
    </record>
    <record id="blueprint_expenses_tell" model="ai.blueprint.step">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="key">s5</field>
        <field name="name">Tell the employee</field>
        <field name="type">action</field>
        <field name="system">Email</field>
    </record>
    <record id="blueprint_expenses_received_limit" model="ai.blueprint.branch">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="from_step_id" ref="blueprint_expenses_received"/>
        <field name="to_step_id" ref="blueprint_expenses_limit"/>
    </record>
    <record id="blueprint_expenses_limit_approve" model="ai.blueprint.branch">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="from_step_id" ref="blueprint_expenses_limit"/>
        <field name="to_step_id" ref="blueprint_expenses_approve"/>
        <field name="label">Yes</field>
    </record>
    <record id="blueprint_expenses_limit_record" model="ai.blueprint.branch">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="from_step_id" ref="blueprint_expenses_limit"/>
        <field name="to_step_id" ref="blueprint_expenses_record"/>
        <field name="label">No</field>
    </record>
    <record id="blueprint_expenses_approve_record" model="ai.blueprint.branch">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="from_step_id" ref="blueprint_expenses_approve"/>
        <field name="to_step_id" ref="blueprint_expenses_record"/>
        <field name="label">Approved</field>
    </record>
    <record id="blueprint_expenses_approve_tell" model="ai.blueprint.branch">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="from_step_id" ref="blueprint_expenses_approve"/>
        <field name="to_step_id" ref="blueprint_expenses_tell"/>
        <field name="label">Refused</field>
    </record>
    <record id="blueprint_expenses_record_tell" model="ai.blueprint.branch">
        <field name="blueprint_id" ref="blueprint_expenses"/>
        <field name="from_step_id" ref="blueprint_expenses_record"/>
        <field name="to_step_id" ref="blueprint_expenses_tell"/>
    </record>
</odoo>
