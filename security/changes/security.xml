<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="privilege_sam_changes" model="res.groups.privilege">
        <field name="name">SAM Changes</field>
        <field name="category_id" ref="base.module_category_productivity"/>
    </record>
    <record id="group_sam_changes" model="res.groups">
        <field name="name">Propose and Apply</field>
        <field name="privilege_id" ref="privilege_sam_changes"/>
        <field name="comment">Has SAM propose changes to business records, and applies them with the user's own access rights.</field>
    </record>

    <record id="ai_proposal_rule_own" model="ir.rule">
        <field name="name">SAM: own proposals</field>
        <field name="model_id" ref="model_ai_proposal"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_proposal_rule_log" model="ir.rule">
        <field name="name">SAM: the log of applied proposals</field>
        <field name="model_id" ref="model_ai_proposal"/>
        <field name="domain_force">[('state', 'in', ('running', 'waiting', 'applied', 'undone'))]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
</odoo>
