<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="res_config_settings_view_form_blueprint" model="ir.ui.view">
        <field name="name">res.config.settings.view.form.inherit.sam.blueprint</field>
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//app[@name='ai_sam_base']" position="inside">
                <block title="Blueprints" name="sam_blueprint">
                    <setting help="Describe a business process in an interview">
                        <field name="group_sam_blueprint"/>
                    </setting>
                    <setting help="Leave empty to use BLUEPRINT_MODEL, or else the general model" invisible="not group_sam_blueprint">
                        <field name="sam_model_blueprint" widget="sam_model"/>
                    </setting>
                    <setting help="Drafts from empty, for each user. With 0, COPILOT_DRAFTS_PER_HOUR applies, or else 5" invisible="not group_sam_blueprint">
                        <field name="sam_drafts_per_hour"/>
                    </setting>
                </block>
            </xpath>
        </field>
    </record>
</odoo>
