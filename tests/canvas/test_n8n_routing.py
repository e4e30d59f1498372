"""If and Switch nodes that are built in the browser route items on a real n8n as their forms say."""

from odoo.tests import tagged

from ...core.canvas.filters import COMPARISONS
from ..common import SamHttpCase
from .common import add, connect, rule
from .real_n8n import RealN8nMixin

EARLY, DAY, LATE = "2027-03-01", "2027-03-05", "2027-03-09"
# For each comparison an item that passes and one that does not. The tours compare with ab, 5, DAY, true and 2.
PAIRS = {
    "string": {
        "equals": ("ab", "AB"),
        "contains": ("xabx", "xABx"),
        "startsWith": ("abx", "xab"),
        "endsWith": ("xab", "abx"),
        "regex": ("xabx", "ba"),
        "empty": ("", "x"),
    },
    "number": {"equals": (5, 6), "gt": (10, 5), "lt": (4, 5), "gte": (5, 4), "lte": (5, 10), "empty": (None, 0)},
    "dateTime": {
        "equals": (DAY, LATE),
        "after": (LATE, DAY),
        "before": (EARLY, DAY),
        "afterOrEquals": (DAY, EARLY),
        "beforeOrEquals": (DAY, LATE),
        "empty": (None, DAY),
    },
    "boolean": {"equals": (True, False), "true": (True, False), "false": (False, True), "empty": (None, False)},
    "array": {
        "contains": (["x", "ab"], ["AB"]),
        "lengthEquals": ([1, 2], [1]),
        "lengthNotEquals": ([1], [1, 2]),
        "lengthGt": ([1, 2, 3], [1, 2]),
        "lengthLt": ([1], [1, 2]),
        "lengthGte": ([1, 2], [1]),
        "lengthLte": ([1, 2], [1, 2, 3]),
        "empty": ([], [1]),
    },
    "object": {"empty": ({}, {"a": 1})},
}
# Items that pass only with Ignore Case or Convert Types, and items that do not even then.
LENIENT = {
    "string_equals": ("AB", 12),
    "number_gt": ("10", "4"),
    "dateTime_after": (LATE, EARLY),
    "boolean_equals": ("true", "false"),
    "array_contains": (["AB"], '["x"]'),
    "array_lengthEquals": ("[1, 2]", "[1]"),
    "object_notEmpty": ('{"a": 1}', "{}"),
}


def strict_pairs():
    found = {}
    for kind, pairs in PAIRS.items():
        for name, pair in (pairs | {"exists": (pairs["empty"][1], None)}).items():
            found[f"{kind}_{name}"] = pair
            found[f"{kind}_not{name[0].upper()}{name[1:]}"] = pair[::-1]
    return found


@tagged("post_install", "-at_install", "-standard", "n8n")
class TestRouting(RealN8nMixin, SamHttpCase):
    def setUp(self):
        super().setUp()
        self.edit(add("webhook", httpMethod="POST", path=self.path, responseMode="onReceived"))

    def tour(self, name):
        self.start_tour(f"/odoo/workflows/{self.canvas.id}", name, login=self.user.login, timeout=900)
        self.env.invalidate_all()

    def taken(self, payload):
        """The outputs through which each node sent the item."""
        with self.allow_requests(all_requests=True):
            self.go_live()
            run = self.call(**payload)
            self.assertEqual((run.status, run.error), ("success", False))
            execution = self.canvas.deployment_id._client().execution(run.execution_id.n8n_id)
        return {
            name: [index for index, items in enumerate(runs[0]["data"]["main"]) if items]
            for name, runs in execution["data"]["resultData"]["runData"].items()
            if name != "Webhook"
        }

    def routes(self, prefix, pairs):
        """What the nodes of that name do with the items that should pass, and with the others."""
        names = [name for name in self.canvas._workflow().by_name if name != "Webhook"]
        self.edit(*({"action": "update_node", "node": name, "disabled": not name.startswith(prefix)} for name in names))
        runs = (self.taken({key: pair[side] for key, pair in pairs.items()}) for side in (0, 1))
        return [[outputs for name, outputs in sorted(run.items()) if name.startswith(prefix)] for run in runs]

    def test_if_nodes(self):
        self.tour("sam_canvas_build_ifs")
        for prefix, pairs in (("Strict", strict_pairs()), ("Lenient", LENIENT)):
            self.assertEqual(self.routes(prefix, pairs), [[[0]] * 7, [[1]] * 7], prefix)

    def test_switch_nodes(self):
        self.tour("sam_canvas_build_switches")
        nodes = self.canvas._workflow().by_name
        rules = [nodes[name]["parameters"]["rules"]["values"] for name in ("Strict binary", "Strict unary")]
        operators = [row["conditions"]["conditions"][0]["operator"] for rows in rules for row in rows]
        self.assertCountEqual(
            [(operator["type"], operator["operation"]) for operator in operators],
            [(kind, name) for kind, names in COMPARISONS.items() for name in names],
        )
        every_output = [list(range(len(rows))) for rows in rules]
        self.assertEqual(self.routes("Strict", strict_pairs()), [every_output, [[], []]])
        self.assertEqual(self.routes("Lenient", LENIENT), [[list(range(7))], [[]]])

    def test_links_and_the_fallback_follow_their_rules(self):
        self.edit(add("switch", rules=[rule(name, name) for name in "abc"]), connect("Webhook", "Switch"))
        for index, name in enumerate("abc"):
            self.edit(add("noOp", name), connect("Switch", name, from_output=index))
        self.tour("sam_canvas_reorder_rules")
        reached = {kind: set(self.taken({"kind": kind})) - {"Switch"} for kind in "abc"}
        self.assertEqual(reached, {"a": {"b"}, "b": {"b"}, "c": {"c"}})
