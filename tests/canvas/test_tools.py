import json

from odoo.exceptions import UserError
from odoo.tests import new_test_user, tagged

from ...core.canvas.describe import MAX_RESULT
from ...core.text import estimate_tokens
from ..common import SamCase
from ..scripted_model import Answer, call, say, tool_call, tool_results
from .common import (
    AI,
    BASE,
    add,
    branching_webhook,
    connect,
    load_catalogue,
    many_steps,
    n8n_problems,
    oddities,
    update,
)

CALL = 'Ann\'s "call"'
TOOLS = {"canvas_node_types", "canvas_read", "canvas_edit"}


class CanvasCase(SamCase):
    def setUp(self):
        super().setUp()
        self.canvas = self.env["canvas"].with_user(self.user).create({"name": "Orders"})

    @property
    def here(self):
        return {"canvas_id": self.canvas.id}

    def tool(self, name, **arguments):
        return self.brain().call_tool(name, arguments, self.here)

    def edit(self, *operations):
        result = self.tool("canvas_edit", operations=list(operations))
        self.assertNotIn("error", result)
        return result


@tagged("post_install", "-at_install")
class TestWithoutCatalogue(CanvasCase):
    def test_sam_says_how_to_load_it(self):
        self.env["n8n.simple.node"].search([]).unlink()
        self.assertIn("npm pack", self.brain()._build_system_prompt(self.here))
        self.assertIn("npm pack", self.tool("canvas_node_types", search="gmail")["error"])
        self.assertIn("npm pack", self.tool("canvas_edit", operations=[add("if")])["error"])
        self.assertIn("npm pack", self.env["n8n.simple.node"].search_palette()["missing"])


