<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="res_config_settings_view_form_mcp" model="ir.ui.view">
        <field name="name">res.config.settings.view.form.inherit.sam.mcp</field>
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//app[@name='ai_sam_base']" position="inside">
                <block title="Other Assistants" name="sam_mcp">
                    <setting help="Users can give SAM's tools to Claude, ChatGPT, Cursor, VS Code or n8n. What those read goes to the provider that each user has chosen there.">
                        <field name="sam_mcp_enabled"/>
                        <div class="mt-2" invisible="not sam_mcp_enabled">
                            <button name="%(sam_mcp_connect_action)d" type="action" string="Connect an Assistant" icon="oi-arrow-right" class="btn-link"/>
                        </div>
                    </setting>
                    <setting id="sam_mcp_sign_in" string="Signing In" help="Users paste this address into their assistant, log in to Odoo and consent. They need no key." invisible="not sam_mcp_enabled">
                        <div>
                            <field name="sam_mcp_url" widget="CopyClipboardChar" class="w-100"/>
                        </div>
                        <div class="alert alert-warning mt-2 mb-0" role="status" invisible="not sam_mcp_lacks">
                            <field name="sam_mcp_lacks" class="w-100 mb-0"/>
                        </div>
                        <div class="mt-2">
                            <button name="%(ai_oauth_client_action)d" type="action" string="Known Assistants" icon="oi-arrow-right" class="btn-link"/>
                        </div>
                    </setting>
                    <setting help="For each user. They do not count as turns." invisible="not sam_mcp_enabled">
                        <field name="sam_mcp_calls_per_hour"/>
                    </setting>
                </block>
            </xpath>
        </field>
    </record>
</odoo>
