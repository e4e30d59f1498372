import json

from odoo import Command
from odoo.tests import tagged

from ..common import SamCase, ToolMixin


@tagged("post_install", "-at_install", "sam_apps")
class TestQueryOnDemoData(ToolMixin, SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.user = cls.env.ref("base.user_admin")

    def invoice(self, currency, amount):
        line = Command.create({"name": "x", "price_unit": amount, "tax_ids": False})
        values = {"move_type": "out_invoice", "currency_id": self.env.ref(currency).id, "invoice_line_ids": [line]}
        return self.env["account.move"].create(values)

    def test_money_is_never_added_across_currencies(self):
        self.env.ref("base.EUR").active = True
        invoices = self.invoice("base.EUR", 1000) | self.invoice("base.USD", 750)
        query = {"model": "account.move", "domain": [["id", "in", invoices.ids]]}
        # amount_paid is not stored, so the second call takes the path through Python.
        for measures in (["amount_total:sum"], ["amount_total:sum", "amount_paid:sum"]):
            result = self.ok("odoo_aggregate", **query, measures=measures, limit=1)
            sums = {group["currency_id"][1]: group["amount_total:sum"] for group in result["groups"]}
            self.assertEqual(sums, {"EUR": 1000, "USD": 750})
            self.assertRegex(" ".join(result["notes"]), "several currencies.*sum_currency")
        result = self.ok("odoo_search", **query, fields=["amount_total"], order="amount_total desc", limit=1)
        self.assertEqual(result["records"][0]["currency_id"][1], "EUR")
        self.assertIn("several currencies", " ".join(result["notes"]))
        lines = {"model": "account.move.line", "domain": [["id", "in", invoices.invoice_line_ids.ids]]}
        self.assertEqual(len(self.ok("odoo_aggregate", **lines, measures=["price_unit:sum"])["groups"]), 2)

    def test_the_schema_explains_signed_amounts(self):
        self.assertIn("_signed", self.ok("odoo_schema", model="account.move", search="untaxed")["notes"][0])

    def test_a_label_maps_to_its_key_and_an_unknown_value_lists_the_choices(self):
        for value, key in (("Ready", "assigned"), ("Waiting", "confirmed"), ("waiting", "waiting"), ("DONE", "done")):
            expected = self.env["stock.picking"].search(
                [("state", "=", key), ("company_id", "=", self.user.company_id.id)]
            )
            self.assertEqual(self.ids("stock.picking", [["state", "=", value]]), set(expected.ids))
        for value in ("Shipped", "WAITING"):
            self.assertIn(
                "assigned (Ready)", self.error("odoo_search", model="stock.picking", domain=[["state", "=", value]])
            )

    def test_a_cost_is_the_active_companys(self):
        other = self.env["res.company"].create({"name": "B"})
        self.user.company_ids |= other
        product = self.env["product.product"].create({"name": "Bolt", "standard_price": 10})
        query = {"model": "product.product", "domain": [["id", "=", product.id]]}
        for company, cost in ((self.env.company, 10), (other, 0)):
            context = {"allowed_company_ids": company.ids}
            found = self.ok("odoo_search", None, context, **query, fields=["standard_price"])
            summed = self.ok("odoo_aggregate", None, context, **query, measures=["standard_price:sum"])
            self.assertEqual(
                (found["records"][0]["standard_price"], summed["groups"][0]["standard_price:sum"]), (cost, cost)
            )

    def test_tokens_and_what_is_made_from_them_are_refused(self):
        for model, name in (
            ("sale.order", "access_token"),
            ("calendar.event", "videocall_location"),
            ("base.automation", "url"),
        ):
            self.assertIn("refused", self.error("odoo_search", model=model, fields=[name]))

    def test_a_record_comes_with_its_messages_and_activities(self):
        order = self.env.ref("sale.sale_order_7")
        token = order._portal_ensure_token()
        order.message_post(body=f"Call back on Monday: https://erp.example{order.get_portal_url()}")
        order.activity_schedule("mail.mail_activity_data_call", summary="Chase payment")
        [record] = self.ok("odoo_read", model="sale.order", ids=[order.id])["records"]
        self.assertIn("Call back on Monday", record["message_ids"][0]["body"])
        self.assertIn("Chase payment", [activity["summary"] for activity in record["activity_ids"]])
        self.assertEqual(len(record["order_line"]), len(order.order_line))
        self.assertNotIn(token, json.dumps(record))

    def test_the_messages_of_an_excluded_model_go_with_it(self):
        self.env.ref("sale.sale_order_7").message_post(body="Confidential")
        domain = [["body", "ilike", "Confidential"], ["model", "=", "sale.order"]]
        self.assertTrue(self.ids("mail.message", domain))
        self.env["ai.exclusion"].create({"model_id": self.env["ir.model"]._get_id("sale.order")})
        self.assertFalse(self.ids("mail.message", domain))
