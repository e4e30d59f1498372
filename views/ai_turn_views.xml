<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_turn_view_list" model="ir.ui.view">
        <field name="name">ai.turn.list</field>
        <field name="model">ai.turn</field>
        <field name="arch" type="xml">
            <list sample="1">
                <field name="create_date" string="Started"/>
                <field name="user_id"/>
                <field name="domain"/>
                <field name="flow" optional="hide"/>
                <field name="model"/>
                <field name="tool_calls" sum="Total"/>
                <field name="tokens" sum="Total"/>
                <field name="latency" optional="hide"/>
                <field name="duration"/>
                <field name="state" widget="badge" decoration-success="state == 'done'" decoration-danger="state == 'failed'"/>
                <field name="error_code" optional="show"/>
            </list>
        </field>
    </record>
    <record id="ai_turn_view_graph" model="ir.ui.view">
        <field name="name">ai.turn.graph</field>
        <field name="model">ai.turn</field>
        <field name="arch" type="xml">
            <graph sample="1">
                <field name="create_date" interval="day"/>
                <field name="model"/>
                <field name="tokens" type="measure"/>
            </graph>
        </field>
    </record>
    <record id="ai_turn_view_pivot" model="ir.ui.view">
        <field name="name">ai.turn.pivot</field>
        <field name="model">ai.turn</field>
        <field name="arch" type="xml">
            <pivot sample="1" display_quantity="1">
                <field name="user_id" type="row"/>
                <field name="domain" type="col"/>
                <field name="tokens" type="measure"/>
                <field name="duration" type="measure"/>
            </pivot>
        </field>
    </record>
    <record id="ai_turn_view_search" model="ir.ui.view">
        <field name="name">ai.turn.search</field>
        <field name="model">ai.turn</field>
        <field name="arch" type="xml">
            <search>
                <field name="user_id"/>
                <field name="model"/>
                <field name="domain"/>
                <filter name="failed" string="Failed" domain="[('state', '=', 'failed')]"/>
                <separator/>
                <filter name="started" string="Started" date="create_date"/>
                <group>
                    <filter name="by_user" string="User" context="{'group_by': 'user_id'}"/>
                    <filter name="by_model" string="Model" context="{'group_by': 'model'}"/>
                    <filter name="by_domain" string="Domain" context="{'group_by': 'domain'}"/>
                    <filter name="by_day" string="Day" context="{'group_by': 'create_date:day'}"/>
                </group>
            </search>
        </field>
    </record>
    <record id="ai_turn_action" model="ir.actions.act_window">
        <field name="name">Usage</field>
        <field name="res_model">ai.turn</field>
        <field name="path">sam-usage</field>
        <field name="view_mode">graph,pivot,list</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Nobody has asked SAM anything yet</p>
            <p>Tokens and response times appear here by user, model and domain. What people wrote never does.</p>
        </field>
    </record>
    <menuitem id="menu_ai_turn" action="ai_turn_action" parent="menu_sam_reporting"/>
</odoo>
