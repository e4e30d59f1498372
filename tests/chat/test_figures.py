from odoo.tests import BaseCase, tagged

from ...core.chat import markdown
from ...core.chat.figures import Evidence, check
from ...core.tools.kinds import Figure
from ..common import SamCase
from ..scripted_model import call, fail, say

RESULT = {
    "groups": [{"partner_id": [77, "Studio 54"], "amount:sum": 97912.5, "date:month": "2026-11", "__count": 21}],
    "records": [{"id": 345, "display_name": "INV/2026/00012", "due": "2026-12-26 14:35:00+01:00", "share": 0.456}],
    "large": 1234567.891,
    "refund": -1234567.891,
    "notes": ["Computed for all 4321 rows"],
}


@tagged("post_install", "-at_install", "sam_once")
class TestFigures(BaseCase):
    def unverified(self, text):
        return check(text, [Evidence.of(RESULT)]).unverified

    def test_right_figures_pass_in_each_spelling(self):
        for text in (
            "**$97,912.50** on 21 orders, or 97.9k, 98K, 97,913 and about 98,000.",
            "97.912,50 € in 21 Aufträgen, rund 98.000 €, also 97,9 Tsd. und 1,2 Mio. oder 1.234.567,89.",
            "97 912,50 € sur 21 commandes, 97\u202f912,5\u00a0€, 97,9 k€, 1,23 million, 45,6 %.",
            "CHF 97'912.50, 12,34,567.89, -1,234,568, 97912.5USD and 46%.",
        ):
            self.assertEqual(self.unverified(text), [], text)

    def test_wrong_figures_are_named_as_written(self):
        for text, wrong in (
            ("$97,921.50 on 22 orders, or 97.8k, or 98,000.", ["97,921.50", "22", "97.8k", "98,000"]),
            ("97.912,05 € in 21 Aufträgen, 1,3 Mio. und 9.791,25.", ["97.912,05", "1,3 Mio", "9.791,25"]),
            ("97 219,50 € sur 210 commandes, soit 47 %.", ["97 219,50", "210", "47 %"]),
            ("9" * 400, ["9" * 400]),
        ):
            self.assertEqual(self.unverified(text), wrong)

    def test_ids_dates_names_and_notes_support_nothing(self):
        for figure in ("77", "345", "2026", "11", "12", "26", "35", "54", "4321"):
            self.assertEqual(self.unverified(f"There are {figure} orders."), [figure])
        self.assertEqual(self.unverified("It went in 2026 USD."), ["2026"])

    def test_dates_codes_and_names_are_no_figures(self):
        for text in (
            "INV/2026/00013, S00024, WH-0007 and #88 belong to Studio 54.",
            "Due 2026-12-27 at 09:30, on 12/28/2026, December 29th, 2026, in March 2025 and in 2024 (Q4 2026).",
            "Fällig am 27.12.2026 und am 3. März 2027. Le 1er août 2026.",
            "7. Open it\n8) See [this](/odoo/sale.order/99)",
        ):
            self.assertEqual(self.unverified(text), [], text)

    def test_figures_are_marked_in_place(self):
        evidence = Evidence([Figure(5)], source={"label": '"Rows"'})
        text = "**5** of `6`, <b> on 6 May"
        self.assertEqual(
            markdown.render(text, verdict=check(text, [evidence])),
            '<p><strong><a class="o_sam_figure" href="#" data-figure="5" title="&quot;Rows&quot;">5</a></strong> of '
            '<code><mark class="o_sam_unverified">6</mark></code>, &lt;b&gt; on 6 May</p>\n',
        )


@tagged("post_install", "-at_install")
class TestCheckedAnswers(SamCase):
    def setUp(self):
        super().setUp()
        self.european = [["code", "in", ["BE", "FR", "DE", "CH", "SE"]]]
        self.query = call(
            "odoo_aggregate", {"model": "res.country", "domain": self.european, "group_by": ["currency_id"]}
        )

    def chat(self, *script, conversation_id=None):
        self.llm.script(*script)
        return self.brain().chat("Is it above 71990.5?", {"model": "res.country"}, conversation_id)

    def test_the_screen_and_the_users_words_support_figures(self):
        count = self.env["res.country"].search_count([])
        self.assertEqual(self.chat(say(f"There are {count}, not 71.990,50."))["unverified"], [])

    def test_the_model_gets_one_chance_to_query(self):
        done = self.chat(say("There are 42."), self.query, say("There are 5."))
        self.assertIn("42", self.llm.requests[1]["messages"][-1]["content"])
        self.assertEqual((done["message"], done["unverified"]), ("There are 5.", []))
        self.assertEqual(done["exchange"]["text"], "There are 5.")
        self.assertEqual(done["exchange"]["cited"]["5"]["domain"], self.european)

    def test_what_remains_is_marked_and_supports_nothing_later(self):
        done = self.chat(self.query, say("5, worth 42,518."), say("5, worth 42,518."))
        self.assertEqual(done["unverified"], ["42,518"])
        self.assertIn('<mark class="o_sam_unverified">42,518</mark>', done["exchange"]["html"])
        later = self.chat(say("5 and 42,518"), fail(400, "No"), conversation_id=done["conversation_id"])
        self.assertEqual((later["message"], later["unverified"]), ("5 and 42,518", ["42,518"]))

    def test_a_conversation_of_the_last_release_opens_and_goes_on(self):
        done = self.chat(self.query, say("5, worth 42,518."), say("5, worth 42,518."))
        replies = self.env["ai.message"].search([("conversation_id", "=", done["conversation_id"])])
        result, answer = replies.filtered("step"), replies[-1]
        result.step = {**result.step, "figures": [5, 0.25]}
        answer.verdict = {"unverified": ["42,518"], "supported": {"5": result.step["source"]}}
        stored = self.env["ai.panel"].with_user(self.user).load_conversation(done["conversation_id"])
        self.assertEqual(stored["exchanges"][0]["html"], done["exchange"]["html"])
        self.assertEqual(self.chat(say("5, or 25%."), conversation_id=done["conversation_id"])["unverified"], [])

    def test_groups_are_a_table_that_the_conversation_keeps(self):
        done = self.chat(self.query, say("See the table."))
        table, source = done["parts"]
        self.assertEqual((table["type"], source["type"]), ("table", "source"))
        self.assertEqual([column["label"] for column in table["columns"]], ["Currency", "Count"])
        euro = self.env.ref("base.EUR")
        self.assertIn(
            [{"text": "EUR", "url": f"/odoo/res.currency/{euro.id}"}, {"text": "3", "value": 3}], table["rows"]
        )
        self.assertEqual(table["totals"], [[{"text": "Total"}, {"text": "5", "value": 5}]])
        stored = self.env["ai.panel"].with_user(self.user).load_conversation(done["conversation_id"])
        self.assertEqual(stored["exchanges"][0]["parts"], done["parts"])

    def test_a_plain_number_has_no_currency(self):
        query = {"model": "res.country", "domain": [["code", "=", "BE"]], "fields": ["phone_code"]}
        table, _source = self.chat(call("odoo_search", query), say("There."))["parts"]
        self.assertEqual(table["rows"][0][1], {"text": "32", "value": 32})

    def test_a_lookup_draws_no_table(self):
        done = self.chat(call("odoo_search", {"model": "res.country", "show": False}), say("Found."))
        self.assertEqual([part["type"] for part in done["parts"]], ["source"])
