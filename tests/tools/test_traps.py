"""Natural queries to which Odoo gives a wrong figure."""

from datetime import timedelta
from unittest.mock import patch

from odoo import Command, fields
from odoo.tests import tagged

from ...core.tools.hints import Hint
from ...models.tools.query import rows
from ...models.tools.query.coverage import limiting_rules
from .common import AppsCase


@tagged("post_install", "-at_install", "sam_apps")
class TestTraps(AppsCase):
    def euro(self, rate):
        euro = self.env.ref("base.EUR")
        euro.active = True
        self.env["res.currency.rate"].search([]).unlink()
        euro.rate_ids = [Command.create({"name": "2020-03-04", "rate": rate, "company_id": False})]
        return euro

    def analyze(self, model, domain, names, sql):
        """Why it is refused."""
        return self.error("odoo_analyze", tables={"t": {"model": model, "domain": domain, "fields": names}}, sql=sql)

    def test_units_are_converted_or_kept_apart(self):
        lines = [["state", "=", "purchase"], ["product_id", "=", "Flipover"]]
        self.assertEqual(self.aggregate("purchase.order.line", lines, "product_qty:sum")[0], [70])
        sql = "SELECT sum(product_qty) FROM t"
        self.assertIn("Use product_uom_qty", self.analyze("purchase.order.line", lines, ["product_qty"], sql))
        product = self.env["product.product"].create({"name": "Peg"})
        units = [(10, "uom.product_uom_unit"), (5, "uom.product_uom_dozen")]
        values = [{"product_id": product.id, "product_uom_qty": n, "product_uom_id": self.ref(u)} for n, u in units]
        order = {"partner_id": self.ref("base.res_partner_2"), "order_line": list(map(Command.create, values))}
        self.env["sale.order"].create(order)
        query = {"domain": [["product_id", "=", product.id]], "measures": ["product_uom_qty:sum"], "limit": 1}
        [table] = self.result("odoo_aggregate", model="sale.order.line", **query).parts
        self.assertEqual(
            {tuple(cell["text"] for cell in row) for row in table["rows"]}, {("Units", "10"), ("Dozens", "5")}
        )
        self.assertEqual(table["totals"], [])

    def test_unsigned_figures_name_the_way_to_net_ones_only_where_they_differ(self):
        desk = ["product_id", "=", "Four Person Desk"]
        posted = [["parent_state", "=", "posted"], desk]
        for name, net in (("price_subtotal", 13549), ("quantity", 6)):
            error = self.error("odoo_aggregate", model="account.move.line", domain=posted, measures=[f"{name}:sum"])
            self.assertIn("account.invoice.report", error)
            report = self.aggregate("account.invoice.report", [["state", "=", "posted"], desk], f"{name}:sum")
            self.assertEqual(report[0], [net])
        sql = "SELECT round(sum(quantity)) FROM t"
        self.assertIn("account.invoice.report", self.analyze("account.move.line", posted, ["quantity"], sql))
        invoices = ["move_id.move_type", "=", "out_invoice"]
        self.assertNotIn("refunds", self.aggregate("account.move.line", [*posted, invoices], "quantity:sum")[1])
        self.assertIn("_signed was used", self.aggregate("account.move", [], "amount_total:sum")[1])
        self.assertNotIn("_signed", self.aggregate("account.move", [], "amount_total:sum", group_by=["move_type"])[1])

    def test_a_late_instalment_is_not_missed(self):
        today = fields.Date.today()
        term = self.ref("account.account_payment_term_advance_60days")
        invoice = self.invoice(1000, invoice_date=today - timedelta(10), invoice_payment_term_id=term)
        overdue = ["invoice_date_due", "<", "today"]
        figures, notes, cautions = self.aggregate("account.move", [["id", "=", invoice.id], overdue])
        self.assertEqual(figures, [0])
        self.assertIn("date_maturity", notes)
        self.assertIn("instalment", cautions)
        lines = [["move_id", "=", invoice.id], ["date_maturity", "<", "today"]]
        self.assertEqual(self.aggregate("account.move.line", lines, "amount_residual:sum")[0], [300])
        plain = self.invoice(5, invoice_date=today - timedelta(10), invoice_payment_term_id=False)
        self.assertEqual(self.aggregate("account.move", [["id", "=", plain.id], overdue])[1:], ("", ""))

    def test_a_company_includes_its_contacts_once(self):
        company = self.env["res.partner"].create({"name": "Kiln Ltd", "is_company": True})
        person = company.create({"name": "Pat", "parent_id": company.id})
        ours = ["id", "in", (self.invoice(100, partner_id=company.id) | self.invoice(20, partner_id=person.id)).ids]
        for condition, expected in (
            (["partner_id", "=", company.id], 120),
            (["partner_id.name", "=", "Kiln Ltd"], 120),
            (["partner_id.name", "ilike", "kiln"], 120),
            (["partner_id", "!=", company.id], 0),
            (["partner_id", "=", person.id], 20),
            (["partner_id.id", "=", company.id], 100),
        ):
            self.assertEqual(self.aggregate("account.move", [ours, condition], "amount_total:sum")[0], [expected])
        self.assertIn("commercial_partner_id", self.aggregate("account.move", [ours], group_by=["partner_id"])[1])
        family = [["id", "child_of", company.id]]
        self.assertEqual(self.aggregate("res.partner", family, "total_invoiced:sum")[0], [120])
        sql = "SELECT sum(total_invoiced) FROM t"
        self.assertIn("count each once", self.analyze("res.partner", family, ["total_invoiced"], sql))

    def test_a_reports_amounts_have_their_own_currencies(self):
        invoices = self.invoice(1000, currency_id=self.euro(0.5).id) | self.invoice(750)
        query = {"model": "account.invoice.report", "domain": [["move_id", "in", invoices.ids]]}
        groups = self.ok("odoo_aggregate", **query, measures=["price_subtotal_currency:sum"])["groups"]
        sums = {group["currency_id"][1]: group["price_subtotal_currency:sum"] for group in groups}
        self.assertEqual(sums, {"EUR": 1000, "USD": 750})
        [group] = self.ok("odoo_aggregate", **query, measures=["price_subtotal:sum"])["groups"]
        self.assertEqual((group["price_subtotal:sum"], group["currency"][1]), (2750, "USD"))
        records = self.ok("odoo_search", **query, fields=["price_subtotal"])["records"]
        self.assertEqual({record["currency"][1] for record in records}, {"USD"})

    def test_sum_currency_converts_at_the_documents_rate(self):
        euro, last_month = self.euro(0.5), fields.Date.today() - timedelta(31)
        invoices = self.invoice(1000, currency_id=euro.id, invoice_date=last_month) | self.invoice(750)
        line = Command.create({"product_id": self.ref("product.product_product_5"), "price_unit": 100})
        pricelist = self.env["product.pricelist"].create({"name": "Euro", "currency_id": euro.id})
        values = {"partner_id": self.ref("base.res_partner_2"), "pricelist_id": pricelist.id, "order_line": [line]}
        order = self.env["sale.order"].create({**values, "date_order": last_month})
        self.env.flush_all()
        euro.rate_ids = [Command.create({"name": last_month + timedelta(9), "rate": 0.25, "company_id": False})]
        ours, lines = [["id", "in", invoices.ids]], [["id", "in", invoices.invoice_line_ids.ids]]
        figures, _notes, cautions = self.aggregate("account.move", ours, "amount_total:sum_currency")
        self.assertEqual((figures, "each document's own rate" in cautions), ([2750], True))
        self.assertEqual(self.aggregate("account.move.line", lines, "price_unit:sum_currency")[0], [2750])
        ranked = {"group_by": ["currency_id"], "order": "amount_total:sum_currency desc", "limit": 1}
        self.assertEqual(self.aggregate("account.move", ours, "amount_total:sum_currency", **ranked)[0], [2000])
        [reported] = self.aggregate("sale.report", [["name", "=", order.name]], "price_subtotal:sum")[0]
        for model, domain, name in (
            ("sale.order", [["id", "=", order.id]], "amount_untaxed"),
            ("sale.order.line", [["order_id", "=", order.id]], "price_subtotal"),
        ):
            self.assertEqual([*self.aggregate(model, domain, f"{name}:sum_currency")[0], reported], [200, 200])

    def test_sum_currency_says_where_it_takes_the_latest_rate(self):
        payment = self.env["account.payment"].create({"amount": 100, "currency_id": self.euro(0.5).id})
        ours = [["id", "=", payment.id]]
        figures, notes, cautions = self.aggregate("account.payment", ours, "amount:sum_currency")
        self.assertEqual((figures, "2020-03-04" in notes, "03/04/2020" in cautions), ([200], True, True))
        self.env.company.currency_id.rate_ids = [Command.create({"name": "2020-03-04", "rate": 2})]
        self.assertEqual(self.aggregate("account.payment", ours, "amount:sum_currency")[0], [400])
        self.env.ref("base.EUR").rate_ids.unlink()
        error = self.error("odoo_aggregate", model="account.payment", domain=ours, measures=["amount:sum_currency"])
        self.assertIn("no exchange rate for EUR", error)

    def test_reports_work_with_companies_in_two_currencies(self):
        other = self.env["res.company"].create({"name": "Lyon", "currency_id": self.euro(0.5).id})
        self.user.company_ids |= other
        line = Command.create({"product_id": self.ref("product.product_product_5"), "price_unit": 100})
        order = {"partner_id": self.ref("base.res_partner_2"), "order_line": [line]}
        self.env["sale.order"].with_company(other).create(order)
        self.env.flush_all()
        companies = self.user.company_id | other
        for model in ("sale.report", "purchase.report", "account.invoice.report"):
            figures = self.aggregate(model, [], "price_total:sum", companies=companies)[0]
            report = self.env[model].with_user(self.user).with_context(allowed_company_ids=companies.ids)
            self.assertAlmostEqual(sum(figures), report._read_group([], [], ["price_total:sum"])[0][0], 2)
            screen = {"model": model, "allowed_company_ids": companies.ids}
            count = report.search_count([])
            described = self.brain().gather_context(screen)["location_knowledge"]
            self.assertEqual(described["location"]["record_count"], count)
            query = {"tables": {"t": {"model": model, "fields": ["price_total"]}}, "sql": "SELECT count(*) FROM t"}
            self.assertEqual(self.brain().call_tool("odoo_analyze", query, screen).get("rows"), [[count]])

    def test_reading_many_orders_costs_no_more_than_those_that_fit(self):
        first = self.env.ref("sale.sale_order_1")
        ids = [first.copy().id for _number in range(60)]
        fitting = len(self.ok("odoo_read", model="sale.order", ids=ids)["records"])
        self.assertLess(fitting, 30)
        queries = []
        for asked in (ids[:fitting], ids):
            before = self.env.cr.sql_log_count
            self.assertEqual(len(self.ok("odoo_read", model="sale.order", ids=asked)["records"]), fitting)
            queries.append(self.env.cr.sql_log_count - before)
        self.assertLess(queries[1], 1.5 * queries[0])

    def test_a_company_that_is_switched_off_is_named(self):
        other = self.env["res.company"].create({"name": "Lyon"})
        self.user.company_ids |= other
        self.env["crm.lead"].create({"name": "Far", "company_id": other.id, "user_id": False, "team_id": False})
        for condition in (["company_id", "=", other.id], ["company_id", "=", "lyon"], ["name", "=", "Far"]):
            figures, notes, cautions = self.aggregate("crm.lead", [condition])
            self.assertEqual((figures, "Lyon" in notes, "Lyon" in cautions), ([0], True, True))

    def test_a_field_as_a_value_points_to_analyze(self):
        self.assertIn("odoo_analyze", self.aggregate("account.move", [["payment_reference", "!=", "name"]])[1])
        for condition in (["amount_residual", "<", "amount_total"], ["date", ">", "invoice_date"]):
            self.assertIn("odoo_analyze", self.error("odoo_search", model="account.move", domain=[condition]))

    def test_archived_rows_are_noted_without_a_filter_too(self):
        lost = self.env["crm.lead"].search_count([("active", "=", False)])
        _figures, notes, cautions = self.aggregate("crm.lead", [], group_by=["won_status"])
        self.assertIn(f"{lost} archived", notes)
        self.assertIn("Archived", cautions)

    def test_stock_for_a_warehouse_a_location_and_a_past_day(self):
        product = self.env["product.product"].create({"name": "Peg", "is_storable": True})
        first = self.env.ref("stock.warehouse0")
        second = first.create({"name": "Annex", "code": "ANX", "company_id": first.company_id.id})
        for warehouse, quantity in ((first, 7), (second, 30)):
            values = {"product_id": product.id, "location_id": warehouse.lot_stock_id.id}
            self.env["stock.quant"].create({**values, "inventory_quantity": quantity}).action_apply_inventory()
        moves = self.env["stock.move"].search([("product_id", "=", product.id), ("quantity", "=", 7)])
        moves.date = moves.move_line_ids.date = "2020-01-31 12:00"
        for conditions, expected in (
            ([], 37),
            ([["warehouse_id", "=", first.id]], 7),
            ([["warehouse_id", "=", "Annex"], ["qty_available", ">", 10]], 30),
            ([["location_id", "=", "ANX/Stock"]], 30),
            ([["to_date", "=", "2020-01-31"]], 7),
            ([["to_date", "=", "2020-01-30"]], 0),
        ):
            domain = [["id", "=", product.id], *conditions]
            self.assertEqual(self.aggregate("product.product", domain, "qty_available:sum")[0], [expected], domain)
        here = ["warehouse_id", "=", first.id]
        self.assertIn("product.product", self.error("odoo_search", model="product.template", domain=[here]))
        self.assertIn("no value", self.error("odoo_search", model="product.product", domain=["!", here]))
        self.assertIn("no value", self.error("odoo_aggregate", model="product.product", group_by=["warehouse_id"]))

    def test_not_equal_through_a_list_names_not_any(self):
        notes = self.aggregate("sale.order", [["order_line.product_id", "!=", "Flipover"]])[1]
        self.assertIn('["order_line","not any",[["product_id","=",…]]]', notes)

    def test_menus_are_those_that_the_user_sees(self):
        named = [["name", "in", ["Technical", "Pipeline"]]]
        records = self.ok("odoo_search", self.demo, model="ir.ui.menu", domain=named, fields=["name"])["records"]
        self.assertEqual({record["name"] for record in records}, {"Pipeline"})

    def test_a_misspelt_name_gives_the_nearest(self):
        partner = self.env["res.partner"].create({"name": "Société Hélène"})
        self.env["crm.lead"].create({"name": "Deal", "partner_id": partner.id})
        self.assertEqual(self.aggregate("crm.lead", [["partner_id", "=", "societe helene"]])[0], [1])
        figures, _notes, cautions = self.aggregate("crm.lead", [["partner_id", "=", "Socete Helen"]])
        self.assertEqual((figures, "“Société Hélène” was used" in cautions), ([1], True))
        for model, name in (("sale.order", "partner_id"), ("sale.order", "partner_id.name"), ("res.partner", "name")):
            figures, notes, cautions = self.aggregate(model, [[name, "ilike", "gemeni"]])
            self.assertEqual((figures, "Gemini Furniture" in notes, "Did you mean" in cautions), ([0], True, True))
        self.assertIn(
            "S00007", self.error("odoo_search", model="sale.order.line", domain=[["order_id", "=", "S0O007"]])
        )

    def test_a_change_takes_its_filter_to_the_letter(self):
        step = {"op": "update", "model": "sale.order", "scope": "all", "values": {"client_order_ref": "x"}}
        step["domain"] = [["partner_id", "=", "gemeni furnature"]]
        self.assertIn("Gemini Furniture", self.error("odoo_change", steps=[step]))

    def test_many_names_take_few_queries(self):
        countries = self.env["res.country"].search([])
        names = [name.lower() for name in countries.mapped("name") if name.isascii()]
        self.assertGreater(len(names), 200)
        states = self.env["res.country.state"].search([])
        expected = len(states.filtered(lambda state: state.country_id.name.isascii()))
        alternatives = ["|"] * (len(names) - 1) + [["country_id", "=", name] for name in names]
        self.ok("odoo_search", model="res.country.state", domain=alternatives[-1:], limit=0)  # fills the schema caches
        for domain in ([["country_id", "in", names]], alternatives):
            before = self.env.cr.sql_log_count
            self.assertEqual(
                self.ok("odoo_search", model="res.country.state", domain=domain, limit=0)["total"], expected
            )
            self.assertLess(self.env.cr.sql_log_count - before, 100)

    def test_only_a_rule_that_can_hide_rows_is_mentioned(self):
        for model in ("sale.order", "account.move", "res.partner", "product.product", "stock.picking", "crm.lead"):
            self.assertNotIn("can see", self.aggregate(model, [])[1], model)
        self.assertIn("'Personal Orders'", self.aggregate("sale.order", [], user=self.demo)[1])
        self.assertNotIn("can see", self.aggregate("sale.order", [["user_id", "=", self.demo.id]], user=self.demo)[1])

    def test_a_rule_about_companies_is_harmless_only_if_it_allows_all_the_active_ones(self):
        companies = self.env.company | self.env["res.company"].create({"name": "Second"})
        self.user.company_ids |= companies
        env = self.env(user=self.user, context={"allowed_company_ids": companies.ids})
        rule = self.env["ir.rule"].create({"name": "Own", "model_id": self.ref("sale.model_sale_order")})
        for condition, names in (
            ("('company_id', 'in', company_ids)", []),
            ("('company_id.id', 'in', company_ids)", []),
            ("('company_id', 'child_of', company_ids)", []),
            ("('company_id', '=', company_id)", ["Own"]),
            ("('company_id', '!=', company_id)", ["Own"]),
            ("('company_id', '=', False)", ["Own"]),
            ("('company_id.name', '=', 'Second')", ["Own"]),
            ("('user_id.company_id', 'in', company_ids)", ["Own"]),
        ):
            rule.domain_force = f"[{condition}]"
            self.assertEqual(limiting_rules(env, "sale.order"), names, condition)

    def test_a_rule_is_mentioned_where_it_hid_a_row_that_fits(self):
        private = self.env["project.task"].create({"name": "Dentist", "user_ids": self.demo.ids})
        private.message_unsubscribe(private.message_partner_ids.ids)
        self.assertIn("can see", self.aggregate("project.task", [["name", "=", "Dentist"]])[1])
        for condition in (["user_ids", "in", self.user.ids], ["project_id", "!=", False]):
            self.assertNotIn("can see", self.aggregate("project.task", [condition])[1], condition)

    def test_that_note_tells_a_user_nothing_of_the_hidden_rows_values(self):
        hidden = self.env["sale.order"].search([("user_id", "=", self.user.id)], limit=1)
        notes = [self.aggregate("sale.order", [["origin", "=", "x"]], user=self.demo)[1]]
        hidden.origin = "x"
        self.assertEqual([self.aggregate("sale.order", [["origin", "=", "x"]], user=self.demo)[1]], notes)

    def test_a_name_that_exists_is_not_called_misspelt(self):
        self.env["product.product"].create({"name": "Unsold Cabinet"})
        for name in ("product_id", "product_id.name"):
            self.assertEqual(self.aggregate("sale.order.line", [[name, "ilike", "Unsold Cab"]]), ([0], "", ""))

    def test_errors_say_what_would_work(self):
        error = self.error("odoo_search", model="product.product", domain=[["categ_id", "child_of", False]])
        self.assertIn('["categ_id","=",false]', error)
        with patch.object(rows, "MAX_COMPUTED_ROWS", 2):
            error = self.error("odoo_search", model="sale.order", order="partner_id.name")
        self.assertIn("odoo_analyze", error)
        self.assertNotIn("not stored", error)

    def test_an_addon_can_add_a_hint(self):
        schema = self.registry["ai.schema"]
        known = schema._hints

        def hints(self, model):
            return known(self, model) | (
                {"color": Hint(includes_children="parent_id")} if model == "res.partner" else {}
            )

        parent = self.env["res.partner"].create({"name": "Top", "color": 5})
        parent.create({"name": "Under", "color": 2, "parent_id": parent.id})
        self.env.registry.clear_all_caches()
        self.addCleanup(self.env.registry.clear_all_caches)
        with patch.object(schema, "_hints", hints):
            self.assertEqual(self.aggregate("res.partner", [["id", "child_of", parent.id]], "color:sum")[0], [5])
