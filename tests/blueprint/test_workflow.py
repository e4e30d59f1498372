from odoo.exceptions import UserError
from odoo.tests import new_test_user, tagged

from ..canvas.common import BASE, load_catalogue, n8n_problems, update
from ..common import SamCase, SamHttpCase
from ..scripted_model import call, say
from .common import CHAIN, INVOICE_INTERVIEW, BlueprintMixin, branch, drafts, step


class WorkflowMixin(BlueprintMixin):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        load_catalogue(cls.env)

    def exported(self):
        """The types by node name, and the links, of the one canvas. n8n may only miss what the user has to fill in."""
        self.workflow = self.blueprint.canvas_ids.export_n8n()
        self.assertEqual([problem for problem in n8n_problems(self.workflow) if "is required" not in problem], [])
        self.parameters = {node["name"]: node["parameters"] for node in self.workflow["nodes"]}
        links = {
            (source, output, link["node"])
            for source, kinds in self.workflow["connections"].items()
            for output, targets in enumerate(kinds["main"])
            for link in targets
        }
        return {node["name"]: node["type"].removeprefix(BASE) for node in self.workflow["nodes"]}, links


@tagged("post_install", "-at_install", "sam_once")
class TestBlueprintWorkflow(WorkflowMixin, SamCase):
    def build(self, steps, branches=()):
        self.draft(drafts(steps, branches=branches))
        self.blueprint.action_build_workflow()
        return self.exported()

    def test_each_step_gets_the_node_that_fits_or_a_placeholder(self):
        cases = [
            ("Mail arrives", {"type": "trigger", "system": "Gmail"}, "gmailTrigger"),
            ("Every Monday", {"type": "trigger"}, "scheduleTrigger"),
            ("Order confirmed", {"type": "trigger", "system": "Acme Ledger"}, None),
            ("Append a row", {"system": "google sheets"}, "googleSheets"),
            ("Create invoice in QuickBooks", {}, "quickbooks"),
            ("Create the vendor", {"model": "res.partner"}, "odoo"),
            ("Create a channel", {"system": "Teams"}, "microsoftTeams"),
            ("Tell the vendor", {"system": "Email"}, "emailSend"),
            ("Extract text from the PDF", {}, "extractFromFile"),
            ("Lead signs off", {"type": "human", "system": "Slack"}, "slack"),
            ("Check it over", {"type": "human", "system": "QuickBooks"}, None),
            ("Store it", {"system": "Google"}, None),
            ("Email the depot", {"system": "Acme Ledger"}, None),
        ]
        types, _links = self.build([{"name": name, **fields} for name, fields, _type in cases])
        expected = {name if kind else f"Placeholder: {name}": kind or "noOp" for name, _fields, kind in cases}
        self.assertEqual(types, expected | {"What is left to do": "stickyNote"})
        self.assertEqual(self.parameters["Create the vendor"]["customResource"]["value"], "res.partner")
        self.assertEqual(self.parameters["Lead signs off"], {"operation": "sendAndWait"})

    def test_words_never_enable_a_write(self):
        steps = [
            {"name": "Mail arrives", "type": "trigger", "system": "Email"},
            {"name": "Delete tag from customer", "model": "res.partner", "description": "Only the VIP tag"},
            {"name": "Create invoice from order", "model": "res.company"},
            {"name": "Delete the contact", "system": "Odoo"},
            {"name": "Kunde aktualisieren", "model": "res.partner"},
            {"name": "Append a row", "system": "Google Sheets"},
            {"name": "Send nothing to the team", "system": "Slack"},
            {"name": "Lead signs off", "type": "human", "system": "Slack"},
            {"name": "Email is archived"},
            {"name": "Call the API"},
            {"name": "Extract PDF data"},
        ]
        self.build(steps)
        nodes = {node["name"]: node for node in self.workflow["nodes"]}
        enabled = [name for name, node in nodes.items() if not node.get("disabled")]
        self.assertEqual(enabled, ["Mail arrives", "Extract PDF data", "What is left to do"])
        self.assertEqual(self.parameters["Mail arrives"], {"postProcessAction": "nothing"})
        self.assertEqual(self.parameters["Extract PDF data"], {"operation": "pdf"})
        self.assertNotIn("operation", self.parameters["Delete tag from customer"])
        self.assertEqual(nodes["Delete tag from customer"]["notes"], "Delete tag from customer. Only the VIP tag")
        self.assertEqual(self.parameters["What is left to do"]["content"].count("switched off"), 9)

    def test_branches_are_wired_by_meaning(self):
        cases = {
            "In stock?": (["No"], "if", [1]),
            "Check it": (["Invalid", "Valid"], "if", [1, 0]),
            "Is it invalid?": (["Valid", "Invalid"], "if", [1, 0]),
            "Paid?": (["Not paid"], "if", [1]),
            "Auf Lager?": (["Nein", "Ja"], "if", [1, 0]),
            "Any left?": (["Sold out"], "switch", [0]),
        }
        steps, branches, expected = [], [], set()
        for question, (labels, _kind, outputs) in cases.items():
            steps.append({"name": question, "type": "decision", "nextStepIds": []})
            for label, output in zip(labels, outputs, strict=True):
                steps.append({"name": f"{question} {label}", "nextStepIds": []})
                branches.append(branch(question, f"{question} {label}", label))
                expected.add((question, output, f"Placeholder: {question} {label}"))
        types, links = self.build(steps, branches)
        self.assertEqual({link for link in links if link[0] in cases}, expected)
        self.assertEqual([types[question] for question in cases], [kind for _labels, kind, _outputs in cases.values()])
        self.assertEqual(self.parameters["Any left?"]["rules"]["values"][0]["outputKey"], "Sold out")

    def test_it_builds_without_the_workflow_builder_domain(self):
        self.env["ai.location.domain"].search([("key", "=", "workflow")]).ensure_one().active = False
        self.assertEqual(len(self.build(CHAIN)[1]), 3)

    def test_branches_become_outputs(self):
        steps = [{"id": key, "name": key, "nextStepIds": []} for key in ("Size", "Small", "Large", "Odd")]
        steps[0]["type"], steps[1]["type"] = "decision", "action"
        branches = [branch("Size", "Odd", "Otherwise"), branch("Size", "Small", "S"), branch("Size", "Large", "L")]
        types, links = self.build(steps, [*branches, branch("Large", "Size", "No"), branch("Large", "Small", "Yes")])
        self.assertEqual(
            (types["Size"], types["Large: outcome"], types["Start by hand"]), ("switch", "if", "manualTrigger")
        )
        self.assertEqual(
            {(source, output, target.removeprefix("Placeholder: ")) for source, output, target in links},
            {
                ("Start by hand", 0, "Size"),
                *(("Size", output, name) for output, name in enumerate(("Small", "Large", "Odd"))),
                ("Placeholder: Large", 0, "Large: outcome"),
                ("Large: outcome", 0, "Small"),
                ("Large: outcome", 1, "Size"),
            },
        )

    def test_only_cases_that_were_joined_get_an_output_each(self):
        steps = [step("s1", "Size", "s2", type="decision"), step("s2", "Pay")]
        self.build(steps, [branch("s1", "s2", "Over 50 EUR / month | Small")])
        rules = self.blueprint.canvas_ids._workflow().node("Size")["parameters"]["rules"]["values"]
        self.assertEqual([rule["outputKey"] for rule in rules], ["Over 50 EUR / month", "Small"])

    def test_twin_names_and_a_loop_back_to_the_trigger(self):
        types, links = self.build(
            [step("s1", "Daily", "s2", type="trigger"), step("s2", "Wait", "s3"), step("s3", "Wait", "s1")]
        )
        self.assertEqual((types["Wait 2"], links), ("wait", {("Daily", 0, "Wait"), ("Wait", 0, "Wait 2")}))

    def test_a_second_build_leaves_the_first(self):
        self.build(CHAIN)
        self.blueprint.action_build_workflow()
        self.assertEqual(self.blueprint.canvas_ids.mapped("revision"), [2, 2])

    def test_whoever_has_the_blueprint_has_its_workflow(self):
        colleague = new_test_user(self.env, "blueprint_colleague")
        self.blueprint.member_ids = colleague
        self.build(CHAIN)
        self.assertTrue(self.blueprint.canvas_ids.with_user(colleague).has_access("write"))

    def test_thinking_knows_the_catalogues_products(self):
        self.draft(drafts(CHAIN[:1]))
        result = self.draft(drafts(), message="if set, copy it from gmail to google sheets")
        self.assertIn("Tracing the data from Gmail to Google Sheets", result["thinkingSteps"])

    def test_nothing_is_built_without_steps_or_a_catalogue(self):
        with self.assertRaisesRegex(UserError, "no steps"):
            self.blueprint.action_build_workflow()
        self.draft(drafts(CHAIN))
        self.env["n8n.simple.node"].search([]).active = False
        with self.assertRaisesRegex(UserError, "No n8n node types are loaded"):
            self.blueprint.action_build_workflow()


