<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="res_config_settings_view_form_canvas" model="ir.ui.view">
        <field name="name">res.config.settings.view.form.inherit.sam.canvas</field>
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//app[@name='ai_sam_base']" position="inside">
                <block title="Workflows" name="sam_workflows">
                    <setting help="Build n8n workflows on a canvas, and deploy them">
                        <field name="group_sam_canvas"/>
                    </setting>
                    <setting string="n8n Server" help="Where deployers send workflows. Clearing the URL also forgets the key." invisible="not group_sam_canvas">
                        <group class="mt-2">
                            <field name="sam_n8n_url" class="w-100" string="URL" placeholder="https://n8n.example.com"/>
                            <field name="sam_n8n_api_key" class="w-100" string="API Key" password="True" autocomplete="new-password"/>
                        </group>
                        <div class="text-muted" invisible="not sam_n8n_has_api_key">A key is saved. Type another to replace it. A URL on another host needs its key typed again.</div>
                    </setting>
                    <setting string="Catalogue" help="The node types that SAM builds with." invisible="not group_sam_canvas">
                        <div class="mt8">Node types: <field name="sam_n8n_type_count" readonly="1" class="w-auto"/></div>
                        <button name="%(n8n_catalogue_load_action)d" type="action" string="Load Catalogue" icon="oi-arrow-right" class="btn-link ps-0"/>
                    </setting>
                </block>
            </xpath>
        </field>
    </record>
</odoo>
