import json
import random
import re
from datetime import datetime

from odoo.fields import Command
from odoo.tests import Form, tagged

from ...models.location import ai_location_resolver
from ..common import SamCase, ToolMixin
from ..scripted_model import say

ROUNDS = 12
# A form, its list of lines, and the fields that can be typed in, on the form and on a line.
FORMS = {
    "sale.order": ("order_line", "client_order_ref note commitment_date", "price_unit product_uom_qty name"),
    "purchase.order": ("order_line", "partner_ref origin note", "price_unit product_qty name"),
    "account.move": ("invoice_line_ids", "ref payment_reference narration", "price_unit quantity name"),
}


@tagged("post_install", "-at_install", "sam_apps")
class TestUnsaved(ToolMixin, SamCase):
    def setUp(self):
        super().setUp()
        self.admin = self.env.ref("base.user_admin")
        self.llm.default = say("Seen.")
        self.partner = self.env["res.partner"].create({"name": "Zeta"})
        untaxed = {"taxes_id": False, "supplier_taxes_id": False}
        self.products = self.env["product.product"].create(
            [{"name": name, "list_price": 100, **untaxed} for name in ("Axe", "Bow", "Cup", "Die")]
        )

    def draft(self, model):
        self.env.invalidate_all()  # the superuser has cached the taxes of every company
        lines = [Command.create({"product_id": product.id, "price_unit": 100}) for product in self.products[:3]]
        records = self.env[model].with_user(self.admin).with_context(default_move_type="out_invoice")
        return records.create({"partner_id": self.partner.id, FORMS[model][0]: lines})

    def exclude(self, model, name=None):
        field = self.env["ir.model.fields"]._get(model, name) if name else self.env["ir.model.fields"]
        return self.env["ai.exclusion"].create({"model_id": self.env["ir.model"]._get_id(model), "field_id": field.id})

    def sent(self, record, unsaved):
        """All that the provider gets for a question on this form."""
        screen = {"model": record._name, "record_id": record.id, "view_type": "form", "unsaved": unsaved}
        self.brain(self.admin).chat("What did I change?", json.loads(json.dumps(screen, default=str)))
        return json.dumps(self.llm.requests[-1], ensure_ascii=False)

    def test_each_edit_is_told_by_label_and_name_with_the_total_on_screen(self):
        order = self.draft("sale.order")
        form = Form(order)
        with form.order_line.edit(0) as line:
            line.product_uom_qty = 4
        with form.order_line.edit(1) as line:
            line.price_unit = 222
        form.order_line.remove(2)
        with form.order_line.new() as line:
            line.product_id = self.products[3]
        form.tag_ids.add(self.env["crm.tag"].create({"name": "Urgent"}))
        sent = self.sent(order, form._get_values("onchange"))
        for told in (
            r"Order Lines: line 1 '[^']*Axe[^']*': [^\"]*Quantity from 1 to 4",
            r"line 2 '[^']*Bow[^']*': [^\"]*Unit Price from 100 to 222",
            r"removed line 3 '[^']*Cup",
            r"new line: [^\"]*Product = 'Die'",
            r"Tags: added 'Urgent'",
            r"Total from 300 to 722",
            r"Open record, as saved",
        ):
            self.assertRegex(sent, told)

    def test_both_sides_of_an_edit_support_an_answers_figures(self):
        order = self.draft("sale.order")
        order.order_line[0].price_unit = 137
        form = Form(order)
        with form.order_line.edit(0) as line:
            line.price_unit = 222
        # From Python a time is no text. The form, too, has this one whenever a second has passed.
        unsaved = {**form._get_values("onchange"), "expected_date": datetime(2030, 1, 2, 3, 4)}
        screen = {"model": order._name, "record_id": order.id, "unsaved": unsaved}
        self.llm.default = say("It goes from 137 to 222, so the total is 422, not 423.")
        self.assertEqual(self.brain(self.admin).chat("What changes?", screen)["unverified"], ["423"])

    def test_a_typed_value_of_an_excluded_field_is_in_no_request(self):
        chance = random.Random(12)
        records = {model: self.draft(model) for model in FORMS}
        choices = [
            (model, on_line, name)
            for model, (_lines, *names) in FORMS.items()
            for on_line in (False, True)
            for name in names[on_line].split()
        ]
        for model, on_line, name in [("sale.order", True, "price_unit"), *chance.sample(choices, ROUNDS)]:
            record, lines = records[model], FORMS[model][0]
            owner = record[lines] if on_line else record
            form, mark = Form(record), chance.randrange(2100, 2999)
            values = {"float": mark + 0.25, "datetime": f"{mark}-03-04 12:00:00"}
            value = values.get(owner._fields[name].type, f"Typed {mark}.25")
            if not on_line:
                form[name] = value
            else:
                is_new = chance.random() < 0.5
                with form[lines].new() if is_new else form[lines].edit(chance.randrange(3)) as line:
                    if is_new:
                        line.product_id = self.products[3]
                    line[name] = value
            unsaved, typed = form._get_values("onchange"), re.compile(rf"{mark}(\.25|-03)")
            with self.subTest(model=owner._name, field=name):
                self.assertRegex(self.sent(record, unsaved), typed)
                exclusion = self.exclude(owner._name, name)
                sent = self.sent(record, unsaved)
                exclusion.unlink()
                self.assertNotRegex(sent, typed)
                self.assertIn("unsaved edits that you may not see", sent)

    def test_lines_and_links_of_an_excluded_model_go_with_it(self):
        order = self.draft("sale.order")
        line = {"product_id": self.products[3].id, "product_uom_qty": 6}
        unsaved = {"order_line": [Command.create(line)], "client_order_ref": "Kept"}
        self.assertIn("'Die'", self.sent(order, unsaved))
        self.exclude("product.product")
        self.assertRegex(self.sent(order, unsaved), "new line: Quantity = 6[^;]")
        self.exclude("sale.order.line")
        sent = self.sent(order, unsaved)
        self.assertEqual(("new line" in sent, "'Kept'" in sent), (False, True))

    def test_a_name_comes_from_the_server_and_through_the_gate(self):
        order, other = self.draft("sale.order"), self.env["res.partner"].create({"name": "Quill"})
        unsaved = {"partner_id": [other.id, "As the client has it"]}
        self.assertIn("Customer from 'Zeta' to 'Quill'", self.sent(order, unsaved))
        exclusion = self.exclude("res.partner", "name")
        self.assertNotRegex(self.sent(order, unsaved), "Quill|Zeta|client has it")
        exclusion.unlink()
        rule = {"model_id": self.env["ir.model"]._get_id("res.partner"), "domain_force": f"[('id', '!=', {other.id})]"}
        self.env["ir.rule"].create(rule)
        self.assertIn("Customer from 'Zeta' to [restricted]", self.sent(order, unsaved))

    def test_edits_of_any_shape_give_an_answer(self):
        order, other = self.draft("sale.order"), self.draft("sale.order")
        foreign = Command.update(other.order_line[0].id, {"price_unit": 5})
        for odd in (None, "x", 10**30, {"a": 1}, [[]], [[1]], [[6, 0, "x"], [9], [{}], [0, 0, 5]], [foreign]):
            sent = self.sent(order, dict.fromkeys(("order_line", "partner_id", "date_order", "tax_totals"), odd))
            self.assertNotIn(other.name, sent)

    def test_a_search_that_touches_an_excluded_field_still_gives_its_rows(self):
        orders = self.draft("sale.order") | self.draft("sale.order")
        orders.client_order_ref = "Hush"
        self.exclude("sale.order", "client_order_ref")
        domain = ["|", ["name", "ilike", "Hush"], ["client_order_ref", "ilike", "Hush"]]
        screen = {"model": "sale.order", "view_type": "list", "search_domain": domain, "facets": ["Order: Hush"]}
        prompt = self.brain(self.admin)._build_system_prompt(screen)
        self.assertRegex(prompt, r"(?s)2 rows.*tests a restricted field")
        self.assertNotRegex(prompt, "Hush|client_order_ref")
        self.assertEqual(self.ids("sale.order", [], user=self.admin, context=screen), set(orders.ids))
        self.patch(ai_location_resolver, "MAX_HIDDEN_FILTER_ROWS", 1)
        self.assertIn("Ask the user to narrow it", self.brain(self.admin)._build_system_prompt(screen))
        self.assertIn("hidden from SAM", str(self.env["ai.panel"].with_user(self.admin).describe_screen(screen)))
