import itertools
import json

from pydantic import ValidationError

from odoo.tests import BaseCase, tagged

from ...core.canvas.edits import Batch
from ...core.canvas.errors import N8nError
from ...core.canvas.issues import Facts, Survey
from ...core.canvas.operations import EditorOperation, Operation
from ...core.canvas.placement import size_of
from ...core.canvas.undo import Difference
from ...core.canvas.workflow import Link, Workflow
from .common import AI, add, assign, branching_webhook, catalogue, connect, many_steps, oddities, update

CALL = 'Ann\'s "call"'


class EditCase(BaseCase):
    def setUp(self):
        super().setUp()
        self.workflow = Workflow()

    def edit(self, *operations, shape=Operation):
        batch = Batch(Workflow.parse(self.workflow.dump()), catalogue, lambda _text: [])
        batch.apply([shape(**operation) for operation in operations])
        self.difference = Difference.between(self.workflow, batch.workflow)
        self.workflow = batch.workflow
        return batch

    def refused(self, pattern, *operations):
        with self.subTest(pattern), self.assertRaisesRegex((N8nError, ValidationError), pattern):
            self.edit(*operations)

    def parameters(self, name):
        return self.workflow.node(name)["parameters"]

    def problems(self):
        issues = Survey(self.workflow, catalogue).issues()
        return [f"{issue.node}: {issue.text}" for issue in issues if issue.level == "problem"]


def rename(node, name):
    return {"action": "update_node", "node": node, "name": name}


def remove(node):
    return {"action": "remove_node", "node": node}


