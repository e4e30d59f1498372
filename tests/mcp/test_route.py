import base64
import json
from unittest.mock import patch

from odoo.tests import get_db_name, new_test_user, tagged
from odoo.tools import mute_logger

from ...core.mcp.protocol import CURRENT, EARLIER, MAX_BODY_BYTES, META
from .common import ENVELOPE, ROUTE, McpCase, make_key

COUNT = {"name": "odoo_aggregate", "arguments": {"model": "res.country", "domain": [["code", "=", "BE"]]}}


def message(method, params=None, id_=1):
    return {"jsonrpc": "2.0", "id": id_, "method": method, "params": params}


@tagged("post_install", "-at_install", "sam_once")
class TestMcpRoute(McpCase):
    def test_the_current_version(self):
        response = self.send("server/discover")
        self.assertFalse({"Mcp-Session-Id", "Set-Cookie"} & set(response.headers))
        found = response.json()["result"]
        self.assertEqual(found["supportedVersions"], [CURRENT, *EARLIER])
        self.assertEqual((found["resultType"], found["cacheScope"]), ("complete", "private"))
        self.assertEqual(found["_meta"][f"{META}serverInfo"]["name"], "sam")
        self.assertIn(self.user.name, found["instructions"])
        encoded = f"=?base64?{base64.b64encode(b'odoo_aggregate').decode()}?="
        result = self.send("tools/call", COUNT, **{"Mcp-Name": encoded}).json()["result"]
        self.assertEqual(result["structuredContent"]["total"], 1)

        for header in ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"):
            for value in (None, "2025-11-25", "=?base64?*?="):
                self.assertRefused(self.send("tools/call", COUNT, **{header: value}), 400, -32020, header)
        self.assertRefused(self.send("tools/list", {"_meta": {}}), 400, -32602, "_meta")
        future = {"_meta": {**ENVELOPE, f"{META}protocolVersion": "2031-01-01"}}
        error = self.assertRefused(
            self.send("tools/list", future, **{"MCP-Protocol-Version": "2031-01-01"}), 400, -32022
        )
        self.assertEqual(error["data"], {"supported": [CURRENT, *EARLIER], "requested": "2031-01-01"})
        for gone in ("initialize", "ping", "nothing"):
            self.assertRefused(self.send(gone), 404, -32601)
        self.assertRefused(self.send("tools/call", {"name": "odoo_delete"}), 400, -32602, "odoo_search")

    def test_the_versions_of_2025(self):
        for asked, given in [*zip(EARLIER, EARLIER, strict=True), ("2024-11-05", EARLIER[0])]:
            hello = self.post(message("initialize", {"protocolVersion": asked})).json()["result"]
            self.assertEqual(hello["protocolVersion"], given)
        response = self.post({"jsonrpc": "2.0", "method": "notifications/initialized"})
        self.assertEqual((response.status_code, response.content), (202, b""))
        header = {"MCP-Protocol-Version": "2025-06-18"}
        self.assertEqual(
            self.post(message("tools/call", COUNT), **header).json()["result"]["structuredContent"]["total"], 1
        )
        self.assertRefused(self.post(message("nothing"), **header), 200, -32601)
        self.assertRefused(self.post([message("ping")], **header), 400, -32600, "batches")
        self.assertRefused(self.post(message("ping"), **{"MCP-Protocol-Version": "1999"}), 400, -32022)

        batch = [message("ping", id_=0), {"jsonrpc": "2.0", "method": "x"}, message("tools/call", COUNT, "b"), 5]
        ping, count, wrong = self.post(batch).json()
        self.assertEqual((ping["id"], ping["result"], count["id"], wrong["error"]["code"]), (0, {}, "b", -32600))
        self.assertNotIn("structuredContent", count["result"])
        self.assertEqual(json.loads(count["result"]["content"][0]["text"])["total"], 1)

    def test_an_error_without_a_request_has_no_id(self):
        for response in (self.post(b"{"), self.post({"id": 1}), self.send("tools/list", Authorization=None)):
            self.assertEqual(set(response.json()), {"jsonrpc", "error"})

    def test_a_step_is_not_offered_the_files_of_a_conversation(self):
        self.user.group_ids |= self.env.ref("ai_sam_base.group_sam_changes")
        step = self.tools()["odoo_change"]["inputSchema"]["properties"]["steps"]["items"]["properties"]
        self.assertEqual(("values" in step, "attach" in step), (True, False))
        self.assertIn('"attach"', json.dumps(self.brain().get_tools()))

    def test_bad_requests_get_json_that_names_the_cause(self):
        for body in (b"{", b"\xff\xfe\xfd", b"[" * 100_000, b'{"id": NaN}'):
            self.assertRefused(self.post(body), 400, -32700, "JSON")
        for body in ([], [message("ping")] * 11, 5, {"id": 1}, message("ping", id_=None), message("ping", id_=[])):
            self.assertRefused(self.post(json.dumps(body).encode()), 400, -32600)
        self.assertRefused(self.post(message("ping", [1])), 400, -32602)
        self.assertRefused(self.post(message("tools/call", {"name": ["x"]})), 200, -32602)
        self.assertRefused(self.post(b" " * (MAX_BODY_BYTES + 1)), 413, -32600, "too large")
        self.assertIn("\ufffd", self.error("odoo_search", model="res\x00\ud800"))
        self.assertEqual(self.post(b"\xef\xbb\xbf" + json.dumps(message("ping")).encode()).json()["result"], {})
        with (
            patch.object(self.registry["ai.mcp"], "_list_tools", side_effect=KeyError("inner")),
            mute_logger("odoo.http"),
        ):
            self.assertNotIn("inner", self.assertRefused(self.send("tools/list"), 500, -32603)["message"])

    def test_methods_slashes_origins_and_databases(self):
        for path in (ROUTE, f"{ROUTE}/"):
            self.assertEqual(self.send("tools/list", path=path).status_code, 200)
            for method in ("GET", "HEAD", "DELETE", "OPTIONS"):
                response = self.url_open(path, method=method, allow_redirects=False)
                seen = (response.status_code, response.headers["Allow"], response.headers["Content-Type"])
                self.assertEqual(seen, (405, "POST", "application/json"))
        for origin in ("https://other.example", "null", "http://["):
            self.assertRefused(self.send("tools/list", Origin=origin), 403, -32600, "other sites")
        self.assertEqual(self.send("tools/list", Origin=self.base_url()).status_code, 200)
        self.assertEqual(self.send("tools/list", **{"X-Odoo-Database": get_db_name()}).status_code, 200)

    def test_it_is_off_until_turned_on(self):
        self.configure(mcp_enabled=False)
        self.assertRefused(self.send("tools/list"), 403, -32600, "Settings > SAM")

    @mute_logger("odoo.http", "odoo.addons.rpc.controllers.xmlrpc")
    def test_only_its_own_keys_open_it_and_they_open_nothing_else(self):
        self.authenticate("sam_user", "sam_user")  # nor does the session's cookie
        others = [make_key(self.user, scope) for scope in (None, "rpc", "sam")]
        self.assertEqual(self.send("tools/list").status_code, 200)  # from now on the genuine key is remembered
        for key in (*others, self.key[:8] + "0" * 32, "", "é"):
            response = self.send("tools/list", Authorization=f"Bearer {key}".strip())
            self.assertRefused(response, 401, -32600, "Connect an Assistant")
            self.assertRegex(response.headers["WWW-Authenticate"], "^Bearer")
        self.assertRefused(self.send("tools/list", Authorization=None), 401, -32600)
        self.authenticate(None, None)
        for key in (self.key, make_key(self.user, "sam_mcp_read")):
            for path in ("/json/2/res.users/context_get", "/webhook/clarioo-criteria-chat"):
                self.assertEqual(self.post({"ids": []}, path, Authorization=f"Bearer {key}").status_code, 401)
            self.assertFalse(self.xmlrpc_common.authenticate(get_db_name(), "sam_user", key, {}))

    def test_a_key_ends_with_its_date_its_removal_and_its_owner(self):
        self.env.cr.execute(
            "UPDATE res_users_apikeys SET expiration_date = '2020-01-01' WHERE user_id = %s", [self.user.id]
        )
        self.assertEqual(self.send("tools/list").status_code, 401)
        self.key = make_key(self.user)
        self.assertEqual(self.send("tools/list").status_code, 200)
        self.env["res.users.apikeys"].search([("user_id", "=", self.user.id)])._remove()
        self.assertEqual(self.send("tools/list").status_code, 401)
        self.key = make_key(self.user)
        self.user.active = False
        self.assertEqual(self.send("tools/list").status_code, 401)
        self.key = make_key(new_test_user(self.env, "mcp_portal", groups="base.group_portal"))
        self.assertRefused(self.send("tools/list"), 403, -32600, "may not use SAM")

    def test_two_keys_in_turn_on_one_connection_get_their_own_rows(self):
        other = new_test_user(self.env, "mcp_other", groups="base.group_user")
        own = {make_key(user): self.env["canvas"].with_user(user).create({}).ids for user in (self.user, other)}
        self.authenticate("admin", "admin")
        for self.key in [*own, *own]:
            found = self.ok("odoo_search", model="canvas", domain=[["id", "in", sum(own.values(), [])]])
            self.assertEqual([record["id"] for record in found["records"]], own[self.key])
