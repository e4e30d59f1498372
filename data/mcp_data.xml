<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="oauth_client_claude" model="ai.oauth.client">
        <field name="name">Claude</field>
        <field name="client_id">https://claude.ai/oauth/mcp-oauth-client-metadata</field>
        <field name="redirect_uris">https://claude.ai/api/mcp/auth_callback</field>
    </record>
    <record id="oauth_client_claude_code" model="ai.oauth.client">
        <field name="name">Claude Code</field>
        <field name="client_id">https://claude.ai/oauth/claude-code-client-metadata</field>
        <field name="redirect_uris">http://localhost/callback&#10;http://127.0.0.1/callback</field>
    </record>
    <record id="oauth_client_chatgpt" model="ai.oauth.client">
        <field name="name">ChatGPT</field>
        <field name="client_id">https://chatgpt.com/oauth/client.json</field>
        <field name="redirect_uris">https://chatgpt.com/connector_platform_oauth_redirect</field>
    </record>
    <record id="oauth_client_codex" model="ai.oauth.client">
        <field name="name">Codex</field>
        <field name="client_id">https://chatgpt.com/oauth/codex/client.json</field>
        <field name="redirect_uris">http://localhost/callback&#10;http://127.0.0.1/callback</field>
    </record>
    <record id="oauth_client_vscode" model="ai.oauth.client">
        <field name="name">VS Code</field>
        <field name="client_id">https://vscode.dev/oauth/client-metadata.json</field>
        <field name="redirect_uris">http://127.0.0.1/&#10;https://vscode.dev/redirect</field>
    </record>
</odoo>