@tagged("post_install", "-at_install")
class TestGraphEdits(EditCase):
    def test_a_rename_keeps_links_and_expressions_follow(self):
        uses = "={{ $('B').item.json.x + $node[\"B\"].json.y + $node.B.json.z + $items('B', 0) + $('B2').x }}"
        self.edit(
            add("noOp", "A"), add("noOp", "B"), assign("C", x=uses, y="$('B')"), connect("A", "B"), connect("B", "C")
        )
        self.edit(rename("B", "It's \\1"))
        self.assertEqual(self.workflow.links, [Link("A", "It's \\1"), Link("It's \\1", "C")])
        self.assertEqual(
            [row["value"] for row in self.parameters("C")["assignments"]["assignments"]],
            [
                r"""={{ $('It\'s \\1').item.json.x + $node["It's \\1"].json.y + $node["It's \\1"].json.z"""
                r""" + $items('It\'s \\1', 0) + $('B2').x }}""",
                "$('B')",
            ],
        )

    def test_a_link_that_ends_as_another_type_is_a_problem_until_it_is_drawn_again(self):
        self.edit(add("manualTrigger", "A"), add("noOp", "B"), connect("A", "B"))
        [[end]] = self.workflow.data["connections"]["A"]["main"]
        for written in (None, "", "main"):
            end["type"] = written
            self.assertEqual(self.problems(), [])
        for written in ("mian", "Main", "ai_tool", 0.5):
            end["type"] = written
            self.assertEqual(
                self.problems(), [f'A: The main link to "B" ends as "{written}". Remove it and draw it again.']
            )
        self.edit({**connect("A", "B"), "action": "remove_connection"}, connect("A", "B"))
        self.assertEqual(self.problems(), [])

    def test_odd_names_and_code_follow_a_rename(self):
        self.workflow = Workflow.parse(oddities())
        self.edit(rename("🚀 start", "Start"), rename(CALL, "Call"), rename("Err", "Failed"), rename("Loop", "Again"))
        self.assertIn("$('Start')", self.parameters("Call")["url"])
        self.assertEqual(self.parameters("Agent")["text"], '={{ $node["Call"].json.body }}')
        self.assertEqual(self.parameters("Script")["jsCode"], "return $('Failed').all();\r\n")
        self.assertIn(Link("Again", "Again", from_output=1), self.workflow.links)

    def test_removing_a_node_keeps_other_outputs_in_their_slots(self):
        self.workflow = Workflow.parse(oddities())
        self.edit(remove("Script"), remove("Community"))
        connections = self.workflow.data["connections"]
        self.assertEqual(connections[CALL]["main"], [[], [{"node": "Err", "type": "main", "index": 0}]])
        self.assertEqual(connections["Loop"]["main"], [None, [{"node": "Loop", "type": "main", "index": 0}]])
        self.assertNotIn("Community", json.dumps(connections))

    def test_outputs_of_an_if_node(self):
        self.edit(add("if"), add("noOp", "Yes"), add("noOp", "No"))
        self.edit(connect("If", "No", from_output="1"), connect("If", "Yes", from_output=0), connect("If", "Yes"))
        ends = [[{"node": name, "type": "main", "index": 0}] for name in ("Yes", "No")]
        self.assertEqual(self.workflow.data["connections"], {"If": {"main": ends}})
        self.refused(r"no main output 5.*main 0 \(true\), main 1 \(false\)", connect("If", "No", from_output=5))
        self.edit({**connect("If", "No"), "action": "remove_connection"})
        self.assertEqual(self.workflow.links, [Link("If", "Yes")])

    def test_ports_follow_parameters_and_settings(self):
        self.edit(add("switch", mode="expression", numberOutputs=3), add("merge", numberInputs=3), add("noOp", "N"))
        self.edit(connect("Switch", "Merge", from_output=2, to_input=2))
        self.refused("no main output 3", connect("Switch", "Merge", from_output=3))
        self.refused("no main input 3", connect("Switch", "Merge", to_input=3))
        self.refused("no main output 1", connect("N", "Merge", from_output=1))
        self.edit({**update("N"), "on_error": "continueErrorOutput"}, connect("N", "Merge", from_output=1))
        self.edit(update("Switch", numberOutputs=2))
        self.assertEqual(self.workflow.links, [Link("N", "Merge", from_output=1)])

    def test_an_agent_and_its_parts(self):
        self.edit(add(AI + "chatTrigger", "Chat"), add(AI + "agent", "Agent"), connect("Chat", "Agent"))
        self.assertEqual(self.problems(), ["Agent: Its Model input (ai_languageModel) needs a node."])
        self.edit(add(AI + "lmChatOpenAi", "GPT"), add("gmailTool", "Mail", operation="getAll"))
        self.edit(connect("GPT", "Agent"), connect("Mail", "Agent"))
        self.assertEqual([link.type for link in self.workflow.links], ["main", "ai_languageModel", "ai_tool"])
        self.assertEqual(self.problems(), [])
        self.refused('taken by "GPT"', add(AI + "lmChatOllama", "Local"), connect("Local", "Agent"))
        self.refused("no main output 0", connect("GPT", "Agent", type="main"))

    def test_refusals_name_the_cause(self):
        self.edit(add("manualTrigger", "Go"), add("noOp", "A"))
        self.refused(r'Operation 2 \(add_node\).*no node type "n8n-nodes-base.nope"', add("noOp"), add("nope"))
        self.refused("Version 9.0 is not in the catalogue, which has 1, 2, 2.1", {**add("if"), "version": 9})
        self.refused('already named "A"', add("noOp", "A"))
        self.refused('already named "A"', rename("Go", "A"))
        self.refused("one line of text", rename("Go", " "))
        self.refused("no more nodes", add("manualTrigger"))
        self.refused('No node is named "B". Nodes: Go, A', remove("B"))
        self.refused('"Go" has no main input 0', connect("A", "Go"))
        self.refused("no such connection", {**connect("Go", "A"), "action": "remove_connection"})
        self.refused("move_node needs position", {"action": "move_node", "node": "A"})
        self.refused("update_node takes .*, not node_type", {**update("A"), "node_type": "x"})
        self.refused("greater than or equal to 0", connect("Go", "A", from_output=-1))
        self.refused("attached by the user in n8n", {**add("slack"), "credentials": {"slackApi": {"id": "1"}}})
        self.refused("attached in n8n", add("slack", credentials={"slackApi": {"id": "1"}}))

    def test_unnamed_nodes_are_numbered(self):
        self.edit(add("if"), add("if"), add("webhook"))
        self.assertEqual(list(self.workflow.by_name), ["If", "If1", "Webhook"])
        self.assertTrue(self.workflow.node("Webhook")["webhookId"])

    def test_what_is_missing(self):
        self.edit(add("googleSheets", "Sheet"), assign("Set", a="={{ $('Gone').item }}"), connect("Sheet", "Set"))
        self.assertEqual(
            self.problems(),
            [
                "None: The workflow has no trigger, so nothing starts it.",
                "Sheet: Document (documentId) is required.",
                "Sheet: Sheet (sheetName) is required.",
                "Sheet: Nothing leads to this node.",
                'Set: An expression refers to "Gone", which is not on the canvas.',
            ],
        )


