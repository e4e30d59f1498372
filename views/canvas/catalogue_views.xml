<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="n8n_simple_node_view_list" model="ir.ui.view">
        <field name="name">n8n.simple.node.view.list</field>
        <field name="model">n8n.simple.node</field>
        <field name="arch" type="xml">
            <list decoration-muted="is_retired">
                <header>
                    <button name="%(n8n_catalogue_load_action)d" type="action" string="Load Catalogue" display="always" groups="ai_sam_base.group_sam_manager"/>
                </header>
                <field name="icon" widget="image" nolabel="1" width="32px" options="{'size': [20, 20]}" invisible="glyph"/>
                <field name="display_name" string="Name" width="260px"/>
                <field name="node_id" optional="hide"/>
                <field name="supplier"/>
                <field name="category"/>
                <field name="is_trigger"/>
                <field name="description" optional="show"/>
            </list>
        </field>
    </record>

    <record id="n8n_simple_node_view_form" model="ir.ui.view">
        <field name="name">n8n.simple.node.view.form</field>
        <field name="model">n8n.simple.node</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <field name="icon" widget="image" class="oe_avatar" options="{'size': [64, 64]}" invisible="glyph"/>
                    <h1><field name="name"/></h1>
                    <field name="description" class="text-muted"/>
                    <group>
                        <group>
                            <field name="node_id"/>
                            <field name="version"/>
                            <field name="supplier_id" string="Supplier"/>
                            <field name="categories" string="Categories"/>
                            <field name="is_trigger"/>
                            <field name="is_retired"/>
                        </group>
                        <group>
                            <field name="aliases"/>
                            <field name="operations"/>
                        </group>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="n8n_simple_node_view_search" model="ir.ui.view">
        <field name="name">n8n.simple.node.view.search</field>
        <field name="model">n8n.simple.node</field>
        <field name="arch" type="xml">
            <search>
                <field name="display_name" string="Name" filter_domain="['|', '|', ('name', 'ilike', self), ('node_id', 'ilike', self), ('aliases', 'ilike', self)]"/>
                <field name="supplier"/>
                <field name="operations"/>
                <filter name="triggers" string="Triggers" domain="[('is_trigger', '=', True)]"/>
                <filter name="actions" string="Actions" domain="[('is_trigger', '=', False)]"/>
                <separator/>
                <filter name="retired" string="Retired" domain="[('is_retired', '=', True)]"/>
                <group>
                    <filter name="by_supplier" string="Supplier" context="{'group_by': 'supplier'}"/>
                    <filter name="by_category" string="Category" context="{'group_by': 'category'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="n8n_simple_node_action" model="ir.actions.act_window">
        <field name="name">Node Types</field>
        <field name="res_model">n8n.simple.node</field>
        <field name="path">node-types</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">No node types</p>
            <p>An administrator loads them from n8n's packages, in Configuration > Load n8n Catalogue.</p>
        </field>
    </record>

    <record id="n8n_simple_supplier_view_list" model="ir.ui.view">
        <field name="name">n8n.simple.supplier.view.list</field>
        <field name="model">n8n.simple.supplier</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
                <field name="trigger_count"/>
                <field name="action_count"/>
                <field name="total_nodes"/>
            </list>
        </field>
    </record>

    <record id="n8n_simple_supplier_view_form" model="ir.ui.view">
        <field name="name">n8n.simple.supplier.view.form</field>
        <field name="model">n8n.simple.supplier</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <h1><field name="name"/></h1>
                    <field name="node_ids">
                        <list>
                            <field name="name"/>
                            <field name="is_trigger"/>
                            <field name="description"/>
                        </list>
                    </field>
                </sheet>
            </form>
        </field>
    </record>

    <record id="n8n_simple_supplier_action" model="ir.actions.act_window">
        <field name="name">Suppliers</field>
        <field name="res_model">n8n.simple.supplier</field>
        <field name="view_mode">list,form</field>
    </record>

    <menuitem id="menu_catalogue" name="Catalogue" parent="menu_workflows" sequence="50">
        <menuitem id="menu_n8n_simple_node" action="n8n_simple_node_action" sequence="10"/>
        <menuitem id="menu_n8n_simple_supplier" action="n8n_simple_supplier_action" sequence="20"/>
    </menuitem>
    <menuitem id="menu_n8n_catalogue_load" action="n8n_catalogue_load_action" parent="menu_sam_configuration" sequence="50" groups="group_sam_canvas"/>
</odoo>
