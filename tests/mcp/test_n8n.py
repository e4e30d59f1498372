"""A real n8n, which ``./sam test n8n`` starts, as SAM's client."""

import json
import os
import uuid

from odoo.tests import BaseCase, get_db_name, tagged

from ...core.canvas.client import Client
from ..chat_client import Browser
from ..real_servers import copy_of, odoo_node
from .common import ROUTE, headers_from_dialog


def counting_workflow(path, endpoint, credential):
    webhook = {"httpMethod": "POST", "path": path, "responseMode": "lastNode"}
    call = {
        "endpointUrl": endpoint,
        "serverTransport": "httpStreamable",
        "authentication": "bearerAuth",
        "tool": {"__rl": True, "mode": "id", "value": "odoo_aggregate"},
        "inputMode": "json",
        "jsonInput": json.dumps({"url": "/odoo/orders"}),
    }
    nodes = [
        {"name": "Webhook", "type": "n8n-nodes-base.webhook", "typeVersion": 2, "parameters": webhook},
        {"name": "SAM", "type": "@n8n/n8n-nodes-langchain.mcpClient", "typeVersion": 1.1, "parameters": call},
    ]
    nodes[0] |= {"position": [0, 0], "webhookId": str(uuid.uuid4())}
    nodes[1] |= {"position": [200, 0], "credentials": {"httpBearerAuth": {"id": credential["id"], "name": "SAM"}}}
    connections = {"Webhook": {"main": [[{"node": "SAM", "type": "main", "index": 0}]]}}
    return {"name": "Count orders", "nodes": nodes, "connections": connections, "settings": {}}


@tagged("post_install", "-at_install", "-standard", "n8n")
class TestMcpFromN8n(BaseCase):
    def test_the_mcp_client_node_gets_a_count(self):
        n8n, path = Client(os.environ["SAM_N8N_URL"], os.environ["SAM_N8N_API_KEY"]), uuid.uuid4().hex
        with copy_of(get_db_name()) as database, odoo_node(database, {}) as node:
            browser = Browser(node.url).log_in(database, "admin", "admin")
            key = headers_from_dialog(browser)["Authorization"].removeprefix("Bearer ")
            secret = {"name": "SAM", "type": "httpBearerAuth", "data": {"token": key}}
            credential = n8n._api("POST", "credentials", json=secret)
            workflow = n8n.save(counting_workflow(path, node.url + ROUTE, credential), None)
            n8n.set_active(workflow["id"], True)
            status, text = n8n.call_webhook("POST", path, {}, "token")
            self.assertEqual(status, 200, text)
            orders = browser.call("sale.order", "search_count", [["state", "=", "sale"]])
            self.assertGreater(orders, 0)
            self.assertEqual(json.loads(text)["structuredContent"]["total"], orders)
