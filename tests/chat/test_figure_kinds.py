"""A figure supports only a figure of its kind."""

import logging
import random

from babel.numbers import format_currency, format_decimal

from odoo.tests import BaseCase, tagged

from ...core.chat import markdown
from ...core.chat.claims import Glossary
from ...core.chat.figures import Evidence, check
from ...core.tools.kinds import Figure, Kind
from ...models.chat import evidence
from ..scripted_model import call, say, tool_call
from ..tools.common import AppsCase

_logger = logging.getLogger(__name__)
FIGURES = [
    Figure(15, Kind.COUNT),
    Figure(20017, Kind.AMOUNT, ("USD",)),
    Figure(-500, Kind.AMOUNT, ("USD",)),
    Figure(70, Kind.QUANTITY),
    Figure(46.2, Kind.SHARE),
    Figure(-8, Kind.SHARE),
]
GLOSSARY = Glossary(units=frozenset({"unit"}), records=frozenset({"order"}), years=range(2025, 2028))


@tagged("post_install", "-at_install", "sam_once")
class TestFigureKinds(BaseCase):
    def verdict(self, text):
        return check(text, [Evidence(FIGURES)], GLOSSARY)

    def test_right_figures_pass_in_every_script(self):
        for text in (
            "15 orders worth **$20,017.00**, or USD20017, US$ 20k, 20,017 dollars, USD **20,017** and 20,017 in all.",
            "A loss of $500, or -$500, $-500, −500 USD and $500 less. Down 8%, -8 % and 46 per cent.",
            "70 units, 70 chairs.",
            "The top 3 of your 2026 sales, in week 52 (Dec 21–27): $20,017 minus $20,017. Profit and loss: $20,017.",
            "- $20,017 for Acme - 15 orders, all in USD. 15 are open.",
            "١٥ طلبًا بقيمة ٢٠٬٠١٧٫٠٠ دولار أمريكي، أي ٤٦٫٢٪، في ٥ مارس ٢٠٢٦",
            "Ngày 5 tháng 3 năm 2026 có 15 đơn, 20.017 US$. Trong tháng 12 năm 2025 và năm 2024.",
            "截至2026年3月5日共有15个订单，合计20,017美元，约2万美元，占46.2％，亏损500美元。",
            "5 марта 2026 года: 15 заказов на 20 017,00 $, это 20 тысяч долларов.",
            "१५ ऑर्डर। Siparişlerin %46'sı. El 5 de marzo de 2026: 20.017 dólares, el 46 por ciento.",
        ):
            self.assertEqual(self.verdict(text).unverified, [], text)

    def test_another_kind_currency_or_sign_is_marked(self):
        for text in (
            *(
                "up 15%",
                "$15",
                "15 units",
                "15.00",
                "15 percent",
                "20,017 orders",
                "20,017 customers",
                "20,017.00 units",
            ),
            *(
                "20,017.00 €",
                "EUR 20,017",
                "20,017 euros",
                "CA$20,017",
                "20017kr",
                "$20,017 EUR",
                "USD5000",
                "$5000/month",
            ),
            *("a profit of $500", "+$500", "-$20,017", "a loss of $20,017", "up 8%", "down 46%", "46.2", "70 orders"),
            "This week 16 came in",
            *("共有16个订单", "20,017欧元", "١٦ طلبًا"),
        ):
            self.assertEqual(len(self.verdict(text).unverified), 1, text)

    def test_of_two_that_are_written_alike_only_the_wrong_one_is_marked(self):
        text = "**15** orders of $15 and 15 more"
        html = markdown.render(f"Before.\n\n{text}", verdict=self.verdict(text))
        self.assertIn('<strong>15</strong> orders of $<mark class="o_sam_unverified">15</mark> and 15 more', html)


