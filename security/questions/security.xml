<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_sam_question_rule_own" model="ir.rule">
        <field name="name">SAM: own saved questions</field>
        <field name="model_id" ref="model_ai_sam_question"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
    </record>
    <record id="ai_sam_question_rule_shared" model="ir.rule">
        <field name="name">SAM: saved questions that are shared, or everyone's</field>
        <field name="model_id" ref="model_ai_sam_question"/>
        <field name="domain_force">['|', ('user_id', '=', False), ('shared_user_ids', 'in', [user.id])]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        <field name="perm_write" eval="False"/>
        <field name="perm_create" eval="False"/>
        <field name="perm_unlink" eval="False"/>
    </record>
    <record id="ai_sam_question_rule_manager" model="ir.rule">
        <field name="name">SAM: administrators keep everyone's saved questions</field>
        <field name="model_id" ref="model_ai_sam_question"/>
        <field name="domain_force">[('user_id', '=', False)]</field>
        <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>
</odoo>
