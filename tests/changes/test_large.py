"""Many records and many lines: filled in together, and finished by Odoo's cron."""

import re
from unittest.mock import patch

from odoo.tests import tagged

from ...models.changes import ai_proposal_apply
from ...models.changes.editing import entry
from .common import AppsCase, step
from .test_property import STAMPS, stored


@tagged("post_install", "-at_install", "sam_apps")
class TestBatches(AppsCase):
    def assert_as_one_by_one(self, one_step, records=None, lists=()):
        outcomes = []
        for batch_from in (entry.BATCH_FROM, 1000):
            with self.env.cr.savepoint() as start, patch.object(entry, "BATCH_FROM", batch_from):
                proposal = self.applied(one_step)
                items = proposal.get_card()["items"]
                cards = [(item["rows"], [{**line, "id": None} for line in item["lines"]]) for item in items]
                values = [stored(record, lists) for record in records or self.created(proposal)]
                kept = [{name: one[name] for name in one.keys() - STAMPS - {"name"}} for one in values]
                # The minute may turn between the two.
                shown = re.sub(r" \d?\d:\d\d\b", "", repr(cards if records else cards[0][1]))
                outcomes.append((shown, kept))
                start.rollback()
        self.maxDiff = None
        self.assertEqual(*outcomes)

    def lines(self, quantity):
        products = self.env["product.product"].search(
            [("default_code", "=like", "FURN_8%"), ("type", "=", "consu")], limit=9
        )
        lines = [{"product_id": product.default_code, quantity: number + 2} for number, product in enumerate(products)]
        lines[1] = {"price_unit": 7.5, **lines[1], "tax_ids": []}
        lines[2]["name"] = "Typed"
        return [{"display_type": "line_section", "name": "All"}, *lines, lines[0]]

    def test_many_records_get_what_each_would_alone(self):
        leads = self.env["crm.lead"].search([("type", "=", "opportunity"), ("won_status", "=", "pending")], limit=9)
        self.assert_as_one_by_one(step("update", leads, {"user_id": "Marc Demo", "expected_revenue": 9}), leads)
        self.assert_as_one_by_one(step("update", leads, {"stage_id": "Won"}), leads)
        tasks = self.env["project.task"].search([("project_id.name", "=", "Office Design")], limit=9)
        self.assert_as_one_by_one(step("update", tasks, {"project_id": "Research & Development"}), tasks)
        contacts = self.env["res.partner"].search([("is_company", "=", True), ("user_ids", "=", False)], limit=9)
        self.assert_as_one_by_one(step("update", contacts, {"country_id": "France", "phone": "0612345678"}), contacts)
        orders = self.env["sale.order"].union(*(self.env.ref("sale.sale_order_1").copy() for _number in range(8)))
        self.assert_as_one_by_one(step("update", orders, {"partner_id": "Azure Interior"}), orders, ["order_line"])

    def test_unticking_does_not_make_a_batch_stale(self):
        leads = self.env["crm.lead"].union(*(self.lead() for _number in range(8)))
        proposal = self.propose(step("update", leads, {"stage_id": "Qualified"}))
        proposal.apply([f"crm.lead,{leads[0].id}"])
        self.assertEqual(leads[1:].mapped("probability"), leads[1:].mapped("automated_probability"))

    def test_records_are_written_one_by_one_if_odoo_cannot_do_otherwise(self):
        leads, write = self.lead() | self.lead(), type(self.lead()).write
        proposal = self.propose(step("update", leads, {"priority": "2"}))
        with patch.object(type(leads), "write", lambda records, values: write(records.ensure_one(), values)):
            proposal.apply()
        self.assertEqual(leads.mapped("priority"), ["2", "2"])

    def test_many_lines_get_what_each_would_alone(self):
        for model, name, quantity, more in (
            ("sale.order", "order_line", "product_uom_qty", {}),
            ("purchase.order", "order_line", "product_qty", {}),
            ("account.move", "invoice_line_ids", "quantity", {"move_type": "out_invoice"}),
        ):
            with self.subTest(model):
                values = {**more, "partner_id": self.customer.id, name: self.lines(quantity)}
                self.assert_as_one_by_one(step("create", model, values), lists=[name])

    def test_many_lines_are_updated_as_each_would_be(self):
        values = {"partner_id": self.customer.id, "order_line": self.lines("product_uom_qty")}
        order = self.created(self.applied(step("create", "sale.order", values)))
        update = [{"id": line.id, "product_uom_qty": 30} for line in order.order_line if line.product_id]
        self.assert_as_one_by_one(step("update", order, {"order_line": {"update": update}}), order, ["order_line"])

    def test_statements_do_not_grow_with_the_records(self):
        def statements(count):
            orders = self.env["sale.order"].union(
                *(self.env.ref("sale.sale_order_1").copy() for _number in range(count))
            )
            self.env.cr.flush()
            before = self.env.cr.sql_log_count
            self.applied(step("update", orders, {"client_order_ref": f"PO-{count}"}))
            return self.env.cr.sql_log_count - before

        self.assertGreater(statements(9) + 10, statements(25))