@tagged("post_install", "-at_install")
class TestParameterEdits(EditCase):
    def test_parameters_merge_at_every_depth(self):
        self.edit(
            add("httpRequest", "H", url="https://example.com", method="PUT", options={"timeout": 5, "proxy": "p"})
        )
        self.edit(update("H", method=None, options={"proxy": None, "lowercaseHeaders": False}))
        expected = {"url": "https://example.com", "options": {"timeout": 5, "lowercaseHeaders": False}}
        self.assertEqual(self.parameters("H"), expected)
        self.edit({**update("H", options={"timeout": 6}), "replace": True}, shape=EditorOperation)
        self.assertEqual(self.parameters("H"), expected | {"options": {"timeout": 6}})

    def test_values_with_one_meaning_are_mended(self):
        self.edit(
            add("googleSheets", "S", operation="Append Row", documentId="abc", sheetName={"mode": "name", "value": "Q"})
        )
        self.edit(add("httpRequest", "H", method="post", sendQuery="true", queryParameters=[{"name": "a", "value": 1}]))
        self.assertEqual(self.parameters("S")["operation"], "append")
        self.assertEqual(self.parameters("S")["documentId"], {"__rl": True, "mode": "id", "value": "abc"})
        query = {"parameters": [{"name": "a", "value": "1"}]}
        self.assertEqual(self.parameters("H"), {"method": "POST", "sendQuery": True, "queryParameters": query})

    def test_wrong_names_and_values_are_refused(self):
        odd = {"leftValue": "a", "operator": {"type": "number", "operation": "bigger"}}
        self.refused('no parameter "uri". Parameters: .*url', add("httpRequest", uri="x"))
        self.refused('no parameter "options.timout"', add("httpRequest", options={"timout": 1}))
        self.refused(r'"queryParameters.parameters\[0\].nam"', add("httpRequest", queryParameters=[{"nam": "a"}]))
        self.refused('"method" must be one of: DELETE, GET', add("httpRequest", method="FETCH"))
        self.refused('"operation" must be one of: .*append', add("googleSheets", operation="insert"))
        self.refused('"operation" must be one of', add("googleSheets", operation="={{ $json.op }}"))
        self.refused('"columns" belongs to another', add("googleSheets", operation="read", columns={}))
        self.refused("modes: list, url, id", add("googleSheets", documentId={"mode": "title", "value": "x"}))
        self.refused("mappingMode", add("googleSheets", operation="append", columns={"Name": "x"}))
        self.refused("must be a number", add("limit", maxItems="many"))
        self.refused("from 1 to 50", add("gmailTrigger", maxResults=51))
        self.refused("true or false", add("httpRequest", sendBody="maybe"))
        self.refused("must be text", add("httpRequest", url=["a"]))
        self.refused("compared with one of: .*gt", add("if", conditions=[odd]))
        self.refused("leftValue", add("if", conditions={"string": [{"value1": "a"}]}))
        self.refused('"assignments" must be', add("set", assignments={"size": "large"}))

    def test_a_new_operation_drops_what_belonged_to_the_old_one(self):
        self.edit(add("gmail", "G", operation="send", sendTo="a@example.com", authentication="oAuth2"))
        self.edit(update("G", operation="getAll", limit=5))
        self.assertEqual(self.parameters("G"), {"authentication": "oAuth2", "operation": "getAll", "limit": 5})
        self.edit(update("G", operation="markAsRead"), update("G", resource="label"))
        self.assertEqual(self.parameters("G"), {"authentication": "oAuth2", "resource": "label"})

    def test_imported_oddities_do_not_block_an_edit(self):
        self.workflow = Workflow.parse(oddities())
        self.edit(update(CALL, method="POST"), update("Community", anything={"more": 1}))
        self.assertEqual(self.parameters(CALL)["retiredOption"], 3)
        self.assertEqual(self.parameters("Community"), {"anything": {"goes": True, "more": 1}})

    def test_remarks_on_what_will_not_work(self):
        batch = self.edit(add("httpRequest", "H", url="https://example.com/{{ $json.id }}", jsonBody={"a": 1}))
        self.assertRegex(str(batch.remarks[0]), "url .* is plain text")
        self.assertRegex(str(batch.remarks[1]), "jsonBody .* no effect yet.*sendBody")


