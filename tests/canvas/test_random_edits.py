"""Random edits of real node types, made as the editor's form offers them, and judged by n8n's own checks."""

import copy
import os
import random

from pydantic import ValidationError

from odoo.tests import tagged

from ...core.canvas.api_body import completed
from ...core.canvas.drawing import draw_form
from ...core.canvas.errors import N8nError
from ...core.canvas.issues import Survey, facts_of
from ...core.canvas.operations import EditorOperation
from ...core.canvas.workflow import Workflow
from .common import AI, BASE, add, branching_webhook, catalogue, change, connect, n8n_reports, node_types
from .test_n8n_edits import EditCase, remove, rename

SEEDS = range(int(os.environ.get("SAM_RANDOM_SEEDS", "30")))
STEPS = 60
# Types whose ports or values have rules of their own come up more often.
INTRICATE = [BASE + name for name in ("switch", "if", "filter", "set", "merge", "webhook", "httpRequest")]
INTRICATE += [AI + name for name in ("agent", "textClassifier", "sentimentAnalysis", "guardrails")]
TEXTS = [
    "",
    "abc",
    "7",
    "2.5",
    "true",
    "={{ $json.a }}",
    "2027-03-01",
    "[1]",
    '{"a": 1}',
    "https://example.com/a",
    "a\nb",
]
SETTINGS = [
    {"on_error": "continueErrorOutput"},
    {"on_error": "stopWorkflow"},
    {"max_tries": 4},
    {"execute_once": True},
    {"notes": "A note"},
]


class Editor:
    """Chooses what a person could do next."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def operation(self, workflow):
        node = self.pick(workflow.nodes[-3:])
        make = self.random.choices([self.add, self.link, self.other, self.parameter], [2, 3, 2, 13])[0]
        return make(workflow, node)

    def add(self, _workflow, _node):
        node_type = catalogue(self.pick(self.pick([INTRICATE, sorted(node_types())])))
        node_type = self.pick([node_type, node_type, node_type.as_tool or node_type])
        return add(node_type.id) | {"version": self.pick([None, None, self.pick(node_type.versions)])}

    def link(self, workflow, node):
        ports = facts_of(node, catalogue).outputs.numbered()
        if not ports:
            return connect(self.pick(workflow.nodes)["name"], node["name"])
        index, port = self.pick(ports)
        ends = {"type": port.type, "from_output": index, "to_input": self.pick([0, 0, 1])}
        return connect(node["name"], self.pick(workflow.nodes)["name"], **ends)

    def other(self, workflow, node):
        name = node["name"]
        operations = [{"action": "update_node", "node": name, **settings} for settings in SETTINGS]
        operations += [rename(name, f"{name}'"), {"action": "tidy"}]
        return self.pick(operations + [remove(name)] * (len(workflow.nodes) > 2))

    def parameter(self, _workflow, node):
        changes = [*self.changes(draw_form(node, catalogue(node["type"]))["fields"])]
        if not changes:
            return {"action": "tidy"}
        kind, path, value = self.pick(changes)
        return change(node["name"], kind, *path, value=value)

    def changes(self, fields):
        for field in fields:
            path = field["path"]
            if field["type"] == "collection":
                yield from self.changes(field["fields"])
                yield from (("remove", child["path"], None) for child in field["fields"][:1])
                for option in self.random.sample(field["unused"], min(2, len(field["unused"]))):
                    yield "set", option["path"], "" if option["default"] is None else option["default"]
            elif field["type"] == "fixedCollection":
                for group in field["groups"]:
                    yield from self.group_changes(group)
            elif field["type"] in ("filter", "assignmentCollection"):
                yield from self.row_changes(field)
            else:
                yield "set", path, self.value(field)

    def group_changes(self, group):
        yield "append" if group["many"] else "set", group["path"], group["blank"]
        for row in group["rows"]:
            yield self.pick(["remove", "raise"] if group["many"] else ["remove"]), row["path"], None
            yield from self.changes(row["fields"])

    def row_changes(self, field):
        key = "conditions" if field["type"] == "filter" else "assignments"
        path = [*field["path"], key]
        yield "append", path, field["blank"]
        for index, _row in enumerate((field["value"] or {}).get(key, ())):
            if key == "conditions":
                kind, names = self.pick(list(field["comparisons"].items()))
                values = {"operator": {"type": kind, "operation": self.pick(names)}, "rightValue": self.pick(TEXTS)}
            else:
                values = {"type": self.pick(field["fieldTypes"]), "value": self.pick(TEXTS)}
            yield from (("set", [*path, index, name], value) for name, value in values.items())

    def value(self, field):
        options = [value for value, _label in field["options"]]
        if field["type"] == "boolean":
            return not field["value"]
        if field["type"] == "multiOptions":
            return self.random.sample(options, min(2, len(options)))
        if field["modes"]:
            return {"mode": self.pick(field["modes"])[0], "value": self.pick(TEXTS)}
        return self.pick(options or TEXTS)


@tagged("post_install", "-at_install", "sam_once")
class TestRandomEdits(EditCase):
    def walk(self, seed):
        """Returns the workflow after every tenth edit, and checks that undoing them all restores the start."""
        self.workflow, editor = Workflow(), Editor(seed)
        self.edit(*branching_webhook("start"))
        start, undos, stages = copy.deepcopy(self.workflow.data), [], []
        while len(undos) < STEPS:
            try:
                self.edit(editor.operation(self.workflow), shape=EditorOperation)
            except (N8nError, ValidationError):
                continue
            undos.append(self.difference)
            if len(undos) % 10 == 0:
                stages.append(completed(self.workflow))
        for undo in reversed(undos):
            undo.revert(self.workflow)
        self.assertEqual(self.workflow.data, start, f"seed {seed}")
        return stages

    def test_n8n_finds_nothing_that_sam_does_not_list_and_undo_restores_the_start(self):
        stages = [(seed, workflow) for seed in SEEDS for workflow in self.walk(seed)]
        reports = n8n_reports([workflow.data for _seed, workflow in stages])
        unlisted = {}
        for (seed, workflow), report in zip(stages, reports, strict=True):
            issues = Survey(workflow, catalogue).issues()
            listed = {(issue.node, issue.text.values.get("name")) for issue in issues}
            for problem in report["problems"]:
                node, subject, *_text = [*problem.split(": "), ""]
                if (node, subject.partition(".")[0]) not in listed:
                    unlisted.setdefault(problem, f"seed {seed}: {workflow.by_name.get(node)}"[:500])
        self.assertEqual(unlisted, {}, "\n".join(map(str, unlisted.items())))
        self.assertTrue(any(report["problems"] for report in reports), "n8n found nothing to compare with")
