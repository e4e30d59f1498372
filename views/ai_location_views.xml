<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_location_domain_view_list" model="ir.ui.view">
        <field name="name">ai.location.domain.list</field>
        <field name="model">ai.location.domain</field>
        <field name="arch" type="xml">
            <list>
                <field name="sequence" widget="handle"/>
                <field name="name"/>
                <field name="key"/>
                <field name="primary_models"/>
                <field name="flow"/>
            </list>
        </field>
    </record>
    <record id="ai_location_domain_view_form" model="ir.ui.view">
        <field name="name">ai.location.domain.form</field>
        <field name="model">ai.location.domain</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <h1><field name="name" placeholder="e.g. Helpdesk"/></h1>
                    </div>
                    <group>
                        <field name="key" placeholder="e.g. helpdesk"/>
                        <field name="description"/>
                        <field name="guidance"/>
                        <field name="starters"/>
                    </group>
                    <p class="text-muted">Separate names with commas. Models that are not installed are skipped.</p>
                    <group string="Models">
                        <field name="primary_models"/>
                        <field name="catalog_models"/>
                        <field name="related_models"/>
                    </group>
                    <group string="Also Detected By">
                        <field name="context_flags"/>
                        <field name="model_patterns"/>
                        <field name="menu_words"/>
                    </group>
                    <group string="Behaviour">
                        <field name="flow"/>
                        <field name="tools"/>
                        <field name="own_records_only"/>
                        <field name="group" placeholder="e.g. base.group_system"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="ai_location_domain_view_search" model="ir.ui.view">
        <field name="name">ai.location.domain.search</field>
        <field name="model">ai.location.domain</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <field name="primary_models"/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
            </search>
        </field>
    </record>
    <record id="ai_location_domain_action" model="ir.actions.act_window">
        <field name="name">Domains</field>
        <field name="res_model">ai.location.domain</field>
        <field name="path">sam-domains</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_ai_location_domain" action="ai_location_domain_action" parent="menu_sam_configuration" sequence="20"/>

    <record id="ai_location_action_view_list" model="ir.ui.view">
        <field name="name">ai.location.action.list</field>
        <field name="model">ai.location.action</field>
        <field name="arch" type="xml">
            <list editable="bottom">
                <field name="source"/>
                <field name="window_action"/>
                <field name="extra_context"/>
                <field name="extra_domain"/>
            </list>
        </field>
    </record>
    <record id="ai_location_action_action" model="ir.actions.act_window">
        <field name="name">Screen Rules</field>
        <field name="res_model">ai.location.action</field>
        <field name="path">sam-screen-rules</field>
        <field name="view_mode">list</field>
    </record>
    <menuitem id="menu_ai_location_action" action="ai_location_action_action" parent="menu_sam_configuration" sequence="80" groups="base.group_system"/>

    <record id="location_debugger_action" model="ir.actions.client">
        <field name="name">Location Inspector</field>
        <field name="tag">sam_location_inspector</field>
        <field name="path">sam-inspector</field>
    </record>
    <menuitem id="menu_location_debugger" action="location_debugger_action" parent="menu_sam_configuration" sequence="90" groups="base.group_system"/>
</odoo>