@tagged("post_install", "-at_install")
class TestPlacement(EditCase):
    def places(self):
        return {node["name"]: node["position"] for node in self.workflow.nodes}

    def assert_apart(self):
        facts = Survey(self.workflow, catalogue).facts
        boxes = [(node["position"], size_of(node, facts[node["name"]])) for node in self.workflow.nodes]
        for one, other in itertools.combinations(boxes, 2):
            gaps = (a[0][axis] + a[1][axis] <= b[0][axis] for a, b in ((one, other), (other, one)) for axis in (0, 1))
            self.assertTrue(any(gaps), (one, other))

    def test_a_new_workflow_reads_left_to_right(self):
        self.edit(*branching_webhook("p"))
        self.assertEqual(self.places(), {"Webhook": [0, 96], "If": [224, 96], "Large": [448, 0], "Small": [448, 192]})

    def test_later_nodes_go_beside_their_neighbours_and_move_nothing(self):
        self.edit(*branching_webhook("p"))
        before = self.places()
        self.edit(add("noOp", "Loose"), add("noOp", "Third"), connect("If", "Third"), add(AI + "agent", "Agent"))
        self.edit(add("noOp", "Next"), connect("Large", "Next"), add(AI + "lmChatOpenAi", "M"), connect("M", "Agent"))
        after = self.places()
        self.assertEqual({name: after[name] for name in before}, before)
        self.assertEqual((after["Next"], after["Third"][0]), ([672, 0], 448))
        self.assertGreater(after["M"][1], after["Agent"][1])
        self.assert_apart()

    def test_tidy_copes_with_cycles_parts_and_notes(self):
        self.workflow = Workflow.parse(oddities())
        self.edit({"action": "tidy"})
        self.assert_apart()

    def test_tidy_keeps_each_note_around_its_nodes(self):
        def framed():
            boxes = {
                name: (*place, *size_of(self.workflow.node(name), Facts())) for name, place in self.places().items()
            }
            return {
                note: {
                    name
                    for name, (x, y, width, height) in boxes.items()
                    if name != note and left <= x <= x + width <= left + wide and top <= y <= y + height <= top + high
                }
                for note, (left, top, wide, high) in boxes.items()
                if "ote" in note
            }

        self.edit(*branching_webhook("p"))
        places = {"Webhook": [900, 900], "If": [100, 100], "Large": [100, 300], "Small": [2000, 100]}
        notes = {"Note": ([0, 0], 400, 500), "Inner note": ([50, 250], 200, 200), "Loose note": ([5000, 0], 200, 200)}
        self.edit(
            *({"action": "move_node", "node": name, "position": place} for name, place in places.items()),
            *(add("stickyNote", name, width=w, height=h) | {"position": at} for name, (at, w, h) in notes.items()),
        )
        before = framed()
        self.edit({"action": "tidy"})
        self.assertEqual(before, {"Note": {"If", "Large", "Inner note"}, "Inner note": {"Large"}, "Loose note": set()})
        self.assertEqual(framed(), before)
        self.assertEqual(sorted(places, key=self.places().get), ["Webhook", "If", "Large", "Small"])

    def test_three_hundred_nodes(self):
        self.edit(*many_steps(300))
        self.assert_apart()


@tagged("post_install", "-at_install")
class TestUndo(EditCase):
    def test_undo_restores_the_very_same_document(self):
        self.workflow = Workflow.parse(oddities())
        self.edit(remove("Loop"), rename(CALL, "Call"), add("if"), connect("Err", "If"), {"action": "tidy"})
        self.difference.revert(self.workflow)
        self.assertEqual(self.workflow.data, Workflow.parse(oddities()).data)

    def test_undo_spares_later_moves_and_other_nodes(self):
        self.edit(*branching_webhook("p"))
        self.edit(update("Webhook", path="q"))
        undo = self.difference
        self.edit({"action": "move_node", "node": "Webhook", "position": {"x": -320, "y": 0}}, add("noOp", "Later"))
        undo.revert(self.workflow)
        self.assertEqual(
            (self.parameters("Webhook")["path"], self.workflow.node("Webhook")["position"]), ("p", [-320, 0])
        )
        self.assertIn("Later", self.workflow.by_name)

    def test_undo_never_overwrites_a_later_edit(self):
        for later in (update("New", maxItems=3), connect("A", "New"), connect("New", "A"), rename("New", "Other")):
            self.workflow = Workflow()
            self.edit(add("noOp", "A"))
            self.edit(add("limit", "New"))
            undo = self.difference
            self.edit(later)
            with self.subTest(later), self.assertRaisesRegex(N8nError, "overwrite a later edit"):
                undo.revert(self.workflow)
