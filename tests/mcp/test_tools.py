from odoo import Command
from odoo.exceptions import UserError
from odoo.tests import tagged

from ..canvas.common import add, load_catalogue
from ..scripted_model import say
from ..shared_cases import user_env
from .common import ROUTE, McpCase, make_key


@tagged("post_install", "-at_install")
class TestMcpTools(McpCase):
    def setUp(self):
        super().setUp()
        self.user.group_ids |= self.env.ref("ai_sam_base.group_sam_changes") | self.env.ref(
            "base.group_partner_manager"
        )
        self.partner = self.env["res.partner"].create({"name": "Quince Mill", "city": "Ghent"})
        self.url = f"{self.partner.get_base_url()}/odoo/res.partner/{self.partner.id}"

    def test_the_list_is_the_toolbox_without_what_draws(self):
        tools = self.tools()
        panel = {tool["function"]["name"] for tool in self.brain().get_tools()}
        with_cards = {"odoo_remember", "odoo_schedule", "odoo_view"}  # which only the panel has
        self.assertTrue(with_cards & panel)
        self.assertFalse(with_cards & set(tools))
        panel -= with_cards
        self.assertLessEqual(panel | {"odoo_screen", "odoo_proposal", "canvas_edit"}, set(tools))
        self.assertNotIn("odoo_screen", panel)
        for tool in tools.values():
            schema = tool["inputSchema"]
            self.assertFalse({"show", "chart"} & set(schema["properties"]))
            self.assertLessEqual(set(schema["required"]), set(schema["properties"]))
        writing = {name for name, tool in tools.items() if not tool["annotations"]["readOnlyHint"]}
        self.assertEqual(writing, {"odoo_change", "canvas_edit"})

        self.key = make_key(self.user, "sam_mcp_read")
        self.assertEqual(set(self.tools()), set(tools) - writing - {"odoo_proposal"})
        for name in writing:
            self.assertRefused(self.send("tools/call", {"name": name}), 400, -32602, "no tool")

    def test_an_address_gives_the_screen_and_the_record(self):
        path = f"/odoo/res.partner/{self.partner.id}"
        for url in (
            self.url,
            path,
            f" <{self.url}>.",
            f"localhost:8069{path}",
            f"/web#model=res.partner&id={self.partner.id}",
        ):
            screen = self.ok("odoo_screen", url=url)
            self.assertEqual((screen["model"], screen["record_id"]), ("res.partner", self.partner.id))
            self.assertNotIn("notes", screen)
        self.assertIn("Quince Mill", screen["description"])
        [record] = self.ok("odoo_read", url=self.url, fields=["city"])["records"]
        self.assertEqual(
            record, {"id": self.partner.id, "display_name": "Quince Mill", "city": "Ghent", "url": self.url}
        )
        self.assertIn("staging.example", self.ok("odoo_read", url=f"https://staging.example{path}")["notes"][-1])
        self.assertIn("ids", self.error("odoo_read", url=self.url, model="res.country"))
        self.assertTrue(self.ok("odoo_search", model="res.country", url="", order=None)["records"])

    def test_an_address_that_cannot_be_read_is_never_all_rows(self):
        for url, cause in [
            ("the contacts", "not the address"),
            ("/shop/cart", "not the address"),
            ("/odoo/no-such-screen", "no screen"),
            ("/odoo/ir.config_parameter", "no screen"),
            ("/odoo/res.partner/999999999", "not among those"),
            ("/odoo/" + "x" * 9000, "at most"),
            (["/odoo/res.partner"], "must be an address"),
        ]:
            self.assertIn(cause, self.error("odoo_search", model="res.partner", url=url))
            self.assertIn(cause, self.error("odoo_screen", url=url))

    def test_companies(self):
        branch, foreign = self.env["res.company"].create([{"name": "Branch"}, {"name": "Foreign"}])
        self.user.company_ids |= branch
        self.partner.company_id = branch
        query = {"model": "res.partner", "domain": [["name", "=", "Quince Mill"]]}
        self.assertEqual(self.ok("odoo_aggregate", **query)["total"], 0)
        both = f"{ROUTE}?cids={self.user.company_id.id}-{branch.id}"
        self.assertEqual(self.ok("odoo_aggregate", path=both, **query)["total"], 1)
        self.assertEqual(self.ok("odoo_read", url=self.url)["records"][0]["id"], self.partner.id)
        for cids in (foreign.id, "all"):
            self.assertRefused(
                self.send("tools/list", path=f"{ROUTE}?cids={cids}"), 400, -32600, "this user's companies"
            )

    def test_exclusions_and_secrets_hold(self):
        field = self.env["ir.model.fields"]._get("res.partner", "city")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.assertNotIn("Ghent", str([self.ok("odoo_screen", url=self.url), self.ok("odoo_read", url=self.url)]))
        self.error("odoo_search", model="res.partner", domain=[["city", "=", "Ghent"]])
        self.key = make_key(self.env.ref("base.user_admin"))
        self.error("odoo_search", model="ir.config_parameter")

    def test_a_compact_prompt_for_the_local_model_cuts_nothing(self):
        calls = [("odoo_screen", {"url": self.url}), ("odoo_search", {"model": "res.country", "limit": 60})]
        before = [self.ok(name, **arguments) for name, arguments in calls]
        self.configure(compact_prompt=True, base_url=False, api_key=False)
        self.assertEqual([self.ok(name, **arguments) for name, arguments in calls], before)

    def test_calls_are_logged_and_limited(self):
        self.configure(mcp_calls_per_hour=2, turns_per_hour=1)
        self.ok("odoo_read", url=self.url)
        self.error("odoo_read", url="nowhere")
        self.assertIn("limit of 2", self.error("odoo_read", url=self.url))
        self.assertTrue(self.tools())
        turns = self.env["ai.turn"].search([("user_id", "=", self.user.id)], order="id")
        expected = [{"flow": "mcp", "state": state, "tool_calls": 1, "tokens": 0} for state in ("done", "failed")]
        self.assertRecordValues(turns, expected)

    def test_calls_and_messages_do_not_share_a_limit(self):
        self.configure(mcp_calls_per_hour=2, turns_per_hour=1)
        self.ok("odoo_read", url=self.url)
        self.llm.script(say("Hello"))
        self.assertEqual(self.brain().chat("Hi")["message"], "Hello")
        self.assertRaisesRegex(UserError, "limit of 1 messages", self.brain().chat, "Hi")
        self.ok("odoo_read", url=self.url)

    def test_only_a_click_in_odoo_applies_a_change(self):
        step = {"op": "update", "model": "res.partner", "values": {"city": "Bruges"}}
        told = self.ok("odoo_change", url=self.url, steps=[step])
        proposal = self.env["ai.proposal"].with_user(self.user).browse(told["proposal"])
        self.assertEqual(told["url"], f"{proposal.get_base_url()}/odoo/sam-proposals/{proposal.id}")
        self.error(
            "odoo_change", steps=[{"op": "button", "model": "ai.proposal", "ids": proposal.ids, "name": "apply"}]
        )
        self.assertEqual(self.ok("odoo_proposal", proposal=proposal.id)["state"], "proposed")
        self.assertEqual(self.partner.city, "Ghent")

        fresh = proposal.browse(proposal.renew()["id"])
        fresh.apply()
        outcome = self.ok("odoo_proposal", proposal=proposal.id)
        self.assertEqual((outcome["proposal"], outcome["state"], self.partner.city), (fresh.id, "applied", "Bruges"))
        admin = self.env.ref("base.user_admin")
        admin.group_ids = [Command.link(self.env.ref("ai_sam_base.group_sam_changes").id)]
        self.key = make_key(admin)
        self.assertIn("no proposal", self.error("odoo_proposal", proposal=fresh.id))


