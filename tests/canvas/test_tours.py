from odoo.tests import tagged
from odoo.tools import mute_logger

from ..common import SamHttpCase
from ..scripted_model import call, say, tool_results
from .common import AI, add, assign, branching_webhook, connect, load_catalogue, n8n_problems, update


def build_from_results(request):
    """The types come from what the searches found, so the tour fails if they find something else."""
    trigger, sheets = (result["nodes"][0] for result in tool_results(request)[1:3])
    steps = [add(trigger["node_type"]), add(sheets["node_type"], operation="append")]
    return call("canvas_edit", {"operations": [*steps, connect(trigger["name"], sheets["name"])]})


@tagged("post_install", "-at_install", "sam_once")
class TestCanvasTours(SamHttpCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        load_catalogue(cls.env)
        cls.canvases = cls.env["canvas"].with_user(cls.user)

    def links(self, canvas):
        return [(link.from_node_id.name, link.from_output, link.to_node_id.name) for link in canvas.connection_ids]

    def test_gmail_to_google_sheets_by_chat(self):
        canvas = self.canvases.create({})
        sheet = {"sheetName": {"mode": "name", "value": "Inbox"}, "columns": {"mappingMode": "autoMapInputData"}}
        self.llm.script(
            call("canvas_read", {}),
            call("canvas_node_types", {"search": "gmail", "category": "trigger"}),
            call("canvas_node_types", {"search": "spreadsheet"}),
            call("canvas_node_types", {"node_type": "n8n-nodes-base.googleSheets", "operation": "append"}),
            build_from_results,
            say("Each new email becomes a row. Which document and sheet should I use?"),
            call("canvas_edit", {"operations": [update("Google Sheets", **sheet)]}),
            say("Done."),
            call("canvas_edit", {"operations": [add("wait"), connect("Google Sheets", "Wait")]}),
            say("It now waits."),
        )
        self.start_tour(f"/odoo/workflows/{canvas.id}", "sam_canvas_chat", login=self.user.login)
        types = ["n8n-nodes-base.gmailTrigger", "n8n-nodes-base.googleSheets"]
        self.assertEqual(canvas.node_ids.mapped("node_type"), types)
        self.assertEqual(self.links(canvas), [("Gmail Trigger", 0, "Google Sheets")])
        self.assertEqual(n8n_problems(canvas.export_n8n()), [])
        self.assertRegex(self.llm.requests[6]["messages"][0]["content"], "about the node .{1,2}Google Sheets")

    @mute_logger("odoo.http")  # the tour types a value that is refused
    def test_the_editor(self):
        self.start_tour("/odoo/workflows", "sam_canvas_editor", login=self.user.login)
        canvas = self.canvases.search([("user_id", "=", self.user.id)])
        nodes = canvas._workflow().by_name
        self.assertEqual(self.links(canvas), [("Webhook", 0, "If"), ("If", 1, "Notify")])
        self.assertEqual(nodes["Webhook"]["parameters"], {"path": "orders", "httpMethod": "POST"})
        condition = nodes["If"]["parameters"]["conditions"]["conditions"][0]
        self.assertEqual((condition["operator"]["operation"], condition["rightValue"]), ("gt", 100))
        self.assertEqual(nodes["Notify"]["parameters"], {"url": "https://example.com", "options": {"timeout": 500}})
        self.assertEqual(nodes["Notify"]["position"], [448, 96])
        self.assertEqual(n8n_problems(canvas.export_n8n()), [])

    def test_a_drag_that_is_interrupted(self):
        canvas = self.canvases.create({})
        steps = [add("manualTrigger", "A") | {"position": [0, 0]}, add("noOp", "B") | {"position": [224, 0]}]
        canvas.editor_apply([*steps, connect("A", "B")], canvas.revision)
        revision = canvas.revision
        self.start_tour(f"/odoo/workflows/{canvas.id}", "sam_canvas_gestures", login=self.user.login)
        places = {node["name"]: node["position"] for node in canvas._workflow().nodes}
        self.assertEqual(places, {"A": [32, 0], "Renamed": [256, 160]})
        self.assertEqual(canvas.revision, revision + 4, "three moves and a name, and nothing for a drag that was ended")

    def test_an_edit_on_a_stale_canvas_is_refused(self):
        canvas = self.canvases.create({})
        canvas.editor_apply(branching_webhook("first"), canvas.revision)
        self.start_tour(f"/odoo/workflows/{canvas.id}", "sam_canvas_stale", login=self.user.login)
        self.assertEqual(canvas._workflow().node("Webhook")["parameters"]["path"], "theirs")

    @mute_logger("odoo.http")  # the tour makes edits that are refused
    def test_an_edit_is_saved_waiting_or_refused(self):
        canvas = self.canvases.create({})
        sign = add("crypto", "Sign", action="hmac") | {"version": 1}
        canvas.editor_apply([assign("Set", **dict.fromkeys("abcdef", "")), sign, add(AI + "agent", "Agent")], 1)
        self.start_tour(f"/odoo/workflows/{canvas.id}", "sam_canvas_saving", login=self.user.login, timeout=180)
        nodes = canvas._workflow().by_name
        rows = nodes["Fields"]["parameters"]["assignments"]["assignments"]
        self.assertEqual(
            {row["name"]: row["value"] for row in rows}, {"c": "typed during the rename", "e": "still e", "f": 12}
        )
        settings = [nodes["Fields"][key] for key in ("retryOnFail", "maxTries", "notes")]
        self.assertEqual(settings, [True, 5, "typed before leaving"])
        typed = [nodes["Sign"]["parameters"][key] for key in ("secret", "dataPropertyName")]
        self.assertEqual(typed, ["-----BEGIN KEY-----\nabc\n-----END KEY-----\nedited", "typed before reload"])
        self.assertEqual(list(nodes), ["Fields", "Sign", "Agent", "Gmail"])
        self.assertEqual(self.links(canvas), [("Gmail", 0, "Agent")])
        self.assertEqual(self.canvases.search([("user_id", "=", self.user.id)]).mapped("name"), ["Theirs"])

    def test_a_question_stores_a_new_canvas(self):
        self.llm.script(call("canvas_edit", {"operations": [add("manualTrigger", "Start")]}), say("Done."))
        self.start_tour("/odoo/workflows", "sam_canvas_ask_on_new", login=self.user.login)
        self.assertEqual(self.canvases.search([("user_id", "=", self.user.id)]).node_ids.mapped("name"), ["Start"])
