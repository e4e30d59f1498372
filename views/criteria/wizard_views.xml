<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_criteria_copy_view_form" model="ir.ui.view">
        <field name="name">ai.criteria.copy.view.form</field>
        <field name="model">ai.criteria.copy</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="evaluation_id" invisible="1"/>
                    <field name="source" widget="radio" options="{'horizontal': true}"/>
                    <field name="template_id" invisible="source != 'template'" required="source == 'template'" options="{'no_create': true}"/>
                    <field name="source_evaluation_id" invisible="source != 'project'" required="source == 'project'" options="{'no_create': true}"/>
                    <field name="preview" invisible="not preview"/>
                </group>
                <footer>
                    <button name="action_copy" type="object" string="Add" class="btn-primary" data-hotkey="q"/>
                    <button special="cancel" string="Cancel" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="ai_criteria_copy_action" model="ir.actions.act_window">
        <field name="name">Add Criteria</field>
        <field name="res_model">ai.criteria.copy</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
        <field name="context">{'default_evaluation_id': active_id, 'dialog_size': 'medium'}</field>
    </record>

    <record id="form_res_users_key_description" model="ir.ui.view">
        <field name="name">res.users.apikeys.description.view.form.inherit.sam</field>
        <field name="model">res.users.apikeys.description</field>
        <field name="inherit_id" ref="base.form_res_users_key_description"/>
        <field name="arch" type="xml">
            <footer position="before">
                <div groups="ai_sam_base.group_sam_user">
                    <h3 class="fw-bold">Limit what the key opens</h3>
                    <field name="sam_only"/>
                    <label for="sam_only"/>
                    <p>Such a key cannot read or change any record.</p>
                </div>
            </footer>
        </field>
    </record>

    <record id="sam_api_key_action" model="ir.actions.act_window">
        <field name="name">New API Key</field>
        <field name="res_model">res.users.apikeys.description</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
        <field name="context">{'default_sam_only': True}</field>
    </record>
</odoo>
