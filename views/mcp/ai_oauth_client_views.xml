<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_oauth_client_view_list" model="ir.ui.view">
        <field name="name">ai.oauth.client.view.list</field>
        <field name="model">ai.oauth.client</field>
        <field name="arch" type="xml">
            <list editable="bottom" duplicate="0" decoration-muted="not active">
                <field name="name"/>
                <field name="client_id"/>
                <field name="redirect_uris"/>
                <field name="active" widget="boolean_toggle"/>
            </list>
        </field>
    </record>

    <record id="ai_oauth_client_action" model="ir.actions.act_window">
        <field name="name">Known Assistants</field>
        <field name="res_model">ai.oauth.client</field>
        <field name="path">sam-assistants</field>
        <field name="view_mode">list</field>
        <field name="context">{'active_test': False}</field>
    </record>
</odoo>
