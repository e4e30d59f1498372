<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="res_users_apikeys_description_view_form_mcp" model="ir.ui.view">
        <field name="name">res.users.apikeys.description.view.form.sam.mcp</field>
        <field name="model">res.users.apikeys.description</field>
        <field name="priority">90</field>
        <field name="arch" type="xml">
            <form>
                <div class="alert alert-warning" role="alert" invisible="not sam_obstacle">
                    <field name="sam_obstacle"/>
                </div>
                <p>
                    Ask about Odoo from Claude, ChatGPT, Cursor, VS Code, n8n or another MCP client. It reads what you can read,
                    and sends that to its own provider. It changes business records only when you press Apply in Odoo.
                </p>
                <div invisible="not sam_sign_in_url">
                    <separator string="Sign In"/>
                    <p>In Claude, ChatGPT, Claude Code, Codex or VS Code, add a connector with this address. It brings you to Odoo, where you choose what it may do.</p>
                    <field name="sam_sign_in_url" widget="CopyClipboardChar" class="w-100"/>
                    <separator string="Or Make a Key"/>
                </div>
                <group>
                    <field name="name" string="Name" placeholder="e.g. Claude Code on my laptop"/>
                    <field name="sam_scope" widget="filterable_selection" required="1" options="{'whitelisted_values': ['sam_mcp', 'sam_mcp_read']}"/>
                    <field name="duration" string="Valid for"/>
                    <field name="expiration_date" invisible="duration != '-1'" required="duration == '-1'"/>
                </group>
                <footer>
                    <button name="make_key" type="object" string="Make a Key" class="btn-primary" data-hotkey="q" invisible="sam_obstacle"/>
                    <button special="cancel" string="Cancel" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="res_users_apikeys_show_view_form_mcp" model="ir.ui.view">
        <field name="name">res.users.apikeys.show.view.form.sam.mcp</field>
        <field name="model">res.users.apikeys.show</field>
        <field name="priority">90</field>
        <field name="arch" type="xml">
            <form>
                <div class="alert alert-info" role="status">
                    <field name="sam_use" class="fw-bold d-block"/>
                    These settings hold your key, which cannot be shown again. To revoke it, open My Preferences > Security.
                </div>
                <notebook>
                    <page string="Claude Code" name="claude">
                        <p>Run this in a terminal.</p>
                        <field name="sam_mcp_claude" widget="CopyClipboardButton" string="Copy"/>
                        <field name="sam_mcp_claude" class="d-block w-100 font-monospace small text-break bg-100 border rounded p-2"/>
                    </page>
                    <page string="Cursor" name="cursor">
                        <p>Add this to <code>~/.cursor/mcp.json</code>.</p>
                        <field name="sam_mcp_cursor" widget="CopyClipboardButton" string="Copy"/>
                        <field name="sam_mcp_cursor" class="d-block w-100 font-monospace small text-break bg-100 border rounded p-2"/>
                    </page>
                    <page string="VS Code" name="vscode">
                        <p>Run the command <em>MCP: Open User Configuration</em>, and add this.</p>
                        <field name="sam_mcp_vscode" widget="CopyClipboardButton" string="Copy"/>
                        <field name="sam_mcp_vscode" class="d-block w-100 font-monospace small text-break bg-100 border rounded p-2"/>
                    </page>
                    <page string="n8n and Others" name="other">
                        <p>Choose the transport HTTP Streamable. Send these headers, or with only one of them, choose Bearer Auth and give it the key.</p>
                        <group>
                            <field name="sam_mcp_url" widget="CopyClipboardChar"/>
                            <field name="key" widget="CopyClipboardChar"/>
                            <field name="sam_mcp_headers" class="font-monospace small text-break"/>
                        </group>
                    </page>
                </notebook>
                <footer>
                    <button special="cancel" string="Done" class="btn-primary" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="res_users_apikeys_view_kanban_mcp" model="ir.ui.view">
        <field name="name">res.users.apikeys.view.kanban.inherit.sam.mcp</field>
        <field name="model">res.users.apikeys</field>
        <field name="inherit_id" ref="base.res_users_apikeys_view_kanban"/>
        <field name="arch" type="xml">
            <xpath expr="//small[field[@name='scope']]" position="before">
                <field name="sam_consent" class="d-block small" invisible="not sam_consent"/>
            </xpath>
            <xpath expr="//small[field[@name='scope']]" position="attributes">
                <attribute name="invisible" add="sam_consent" separator="or"/>
                <attribute name="class" add="d-block" separator=" "/>
            </xpath>
        </field>
    </record>

    <record id="sam_mcp_connect_action" model="ir.actions.act_window">
        <field name="name">Connect an Assistant</field>
        <field name="res_model">res.users.apikeys.description</field>
        <field name="view_mode">form</field>
        <field name="view_id" ref="res_users_apikeys_description_view_form_mcp"/>
        <field name="target">new</field>
        <field name="context">{'default_sam_scope': 'sam_mcp'}</field>
    </record>
    <menuitem id="menu_sam_mcp_connect" action="sam_mcp_connect_action" parent="menu_sam_root" sequence="75"/>
</odoo>
