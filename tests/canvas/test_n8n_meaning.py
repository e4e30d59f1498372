"""Links follow their meaning, and values are stored as n8n's editor stores them."""

import json

from odoo.tests import tagged

from ...core.canvas.operations import EditorOperation
from ...core.canvas.workflow import Link, Workflow
from .common import AI, BASE, add, assign, change, condition, connect, rule, update
from .test_n8n_edits import EditCase


@tagged("post_install", "-at_install", "sam_once")
class TestLinksFollow(EditCase):
    def build(self, node, targets):
        self.workflow = Workflow()
        self.edit(node | {"name": "S"})
        for index, name in enumerate(targets):
            self.edit(add("noOp", name), connect("S", name, from_output=index))

    def outputs(self):
        return {link.to_node: link.from_output for link in self.workflow.links}

    def test_by_chat(self):
        for named in (True, False):
            for values, expected in (
                ("bc", {"b": 0, "c": 1, "Rest": 2, "Error": 3}),
                ("cba", {"c": 0, "b": 1, "a": 2, "Rest": 3, "Error": 4}),
                ("xabc", {"a": 1, "b": 2, "c": 3, "Rest": 4, "Error": 5}),
                ("bcx", {"b": 0, "c": 1, "Rest": 3, "Error": 4}),
            ):
                with self.subTest(values, named=named):
                    rules = {value: rule(value, named and value) for value in "abcx"}
                    switch = add("switch", rules=[*map(rules.get, "abc")], options={"fallbackOutput": "extra"})
                    self.build(switch | {"on_error": "continueErrorOutput"}, [*"abc", "Rest", "Error"])
                    remarks = self.edit(update("S", rules=[*map(rules.get, values)])).remarks
                    self.assertEqual(self.outputs(), expected)
                    self.assertEqual('"S" to "a" was removed' in str([*map(str, remarks)]), "a" not in values)

    def test_an_edited_rule_keeps_its_link_and_another_rule_does_not_inherit_one(self):
        self.build(add("switch", rules=[rule("a", "A"), rule("b"), rule("c", "C"), rule("d", "D")]), "abcd")
        self.edit(update("S", rules=[rule("a2", "A"), rule("b2"), rule("c", "Renamed"), rule("x", "X")]))
        self.assertEqual(self.outputs(), {"a": 0, "b": 1, "c": 2})

    def test_by_hand_even_rules_that_look_the_same(self):
        self.build(add("switch", rules=[{}, {}, {}], options={"fallbackOutput": "1"}), "abc")
        self.edit(change("S", "raise", "rules", "values", 2), shape=EditorOperation)
        self.edit(change("S", "remove", "rules", "values", 0), shape=EditorOperation)
        self.assertEqual((self.outputs(), self.parameters("S")["options"]), ({"c": 0, "b": 1}, {"fallbackOutput": 1}))
        self.edit(change("S", "remove", "rules", "values", 1), shape=EditorOperation)
        self.assertEqual((self.outputs(), self.parameters("S")["options"]), ({"c": 0}, {}))

    def test_other_nodes_with_ports_of_their_own(self):
        self.build(add(AI + "textClassifier", categories=[{"category": name} for name in "ab"]), "ab")
        self.edit(update("S", categories=[{"category": name} for name in "ba"]))
        self.assertEqual(self.outputs(), {"b": 0, "a": 1})
        self.build(add("webhook", httpMethod="POST"), ["Post"])
        self.edit(update("S", multipleMethods=True))
        self.assertEqual(self.parameters("S")["httpMethod"], ["POST"])
        self.edit(update("S", httpMethod=["GET", "POST"]))
        self.assertEqual(self.outputs(), {"Post": 1})
        self.edit(add("merge", numberInputs=3), connect("Post", "Merge", to_input=2), update("Merge", numberInputs=2))
        self.assertEqual(self.outputs(), {"Post": 1})

    def test_a_trigger_with_computed_inputs_takes_no_items(self):
        self.edit(add(AI + "microsoftAgent365Trigger", "T"), add("noOp", "N"))
        self.refused("no main input 0", connect("N", "T"))

    def test_an_app_becomes_a_tool_at_the_port_for_tools(self):
        self.edit(add(AI + "agent", "Agent"), add("gmail"), add("httpRequest", "Call"), add("slack"), add("noOp", "N"))
        self.edit(*(connect(name, "Agent", type="ai_tool") for name in ("Gmail", "Call")), connect("Slack", "N"))
        self.assertEqual(
            [node["type"] for node in self.workflow.nodes[1:3]], [BASE + "gmailTool", BASE + "httpRequestTool"]
        )
        self.assertIn(Link("Call", "Agent", "ai_tool"), self.workflow.links)
        self.refused("add a n8n-nodes-base.slackTool node", connect("Slack", "Agent", type="ai_tool"))


