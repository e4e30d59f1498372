import json
import random

from odoo.tests import tagged

from ...models.location.records.domains import OPERATORS
from ..common import SamCase, ToolMixin

CALLS = 700
FIELDS = "id name email active color type company_type create_date parent_id child_ids category_id country_id"
FIELDS += " comment image_128 is_company display_name partner_latitude user_ids tz commercial_partner_id properties"
LINKS = ("", "", "", "", "parent_id.", "child_ids.", "commercial_partner_id.", "user_ids.", "create_uid.partner_id.")
ODD = [None, True, False, 0, 1, -1, 2.5, 10**12, 10**30, "", "%", "\\", "'", "\x00", "Open", "7", "company", "contact"]
ODD += ["today", "now -1y", "today +99999y", "2026-02-30", "2026-01-01 10:00", [], [1, "a"], [False], [[1]], {"a": 1}]


@tagged("post_install", "-at_install")
class TestQueryProperty(ToolMixin, SamCase):
    def setUp(self):
        super().setUp()
        self.random = random.Random(19)
        partners = self.env["res.partner"]
        self.secret = partners.create(
            {"name": "Vault", "email": "marker@example.com", "ref": "secret", "is_company": True}
        )
        self.open = partners.create({"name": "Open", "parent_id": self.secret.id})
        self.secret |= partners.create({"name": "marker child", "parent_id": self.open.id, "ref": "secret"})
        model_id = self.env["ir.model"]._get_id("res.partner")
        self.env["ir.rule"].create({"model_id": model_id, "domain_force": "[('ref', '!=', 'secret')]"})

    def path(self):
        return self.random.choice(LINKS) + self.random.choice(FIELDS.split())

    def domain(self, depth=0):
        choice = self.random.choice
        operator = choice([*OPERATORS, "=", "!=", "in", "IN", "ILIKE", "any!", "NOT ANY!"])
        value = choice([*ODD, False, False, self.open.id, *self.secret.ids, self.secret.ids])
        if "any" in operator.lower() and depth < 3:
            value = self.domain(depth + 1)
        leaf = [self.path(), operator, value]
        if depth > 2 or self.random.random() < 0.6:
            return [leaf]
        return choice([["!"], ["|", leaf], ["&", leaf], [leaf], [choice(ODD)]]) + self.domain(depth + 1)

    def arguments(self):
        domain = self.domain() if self.random.random() < 0.8 else []
        common = {"model": "res.partner", "domain": self.random.choice([domain, json.dumps(domain), repr(domain)])}
        common["include_archived"] = self.random.random() < 0.3
        if self.random.random() < 0.6:
            return "odoo_search", {
                **common,
                "fields": [self.path()],
                "order": self.random.choice(["", "", self.path()]),
            }
        measure = self.random.choice(["__count", "color:sum", "partner_latitude:avg", "create_date:max", self.path()])
        return "odoo_aggregate", {**common, "group_by": [self.path()], "measures": [measure]}

    def test_no_call_crashes_or_shows_an_unreadable_row(self):
        answered = 0
        readable = self.env["res.partner"].with_user(self.user).with_context(active_test=False).search([])
        with self.assertNoLogs("odoo", "WARNING"):
            for _call in range(CALLS):
                name, arguments = self.arguments()
                result = self.tool(name, **arguments)
                self.assertNotIn("marker", json.dumps(result), arguments)
                self.assertNotIn("internal error", result.get("error", ""), arguments)
                self.assertLessEqual(
                    {record["id"] for record in result.get("records", ())}, set(readable.ids), arguments
                )
                self.assertLessEqual(result.get("total", 0), len(readable), arguments)
                answered += "error" not in result
        self.assertGreater(answered, CALLS / 5)