@tagged("post_install", "-at_install", "sam_apps")
class TestMcpApps(McpCase):
    def test_these_are_the_rows_of_the_address(self):
        for login in ("admin", "demo"):
            env = user_env(self.env, login)
            self.key = make_key(env.user)
            mine = env["crm.lead"].search([("type", "=", "opportunity"), ("user_id", "=", env.uid)])
            found = self.ok("odoo_aggregate", url="/odoo/crm", group_by=["user_id"], chart="pie", show=True)
            self.assertEqual((found["total"], found["default_filters"]), (len(mine), ["My Pipeline"]))
            self.assertEqual(found["links"], {env.user.name: f"{env.user.get_base_url()}/odoo/res.users/{env.uid}"})

    def test_the_canvas_tools_take_a_workflow(self):
        load_catalogue(self.env)
        canvas = self.env["canvas"].with_user(self.user).create({})
        read = self.ok("canvas_read", workflow=canvas.id)
        self.assertTrue(read["url"].endswith(f"/{canvas.id}"))
        edit = {"workflow": canvas.id, "revision": read["revision"], "operations": [add("noOp", "End")]}
        edited = self.ok("canvas_edit", **edit)
        self.assertGreater(edited["revision"], read["revision"])
        self.assertIn("meanwhile", self.error("canvas_edit", **edit))
        self.assertIn("whole number", self.error("canvas_edit", **{**edit, "revision": "last"}))
        self.assertEqual(canvas.node_ids.mapped("name"), ["End"])
        change = self.env["ai.change"].with_user(self.user).browse(int(edited["undo_url"].split("/odoo/sam-edits/")[1]))
        self.assertEqual((change.display_name, "End" in change.summary), (canvas.display_name, True))
        change.action_undo()
        self.assertFalse(canvas.node_ids)
        foreign = self.env["canvas"].with_user(self.env.ref("base.user_demo")).create({})
        for workflow in (foreign.id, None, "mine"):
            self.assertIn('"workflow"', self.error("canvas_read", workflow=workflow))

    def test_the_dialog_makes_a_key_and_shows_the_settings(self):
        self.start_tour("/odoo/action-ai_sam_base.sam_mcp_connect_action", "sam_mcp_connect", login="sam_user")
        key = self.env["res.users.apikeys"].search([("name", "=", "Laptop")])
        self.assertRecordValues(key, [{"user_id": self.user.id, "scope": "sam_mcp_read"}])
        self.assertGreater((key.expiration_date - key.create_date).days, 80)
