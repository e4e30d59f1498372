<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_sam_term_view_list" model="ir.ui.view">
        <field name="name">ai.sam.term.list</field>
        <field name="model">ai.sam.term</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
                <field name="synonyms"/>
                <field name="description"/>
                <field name="model_name" optional="show"/>
                <field name="user_id"/>
            </list>
        </field>
    </record>
    <record id="ai_sam_term_view_form" model="ir.ui.view">
        <field name="name">ai.sam.term.form</field>
        <field name="model">ai.sam.term</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <field name="active" invisible="1"/>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <group>
                        <field name="name" placeholder="e.g. key account"/>
                        <field name="synonyms"/>
                        <field name="description"/>
                        <field name="user_id" placeholder="Everyone" domain="[('id', '=', uid)]" options="{'no_create': True}" groups="ai_sam_base.group_sam_manager"/>
                        <field name="model_id" options="{'no_create': True, 'no_open': True}" groups="ai_sam_base.group_sam_manager"/>
                        <field name="model_name" readonly="1" invisible="not model_name"/>
                        <field name="domain" widget="domain" options="{'model': 'model_name', 'allow_expressions': True}" invisible="not model_name"/>
                        <field name="measure" invisible="not model_name" placeholder="e.g. amount_untaxed:sum"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="ai_sam_term_view_search" model="ir.ui.view">
        <field name="name">ai.sam.term.search</field>
        <field name="model">ai.sam.term</field>
        <field name="arch" type="xml">
            <search>
                <field name="name" filter_domain="['|', ('name', 'ilike', self), ('synonyms', 'ilike', self)]"/>
                <filter name="mine" string="Only Mine" domain="[('user_id', '=', uid)]"/>
                <separator/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
            </search>
        </field>
    </record>
    <record id="ai_sam_term_action" model="ir.actions.act_window">
        <field name="name">Terms</field>
        <field name="res_model">ai.sam.term</field>
        <field name="path">sam-terms</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Tell SAM once what a word means here</p>
            <p>In the chat, start with “Remember that”. The filters that you save in Odoo are terms already.</p>
        </field>
    </record>
    <menuitem id="menu_ai_sam_term" action="ai_sam_term_action" parent="menu_sam_root" sequence="70"/>
</odoo>
