import random
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from io import BytesIO
from unittest.mock import patch

from openpyxl import load_workbook

from odoo import Command, fields
from odoo.tests import new_test_user, tagged

from ...models.tools.query import rows, stored
from ..common import SamCase, ToolMixin
from ..scripted_model import call, say
from .common import AppsCase

START = date(2024, 1, 1)
DAYS = 500


class ReportCase(AppsCase):
    def report(self, name, user=None, companies=None, **arguments):
        return self.result("odoo_report", user, companies, report=name, **arguments)

    def figures(self, name, **arguments):
        return {row[0]: row[-1] for row in self.report(name, **arguments).data["rows"]}

    def opened(self, table, row, index):
        source = table["columns"][index]["source"]
        return self.env[source["model"]].search([*source["domain"], *row[index]["domain"]])


@tagged("post_install", "-at_install", "sam_apps")
class TestReportsProperty(ReportCase):
    """Random books of two companies, one of them in another currency, whose fiscal year ends in March."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.random = random.Random(32)
        cls.env = cls.env(context={**cls.env.context, "tracking_disable": True})
        usd, eur = cls.env.ref("base.USD"), cls.env.ref("base.EUR")
        eur.active = True
        cls.home = cls.user.company_id
        cls.abroad = cls.env["res.company"].create({"name": "Abroad"})
        cls.env["account.chart.template"].try_loading("generic_coa", cls.abroad, install_demo=False)
        cls.abroad.write({"currency_id": eur.id, "fiscalyear_last_month": "3"})
        cls.user.write({"company_ids": [Command.link(cls.abroad.id)], "tz": "Asia/Tokyo"})
        cls.partners = cls.env["res.partner"].create([{"name": f"Partner {letter}"} for letter in "ABC"])
        thirds = [Command.create({"value_amount": share, "nb_days": days}) for share, days in ((30, 0), (70, 45))]
        cls.instalments = cls.env["account.payment.term"].create(
            {"name": "Two", "line_ids": thirds, "company_id": False}
        )
        for company, foreign in ((cls.home, eur), (cls.abroad, usd)):
            rates = [
                {"name": START + timedelta(day), "rate": cls.random.uniform(0.7, 1.4)} for day in range(0, DAYS, 37)
            ]
            cls.env["res.currency.rate"].create(
                [rate | {"currency_id": foreign.id, "company_id": company.id} for rate in rates]
            )
            for number in range(12):
                cls.book(company, cls.random.choice([usd, eur]), number)

    @classmethod
    def day(cls):
        return START + timedelta(cls.random.randrange(DAYS))

    @classmethod
    def book(cls, company, currency, number):
        env, chance = cls.env(context={**cls.env.context, "allowed_company_ids": company.ids}), cls.random
        kind = ("out_invoice", "in_invoice", "out_invoice", "out_refund", "in_invoice", "in_refund")[number % 6]
        tax = company.account_sale_tax_id if kind.startswith("out") else company.account_purchase_tax_id
        line = {"name": "x", "price_unit": chance.randrange(10_000, 900_000) / 100, "tax_ids": tax.ids}
        day = cls.day()
        values = {"move_type": kind, "invoice_date": day, "date": day, "currency_id": currency.id}
        values |= {"partner_id": chance.choice(cls.partners).id, "invoice_line_ids": [Command.create(line)]}
        move = env["account.move"].create(values | {"invoice_payment_term_id": number % 2 and cls.instalments.id})
        if number == 11:
            return
        move.action_post()
        if number in (2, 4):
            refund = move._reverse_moves([{"invoice_date": day + timedelta(20), "date": day + timedelta(20)}])
            refund.invoice_line_ids.price_unit /= 3
            refund.action_post()
        for share in chance.choice([(), (0.4,), (0.3, 1), (1.2,)]):
            wizard = env["account.payment.register"].with_context(active_model="account.move", active_ids=move.ids)
            paid = {"payment_date": day + timedelta(chance.randrange(-10, 120)), "group_payment": True}
            wizard.create(paid | {"amount": round(move.amount_residual * share, 2)}).action_create_payments()

    def items(self, company, day, *types):
        domain = [("company_id", "=", company.id), ("parent_state", "=", "posted"), ("date", "<=", day)]
        return self.env["account.move.line"].search([*domain, ("account_id.account_type", "in", types)])

    def open_on(self, item, day):
        """From the other end than the report: the item's amount, less what had been matched by then."""
        paid = sum(match.amount for match in item.matched_credit_ids if match.max_date <= day)
        received = sum(match.amount for match in item.matched_debit_ids if match.max_date <= day)
        return item.balance - paid + received

    def test_ageing_equals_the_ledger_on_any_day(self):
        matches = self.env["account.partial.reconcile"].search([("company_id", "=", self.abroad.id)])
        self.assertTrue(matches.exchange_move_id)
        days = [*(self.day() for _ in range(8)), *matches.mapped("max_date")[:4], matches[0].max_date - timedelta(1)]
        ages_seen = set()
        for day in days:
            for company in (self.home, self.abroad):
                for name, kind, sign in (
                    ("aged_receivable", "asset_receivable", 1),
                    ("aged_payable", "liability_payable", -1),
                ):
                    items, expected = self.items(company, day, kind), defaultdict(lambda: [0] * 5)
                    for item in items:
                        late = (day - (item.date_maturity or item.date)).days
                        age = sum(late > bound for bound in (0, 30, 60, 90))
                        expected[item.partner_id.display_name][age] += sign * self.open_on(item, day)
                    expected = {key: [round(one, 2) for one in ages] for key, ages in expected.items()}
                    result = self.report(name, companies=company, date_to=str(day))
                    aged = {row[0]: row[1:6] for row in result.data["rows"]}
                    self.assertEqual(aged, {key: ages for key, ages in expected.items() if any(ages)}, (name, day))
                    self.assertAlmostEqual(result.data["totals"][0][-1], sign * sum(items.mapped("balance")), 2)
                    [table] = result.parts
                    for row in table["rows"][:1]:
                        for index in (index for index, cell in enumerate(row) if "domain" in cell):
                            behind = sum(self.open_on(item, day) for item in self.opened(table, row, index))
                            self.assertAlmostEqual(row[index]["value"], sign * behind, 2)
                            ages_seen.add(index)
        self.assertEqual(ages_seen, set(range(1, 8)))

    def test_the_balance_sheet_balances_and_holds_the_years_profit(self):
        for day in [*(self.day() for _ in range(7)), START + timedelta(DAYS)]:
            for company in (self.home, self.abroad):
                sheet = self.figures("balance_sheet", companies=company, date_to=str(day))
                self.assertAlmostEqual(sheet["Assets"], sheet["Liabilities"] + sheet["Equity"], 2)
                self.assertEqual(sheet["Assets"], sheet["Liabilities and Equity"])
                result = self.report("profit_and_loss", companies=company, date_to=str(day)).data
                self.assertEqual(result["date_from"][5:], "04-01" if company == self.abroad else "01-01")
                self.assertEqual(result["rows"][-1], ["Net Profit", sheet["Earnings of This Fiscal Year"]])
                items = self.items(company, day, "income", "income_other", "expense", "expense_direct_cost")
                earned = sheet["Earnings of This Fiscal Year"] + sheet["Earnings of Earlier Years"]
                self.assertAlmostEqual(earned, -sum(items.mapped("balance")), 2)
        self.assertTrue(earned)

    def test_companies_in_two_currencies_stay_apart(self):
        both = self.report("aged_receivable", companies=self.home | self.abroad, date_to="2025-03-01").data
        apart = [
            self.report("aged_receivable", companies=one, date_to="2025-03-01") for one in (self.home, self.abroad)
        ]
        self.assertEqual(
            [(row[1], row[-1]) for row in both["totals"]],
            [(one.data["currency"], one.data["totals"][0][-1]) for one in apart],
        )
        self.assertEqual([one.data["currency"] for one in apart], ["USD", "EUR"])

    def test_tax_and_statement_equal_the_documents(self):
        period = {"companies": self.abroad, "date_from": "2024-03-01", "date_to": "2025-02-28"}
        moves = self.env["account.move"].search(
            [("company_id", "=", self.abroad.id), ("state", "=", "posted"), ("move_type", "!=", "entry")]
        )
        moves = moves.filtered(lambda move: period["date_from"] <= str(move.date) <= period["date_to"])
        sales, _purchases, total = self.report("tax", **period).data["rows"]
        sold = moves.filtered(lambda move: move.is_sale_document())
        self.assertAlmostEqual(sales[2], sum(sold.mapped("amount_untaxed_signed")), 2)
        self.assertAlmostEqual(total[-1], sum(moves.mapped("amount_tax_signed")), 2)
        partner = self.partners[0]
        *_earlier, last, closing = self.report("partner_statement", partner=partner.name, **period).data["rows"]
        items = self.items(self.abroad, period["date_to"], "asset_receivable", "liability_payable")
        owed = sum(items.filtered(lambda item: item.partner_id == partner).mapped("balance"))
        self.assertEqual([last[-1], closing[-1]], [round(owed, 2)] * 2)

    def test_two_periods_are_compared(self):
        first = {"date_from": "2025-01-01", "date_to": "2025-06-30"}
        now = self.figures("profit_and_loss", **first)
        then = self.figures("profit_and_loss", date_from="2024-01-01", date_to="2024-06-30")
        both = self.report("profit_and_loss", **first, compare_from="2024-01-01", compare_to="2024-06-30")
        self.assertEqual({row[0] for row in both.data["rows"]}, {*now, *then})
        for name, one, other, change, _share in both.data["rows"]:
            self.assertEqual([one, other, change], [now.get(name, 0), then.get(name, 0), round(one - other, 2)])
        [table] = both.parts
        behind = self.opened(table, table["totals"][0], 2)
        self.assertAlmostEqual(-sum(behind.mapped("balance")), then["Net Profit"], 2)

    def test_stock_equals_odoos_own_figure(self):
        chance, stock = self.random, self.env.ref("stock.stock_location_stock")
        shelf = stock.create({"name": "Shelf Z", "location_id": stock.id})
        outside = [self.env.ref(f"stock.stock_location_{name}") for name in ("suppliers", "customers")]
        products = self.env["product.product"].create([{"name": name, "is_storable": True} for name in ("Pot", "Pan")])
        units = [self.env.ref(f"uom.product_uom_{name}") for name in ("unit", "dozen")]
        for _ in range(14):
            source, target = chance.sample([stock, shelf, chance.choice(outside)], 2)
            values = {"product_id": chance.choice(products).id, "product_uom": chance.choice(units).id}
            values |= {"location_id": source.id, "location_dest_id": target.id}
            move = self.env["stock.move"].create(values | {"product_uom_qty": chance.randrange(1, 30)})
            move._action_confirm()
            move.move_line_ids.unlink()
            line = {"product_uom_id": move.product_uom.id, "quantity": move.product_uom_qty, "picked": True}
            move.move_line_ids = [Command.create(move._prepare_move_line_vals() | line)]
            move._action_done()
            move.date = datetime.combine(self.day(), time(chance.randrange(24)))
        everything = products.with_user(self.user).with_company(self.home).search([("is_storable", "=", True)])
        everything = everything.with_context(allowed_company_ids=self.home.ids)
        today = fields.Date.context_today(self.user.with_context(tz="Asia/Tokyo"))
        for day in (today, *(self.day() for _ in range(5))):
            end = {"to_date": datetime.combine(day, time(14, 59, 59))}  # in Tokyo
            for place in ({}, {"location": shelf.id}):
                everything.invalidate_model()
                own = {one.display_name: one.qty_available for one in everything.with_context(**end, **place)}
                figures = self.figures("stock", companies=self.home, date_to=str(day), **place)
                self.assertEqual(figures, {name: quantity for name, quantity in own.items() if quantity})
            placed = self.report("stock_by_location", companies=self.home, date_to=str(day)).data["rows"]
            self.assertEqual({row[0]: row[-1] for row in placed if row[1] == shelf.display_name}, figures)