@tagged("post_install", "-at_install", "sam_once")
class TestStoredValues(EditCase):
    def options(self, name="If"):
        options = self.parameters(name)["conditions"]["options"]
        return options["caseSensitive"], options["typeValidation"], options["version"]

    def test_a_filter_follows_the_checkboxes_of_its_node(self):
        self.edit(add("if", conditions=[condition("string", "equals", "a")]))
        self.assertEqual(self.options(), (True, "strict", 3))
        self.edit(update("If", options={"ignoreCase": True}, looseTypeValidation=True))
        self.assertEqual(self.options(), (False, "loose", 3))
        self.edit(update("If", options={"ignoreCase": None}, looseTypeValidation=False))
        self.assertEqual(self.options(), (True, "strict", 3))
        self.edit(update("If", conditions={"options": {"caseSensitive": False}}))
        self.assertEqual(
            (self.options(), self.parameters("If")["options"]), ((False, "strict", 3), {"ignoreCase": True})
        )
        self.edit(add("filter", conditions=[], options={"looseTypeValidation": True}) | {"version": 2})
        self.assertEqual(self.options("Filter"), (True, "loose", 1))

    def test_compared_values_get_their_type(self):
        rows = [
            ("array", "lengthGt", "2"),
            ("array", "contains", "2"),
            ("string", "equals", 2),
            ("boolean", "true", ""),
        ]
        self.edit(add("if", conditions=[condition(*row) for row in rows]))
        stored = self.parameters("If")["conditions"]["conditions"]
        self.assertEqual(
            [
                (row["rightValue"], row["operator"].get("rightType"), row["operator"].get("singleValue"))
                for row in stored
            ],
            [(2, "number", None), ("2", "any", None), ("2", None, None), ("", None, True)],
        )
        self.edit(
            change("If", "set", "conditions", "conditions", 3, "operator", "operation", value="equals"),
            shape=EditorOperation,
        )
        last = self.parameters("If")["conditions"]["conditions"][3]
        self.assertEqual((last["operator"], last["rightValue"]), ({"type": "boolean", "operation": "equals"}, False))

    def test_a_filter_stored_by_an_earlier_release_is_an_issue_until_the_next_edit(self):
        conditions = {"options": {"caseSensitive": True}, "conditions": [condition("array", "lengthGt", "2")]}
        node = {"name": "If", "type": BASE + "if", "typeVersion": 2.3, "position": [0, 0]}
        node["parameters"] = {"conditions": conditions, "options": {"ignoreCase": True}}
        self.workflow = Workflow.parse(json.dumps({"nodes": [node]}))
        self.assertIn("would not run as shown", str(self.problems()))
        self.edit(update("If", looseTypeValidation=False))
        self.assertNotIn("conditions", str(self.problems()))

    def test_a_number_is_exact_or_refused(self):
        for value, cause in (("abc", "must be a number"), ("1_0", "must be a number"), ("1" * 19, "would round")):
            self.refused(cause, add("limit", maxItems=value))
            self.refused(cause, add("if", conditions=[condition("number", "gt", value)]))
            self.refused(cause, add("set", assignments=[{"name": "n", "value": value, "type": "number"}]))
        self.edit(assign("Set", id="1" * 19, tags=["a"]))
        rows = self.parameters("Set")["assignments"]["assignments"]
        self.assertEqual([(row["type"], row["value"]) for row in rows], [("string", "1" * 19), ("array", '["a"]')])

    def test_text_stays_when_its_row_gets_another_type_and_is_an_issue(self):
        self.edit(assign("Set", a="abc"))
        self.edit(change("Set", "set", "assignments", "assignments", 0, "type", value="number"), shape=EditorOperation)
        self.assertEqual(self.parameters("Set")["assignments"]["assignments"][0]["value"], "abc")
        self.assertIn("(assignments) has a value that n8n does not accept", str(self.problems()))

    def test_dates(self):
        self.edit(add("wait", resume="specificTime", dateTime="2027-03-01 08:30"))
        self.assertEqual(self.parameters("Wait")["dateTime"], "2027-03-01T08:30:00")
        self.refused("must be a date", update("Wait", dateTime="1/3/27"))

    def test_a_list_that_loses_rows_is_remarked(self):
        self.edit(assign("Set", a=1, b=2, c=3))
        batch = self.edit(update("Set", assignments=[{"name": "b", "value": 5}]))
        self.assertIn("lost these rows: a, c.", str(batch.remarks[0]))

    def test_settings(self):
        self.edit(add("noOp", "N"))
        self.workflow.node("N")["continueOnFail"] = True
        self.edit(update("N") | {"on_error": "stopWorkflow", "max_tries": 3, "wait_between_tries": 0})
        node = self.workflow.node("N")
        self.assertEqual(
            [node.get(key) for key in ("continueOnFail", "retryOnFail", "maxTries", "waitBetweenTries")],
            [None, True, 3, 0],
        )
        self.refused("Give retry_on_fail beside", update("N", retryOnFail=True))

    def test_two_webhooks_on_one_path(self):
        self.edit(
            add("webhook", "A", path="p"), add("webhook", "B", path="/p"), add("webhook", path="p", httpMethod="PUT")
        )
        self.assertEqual(self.problems(), ['B: "A" listens on the same path, with the same method.'])