@tagged("post_install", "-at_install", "sam_once")
class TestBlueprintTours(WorkflowMixin, SamHttpCase):
    def play(self, tour):
        self.start_tour(f"/odoo/sam-blueprints/{self.blueprint.id}", tour, login="sam_user")
        self.env.invalidate_all()

    def test_from_discovery_to_a_canvas(self):
        chosen = update("Post to QuickBooks", resource="bill", operation="getAll") | {"disabled": False}
        setting_up = call("canvas_edit", {"operations": [chosen]}), say("The approval is left.")
        self.llm.script(*(say(answer) for _message, _phase, answer in INVOICE_INTERVIEW), drafts(), *setting_up)
        self.play("sam_blueprint_interview")
        types, links = self.exported()
        self.assertEqual(
            types,
            {
                "Receive invoice email": "emailReadImap",
                "Placeholder: Extract invoice data": "noOp",
                "Vendor matched?": "if",
                "Placeholder: Manual review": "noOp",
                "Over $1000?": "if",
                "Manager approves": "emailSend",
                "Post to QuickBooks": "quickbooks",
                "What is left to do": "stickyNote",
            },
        )
        self.assertEqual(len(links), 7)
        self.assertEqual(
            [node["name"] for node in self.workflow["nodes"] if node.get("disabled")], ["Manager approves"]
        )
        self.assertIn("each step that is switched off", self.llm.requests[-2]["messages"][-1]["content"])
        self.assertLessEqual({("Over $1000?", 0, "Manager approves"), ("Over $1000?", 1, "Post to QuickBooks")}, links)

    def test_editing_the_diagram_by_hand(self):
        self.draft(drafts(CHAIN))
        self.play("sam_blueprint_diagram")
        self.assertEqual((self.names(), self.blueprint.branch_ids.ids), (["Receive scan", "Pay"], []))
        self.assertEqual(self.blueprint._snapshot().steps[0].position, (0, 16))
        self.assertEqual(len(self.blueprint.version_ids), 5)