@tagged("post_install", "-at_install", "sam_apps")
class TestReportTool(ReportCase):
    def test_part_of_the_ledger_gives_no_report(self):
        seller = new_test_user(self.env, "seller", groups="sales_team.group_sale_salesman")
        self.env["account.move"].search([]).invoice_user_id = self.user
        self.invoice(123, invoice_user_id=seller.id)
        self.assertRegex(self.error("odoo_report", seller, report="aged_receivable"), "whole ledger.*Personal Invoice")
        buyer = new_test_user(self.env, "buyer", groups="purchase.group_purchase_user")
        self.assertIn("Access refused", self.error("odoo_report", buyer, report="aged_payable"))
        for group in ("invoice", "readonly"):
            clerk = new_test_user(
                self.env, group, groups=f"sales_team.group_sale_salesman,account.group_account_{group}"
            )
            clerk.tz = self.user.tz  # or around midnight they would ask about different days
            for name in ("aged_receivable", "tax", "balance_sheet"):
                theirs, whole = self.figures(name, user=clerk), self.figures(name, companies=clerk.company_id)
                self.assertCountEqual(theirs.values(), whole.values())
        self.assertIn("Access refused", self.error("odoo_report", seller, report="profit_and_loss"))

    def test_a_match_with_a_draft_pays_nothing_yet(self):
        partner = self.env["res.partner"].create({"name": "Zed"})
        invoice = self.invoice(300, partner_id=partner.id)
        draft = invoice.copy({"move_type": "out_refund"})
        (invoice | draft).line_ids.filtered(lambda item: item.display_type == "payment_term").reconcile()
        self.assertEqual(draft.state, "draft")
        self.assertEqual(self.figures("aged_receivable", partner="Zed"), {"Zed": 300})

    def test_an_exclusion_takes_a_report_away(self):
        field = self.env["ir.model.fields"]._get("account.move.line", "amount_residual")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.assertIn("Access refused", self.error("odoo_report", report="aged_payable"))

    def test_cash_is_the_balance_of_its_accounts(self):
        domain = [("account_id.account_type", "=", "asset_cash"), ("parent_state", "=", "posted")]
        items = self.env["account.move.line"].search([*domain, ("company_id", "=", self.user.company_id.id)])
        _name, opening, came, went, closing = self.report("cash", date_to="today +1y").data["rows"][-1]
        self.assertAlmostEqual(closing, sum(items.mapped("balance")), 2)
        self.assertAlmostEqual(closing, opening + came + went, 2)

    def test_bad_arguments_are_named(self):
        for arguments, message in (
            ({"report": "ebitda"}, "Use one of: aged_payable"),
            ({"report": "partner_statement"}, "needs partner"),
            ({"report": "tax", "partner": "Azure Interior"}, "takes no partner"),
            ({"report": "tax", "date_to": "soon"}, "is not a date"),
            ({"report": "tax", "date_from": "2025-02-01", "date_to": "2025-01-01"}, "after its end"),
            ({"report": "tax", "date_from": "2025-02-01", "compare_to": "2025-01-01"}, "other period whole"),
            ({"report": "aged_payable", "partner": 10**8}, "not among those"),
        ):
            self.assertIn(message, self.error("odoo_report", **arguments))

    def test_its_figures_support_an_answer_and_can_be_downloaded(self):
        [name, *_ages, total] = self.report("aged_receivable").data["rows"][0]
        text = f"{name} owes ${total:,.2f}. Nothing is over 90 days late."
        self.llm.script(call("odoo_report", {"report": "aged_receivable"}), say(text))
        done = self.brain().chat("Tell me about our debts")
        self.assertEqual(done["unverified"], [])
        reply_id = int(done["parts"][0]["download"].rpartition("/")[2])
        _name, content = self.env["ai.download"].with_user(self.user)._workbook(reply_id)
        first = list(load_workbook(BytesIO(content)).worksheets[0].values)[1]
        self.assertEqual((first[0], *first[-2:]), (name, total, "USD"))


