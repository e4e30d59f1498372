<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="canvas_order_triage" model="canvas">
        <field name="name">Flag large orders</field>
        <field name="user_id" ref="base.user_admin"/>
        <field name="member_ids" eval="[Command.link(ref('base.user_demo'))]"/>
        <field name="json_definition"><![CDATA[{
  "nodes": [
    {"name": "Order received", "type": "n8n-nodes-base.webhook", "typeVersion": 2.1, "position": [0, 96],
     "webhookId": "5f0c7d1e-3b52-4c8a-9a46-0d6f1b7e2c93",
     "parameters": {"httpMethod": "POST", "path": "flag-large-orders", "responseMode": "lastNode"}},
    {"name": "Over 1,000?", "type": "n8n-nodes-base.if", "typeVersion": 2.2, "position": [224, 96],
     "parameters": {"conditions": {
       "options": {"caseSensitive": true, "leftValue": "", "typeValidation": "strict", "version": 2},
       "combinator": "and",
       "conditions": [{"leftValue": "={{ $json.body.amount }}", "rightValue": 1000,
                       "operator": {"type": "number", "operation": "gt"}}]}}},
    {"name": "Ask for approval", "type": "n8n-nodes-base.set", "typeVersion": 3.4, "position": [464, 0],
     "parameters": {"assignments": {"assignments": [{"name": "decision", "value": "review", "type": "string"}]}}},
    {"name": "Accept", "type": "n8n-nodes-base.set", "typeVersion": 3.4, "position": [464, 192],
     "parameters": {"assignments": {"assignments": [{"name": "decision", "value": "accept", "type": "string"}]}}},
    {"name": "How to try it", "type": "n8n-nodes-base.stickyNote", "typeVersion": 1, "position": [0, -96],
     "parameters": {"width": 320, "height": 112,
                    "content": "## Try it\nAsk SAM to post large orders to a chat channel. Or deploy it, and run it with {\"amount\": 1200}."}}
  ],
  "connections": {
    "Order received": {"main": [[{"node": "Over 1,000?", "type": "main", "index": 0}]]},
    "Over 1,000?": {"main": [[{"node": "Ask for approval", "type": "main", "index": 0}],
                             [{"node": "Accept", "type": "main", "index": 0}]]}
  },
  "settings": {"executionOrder": "v1"}
}]]></field>
    </record>

    <!-- A made-up run, on a server that is never the connected one. -->
    <record id="deployment_order_triage" model="workflow.deployment">
        <field name="canvas_id" ref="canvas_order_triage"/>
        <field name="server">demo</field>
        <field name="n8n_id">demo</field>
    </record>
    <record id="execution_order_triage" model="workflow.execution">
        <field name="deployment_id" ref="deployment_order_triage"/>
        <field name="n8n_id">demo</field>
        <field name="status">success</field>
        <field name="mode">webhook</field>
        <field name="started_at" eval="DateTime.now() - timedelta(days=1)"/>
        <field name="stopped_at" eval="DateTime.now() - timedelta(days=1)"/>
        <field name="node_run_ids" eval="[
            Command.create({'name': name, 'status': 'success', 'item_count': 1, 'duration': 2})
            for name in ('Order received', 'Over 1,000?', 'Ask for approval')
        ]"/>
    </record>
</odoo>
