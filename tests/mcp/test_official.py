"""The official clients and conformance suite, which ``./sam test mcp`` installs, against real workers."""

import base64
import json
import os
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import requests

from odoo.tests import BaseCase, get_db_name, tagged

from ...core.mcp.protocol import CURRENT, EARLIER
from ..canvas.common import add
from ..chat_client import Browser
from ..real_servers import copy_of, nginx, odoo_node
from .common import ROUTE, headers_from_dialog
from .official_client import official_client

IN_BOTH = ("tools-list", "prompts-list", "resources-list", "dns-rebinding-protection", "server-sse-multiple-streams")
SCENARIOS = {
    EARLIER[0]: (*IN_BOTH, "server-initialize", "server-session-lifecycle", "ping", "logging-set-level"),
    CURRENT: (*IN_BOTH, "server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found"),
}
# The checks within those scenarios that call a fixture tool.
NEED_FIXTURES = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
}


@tagged("post_install", "-at_install", "-standard", "mcp")
class TestMcpOfficial(BaseCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.resources = ExitStack()
        cls.addClassCleanup(cls.resources.close)
        cls.database = cls.resources.enter_context(copy_of(get_db_name()))
        cls.node = cls.resources.enter_context(odoo_node(cls.database, {}, workers=2))
        cls.browser = Browser(cls.node.url).log_in(cls.database, "admin", "admin")
        cls.headers = headers_from_dialog(cls.browser)

    def load_catalogue(self):
        [archive] = Path(os.environ["SAM_N8N_PACKAGES"]).glob("n8n-nodes-base-*.tgz")
        wizard = self.browser.call(
            "n8n.catalogue.load", "create", {"file": base64.b64encode(archive.read_bytes()).decode()}
        )
        self.browser.call("n8n.catalogue.load", "action_load", [wizard])

    def test_each_client_lists_and_calls_every_tool(self):
        self.load_catalogue()
        # An administrator's login on another test's node moves it there.
        self.browser.call("ir.config_parameter", "set_param", "web.base.url", self.node.url)
        for line, mode, version in (("1", "", EARLIER[0]), ("2", "legacy", EARLIER[0]), ("2", "auto", CURRENT)):
            target = {"url": self.node.url + ROUTE, "headers": self.headers, "mode": mode}
            with (
                self.subTest(line=line, mode=mode),
                official_client(os.environ[f"SAM_MCP_CLIENT_{line}"], target) as client,
            ):
                self.assertEqual(client.hello["version"], version)
                self.call_every_tool(client)

    def call_every_tool(self, client):
        uncalled = {tool["name"] for tool in client.tools()}

        def call(name, **arguments):
            result = client.call(name, arguments)
            self.assertFalse(result["isError"], result)
            uncalled.discard(name)
            return result["structuredContent"]

        create = self.browser.call
        partner = create("res.partner", "create", {"name": "Quince Mill", "city": "Ghent"})
        url, only = f"{self.node.url}/odoo/contacts/{partner}", [["id", "=", partner]]
        self.assertIn("Quince Mill", call("odoo_screen", url=url)["description"])
        self.assertIn(
            "city", [field["name"] for field in call("odoo_schema", model="res.partner", search="city")["fields"]]
        )
        self.assertEqual(call("odoo_read", url=url)["records"][0]["city"], "Ghent")
        self.assertEqual(call("odoo_search", model="res.partner", domain=only)["records"][0]["id"], partner)
        orders = self.browser.call("sale.order", "search_count", [["state", "=", "sale"]])
        self.assertEqual(call("odoo_aggregate", url="/odoo/orders")["total"], orders)
        tables = {"p": {"model": "res.partner", "fields": ["city"], "domain": only}}
        self.assertEqual(call("odoo_analyze", tables=tables, sql="SELECT upper(city) FROM p")["rows"], [["GHENT"]])

        told = call(
            "odoo_change", url=url, steps=[{"op": "update", "model": "res.partner", "values": {"city": "Bruges"}}]
        )
        self.assertEqual(call("odoo_proposal", proposal=told["proposal"])["state"], "proposed")
        self.browser.call("ai.proposal", "apply", [told["proposal"]])
        self.assertEqual(call("odoo_proposal", proposal=told["proposal"])["state"], "applied")

        self.browser.call("res.partner", "message_post", [partner], body="Closed in August")
        self.assertIn("Closed in August", json.dumps(call("odoo_history", url=url)["entries"]))
        self.assertEqual(call("odoo_report", report="stock")["columns"], ["Product", "Unit", "On Hand"])
        places = call("odoo_find", search="contacts")["places"]
        self.assertIn(f"{self.node.url}/odoo/contacts", [place["url"] for place in places])
        file = {"name": "terms.txt", "datas": base64.b64encode(b"Net 30").decode(), "res_model": "res.partner"}
        attachment = create("ir.attachment", "create", {**file, "res_id": partner})
        self.assertIn("Net 30", call("odoo_attachment", id=attachment)["text"])

        workflow = create("canvas", "create", {})
        self.assertIn("slack", json.dumps(call("canvas_node_types", search="Slack")["nodes"][0]))
        call("canvas_edit", workflow=workflow, operations=[add("noOp", "The End")])
        self.assertIn("The End", json.dumps(call("canvas_read", workflow=workflow)))
        self.assertTrue(client.call("odoo_search", {"model": "no.such"})["isError"])
        self.assertEqual(uncalled, set())

    def test_the_conformance_suite(self):
        # The suite cannot send a header, so the proxy adds the key.
        with nginx(self.node, more=f'proxy_set_header Authorization "{self.headers["Authorization"]}";') as proxy:
            for version, scenarios in SCENARIOS.items():
                for scenario in scenarios:
                    with self.subTest(scenario, version=version):
                        checks = self.run_scenario(proxy + ROUTE, version, scenario)
                        self.assertTrue(checks)
                        failed = {c["id"]: c.get("errorMessage") for c in checks if c["status"] == "FAILURE"}
                        self.assertEqual({id_: failed[id_] for id_ in failed.keys() - NEED_FIXTURES}, {})

    def run_scenario(self, url, version, scenario):
        with tempfile.TemporaryDirectory() as folder:
            options = ["--url", url, "--spec-version", version, "--scenario", scenario, "--output-dir", folder]
            command = [*os.environ["SAM_MCP_CONFORMANCE"].split(os.pathsep), "server", *options]
            ran = subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=300)
            files = list(Path(folder).rglob("checks.json"))
            self.assertEqual(len(files), 1, ran.stdout + ran.stderr)
            return json.loads(files[0].read_text())

    def test_a_header_names_one_of_two_databases(self):
        with copy_of(get_db_name()) as second:
            both = ("--database=", f"--db-filter=^({self.database}|{second})$")
            with odoo_node(self.database, {}, *both) as node, requests.Session() as session:
                session.trust_env = False
                browser = Browser(node.url).log_in(self.database, "admin", "admin")
                headers = headers_from_dialog(browser)
                self.assertEqual(headers["X-Odoo-Database"], self.database)
                ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
                for database, status in ((self.database, 200), (second, 401), (None, 404)):
                    sent = {**headers, "X-Odoo-Database": database}
                    self.assertEqual(session.post(node.url + ROUTE, json=ping, headers=sent).status_code, status)
