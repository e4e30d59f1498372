"""A table's total, an aggregate and an analysis agree, or refuse."""

from datetime import timedelta
from unittest.mock import patch

from odoo import Command, fields
from odoo.tests import tagged

from ...core.tools.hints import HINTS, Hint
from ...core.tools.kinds import Figure, Kind
from .common import AppsCase

INVOICES = {"url": "/odoo/customer-invoices"}
BOTH = ["move_type", "in", ["out_invoice", "out_refund"]]

BY_TYPE = "SELECT move_type, sum(amount_total) AS x FROM t GROUP BY 1"
OF_INVOICES = "total(amount_total) FILTER (WHERE move_type = 'out_invoice')"
OF_REFUNDS = "total(iif(move_type = 'out_refund', amount_total, 0))"


@tagged("post_install", "-at_install", "sam_apps")
class TestSums(AppsCase):
    def analysis(self, model, domain, names, sql, context=None, **more):
        table = {"model": model, "domain": domain, "fields": names.split(), **more}
        result = self.tool("odoo_analyze", context=context, tables={"t": table}, sql=sql)
        return result.get("error") or result["rows"]

    def totals(self, tool, **arguments):
        [table] = self.result(tool, **arguments).parts
        return [cell["value"] for row in table["totals"] for cell in row if "value" in cell]

    def test_an_invoice_and_a_refund(self):
        ours = [["id", "in", (self.invoice(1000) | self.invoice(400, move_type="out_refund")).ids]]
        query = {"model": "account.move", "domain": ours}
        self.assertEqual(self.totals("odoo_search", **query, fields=["amount_total", "amount_total_signed"]), [600])
        self.assertEqual(self.totals("odoo_aggregate", **query, group_by=["move_type"], measures=["amount_total"]), [])
        figures, _notes, cautions = self.aggregate("account.move", ours, "amount_total:sum")
        self.assertEqual((figures, "net figure" in cautions), ([600], True))
        for sql, expected in (
            ("SELECT sum(iif(move_type = 'out_refund', -amount_total, amount_total)) FROM t", [[600]]),
            ("SELECT sum(amount_total) FROM t GROUP BY move_type ORDER BY 1", [[400], [1000]]),
            ("SELECT sum(x.amount_total) FILTER (WHERE move_type = 'out_refund') FROM t AS x", [[400]]),
            ("SELECT sum(amount_total) OVER (PARTITION BY move_type) FROM t ORDER BY 1", [[400], [1000]]),
            ("WITH a AS (SELECT * FROM t WHERE move_type = 'out_invoice') SELECT sum(amount_total) FROM a", [[1000]]),
            (f"WITH a AS ({BY_TYPE}) SELECT sum(iif(move_type = 'out_refund', -x, x)) FROM a", [[600]]),
            (f"SELECT sum(x) FROM (SELECT x, move_type FROM ({BY_TYPE})) GROUP BY move_type", [[1000], [400]]),
            (f"SELECT sum(x) FROM (SELECT {OF_INVOICES} - {OF_REFUNDS} AS x FROM t GROUP BY id)", [[600]]),
        ):
            self.assertEqual(self.analysis("account.move", ours, "amount_total move_type", sql), expected, sql)
        for sql in (
            "SELECT sum(amount_total) FROM t WHERE move_type IN ('out_invoice', 'out_refund')",
            "SELECT round(avg(amount_total), 2) FROM t",
            "SELECT sum(amount_total) OVER (ORDER BY id) FROM t",
            "SELECT sum(sum(amount_total)) OVER () FROM t GROUP BY move_type",
            "WITH a AS (SELECT amount_total AS x FROM t) SELECT sum(x) FROM a",
            f"WITH a AS ({BY_TYPE}) SELECT sum(x) FROM a",
            "WITH a(x) AS (SELECT DISTINCT amount_total FROM t) SELECT sum(x) FROM a",
        ):
            self.assertIn(
                "amount_total_signed", self.analysis("account.move", ours, "amount_total move_type", sql), sql
            )

    def test_a_refund_does_not_turn_a_ranking_of_vendors_over(self):
        bill = {"move_type": "in_invoice", "invoice_date": "2020-01-01"}
        bills = self.invoice(1000, **bill) | self.invoice(400, **bill | {"move_type": "in_refund"})
        bills |= self.invoice(50, **bill, partner_id=self.ref("base.res_partner_3"))
        for measure in ("amount_total:sum", "amount_total:sum_currency"):
            for key in ("partner_id", "partner_id.display_name"):
                ranking = {"group_by": [key], "order": f"{measure} desc"}
                figures = self.aggregate("account.move", [["id", "in", bills.ids]], measure, **ranking)[0]
                self.assertEqual(figures, [600, 50])

    def test_payments_in_and_out(self):
        values = [{"amount": 100}, {"amount": 30, "payment_type": "outbound"}]
        ours = [["id", "in", self.env["account.payment"].create(values).ids]]
        self.assertEqual(self.aggregate("account.payment", ours, "amount:sum")[0], [70])

    def test_a_join_adds_no_amount_twice(self):
        tables = {
            "o": {"model": "sale.order", "fields": ["amount_untaxed"]},
            "l": {"model": "sale.order.line", "fields": ["order_id", "price_subtotal"]},
        }
        joined = "FROM o JOIN l ON l.order_id = o.id"
        for sql in (
            f"SELECT sum(amount_untaxed) {joined}",
            f"SELECT avg(amount_untaxed) {joined}",
            f"WITH j AS (SELECT amount_untaxed {joined}) SELECT sum(amount_untaxed) FROM j",
            "WITH s AS (SELECT order_id AS id, sum(price_subtotal) AS x FROM l GROUP BY 1) "
            "SELECT sum(x) FROM s JOIN l ON l.order_id = s.id",
        ):
            self.assertIn("repeats rows of", self.error("odoo_analyze", tables=tables, sql=sql), sql)
        [right] = self.aggregate("sale.order", [], "amount_untaxed:sum")[0]
        for sql in (
            f"SELECT sum(price_subtotal) {joined}",
            f"SELECT sum(x) FROM (SELECT DISTINCT o.id, amount_untaxed AS x {joined})",
            f"SELECT sum(x) FROM (SELECT avg(amount_untaxed) AS x {joined} GROUP BY o.id)",
            f"SELECT sum(x) FROM (SELECT max(amount_untaxed) AS x {joined} GROUP BY o.id)",
            f"SELECT sum(x) FROM (SELECT sum(price_subtotal) AS x {joined} GROUP BY o.id) AS s",
        ):
            self.assertAlmostEqual(self.ok("odoo_analyze", tables=tables, sql=sql)["rows"][0][0], right, 2, sql)
        linked = self.analysis(
            "sale.order.line", [], "order_id.amount_total", "SELECT sum(order_id__amount_total) FROM t"
        )
        self.assertIn("Load sale.order as a table", linked)

    def test_a_company_and_its_contact(self):
        company = self.env["res.partner"].create({"name": "Kiln Ltd", "is_company": True})
        self.invoice(20, partner_id=company.create({"name": "Pat", "parent_id": company.id}).id)
        family = [["id", "child_of", company.id]]
        query = {"model": "res.partner", "domain": family}
        self.assertEqual(self.totals("odoo_search", **query, fields=["total_invoiced"]), [])
        self.assertEqual(self.totals("odoo_aggregate", **query, group_by=["name"], measures=["total_invoiced"]), [])
        sql = "SELECT sum(total_invoiced) FROM t WHERE parent_id IS NULL"
        self.assertEqual(self.analysis("res.partner", family, "total_invoiced parent_id", sql), [[20]])

    def test_currencies_and_units(self):
        euro = self.env.ref("base.EUR")
        euro.write({"active": True, "rate_ids": [Command.clear(), Command.create({"name": "2020-01-01", "rate": 0.5})]})
        ours = [["id", "in", (self.invoice(1000, currency_id=euro.id) | self.invoice(750)).ids]]
        names = "amount_total invoice_currency_rate"
        self.assertIn("currencies", self.analysis("account.move", ours, names, "SELECT sum(amount_total) FROM t"))
        for sql, expected in (
            ("SELECT sum(amount_total) FROM t GROUP BY currency_id ORDER BY 1", [[750], [1000]]),
            ("SELECT sum(amount_total / invoice_currency_rate) FROM t", [[2750]]),
        ):
            self.assertEqual(self.analysis("account.move", ours, names, sql), expected)
        tables = {"t": {"model": "account.move", "domain": ours, "fields": names.split()}}
        sql = "SELECT sum(amount_total) FROM t WHERE currency_id__name = 'EUR'"
        self.assertIn(Figure(1000, Kind.AMOUNT, ("EUR",)), self.result("odoo_analyze", tables=tables, sql=sql).figures)
        both = self.env.company | self.env.company.create({"name": "Euro Co", "currency_id": euro.id})
        self.user.company_ids |= both
        toolbox = self.env["ai.brain"].with_user(self.user).with_context(allowed_company_ids=both.ids)
        sql = "SELECT sum(amount_total / invoice_currency_rate) FROM t"
        self.assertIn("sum_currency", toolbox.call_tool("odoo_analyze", {"tables": tables, "sql": sql})["error"])
        lines = self.env["purchase.order.line"].search([("product_id.name", "=", "Flipover")])
        sql, names = "SELECT sum(product_qty * price_unit) FROM t", "product_qty price_unit"
        [[worth]] = self.analysis("purchase.order.line", [["id", "in", lines.ids]], names, sql)
        self.assertAlmostEqual(worth, sum(line.product_qty * line.price_unit for line in lines), 2)

    def test_a_fraction_is_in_per_cent(self):
        orders = self.env["sale.order"].search([], limit=2)
        orders[0].prepayment_percent, orders[1].prepayment_percent = 1, 0.1
        ours = ["id", "in", orders.ids]
        self.assertEqual(self.ids("sale.order", [ours, ["prepayment_percent", "<", 15]]), {orders[1].id})
        full = [ours, ["prepayment_percent", "=", "100%"]]
        result = self.result("odoo_search", model="sale.order", domain=full, fields=["prepayment_percent"])
        self.assertEqual(result.parts[0]["rows"][0][1]["text"], "100%")
        self.assertIn("is 100%", result.source["label"])
        self.assertEqual(self.aggregate("sale.order", [ours], "prepayment_percent:avg")[0], [55])
        sql = "SELECT avg(prepayment_percent) FROM t"
        self.assertEqual(self.analysis("sale.order", [ours], "prepayment_percent", sql), [[55]])
        self.assertIn(
            "percentage", self.error("odoo_aggregate", model="sale.order", measures=["prepayment_percent:sum"])
        )

    def test_the_average_of_a_share_is_weighted(self):
        """The hint is the one for margin_percent, whose addon the tests do not install."""
        hints = {**HINTS["sale.order"], "prepayment_percent": Hint(ratio=("amount_untaxed", "amount_total"))}
        self.env.registry.clear_all_caches()
        self.addCleanup(self.env.registry.clear_all_caches)
        orders = self.env["sale.order"].search([("company_id", "=", self.env.company.id)])
        ours = [["id", "in", orders.ids]]
        with patch.dict(HINTS, {"sale.order": hints}):
            [average] = self.aggregate("sale.order", ours, "prepayment_percent:avg")[0]
            refusal = self.analysis("sale.order", ours, "prepayment_percent", "SELECT avg(prepayment_percent) FROM t")
        self.assertAlmostEqual(
            average, 100 * sum(orders.mapped("amount_untaxed")) / sum(orders.mapped("amount_total")), 4
        )
        self.assertIn("100 * sum(amount_untaxed) / sum(amount_total)", refusal)

    def test_an_empty_number_has_one_meaning(self):
        leads = self.env["crm.lead"].create([{"name": "A", "expected_revenue": 90}, {"name": "B"}, {"name": "C"}])
        self.env.flush_all()
        self.env.cr.execute("UPDATE crm_lead SET expected_revenue = NULL WHERE id IN %s", [tuple(leads[1:].ids)])
        self.env.invalidate_all()
        ours = [["id", "in", leads.ids]]
        figures, _notes, cautions = self.aggregate("crm.lead", ours, "expected_revenue:avg")
        self.assertEqual((figures, "counts as 0" in cautions), ([30], True))
        self.assertEqual(self.aggregate("crm.lead", ours, "expected_revenue:min")[0], [0])
        tables = {"t": {"model": "crm.lead", "domain": ours, "fields": ["expected_revenue"]}}
        result = self.result("odoo_analyze", tables=tables, sql="SELECT avg(expected_revenue) FROM t")
        self.assertEqual((result.data["rows"], result.source["cautions"]), ([[30]], [cautions]))

    def test_a_report_leaves_its_empty_values_out(self):
        report, name = "report.project.task.user", "working_hours_open"
        self.env.cr.execute("UPDATE project_task SET working_hours_open = (id % 2) * 8")
        figures, _notes, cautions = self.aggregate(report, [], f"{name}:avg")
        self.assertEqual((figures, "are left out" in cautions), ([8], True))
        self.assertEqual(self.analysis(report, [], name, f"SELECT avg({name}) FROM t"), [[8]])

    def test_figures_that_are_not_what_they_seem_are_flagged(self):
        _figures, notes, cautions = self.aggregate("account.move", [["payment_state", "=", "paid"]], "amount_paid:sum")
        self.assertEqual(("account.payment" in notes, "only online" in cautions), (True, True))
        self.invoice(10).button_draft()
        income = ["account_id.account_type", "=", "income"]
        self.assertIn("Draft", self.aggregate("account.move.line", [income], "balance:sum")[2])
        self.assertEqual(
            self.aggregate("account.move.line", [income, ["parent_state", "=", "posted"]], "balance:sum")[2], ""
        )
        cabinet = ["product_id", "=", self.ref("product.product_product_6")]
        self.assertIn("Inventory Loss", self.aggregate("stock.quant", [cabinet], "quantity:sum")[2])
        self.assertEqual(
            self.aggregate("stock.quant", [cabinet, ["location_id.usage", "=", "internal"]], "quantity:sum")[2], ""
        )
        past = ["invoice_date", "<=", str(fields.Date.today() - timedelta(9))]
        self.assertIn("open today", self.aggregate("account.move", [past], "amount_residual_signed:sum")[2])
        posted = [BOTH, ["state", "=", "posted"]]
        self.assertEqual(self.aggregate("account.move", posted, "amount_residual_signed:sum")[2], "")

    def test_documents_that_never_happened_are_not_counted_silently(self):
        orders = self.env["sale.order"].create([{"partner_id": self.ref("base.res_partner_2"), "origin": "z"}] * 3)
        orders[0].action_confirm()
        orders[1].action_cancel()
        own = [["origin", "=", "z"]]

        def cautions(tool, **arguments):
            return " ".join(self.result(tool, **arguments).source.get("cautions", ()))

        listed = {"model": "sale.order", "domain": own}
        table = {"t": listed | {"fields": ["name"]}}
        for said in (
            cautions("odoo_search", **listed, fields=["name"]),
            cautions("odoo_search", **listed, fields=["state"], limit=1),
            cautions("odoo_search", **listed, fields=["state", "amount_total"]),
            cautions("odoo_aggregate", **listed),
            cautions("odoo_analyze", tables=table, sql="SELECT name FROM t"),
        ):
            self.assertRegex(said, "Status is (Quotation, Cancelled|Cancelled, Quotation)")
        self.assertIn("Status is Quotation.", self.aggregate("sale.order", [*own, ["state", "!=", "cancel"]])[2])
        self.assertEqual(self.aggregate("sale.order", [*own, ["state", "=", "draft"]])[2], "")
        self.assertEqual(self.aggregate("sale.order", own, group_by=["state"])[2], "")
        self.assertEqual(cautions("odoo_search", **listed, fields=["name", "state"]), "")
        # No hint names this model.
        self.env["stock.picking"].create({"picking_type_id": self.ref("stock.picking_type_in"), "origin": "z"})
        self.assertIn("Status is Draft", self.aggregate("stock.picking", own)[2])

    def test_credit_notes_are_not_left_out_silently(self):
        partner = self.env["res.partner"].create({"name": "Kiln"})
        own, amount = [["partner_id", "=", partner.id]], "amount_untaxed_signed:sum"
        screen = {"url": "/odoo/customer-invoices"}
        self.invoice(100, partner_id=partner.id)
        self.assertEqual(self.aggregate("account.move", own, amount, screen=screen), ([100], "", ""))
        self.invoice(30, partner_id=partner.id, move_type="out_refund")
        figures, notes, cautions = self.aggregate("account.move", own, amount, screen=screen)
        self.assertEqual((figures, "out_refund" in notes, "no net figure" in cautions), ([100], True, True))
        self.assertEqual(self.aggregate("account.move", own, amount, screen=screen, scope="all"), ([70], "", ""))
        self.assertEqual(self.aggregate("account.move", own, screen=screen), ([1], "", ""))
        invoices = [*own, ["move_type", "=", "out_invoice"]]
        for model in ("account.invoice.report", "account.move.line"):
            self.assertIn("no net figure", self.aggregate(model, invoices, "price_subtotal:sum")[2])

    def test_the_screens_filter_cuts_no_condition_silently(self):
        query = {"model": "account.move", "domain": [BOTH], "measures": ["amount_untaxed_signed:sum"]}
        self.assertRegex(
            self.error("odoo_aggregate", context=INVOICES, **query), "screen's filter.*out_receipt.*Choose"
        )
        [group] = self.ok("odoo_aggregate", context=INVOICES, **query, scope="all")["groups"]
        moves = self.env["account.move"].search([tuple(BOTH), ("company_id", "=", self.env.company.id)])
        self.assertAlmostEqual(group["amount_untaxed_signed:sum"], sum(moves.mapped("amount_untaxed_signed")), 2)
        chosen = self.result("odoo_aggregate", screen=INVOICES, **query, scope="screen")
        self.assertIn("screen's filter", chosen.source["cautions"][0])
        for condition in (["move_type", "=", "out_invoice"], ["state", "=", "posted"]):
            self.assertNotIn(
                "notes", self.ok("odoo_search", context=INVOICES, model="account.move", domain=[condition])
            )
        negative = [["amount_total_signed", "<", 0]]
        result = self.result("odoo_search", screen=INVOICES, model="account.move", domain=negative)
        self.assertIn("screen's filter", result.source["cautions"][0])
        sql = "SELECT count(*) FROM t WHERE move_type IN ('out_invoice', '{}')"
        self.assertIn("Choose", self.analysis("account.move", [], "move_type", sql.format("out_refund"), INVOICES))
        rows = self.analysis("account.move", [], "move_type", sql.format("out_receipt"), INVOICES)
        self.assertEqual(rows, [[chosen.data["total"]]])
        sql = "SELECT count(*) > 0 FROM t WHERE state NOT IN ('draft', 'sent', 'cancel')"
        self.assertEqual(self.analysis("sale.order", [], "state", sql, {"url": "/odoo/orders"}), [[1]])

    def test_the_screens_filter_on_another_field_cuts_no_choice_silently(self):
        screen = {"model": "project.task", "view_type": "list", "search_domain": [["is_closed", "=", False]]}
        for states, count in ((["1_done", "01_in_progress"], 1), (["01_in_progress"], 0)):
            result = self.result(
                "odoo_aggregate", screen=screen, model="project.task", domain=[["state", "in", states]]
            )
            self.assertEqual(len(result.source.get("cautions", ())), count)

    def test_a_label_in_place_of_a_key_is_an_error(self):
        sql = "SELECT count(*) > 0 FROM t WHERE state IN ('sale', '{}')"
        self.assertIn("write 'draft'", self.analysis("sale.order", [], "state", sql.format("Quotation")))
        self.assertEqual(self.analysis("sale.order", [], "state", sql.format("done")), [[1]])
