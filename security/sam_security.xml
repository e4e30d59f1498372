<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="privilege_sam" model="res.groups.privilege">
        <field name="name">SAM</field>
        <field name="category_id" ref="base.module_category_productivity"/>
    </record>
    <record id="group_sam_user" model="res.groups">
        <field name="name">User</field>
        <field name="sequence">10</field>
        <field name="privilege_id" ref="privilege_sam"/>
        <field name="comment">Chats with SAM, with the user's own access rights.</field>
    </record>
    <record id="group_sam_manager" model="res.groups">
        <field name="name">Administrator</field>
        <field name="sequence">20</field>
        <field name="privilege_id" ref="privilege_sam"/>
        <field name="comment">Edits SAM's domains and exclusions and sees usage, but not other people's messages.</field>
        <field name="implied_ids" eval="[Command.link(ref('group_sam_user')), Command.link(ref('base.group_user'))]"/>
    </record>
    <record id="base.group_system" model="res.groups">
        <field name="implied_ids" eval="[Command.link(ref('group_sam_manager'))]"/>
    </record>

    <!-- Global rules, so that no group, not even an administrator's, widens them. -->
    <record id="ai_conversation_rule_own" model="ir.rule">
        <field name="name">SAM: own conversations</field>
        <field name="model_id" ref="model_ai_conversation"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
    </record>
    <record id="ai_message_rule_own" model="ir.rule">
        <field name="name">SAM: own messages</field>
        <field name="model_id" ref="model_ai_message"/>
        <field name="domain_force">[('conversation_id.user_id', '=', user.id)]</field>
    </record>
    <record id="ai_file_rule_own" model="ir.rule">
        <field name="name">SAM: own files</field>
        <field name="model_id" ref="model_ai_file"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
    </record>
    <record id="ai_change_rule_own" model="ir.rule">
        <field name="name">SAM: own changes</field>
        <field name="model_id" ref="model_ai_change"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
    </record>
</odoo>
