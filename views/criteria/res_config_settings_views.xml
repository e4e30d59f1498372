<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="res_config_settings_view_form_criteria" model="ir.ui.view">
        <field name="name">res.config.settings.view.form.inherit.sam.criteria</field>
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//app[@name='ai_sam_base']" position="inside">
                <block title="Criteria Chat" name="sam_criteria">
                    <setting help="Keep the criteria for choosing a vendor, in Odoo or from another site">
                        <field name="group_sam_criteria"/>
                    </setting>
                    <setting help="Leave empty to use the general model" invisible="not group_sam_criteria">
                        <field name="sam_model_criteria" widget="sam_model"/>
                    </setting>
                    <setting help="Applies to the chat, to imports and to edits by hand" invisible="not group_sam_criteria">
                        <field name="sam_criteria_limit"/>
                    </setting>
                    <setting help="Web sites that may call /webhook/clarioo-criteria-chat from a browser, comma-separated" invisible="not group_sam_criteria">
                        <field name="sam_criteria_origins"/>
                        <div class="mt-2">
                            <button name="%(sam_api_key_action)d" type="action" string="New API Key" icon="oi-arrow-right" class="btn-link"/>
                        </div>
                    </setting>
                </block>
            </xpath>
        </field>
    </record>
</odoo>