@tagged("post_install", "-at_install", "sam_apps")
class TestAnswersOnDemoData(AppsCase):
    def unverified(self, text, *calls, question="Tell me", screen=None):
        self.llm.script(*calls)
        self.llm.default = say(text)
        return self.brain().chat(question, screen)["unverified"]

    def test_the_size_of_a_page_or_a_catalogue_supports_nothing(self):
        total = self.env["res.country"].search_count([])
        page = call("odoo_search", {"model": "res.country", "fields": ["code"], "limit": 3})
        self.assertEqual(self.unverified(f"3 overdue of {total}, up {total}%.", page), ["3", f"{total}%"])
        seen = self.brain().env["ai.location.introspector"].introspect({"url": "/odoo/crm"})
        sizes = {catalog["record_count"] for catalog in seen["knowledge"]["catalogs"]} - {
            seen["location"]["record_count"]
        }
        self.assertTrue(sizes)
        for size in sizes:
            self.assertEqual(self.unverified(f"{size} are late.", screen={"url": "/odoo/crm"}), [str(size)])

    def test_the_number_of_groups_holds_only_for_what_they_are(self):
        countries = [["code", "in", ["BE", "FR", "DE", "CH"]]]
        query = call("odoo_aggregate", {"model": "res.country", "domain": countries, "group_by": ["currency_id"]})
        self.assertEqual(self.unverified("They have 2 currencies.", query), [])
        self.assertEqual(self.unverified("2 are late.", query), ["2"])

    def test_a_number_of_groups_may_have_another_name(self):
        invoices = self.invoice(10) | self.invoice(20) | self.invoice(30, partner_id=self.ref("base.res_partner_3"))
        invoices |= self.invoice(40) | self.invoice(50)
        ours = {"model": "account.move", "domain": [["id", "in", invoices.ids]]}
        sql = "SELECT partner_id__name, sum(amount_total) FROM t GROUP BY 1"
        tables = {"t": ours | {"fields": ["partner_id", "amount_total"]}}
        for query in (
            call("odoo_analyze", {"tables": tables, "sql": sql}),
            call("odoo_aggregate", ours | {"group_by": ["partner_id"]}),
        ):
            self.assertEqual(self.unverified("2 customers. Vendors: 2.", query), [])
            self.assertEqual(self.unverified("2 are late.", query), ["2"])

    def test_the_sign_of_the_books_is_not_that_of_speech(self):
        bill = self.invoice(622, move_type="in_invoice", invoice_date="2020-01-01")
        bills = {"model": "account.move", "domain": [["id", "=", bill.id]], "measures": ["amount_total_signed"]}
        query = call("odoo_aggregate", bills)
        for right in ("Vendor bills total $622.", "We spent $622.", "Bills by vendor:\n\n- Acme: $622"):
            self.assertEqual(self.unverified(right, query), [], right)
        for wrong in ("We made $622.", "After vendor bills, a profit of $622.", "See the bills. Sales are $622."):
            self.assertEqual(self.unverified(wrong, query), ["622"], wrong)
        lines = {"model": "account.move.line", "domain": [["id", "=", self.invoice(731).invoice_line_ids.id]]}
        self.assertEqual(
            self.unverified("Revenue: $731", call("odoo_aggregate", lines | {"measures": ["balance"]})), []
        )
        lines = {"model": "account.move.line", "domain": [["id", "=", bill.invoice_line_ids.id]], "fields": ["balance"]}
        result = call("odoo_analyze", {"tables": {"t": lines}, "sql": "SELECT -sum(balance) FROM t"})
        self.assertEqual(self.unverified("A profit of $622", result), ["622"])

    def test_hours_days_ratios_and_names_in_an_analysis(self):
        task = self.env["project.task"].create(
            {
                "name": "Fit 25 desks",
                "allocated_hours": 43,
                "user_ids": self.user.ids,
                "date_deadline": "2020-01-10 12:00",
            }
        )
        names = ["name", "allocated_hours", "date_deadline"]
        tables = {"t": {"model": "project.task", "domain": [["id", "=", task.id]], "fields": names}}
        sql = "SELECT name, allocated_hours, allocated_hours * 50, date(date_deadline) - '2020-01-27', "
        sql += "iif(allocated_hours > 30, '31-60', 'less'), "
        sql += "(count(*) + count(*) + count(*)) / (count(*) + count(*)) FROM t"
        query = call("odoo_analyze", {"tables": tables, "sql": sql})
        right = "Fit 25 desks: 43 hours, so 31–60, worth $2,150. It is 17 days late, with 1.5 tasks a person."
        self.assertEqual(self.unverified(right, query, question="At $50 an hour?"), [])
        self.assertEqual(self.unverified("Up 43%, to $43.00.", query), ["43%", "43.00"])

    def test_the_count_in_a_note_is_supported(self):
        lost = self.env["crm.lead"].search_count([("active", "=", False)])
        self.assertEqual(
            self.unverified(f"{lost} more are archived.", call("odoo_aggregate", {"model": "crm.lead"})), []
        )

    def test_a_constant_comes_from_the_user_or_from_data(self):
        tables = {
            "t": {"model": "account.move", "domain": [["id", "=", self.invoice(1000).id]], "fields": ["amount_total"]}
        }
        for value in (
            "sum(amount_total) * 1.21",
            "sum(amount_total * (1 + 21 / 100))",
            "sum(amount_total) * 121 / 100",
        ):
            query = call("odoo_analyze", {"tables": tables, "sql": f"SELECT {value} FROM t"})
            self.assertEqual(self.unverified("$1,210", query), ["1,210"], value)
            self.assertEqual(self.unverified("$1,210", query, question="And with 21% on top?"), [], value)
        total = call(
            "odoo_aggregate", {"model": "account.move", "domain": tables["t"]["domain"], "measures": ["amount_total"]}
        )
        share = call("odoo_analyze", {"tables": tables, "sql": "SELECT 100 * (sum(amount_total) + 1000) / 1000 FROM t"})
        self.assertEqual(self.unverified("200%", total, share), [])
        self.assertEqual(self.unverified("200%", share), ["200%"])

    def test_the_open_records_values_keep_their_kind(self):
        screen = {"model": "account.move", "record_id": self.invoice(4321.5).id, "view_type": "form"}
        self.assertEqual(self.unverified("It is $4,321.50.", screen=screen), [])
        self.assertEqual(self.unverified("It is 4,321.50 €.", screen=screen), ["4,321.50"])

    def test_words_before_a_call_are_checked_too(self):
        first = say("There were 4321 last time.", calls=[tool_call("odoo_aggregate", {"model": "res.country"})])
        self.llm.script(first, say("Counted."))
        self.assertIn('<mark class="o_sam_unverified">4321</mark>', self.brain().chat("Count")["exchange"]["html"])

    def right_figures(self):
        """Results of real calls, each with its figures and their kinds."""
        for model, key, measure, kind in (
            ("sale.order", "partner_id", "amount_total:sum", "amount"),
            ("account.move", "move_type", "amount_total_signed:sum", "amount"),
            ("crm.lead", "stage_id", "probability:avg", "share"),
            ("stock.quant", "location_id", "quantity:sum", "quantity"),
        ):
            result = self.result("odoo_aggregate", model=model, group_by=[key], measures=[measure], limit=3)
            yield (
                result,
                [(result.data["total"], "count"), *((group[measure], kind) for group in result.data["groups"])],
            )
        result = self.result("odoo_search", model="purchase.order", fields=["amount_total"], limit=5)
        yield (
            result,
            [(result.data["total"], "count"), *((row["amount_total"], "amount") for row in result.data["records"])],
        )
        sql = "SELECT count(*), median(amount_total), min(amount_total) - max(amount_total), "
        sql += "100.0 * max(amount_total) / sum(amount_total) FROM t"
        result = self.result("odoo_analyze", tables={"t": {"model": "sale.order", "fields": ["amount_total"]}}, sql=sql)
        yield result, list(zip(result.data["rows"][0], ("count", "amount", "amount", "share"), strict=True))

    def test_a_changed_figure_is_marked_and_no_other(self):
        pick = random.Random(26)
        glossary = self.env["ai.glossary"]._for_screen(None, None)
        cases = [(evidence.of_result(result), figures) for result, figures in self.right_figures()]
        missed, rounds = [], 3000
        for _round in range(rounds):
            backing, figures = pick.choice(cases)
            (value, kind), other = pick.sample([figure for figure in figures if figure[0]], 2)
            locale = pick.choice(
                ["en_US", "de_DE", "fr_FR", "es_ES", "pt_BR", "nl_NL", "de_CH", "zh_CN", "ar_EG", "vi_VN"]
            )
            right, beside = _written(value, kind, locale), _written(*other, locale)
            self.assertEqual(
                check(f"It is {right}; also {beside}.", [backing], glossary).unverified, [], (right, beside)
            )
            wrong = _changed(pick, value, kind, locale)
            text = f"It is {wrong}; also {beside}."
            html = markdown.render(text, verdict=check(text, [backing], glossary))
            self.assertNotIn("<mark", html.partition("; also")[2], text)
            missed += [] if "<mark" in html else [(right, wrong)]
        _logger.info("%s of %s changed figures are marked", rounds - len(missed), rounds)
        self.assertLessEqual(len(missed), rounds / 100, missed)


def _written(value, kind, locale, currency="USD"):
    if kind == "amount":
        return format_currency(value, currency, locale=locale)
    number = format_decimal(round(value, 1), locale=locale)
    return {"count": f"{number} orders", "quantity": f"{number} units", "share": f"{number}%"}[kind]


def _changed(pick, value, kind, locale):
    way = pick.choice(["kind", "sign", "digit", *["currency"] * (kind == "amount")])
    if way == "kind":
        return _written(value, pick.choice(sorted({"amount", "count", "quantity", "share"} - {kind})), locale)
    if way == "currency":
        return _written(value, kind, locale, pick.choice(["EUR", "GBP", "CHF", "INR"]))
    if way == "sign":
        return _written(-value, kind, locale)
    text = _written(value, kind, locale)
    place = pick.choice([index for index, character in enumerate(text) if character.isdigit()])
    return text[:place] + pick.choice("0123456789".replace(text[place], "")) + text[place + 1 :]