@tagged("post_install", "-at_install")
class TestCanvasTools(CanvasCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        load_catalogue(cls.env)

    def found(self, search, **arguments):
        return [node["name"] for node in self.tool("canvas_node_types", search=search, **arguments)["nodes"]]

    def test_the_tools_are_offered_only_on_a_canvas(self):
        for context, expected in ((self.here, TOOLS), ({"model": "res.partner"}, set())):
            self.assertEqual({tool["function"]["name"] for tool in self.brain().get_tools(context)} & TOOLS, expected)
        self.assertIn("No workflow is open", self.brain().call_tool("canvas_read", {}, {"model": "canvas"})["error"])

    def test_search_ranks_by_name_alias_and_operation(self):
        self.assertGreater(self.env["n8n.simple.node"].search_count([]), 500)
        self.assertEqual(self.found("gmail", limit=3)[:2], ["Gmail", "Gmail Trigger"])
        for search, name in (
            ("spreadsheet", "Google Sheets"),
            ("googleSheets", "Google Sheets"),
            ("append row", "Google Sheets"),
            ("gmial", "Gmail"),
            ("if", "If"),
            ("set", "Edit Fields (Set)"),
            ("cron", "Schedule Trigger"),
            ("post a message to Slack", "Slack"),
        ):
            self.assertEqual(self.found(search)[0], name, search)
        self.assertEqual(self.found("gmail", category="triggers"), ["Gmail Trigger"])
        self.assertIn("Communication", self.tool("canvas_node_types", category="Cooking")["error"])
        self.assertEqual(self.found("zzzzqq"), [])
        self.assertLess(len(json.dumps(self.tool("canvas_node_types", limit=1000))), MAX_RESULT + 500)

    def test_the_parameters_of_one_operation(self):
        sheets = self.tool("canvas_node_types", node_type=BASE + "googleSheets", operation="append")["nodes"][0]
        names = [parameter["name"] for parameter in sheets["parameters"]]
        self.assertEqual(names, ["authentication", "documentId", "sheetName", "columns", "options"])
        self.assertIn("appendOrUpdate", sheets["operations"])
        self.assertIn(
            "append", self.tool("canvas_node_types", node_type=BASE + "googleSheets", operation="add")["error"]
        )
        self.assertIn(BASE + "googleSheets", self.tool("canvas_node_types", node_type="googleSheet")["error"])

    def test_what_the_tools_build_passes_the_checks_of_n8n(self):
        agent = [add(AI + "agent", "Agent", promptType="define", text="Hi"), add(AI + "lmChatOpenAi", "Model")]
        agent += [
            add("gmailTool", "Mail", operation="getAll"),
            *(connect(name, "Agent") for name in ("Large", "Model", "Mail")),
        ]
        result = self.edit(*branching_webhook("orders"), *agent)
        self.assertEqual({issue["level"] for issue in result["issues"]}, {"note"})
        self.assertEqual(n8n_problems(self.canvas.export_n8n()), [])
        read = self.tool("canvas_read")
        self.assertEqual((len(read["nodes"]), len(read["connections"])), (7, 6))

    def test_operations_and_parameters_may_come_as_json_text(self):
        operation = add("httpRequest", "H") | {"parameters": json.dumps({"options": json.dumps({"timeout": 5})})}
        self.assertNotIn("error", self.tool("canvas_edit", operations=json.dumps([operation])))
        self.assertEqual(self.canvas._workflow().node("H")["parameters"], {"options": {"timeout": 5}})
        self.assertIn("error", self.tool("canvas_edit", operations="[{"))

    def test_settings_are_read_and_set(self):
        self.edit(add("httpRequest", "H") | {"max_tries": 3, "executeOnce": True, "notes": "token: abc123456"})
        node = self.tool("canvas_read", node="H")["nodes"][0]
        shown = [node[key] for key in ("retry_on_fail", "max_tries", "wait_between_tries", "execute_once", "notes")]
        self.assertEqual(shown, [True, 3, 1000, True, "token: [redacted]"])

    def test_the_palette_of_a_port_lists_what_plugs_in(self):
        def offered(text, output):
            return [row["node_type"] for row in self.env["n8n.simple.node"].search_palette(text, "", output)["types"]]

        self.assertEqual(offered("gmail", "ai_tool")[0], BASE + "gmailTool")
        self.assertEqual(offered("http request", "ai_tool")[0], BASE + "httpRequestTool")
        self.assertIn(AI + "lmChatOpenAi", offered("", "ai_languageModel"))
        self.assertNotIn(AI + "agent", offered("", "ai_languageModel"))

    def test_a_batch_applies_wholly_or_not_at_all(self):
        self.edit(add("if"))
        before = self.canvas.export_n8n()
        error = self.tool("canvas_edit", operations=[add("noOp", "A"), connect("If", "A", from_output=5)])["error"]
        self.assertRegex(error, "Nothing was changed. Operation 2 .* no main output 5")
        self.assertEqual((self.canvas.export_n8n(), self.canvas.node_ids.mapped("name")), (before, ["If"]))

    def test_the_prompt_says_what_exists_and_which_node(self):
        self.edit(*branching_webhook("orders"))
        prompt = self.brain()._build_system_prompt({"node_id": self.canvas.node_ids[1].id, "is_node_chat": True})
        self.assertIn("568 node types", prompt)
        self.assertRegex(prompt, r"about the node .{1,2}If.*Webhook.* -> .{1,2}If")
        self.assertNotRegex(prompt + json.dumps(self.brain().get_tools(self.here)), "(?i)gmail|slack|sheets")

    def test_a_large_canvas_stays_within_budget_and_is_read_in_pages(self):
        self.edit(*many_steps(300))
        section = self.env["ai.location.introspector"].with_user(self.user).introspect(self.here)["prompt_section"]
        self.assertLessEqual(estimate_tokens(section), self.env["ai.settings"]._number("prompt_budget"))
        self.assertIn("300 nodes", section)
        pages = [self.tool("canvas_read")]
        while "next_offset" in pages[-1]:
            pages.append(self.tool("canvas_read", offset=pages[-1]["next_offset"]))
        self.assertEqual([sum(len(page[key]) for page in pages) for key in ("nodes", "connections")], [300, 299])
        self.assertLess(max(len(json.dumps(page)) for page in pages), MAX_RESULT + 500)

    def test_secrets_and_pinned_data_never_reach_the_model(self):
        self.canvas = self.canvas.import_n8n(oddities())
        seen = [
            self.brain()._build_system_prompt(self.here),
            self.tool("canvas_read"),
            self.tool("canvas_read", node=CALL),
        ]
        seen.append(self.tool("odoo_read", model="canvas", ids=[self.canvas.id]))
        self.assertNotRegex(json.dumps(seen), "plain-secret|pinned-0123|Team key")
        self.assertIn("error", self.tool("odoo_read", model="canvas", ids=[self.canvas.id], fields=["json_definition"]))
        self.assertIn("error", self.tool("odoo_search", model="canvas", domain=[["json_definition", "ilike", "plain"]]))

    def test_a_redacted_value_is_not_written_back(self):
        self.canvas = self.canvas.import_n8n(oddities())
        shown = self.tool("canvas_read", node=CALL)["nodes"][0]["parameters"]
        shown["headerParameters"]["parameters"].insert(0, {"name": "X-New", "value": "1"})
        self.edit(update(CALL, **shown))
        rows = self.canvas._workflow().node(CALL)["parameters"]["headerParameters"]["parameters"]
        self.assertEqual([row["value"] for row in rows], ["1", "text/csv", "plain-secret"])
        self.assertIn(
            "cannot be written", self.tool("canvas_edit", operations=[update(CALL, url="[redacted]")])["error"]
        )

    def test_any_schema_but_only_canvas_and_catalogue_records(self):
        self.assertNotIn("error", self.tool("odoo_schema", model="res.partner"))
        self.assertIn("error", self.tool("odoo_search", model="res.partner"))
        self.assertIn("error", self.tool("odoo_search", model="canvas", fields=["user_id.partner_id.comment"]))
        self.assertIn("error", self.tool("odoo_search", model="workflow.execution", fields=["error"]))
        found = self.tool("odoo_search", model="n8n.simple.node", domain=[["display_name", "=", "Gmail"]])
        self.assertEqual(found["total"], 1)

    def test_the_canvas_of_another_user(self):
        stranger = self.brain(new_test_user(self.env, "canvas_stranger"))
        reader = self.brain(new_test_user(self.env, "canvas_reader", groups="ai_sam_base.group_sam_deployer"))
        self.assertIn("error", stranger.call_tool("canvas_read", {}, self.here))
        self.assertEqual(reader.call_tool("canvas_read", {}, self.here)["nodes"], [])
        self.assertIn("error", reader.call_tool("canvas_edit", {"operations": [add("if")]}, self.here))

    def test_each_edit_of_a_turn_can_be_undone(self):
        edits = [
            tool_call("canvas_edit", {"operations": operations})
            for operations in ([add("limit")], [update("Limit", maxItems=3)])
        ]
        self.llm.script(Answer(calls=edits), say("Done."))
        self.brain().chat("Keep three items", self.here)
        added, changed = self.canvas.env["ai.change"].search(
            [("res_model", "=", "canvas"), ("res_id", "=", self.canvas.id)]
        )
        self.assertEqual(added.lines, ['Added "Limit" (Limit)'])
        self.assertRaisesRegex(UserError, "overwrite a later edit", added.undo)
        changed.undo()
        added.undo()
        self.assertFalse(self.canvas.node_ids)

    def test_sam_does_not_overwrite_what_the_user_changed_while_it_thought(self):
        self.edit(add("limit"))

        def edit_after_the_user(_request):
            self.canvas.editor_apply([update("Limit", maxItems=7)], self.canvas.revision)
            return call("canvas_edit", {"operations": [update("Limit", maxItems=3)]})

        retry = call("canvas_edit", {"operations": [update("Limit", keep="lastItems")]})
        self.llm.script(edit_after_the_user, call("canvas_read", {}), retry, say("Done."))
        self.brain().chat("Keep the last few", self.here)
        self.assertIn("canvas_read", tool_results(self.llm.requests[-1])[0]["error"])
        self.assertEqual(self.canvas._workflow().node("Limit")["parameters"], {"maxItems": 7, "keep": "lastItems"})
