<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_change_view_list" model="ir.ui.view">
        <field name="name">ai.change.list</field>
        <field name="model">ai.change</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0" default_order="id desc" decoration-muted="is_undone">
                <field name="create_date" string="When"/>
                <field name="display_name" string="Record"/>
                <field name="summary"/>
                <field name="is_undone"/>
                <button name="action_undo" type="object" string="Undo" icon="fa-undo" invisible="is_undone"/>
            </list>
        </field>
    </record>
    <record id="ai_change_view_form" model="ir.ui.view">
        <field name="name">ai.change.form</field>
        <field name="model">ai.change</field>
        <field name="arch" type="xml">
            <form create="0" edit="0" delete="0" duplicate="0">
                <header>
                    <button name="action_undo" type="object" string="Undo" invisible="is_undone"/>
                </header>
                <sheet>
                    <widget name="web_ribbon" title="Undone" bg_color="text-bg-secondary" invisible="not is_undone"/>
                    <group>
                        <field name="display_name" string="Record"/>
                        <field name="create_date" string="When"/>
                        <field name="summary"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="ai_change_action" model="ir.actions.act_window">
        <field name="name">Edits by Other Assistants</field>
        <field name="res_model">ai.change</field>
        <field name="path">sam-edits</field>
        <field name="view_mode">list,form</field>
        <field name="domain">[('question_id', '=', False)]</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">No other assistant has edited anything</p>
            <p>What a client edits over MCP with your key is listed here, and can be undone.</p>
        </field>
    </record>
    <menuitem id="menu_ai_change" action="ai_change_action" parent="menu_sam_root" sequence="75"/>
</odoo>