@tagged("post_install", "-at_install", "sam_apps")
class TestAtSize(AppsCase):
    def test_dues_and_stock_rank_alike_past_the_limit(self):
        for model, field in (
            ("res.partner", "credit"),
            ("res.partner", "debit"),
            ("product.product", "qty_available"),
            ("product.template", "qty_available"),
        ):
            arguments = {"model": model, "fields": [field], "order": f"{field} desc", "limit": 4}
            expected = [record[field] for record in self.ok("odoo_search", **arguments)["records"]]
            with patch.object(rows, "MAX_COMPUTED_ROWS", 2):
                self.assertEqual([record[field] for record in self.ok("odoo_search", **arguments)["records"]], expected)
            self.assertTrue(expected[0])

    def test_dues_are_not_ranked_from_part_of_the_ledger(self):
        model_id = self.env["ir.model"]._get_id("account.move.line")
        self.env["ir.rule"].create({"name": "Debits", "model_id": model_id, "domain_force": "[('balance', '>', 0)]"})
        with patch.object(rows, "MAX_COMPUTED_ROWS", 2):
            self.assertIn("row by row", self.error("odoo_search", model="res.partner", order="credit desc"))

    def test_an_analysis_reads_in_batches_what_records_would_give(self):
        names = ["order_id.partner_id.name", "order_id.date_order", "price_subtotal", "qty_to_deliver", "is_expense"]
        tables = {"t": {"model": "sale.order.line", "fields": names}}
        sql = f"SELECT id, {', '.join(name.replace('.', '__') for name in names)} FROM t ORDER BY id"
        self.demo.tz = "UTC"
        with patch.object(stored, "BATCH_SIZE", 7):
            loaded = self.ok("odoo_analyze", self.demo, tables=tables, sql=sql)["rows"]
        lines = self.env["sale.order.line"].with_user(self.demo).search([], order="id")
        self.assertGreater(len(lines), 14)
        expected = [[line.id, *(line.mapped(name)[0] for name in names)] for line in lines]
        self.assertEqual(loaded, [[*row[:2], str(row[2])[:19], *row[3:]] for row in expected])

    def test_an_analysis_does_not_read_what_a_model_hides(self):
        values = {"name": "Quokka", "privacy": "private", "user_id": self.user.id, "partner_ids": []}
        event = self.env["calendar.event"].create(
            values | {"start": "2026-01-05 10:00:00", "stop": "2026-01-05 11:00:00"}
        )
        self.env.invalidate_all()
        tables = {"t": {"model": "calendar.event", "fields": ["name"], "domain": [["id", "=", event.id]]}}
        self.assertNotIn("Quokka", str(self.ok("odoo_analyze", self.demo, tables=tables, sql="SELECT name FROM t")))


@tagged("post_install", "-at_install")
class TestReportsOffered(ToolMixin, SamCase):
    def test_only_where_its_app_is_installed(self):
        tools = {tool["function"]["name"]: tool["function"] for tool in self.brain().get_tools()}
        offered = tools["odoo_report"]["parameters"]["properties"]["report"]["enum"]
        self.assertEqual(offered, ["stock", "stock_by_location", "today"] if "stock.quant" in self.env else ["today"])
