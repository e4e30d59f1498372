<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- The switch in Settings. It is on at first, and an upgrade leaves it as it is. -->
    <record id="group_sam_blueprint" model="res.groups">
        <field name="name">SAM Blueprints</field>
        <field name="implied_by_ids" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_blueprint_rule_user" model="ir.rule">
        <field name="name">Blueprints: own or shared</field>
        <field name="model_id" ref="model_ai_blueprint"/>
        <field name="domain_force">['|', ('user_id', '=', user.id), ('member_ids', 'in', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        <field name="perm_unlink" eval="False"/>
    </record>
    <record id="ai_blueprint_rule_owner" model="ir.rule">
        <field name="name">Blueprints: only the owner deletes</field>
        <field name="model_id" ref="model_ai_blueprint"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_blueprint_rule_manager" model="ir.rule">
        <field name="name">Blueprints: administrators see all</field>
        <field name="model_id" ref="model_ai_blueprint"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
    <record id="ai_blueprint_step_rule_user" model="ir.rule">
        <field name="name">Blueprint steps: own or shared</field>
        <field name="model_id" ref="model_ai_blueprint_step"/>
        <field name="domain_force">['|', ('blueprint_id.user_id', '=', user.id), ('blueprint_id.member_ids', 'in', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_blueprint_step_rule_manager" model="ir.rule">
        <field name="name">Blueprint steps: administrators see all</field>
        <field name="model_id" ref="model_ai_blueprint_step"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
    <record id="ai_blueprint_branch_rule_user" model="ir.rule">
        <field name="name">Blueprint branches: own or shared</field>
        <field name="model_id" ref="model_ai_blueprint_branch"/>
        <field name="domain_force">['|', ('blueprint_id.user_id', '=', user.id), ('blueprint_id.member_ids', 'in', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_blueprint_branch_rule_manager" model="ir.rule">
        <field name="name">Blueprint branches: administrators see all</field>
        <field name="model_id" ref="model_ai_blueprint_branch"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
    <record id="ai_blueprint_task_rule_user" model="ir.rule">
        <field name="name">Blueprint tasks: own or shared</field>
        <field name="model_id" ref="model_ai_blueprint_task"/>
        <field name="domain_force">['|', ('blueprint_id.user_id', '=', user.id), ('blueprint_id.member_ids', 'in', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_blueprint_task_rule_manager" model="ir.rule">
        <field name="name">Blueprint tasks: administrators see all</field>
        <field name="model_id" ref="model_ai_blueprint_task"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
    <record id="ai_blueprint_version_rule_user" model="ir.rule">
        <field name="name">Blueprint versions: own or shared</field>
        <field name="model_id" ref="model_ai_blueprint_version"/>
        <field name="domain_force">['|', ('blueprint_id.user_id', '=', user.id), ('blueprint_id.member_ids', 'in', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_blueprint_version_rule_manager" model="ir.rule">
        <field name="name">Blueprint versions: administrators see all</field>
        <field name="model_id" ref="model_ai_blueprint_version"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
</odoo>