@tagged("post_install", "-at_install", "sam_apps")
class TestBackground(AppsCase):
    def started(self, *steps, **options):
        proposal = self.propose(*steps, **options)
        with patch.multiple(ai_proposal_apply, REQUEST_SECONDS=0, request=True):
            card = proposal.apply()
        self.assertEqual(
            (card["state"], [bool(item["result"]) for item in card["items"]][:2]), ("running", [True, False])
        )
        return proposal

    def run_cron(self):
        self.env.cr.flush()
        with self.enter_registry_test_mode():
            self.env.ref("ai_sam_base.ir_cron_proposals").method_direct_trigger()
        self.env.invalidate_all()

    def test_the_cron_finishes_as_the_user_and_names_what_failed(self):
        orders = self.env["sale.order"].union(*(self.quotation("demo") for _number in range(4)))
        proposal = self.started(step("button", orders, name="Confirm"), user=self.demo)
        self.assertIn("done for 1 of 4", proposal._status())
        orders[2].order_line[0].product_uom_qty = 77
        self.run_cron()
        self.assertEqual(orders.mapped("state"), ["sale", "sale", "draft", "sale"])
        self.assertEqual(orders[1].message_ids[0].author_id, self.demo.partner_id)
        card = proposal.get_card()
        self.assertEqual([bool(item["result"]["error"]) for item in card["items"]], [False, False, True, False])
        self.assertEqual(card["state"], "applied")

    def test_a_warning_of_its_own_making_does_not_stop_it(self):
        self.env.company.account_use_credit_limit = True
        orders = self.quotation() | self.quotation()
        self.customer.credit_limit = (
            self.customer.credit + self.customer.credit_to_invoice + 1.5 * orders[0].amount_total
        )
        (self.lamp | self.chair).invoice_policy = "order"
        self.started(step("button", orders, name="Confirm"))
        self.run_cron()
        self.assertEqual(orders.mapped("state"), ["sale", "sale"])

    def test_it_can_be_stopped_and_undone(self):
        leads = self.lead() | self.lead()
        proposal = self.started(step("update", leads, {"priority": "2"}))
        self.assertEqual(proposal.discard()["state"], "applied")
        self.run_cron()
        self.assertEqual(sorted(leads.mapped("priority")), ["0", "2"])
        proposal.undo()
        self.assertEqual(leads.mapped("priority"), ["0", "0"])

    def test_it_ends_when_the_user_loses_the_right(self):
        leads = self.lead() | self.lead()
        proposal = self.started(step("update", leads, {"priority": "2"}))
        self.env.ref("ai_sam_base.group_sam_user").implied_ids -= self.group
        self.user.group_ids -= self.group
        self.run_cron()
        self.assertEqual(sorted(leads.mapped("priority")), ["0", "2"])
        self.assertIn("may not make changes", proposal.get_card()["items"][1]["result"]["error"])
