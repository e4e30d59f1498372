<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- The switch in Settings. It is on at first, and an upgrade leaves it as it is. -->
    <record id="group_sam_criteria" model="res.groups">
        <field name="name">SAM Evaluations</field>
        <field name="implied_by_ids" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_evaluation_rule_user" model="ir.rule">
        <field name="name">Evaluation projects: own or shared</field>
        <field name="model_id" ref="model_ai_evaluation"/>
        <field name="domain_force">['|', ('user_id', '=', user.id), ('member_ids', 'in', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        <field name="perm_unlink" eval="False"/>
    </record>
    <record id="ai_evaluation_rule_owner" model="ir.rule">
        <field name="name">Evaluation projects: only the owner deletes</field>
        <field name="model_id" ref="model_ai_evaluation"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_evaluation_rule_manager" model="ir.rule">
        <field name="name">Evaluation projects: administrators see all</field>
        <field name="model_id" ref="model_ai_evaluation"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
    <record id="ai_criterion_rule_user" model="ir.rule">
        <field name="name">Criteria: own or shared</field>
        <field name="model_id" ref="model_ai_criterion"/>
        <field name="domain_force">['|', ('evaluation_id.user_id', '=', user.id), ('evaluation_id.member_ids', 'in', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_criterion_rule_manager" model="ir.rule">
        <field name="name">Criteria: administrators see all</field>
        <field name="model_id" ref="model_ai_criterion"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
    <record id="ai_criteria_import_rule_user" model="ir.rule">
        <field name="name">Criteria imports: own</field>
        <field name="model_id" ref="model_ai_criteria_import"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="ai_criteria_import_sheet_rule_user" model="ir.rule">
        <field name="name">Sheets of criteria imports: own</field>
        <field name="model_id" ref="model_ai_criteria_import_sheet"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
</odoo>
