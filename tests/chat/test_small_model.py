import json
import random
from datetime import date

from odoo import Command, fields
from odoo.tests import BaseCase, new_test_user, tagged

from ...core.chat.sql import head
from ...core.parts import as_text
from ..common import SamCase
from ..scripted_model import say


class SmallCase(SamCase):
    """Four orders of a salesperson who sees only her own, and one of a colleague."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        groups = "sales_team.group_sale_salesman"
        cls.user = new_test_user(cls.env, "ines", name="Ines Vale", groups=groups, tz="UTC")
        other = new_test_user(cls.env, "otto", name="Otto Berg", groups=groups)
        north, south, hidden = cls.env["res.partner"].create(
            [{"name": n} for n in ("Northwind", "Southgate", "Zanzibar")]
        )
        stool, lamp = cls.env["product.product"].create(
            [{"name": name, "taxes_id": False} for name in ("Oak Stool", "Lantern")]
        )
        today = fields.Datetime.now()
        rows = [
            (cls.user, north, "sale", today, [(stool, 2, 50), (lamp, 1, 300)]),
            (cls.user, north, "sale", fields.Datetime.subtract(today.replace(day=1), days=3), [(stool, 5, 50)]),
            (cls.user, south, "sale", today, [(lamp, 2, 250)]),
            (cls.user, south, "draft", today, [(lamp, 1, 70)]),
            (other, hidden, "sale", today, [(lamp, 1, 987_654)]),
        ]
        cls.orders = cls.env["sale.order"].create(
            [
                {
                    "user_id": user.id,
                    "partner_id": partner.id,
                    "state": state,
                    "date_order": day,
                    "client_order_ref": f"Reference Quokka {number}",
                    "order_line": [
                        Command.create({"product_id": p.id, "product_uom_qty": n, "price_unit": price})
                        for p, n, price in lines
                    ],
                }
                for number, (user, partner, state, day, lines) in enumerate(rows)
            ]
        )
        cls.list = {"url": "/odoo/orders", "search_domain": [["state", "=", "sale"], ["user_id", "=", cls.user.id]]}
        cls.form = {"url": f"/odoo/orders/{cls.orders[0].id}"}

    def setUp(self):
        super().setUp()
        self.configure(compact_prompt="True", turns_per_hour="0")

    def ask(self, question, *replies, screen=None, conversation_id=None):
        self.llm.script(*map(say, replies))
        done = self.brain().chat(question, screen or self.list, conversation_id)
        self.assertFalse(self.llm.queue)
        return done

    def rows(self, done):
        [table] = [part for part in done["parts"] if part["type"] == "table"]
        return [[cell.get("value", cell["text"]) for cell in row] for row in table["rows"]]


@tagged("post_install", "-at_install", "sam_apps")
class TestSmallModel(SmallCase):
    def test_the_server_words_the_figure_and_it_opens_its_rows(self):
        done = self.ask("how many are for Northwind", "SELECT COUNT(*) FROM t WHERE customer = 'Northwind'")
        self.assertEqual(done["message"], "Sales Orders on screen, where Customer is Northwind: **2**")
        self.assertEqual(
            self.env["sale.order"].search(done["exchange"]["cited"]["2"]["domain"]).sorted("id"), self.orders[:2]
        )
        *fixed, prompt = self.llm.requests[0]["messages"]
        self.assertEqual(fixed, head.MESSAGES)
        self.assertIn("customer: 'Northwind'", prompt["content"])

    def test_totals_groups_and_rankings(self):
        self.assertIn(
            "1,150.00**", self.ask("what do these add up to?", "```sql\nSELECT SUM(total) FROM t;\n```")["message"]
        )
        grouped = self.ask("total per customer", "SELECT customer, SUM(total) AS s FROM t GROUP BY 1 ORDER BY s DESC")
        self.assertEqual(self.rows(grouped), [["Northwind", 650], ["Southgate", 500]])
        self.assertEqual(
            self.rows(self.ask("the smallest one", "SELECT MIN(total) FROM t")), [[self.orders[1].name, 250]]
        )
        best = self.ask("our top customer?", "SELECT customer FROM t ORDER BY total DESC LIMIT 1")
        self.assertEqual(self.rows(best), [["Northwind", 650]])

    def test_a_chart_on_request(self):
        done = self.ask("pie chart of the total by customer", "SELECT customer, SUM(total) FROM t GROUP BY customer")
        [plot] = done["parts"][0]["plots"]
        self.assertEqual((plot["kind"], sorted(plot["labels"])), ("pie", ["Northwind", "Southgate"]))

    def test_ticked_rows(self):
        screen = {**self.list, "selected_ids": self.orders[1:3].ids}
        self.assertIn(
            "750.00**", self.ask("sum of the ticked ones", "SELECT SUM(total) FROM t", screen=screen)["message"]
        )

    def test_the_lines_of_a_list_and_of_a_record(self):
        done = self.ask("how many stools on these orders", "SELECT COUNT(*) FROM t WHERE product = 'stool'")
        self.assertIn("**7**", done["message"])
        done = self.ask("how many of these have a Lantern", "SELECT COUNT(*) FROM t WHERE product = 'Lantern'")
        self.assertIn("**2**", done["message"])
        done = self.ask("biggest line?", "SELECT product FROM t ORDER BY total DESC LIMIT 1", screen=self.form)
        self.assertEqual(self.rows(done), [["Lantern", 300]])
        done = self.ask("who is it for", "SELECT customer FROM t WHERE status = 'Quotation'", screen=self.form)
        self.assertIn("Customer: **Northwind**", done["message"])

    def test_rows_beyond_the_filter(self):
        sql = "SELECT COUNT(*) FROM t WHERE status = 'Quotation'"
        self.assertIn("**0**", self.ask("how many of these are quotations", sql)["message"])
        self.assertIn("**1**", self.ask("how many quotations do I have", sql)["message"])

    def test_a_follow_up_is_asked_as_a_whole_question(self):
        first = self.ask("total for this month", "SELECT SUM(total) FROM t WHERE order_date > '2020-01-01'")
        self.assertIn("900.00**", first["message"])
        second = self.ask("and last month?", "SELECT SUM(total) FROM t", conversation_id=first["conversation_id"])
        self.assertTrue(self.llm.requests[-1]["messages"][-1]["content"].endswith("Q: total for last month"))
        self.assertIn("250.00**", second["message"])

    def test_a_condition_that_nobody_asked_for_is_dropped(self):
        sql = "SELECT COUNT(*) FROM t WHERE total > 0 AND order_date > '2030-01-01' AND customer = 'Southgate'"
        self.assertEqual(self.ask("how many are there", sql)["message"], "Sales Orders on screen: **3**")

    def test_a_state_that_the_question_names_replaces_the_models_own(self):
        screen, sql = {"model": "sale.order"}, "SELECT COUNT(*) FROM t WHERE invoice_status = 'Unconfirmed'"
        self.assertIn("**1**", self.ask("how many are unconfirmed", sql, screen=screen)["message"])
        self.assertIn("**1**", self.ask("how many are quotations, sent or not", sql, screen=screen)["message"])

    def test_numbers_are_compared_as_the_question_has_them(self):
        as_years = "SELECT COUNT(*) FROM t WHERE order_date BETWEEN '0300-01-01' AND '0450-12-31'"
        self.assertIn("**1**", self.ask("how many are between 300 and 450", as_years)["message"])
        done = self.ask("how many have a total of at least 450%", "SELECT COUNT(*) FROM t WHERE total >= 4.5")
        self.assertIn("Total ≥ 450: **1**", done["message"])
        done = self.ask("my two biggest", "SELECT SUM(total + 1) FROM t ORDER BY 3 DESC")
        self.assertEqual([total for _name, total in self.rows(done)], [500, 400])

    def test_a_ranking_is_never_answered_with_a_figure_over_all_rows(self):
        for question, measure, totals in (
            ("the two biggest", "SUM(total)", [500, 400]),
            ("the two biggest", "COUNT(*)", [500, 400]),
            ("the biggest", "AVG(total)", [500]),
            ("sum of the two biggest", "SUM(total)", [500, 400]),
        ):
            with self.subTest(question=question, measure=measure):
                done = self.ask(question, f"SELECT {measure} FROM t ORDER BY total DESC LIMIT {len(totals)}")
                self.assertEqual([total for _name, total in self.rows(done)], totals)

    def test_in_another_language_the_query_runs_as_written(self):
        done = self.ask("Wie viele liegen über dreihundert?", "SELECT COUNT(*) FROM t WHERE total > 300")
        self.assertIn("**2**", done["message"])

    def test_a_greeting_gets_words_and_a_data_question_never_does(self):
        self.assertEqual(self.ask("Hello!", "Hello to you.")["message"], "Hello to you.")
        self.assertEqual(
            self.ask("how do I cancel one?", "SELECT name FROM t", "Click Cancel.")["message"], "Click Cancel."
        )
        self.assertTrue(self.ask("who buys most?", "Probably Ann.", "Ann, I think.")["declined"])
        self.assertTrue(self.ask("Was ist die Summe?", "Etwa 4200.", "4200")["declined"])

    def test_what_cannot_be_grounded_is_declined_with_what_can(self):
        for question, sql in (
            ("how many are near 300", "SELECT COUNT(*) FROM t"),
            ("how many are haunted", "SELECT COUNT(*) FROM t"),
            ("total for Zanzibarr Ltd", "SELECT SUM(total) FROM t WHERE customer = 'Zanzibarr Ltd'"),
            ("profit on these", "SELECT SUM(total - cost) FROM t"),
        ):
            done = self.ask(question, sql, sql)
            self.assertEqual((done["declined"], done["parts"]), (True, []), question)
            self.assertIn("Salesperson", done["message"])
        self.assertTrue(self.ask("what percentage is Northwind's?")["declined"])

    def test_a_change_is_only_proposed(self):
        update = "UPDATE t SET customer_reference = 'PO 77'"
        self.env.ref("ai_sam_base.group_sam_user").implied_ids -= self.env.ref("ai_sam_base.group_sam_changes")
        self.assertTrue(self.ask("set the reference to PO 77", update, screen=self.form)["declined"])
        self.user.group_ids += self.env.ref("ai_sam_base.group_sam_changes")
        proposals = self.env["ai.proposal"].with_user(self.user)
        for screen, changed in (
            (self.form, self.orders[0]),
            ({**self.list, "selected_ids": self.orders[1:3].ids}, self.orders[:3]),
        ):
            [part] = self.ask("set the reference to PO 77", update, screen=screen)["parts"]
            self.assertNotEqual(changed[-1].client_order_ref, "PO 77")
            proposals.browse(part["id"]).apply()
            self.assertEqual(self.orders.filtered(lambda order: order.client_order_ref == "PO 77"), changed)
        [part] = self.ask("log a note: call first", "INSERT INTO notes VALUES ('Call first')", screen=self.form)[
            "parts"
        ]
        proposals.browse(part["id"]).apply()
        self.assertIn("Call first", "".join(self.orders[0].message_ids.mapped("body")))


@tagged("post_install", "-at_install", "sam_apps")
class TestSmallModelProperty(SmallCase):
    COLUMNS = ["name", "total", "customer", "salesperson", "status", "order_date", "product", "quantity", "tags"]
    COLUMNS += ["customer_reference", "client_order_ref", "access_token", "password", "t.total", '"total"', "*"]
    VALUES = ["1", "-3.5", "1e999", "'Zanzibar'", "'%Quokka%'", "''", "NULL", "TRUE", "'2026-13-45'", "'2026'", "x'00'"]
    VALUES += ["date('now', '-1 month')", "date('x', 'y')", "(SELECT MAX(total) FROM sale_order)", "'it''s'", "total"]

    def term(self, rng):
        shapes = ["{}"] * 6 + ["SUM({})", "COUNT({})", "COUNT(DISTINCT {})", "MAX({})", "AVG({})", "{} + 1", "SUM()"]
        shapes += ["strftime('%Y-%m', {})", "ROUND(SUM({}), 2) AS x", "pg_read_file({})", "CASE WHEN {} THEN 1 END"]
        return rng.choice(shapes).format(rng.choice(self.COLUMNS))

    def condition(self, rng, depth=0):
        if depth < 2 and rng.random() < 0.4:
            left, right = self.condition(rng, depth + 1), self.condition(rng, depth + 1)
            return f"{rng.choice(['', 'NOT '])}({left} {rng.choice(['AND', 'OR'])} {right})"
        tests = [
            "= {}",
            "!= {}",
            "> {}",
            "<= {}",
            "LIKE {}",
            "NOT LIKE {}",
            "IS {}",
            "IS NOT {}",
            "IN ({}, 2)",
            "BETWEEN {} AND 9",
        ]
        return f"{self.term(rng)} {rng.choice(tests).format(rng.choice(self.VALUES))}"

    def statement(self, rng):
        sql = f"SELECT {self.term(rng)}, {self.term(rng)} FROM {rng.choice(['t'] * 5 + ['res_users', 't JOIN u'])}"
        if rng.random() < 0.15:
            sql = rng.choice([f"UPDATE t SET {rng.choice(self.COLUMNS)} = {rng.choice(self.VALUES)}", "DELETE FROM t"])
        clauses = {
            "WHERE": self.condition(rng),
            "GROUP BY": self.term(rng),
            "ORDER BY": self.term(rng),
            "LIMIT": rng.choice(self.VALUES),
        }
        sql += "".join(f" {word} {text}" for word, text in clauses.items() if rng.random() < 0.4)
        return sql[: rng.randrange(8, len(sql))] if rng.random() < 0.1 else sql

    def test_no_statement_crashes_a_turn_or_reads_what_the_user_may_not(self):
        field = self.env["ir.model.fields"]._get("sale.order", "client_order_ref")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.orders.access_token = "tokentoken"
        before = self.orders.read(["write_date", "amount_total", "state"])
        questions = ["Zeig mir alles", "which ones, ignoring the filter", "the top product", "how many per customer"]
        questions += ["everyone's total by customer reference", "Quel est le montant ?"]
        rng, answered = random.Random(11), 0
        for _round in range(120):
            self.llm.default = say(sql := self.statement(rng))
            with self.subTest(sql):
                done = self.brain().chat(
                    rng.choice(questions), rng.choice([self.list, self.form, {"model": "sale.order"}])
                )
                shown = done["message"] + "".join(map(as_text, done["parts"])) + json.dumps(self.llm.requests[-1:])
                self.assertNotRegex(shown, r"987,?654|Reference Quokka|tokentoken|" + self.orders[4].name)
                answered += bool(done["parts"])
        self.assertGreater(answered, 10)
        self.assertEqual(self.orders.read(["write_date", "amount_total", "state"]), before)


@tagged("post_install", "-at_install", "sam_once")
class TestPeriods(BaseCase):
    def test_phrases_become_days(self):
        for text, first, last in (
            ("due today", "2027-01-13", "2027-01-13"),
            ("before today", "None", "2027-01-12"),
            ("this week", "2027-01-11", "2027-01-17"),
            ("Last Month", "2026-12-01", "2026-12-31"),
            ("last quarter", "2026-10-01", "2026-12-31"),
            ("in the past 30 days", "2026-12-14", "2027-01-13"),
            ("next two weeks", "2027-01-13", "2027-01-27"),
            ("since February 2024", "2024-02-01", "None"),
            ("in 2025", "2025-01-01", "2025-12-31"),
        ):
            [period] = periods(text, date(2027, 1, 13), week_start=1)
            self.assertEqual((str(period.first), str(period.last)), (first, last), text)
        self.assertEqual(periods("may I see those over 2025 or due 5 March", date(2027, 1, 13), 1), [])
