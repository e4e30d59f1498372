import json
from datetime import timedelta

from odoo import fields

from ...core.mcp.protocol import CURRENT, META
from ..common import SamHttpCase

ROUTE = "/sam/mcp"
ENVELOPE = {f"{META}protocolVersion": CURRENT, f"{META}clientCapabilities": {}}


def make_key(user, scope="sam_mcp"):
    keys = user.env["res.users.apikeys"].with_user(user)
    return keys._generate(scope, "Test", fields.Datetime.now() + timedelta(hours=1))


def headers_from_dialog(browser):
    """On a real server, through the password prompt."""
    dialog = browser.call("res.users.apikeys.description", "create", {"name": "Test", "sam_scope": "sam_mcp"})
    action = browser.call("res.users.apikeys.description", "make_key", [dialog])
    if action["res_model"] == "res.users.identitycheck":
        action = browser.call(action["res_model"], "run_check", [action["res_id"]], context={"password": "admin"})
    return dict(line.split(": ") for line in action["context"]["default_sam_mcp_headers"].splitlines())


class McpCase(SamHttpCase):
    def setUp(self):
        super().setUp()
        self.configure(mcp_enabled=True)
        self.key = make_key(self.user)

    def post(self, body, path=ROUTE, **headers):
        """A header of None is left out."""
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json", **headers}
        data = body if isinstance(body, bytes) else json.dumps(body)
        return self.url_open(path, data=data, headers=headers, allow_redirects=False, timeout=60)

    def send(self, method, params=None, path=ROUTE, **headers):
        """In the current version."""
        params = {"_meta": ENVELOPE, **(params or {})}
        headers = {"MCP-Protocol-Version": CURRENT, "Mcp-Method": method, "Mcp-Name": params.get("name"), **headers}
        return self.post({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}, path, **headers)

    def tools(self):
        return {tool["name"]: tool for tool in self.send("tools/list").json()["result"]["tools"]}

    def call(self, name, path=ROUTE, **arguments):
        return self.send("tools/call", {"name": name, "arguments": arguments}, path).json()["result"]

    def ok(self, name, **arguments):
        result = self.call(name, **arguments)
        self.assertFalse(result["isError"], result)
        self.assertEqual(json.loads(result["content"][0]["text"]), result["structuredContent"])
        return result["structuredContent"]

    def error(self, name, **arguments):
        result = self.call(name, **arguments)
        self.assertTrue(result["isError"], result)
        return result["content"][0]["text"]

    def assertRefused(self, response, status, code, words=""):
        self.assertEqual(response.headers["Content-Type"], "application/json")
        error = response.json()["error"]
        self.assertEqual((response.status_code, error["code"]), (status, code), error)
        self.assertIn(words, error["message"])
        return error
