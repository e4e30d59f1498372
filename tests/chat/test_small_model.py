import json
import math
import random
from datetime import date

from freezegun import freeze_time

from odoo import Command, fields
from odoo.exceptions import UserError
from odoo.tests import BaseCase, new_test_user, tagged

from ...core.chat.sql import head
from ...core.chat.sql.language import periods
from ...core.chat.sql.question import Question
from ...dev.evaluation._scoring import as_text, is_right
from ..common import SamCase, SamHttpCase
from ..scripted_model import Answer, say
from ..shared_cases import case_url, evaluate, load_cases, user_env


def unsure(sql, probability):
    """A reply from a server that tells how likely the model found it."""
    tokens = [{"token": sql, "logprob": math.log(probability)}]
    choice = {"delta": {"content": sql}, "logprobs": {"content": tokens}, "finish_reason": "stop"}
    return Answer(events=[{"choices": [choice]}])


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
        self.llm.script(*(say(reply) if isinstance(reply, str) else reply for reply in replies))
        done = self.brain().chat(question, screen or self.list, conversation_id)
        self.assertFalse(self.llm.queue)
        return done

    def rows(self, done):
        [table] = [part for part in done["parts"] if part["type"] == "table"]
        return [[cell.get("value", cell["text"]) for cell in row] for row in table["rows"]]

    def options(self, done):
        """What each reading that is offered is called, and what a click on it answers."""
        self.assertTrue(done["declined"])
        [part] = done["parts"]
        panel = self.env["ai.panel"].with_user(self.user)
        return {one["label"]: panel.choose(part["id"], index)["text"] for index, one in enumerate(part["options"])}


@tagged("post_install", "-at_install", "sam_apps")
class TestSmallModel(SmallCase):
    def test_the_server_words_the_figure_and_it_opens_its_rows(self):
        done = self.ask("how many are for Northwind", "SELECT COUNT(*) FROM t WHERE customer = 'Northwind'")
        self.assertEqual(done["message"], "Count for Sales Orders on screen, where Customer is Northwind: **2**")
        cited = self.env["sale.order"].search(done["exchange"]["cited"]["2"]["domain"])
        self.assertEqual(cited.sorted("id"), self.orders[:2])
        *fixed, prompt = self.llm.requests[0]["messages"]
        self.assertEqual(fixed, head.MESSAGES)
        self.assertIn("customer: 'Northwind'", prompt["content"])

    def test_totals_groups_and_rankings(self):
        done = self.ask("what do these add up to?", "```sql\nSELECT SUM(total) FROM t;\n```")
        self.assertIn("1,150.00**", done["message"])
        grouped = self.ask("total per customer", "SELECT customer, SUM(total) AS s FROM t GROUP BY 1 ORDER BY s DESC")
        self.assertEqual(self.rows(grouped), [["Northwind", 650], ["Southgate", 500]])
        smallest = self.ask("the smallest one", "SELECT MIN(total) FROM t")
        self.assertEqual(self.rows(smallest), [[self.orders[1].name, 250]])

    def test_all_columns_by_group_are_a_count_of_each(self):
        grouped = self.ask("orders by customer", "SELECT * FROM t GROUP BY customer")
        self.assertEqual(self.rows(grouped), [["Northwind", 2], ["Southgate", 1]])

    def test_a_query_that_misses_the_open_record_is_no_answer(self):
        sql = "SELECT total FROM t WHERE name = 'this one'"
        self.llm.script(say(sql), say(sql))
        done = self.brain().chat("the total of this one", {"model": "sale.order", "record_id": self.orders[0].id})
        self.assertNotIn("none", done["message"])

    def test_what_one_call_cannot_express_is_an_analysis(self):
        share = "SELECT 100 * SUM(CASE WHEN customer = 'Southgate' THEN total END) / SUM(total) FROM t"
        for question, sql, answer in (
            ("what share is Southgate's", share, "**43.48%**"),
            ("spread of the total", "SELECT MAX(total) - MIN(total) FROM t", "250.00**"),
            ("who has more than one", "SELECT customer FROM t GROUP BY 1 HAVING COUNT(*) > 1", "**Northwind**"),
            ("any for Southgate?", "SELECT EXISTS (SELECT 1 FROM t WHERE customer = 'Southgate')", "**Yes**"),
            ("how many beat the mean", "SELECT COUNT(*) FROM t WHERE total > (SELECT AVG(total) FROM t)", "**2**"),
            (
                "the mean of what each customer bought",
                "WITH c AS (SELECT customer, SUM(total) AS s FROM t GROUP BY customer) SELECT AVG(s) FROM c",
                "575.00**",
            ),
        ):
            with self.subTest(question):
                done = self.ask(question, sql)
                self.assertIn(answer, done["message"])
                self.assertIn("sql", done["parts"][-1])

    def test_a_right_query_is_never_changed(self):
        days = ("2026-01-20", "2026-03-10", "2026-12-25")
        for order, day in zip(self.orders, days, strict=False):
            order.date_order = f"{day} 12:00:00"
        for question, where, total in (
            ("total from January to March", "order_date BETWEEN '2026-01-01' AND '2026-03-31'", "650"),
            ("total after January and before June", "order_date >= '2026-02-01' AND order_date < '2026-06-01'", "250"),
            ("total excluding March", "strftime('%m', order_date) != '03'", "900"),
            ("total except last month", "order_date NOT BETWEEN '2026-12-01' AND '2026-12-31'", "650"),
            ("total last December", "strftime('%Y-%m', order_date) = '2026-12'", "500"),
            ("total in the last 8 days", "order_date > date('now', '-8 days')", "500"),
            ("total of those at most 400", "total <= 400", "650"),
            ("we may have sent too much: total for Southgate", "customer = 'Southgate'", "500"),
        ):
            with self.subTest(question), freeze_time("2027-01-01 12:00"):
                done = self.ask(question, f"SELECT SUM(total) FROM t WHERE {where}")
                self.assertIn(f"{total}.00**", done["message"])
        # No word names the column, so an empty result is only offered.
        self.llm.default = say("SELECT SUM(total) FROM t WHERE order_date > date('now', '-7 days')")
        with freeze_time("2027-01-01 12:00"):
            [answer] = self.options(self.ask("total in the last 7 days")).values()
        self.assertIn(": none.", answer)

    def test_conditions_mean_what_they_do_in_sql(self):
        self.orders[:3].date_order = "2026-03-10 12:00:00"
        self.orders[0].order_line = [Command.create({"display_type": "line_section", "name": "Extras"})]
        for question, where, count in (
            ("how many have a line amount from 150 to 200", "line_amount BETWEEN 150 AND 200", 0),
            ("how many have a line amount from 150 to 260", "line_amount >= 150 AND line_amount <= 260", 1),
            ("how many have a quantity under 1", "quantity < 1", 0),
            ("how many have a customer starting with gate", "customer LIKE 'gate%'", 0),
            ("how many have a customer starting with sou", "customer LIKE 'sou%'", 1),
            ("customer reference quokka 1, how many", "customer_reference LIKE 'reference quokka _'", 3),
            ("how many since 10 March", "order_date > '2026-03-10 00:00:00'", 3),
            ("how many until 10 March", "order_date < '2026-03-10 23:59:59'", 3),
        ):
            with self.subTest(where):
                self.llm.default = say(f"SELECT COUNT(t.*) FROM t WHERE {where}")
                self.assertIn(f"**{count}**", self.ask(question)["message"])
        done = self.ask("how many lines are over 50", "SELECT COUNT(*) FROM t WHERE line_amount > 50", screen=self.form)
        self.assertIn("**2**", done["message"])
        self.orders[0].date_order = "2026-03-11 12:00:00"
        self.assertEqual(len(self.rows(self.ask("which order dates", "SELECT DISTINCT order_date FROM t"))), 2)

    def test_a_share_may_be_written_as_text(self):
        self.env["crm.lead"].create([{"name": "Deal", "user_id": self.user.id, "probability": p} for p in (20, 60)])
        screen = {"url": "/odoo/crm", "search_domain": [["user_id", "=", self.user.id]]}
        sql = "SELECT COUNT(*) FROM t WHERE probability > '50'"
        self.assertIn("50%: **1**", self.ask("how many have a probability over 50", sql, screen=screen)["message"])

    def test_a_choice_is_tested_in_english_whatever_the_users_language(self):
        self.env["res.lang"]._activate_lang("fr_FR")
        choice = self.env.ref("sale.selection__sale_order__state__sale")
        choice.with_context(lang="fr_FR").name = "Bon de commande"
        self.env.registry.clear_cache("stable", "default")
        self.user.lang = "fr_FR"
        counts = "SELECT status, COUNT(*) AS n FROM t GROUP BY 1"
        self.llm.default = say(f"SELECT n FROM ({counts}) WHERE status = 'Sales Order'")
        [answer] = self.options(self.ask("combien ont le statut Bon de commande")).values()
        self.assertIn("**3**", answer)

    def test_rows_whose_name_is_excluded_are_still_added_up(self):
        field = self.env["ir.model.fields"]._get("sale.order", "name")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.assertIn("1,150.00**", self.ask("the total?", "SELECT SUM(total) FROM t")["message"])
        self.llm.default = say("SELECT * FROM t")
        self.assertEqual(len(self.rows(self.ask("Summarise these"))), 3)
        self.assertIn("400.00**", self.ask("Summarise this record", screen=self.form)["message"])
        self.assertNotIn(self.orders[0].name, json.dumps(self.llm.requests))

    def test_names_that_start_alike_stay_apart(self):
        winter = self.env["res.partner"].create({"name": "Northwinter"})
        self.orders[1].write({"partner_id": winter.id, "user_id": self.user.id})
        sql = "SELECT SUM(total) FROM t WHERE customer IN ('Northwind', 'Northwinter')"
        self.assertIn("650.00**", self.ask("total for Northwind and Northwinter", sql)["message"])

    def test_a_reading_says_all_that_ran(self):
        both = "SELECT customer FROM t WHERE total > 300 INTERSECT SELECT customer FROM t WHERE total < 300"
        others = "SELECT SUM(CASE customer WHEN 'Southgate' THEN 0 ELSE total END) FROM t"
        early = "SELECT customer FROM t GROUP BY 1 HAVING MIN(order_date) < date('now', '-2 days')"
        for question, sql, words in (
            ("second largest", "SELECT name FROM t ORDER BY total DESC LIMIT 1 OFFSET 1", "top 1, after skipping 1"),
            ("half the mean total", "SELECT SUM(total) / (COUNT(*) * 2) FROM t", "÷ (Count × 2)"),
            ("total but for Southgate", others, "0 if Customer is Southgate; otherwise Total"),
            ("who ordered over 2 days ago", early, "today -2 days"),
            ("who has one over and one under 300", both, "300) ∩ (Customer for Sales Orders on screen"),
            ("count and quantity", "SELECT COUNT(*), SUM(quantity) FROM t", "Count of Order Lines, Sum of Quantity"),
            ("their total", "SELECT SUM(total) FROM t ORDER BY total DESC LIMIT 1", "on screen: **"),
        ):
            with self.subTest(question):
                self.llm.default = say(sql)
                self.assertIn(words, self.ask(question)["message"].replace("\\", ""))

    def test_a_question_that_was_not_read_to_its_end_is_put_to_the_user(self):
        self.llm.default = say("SELECT COUNT(*) FROM t")
        self.assertTrue(self.ask("well now " * 80 + "how many for Southgate")["declined"])

    def test_a_chart_on_request(self):
        done = self.ask("pie chart of the total by customer", "SELECT customer, SUM(total) FROM t GROUP BY 1 -- pie")
        [plot] = done["parts"][0]["plots"]
        self.assertEqual((plot["kind"], sorted(plot["labels"])), ("pie", ["Northwind", "Southgate"]))

    def test_ticked_rows(self):
        screen = {**self.list, "selected_ids": self.orders[1:3].ids}
        done = self.ask("sum of the ticked ones", "SELECT SUM(total) FROM ticked", screen=screen)
        self.assertIn("750.00**", done["message"])
        self.llm.default = say("SELECT SUM(total) FROM t")
        on_screen, ticked = self.options(self.ask("Summe der markierten", screen=screen)).values()
        self.assertIn("1,150.00**", on_screen)
        self.assertIn("750.00**", ticked)
        all_ticked = {**self.list, "selected_ids": self.orders[:3].ids}
        self.assertIn("1,150.00**", self.ask("Summe der markierten", screen=all_ticked)["message"])

    def test_lines_and_linked_records(self):
        done = self.ask("how many stools on these orders", "SELECT SUM(quantity) FROM t WHERE product = 'Oak Stool'")
        self.assertIn("**7**", done["message"])
        both = "SELECT COUNT(*) FROM t WHERE product = 'Lantern' AND product = 'Oak Stool'"
        self.assertIn("**1**", self.ask("how many have a Lantern and an Oak Stool", both)["message"])
        done = self.ask("biggest line?", "SELECT product FROM t ORDER BY line_amount DESC LIMIT 1", screen=self.form)
        self.assertEqual(self.rows(done)[0][-2:], ["Lantern", 300])
        self.orders[2].partner_id.country_id = self.env.ref("base.es")
        done = self.ask(
            "Wie viele gehen an Kunden in Spanien?", "SELECT COUNT(*) FROM t WHERE customer_country = 'Spain'"
        )
        self.assertIn("**1**", done["message"])
        self.assertIn("customer_country: 'Spain'", self.llm.requests[-1]["messages"][-1]["content"])

    def test_a_name_is_found_among_many_with_its_namesakes(self):
        names = [f"Anna {last}{number}" for last in ("Smith", "Berg") for number in range(150)]
        names += [f"Maria{number} Smith" for number in range(150)]
        *_others, holdings, first, second = self.env["res.partner"].create(
            [{"name": name} for name in (*names, "Anna Smith Holdings", "Anna Smith", "Anna Smith")]
        )
        for order, partner in zip(self.orders, (first, second, holdings), strict=False):
            order.write({"partner_id": partner.id, "user_id": self.user.id})
        done = self.ask("total for Anna Smith", "SELECT SUM(total) FROM t WHERE customer = 'Anna Smith'")
        self.assertIn("650.00**", done["message"])

    def test_a_condition_that_nobody_asked_for_is_put_to_the_user(self):
        sql = "SELECT COUNT(*) FROM t WHERE customer = 'Southgate'"
        options = self.options(self.ask("how many are there", sql, sql))
        self.assertEqual(sorted(text[-5:] for text in options.values()), ["**1**", "**3**"])
        harmless = self.ask("how many are there", "SELECT COUNT(*) FROM t WHERE total > 1")
        self.assertEqual(harmless["message"], "Count for Sales Orders on screen: **3**")

    def test_a_state_that_no_row_has_is_not_dropped(self):
        options = self.options(self.ask("how many are cancelled", *["SELECT COUNT(*) FROM t"] * 2))
        self.assertIn("**0**", options["Count for Sales Orders on screen, where Status is Cancelled"])

    def test_an_orders_total_is_not_stated_as_a_products(self):
        sql = "SELECT product, SUM(total) FROM t GROUP BY product"
        self.assertTrue(self.ask("total by product", sql, sql)["declined"])

    def test_a_name_that_the_query_leaves_out_is_put_to_the_user(self):
        options = self.options(self.ask("how many for Southgate", *["SELECT COUNT(*) FROM t"] * 2))
        self.assertIn("**1**", options["Count for Sales Orders on screen, where Customer is Southgate"])

    def test_rows_that_the_filter_hides_are_put_to_the_user(self):
        sql = "SELECT COUNT(*) FROM t WHERE status = 'Quotation'"
        options = self.options(self.ask("how many quotations do I have", sql, sql))
        self.assertIn("**1**", next(text for label, text in options.items() if "ignoring" in label))

    def test_an_unlikely_query_needs_a_second_that_agrees(self):
        total, untaxed = "SELECT SUM(total) FROM t", "SELECT AVG(total) FROM t"
        self.assertIn("1,150", self.ask("the lot?", unsure(total, 0.9))["message"])
        self.assertIn("1,150", self.ask("the lot?", unsure(total, 0.25), unsure(total, 0.25))["message"])
        self.assertEqual(len(self.options(self.ask("the lot?", unsure(total, 0.25), unsure(untaxed, 0.25)))), 2)
        self.assertTrue(self.ask("the lot?", unsure(total, 0.001), unsure(total, 0.001))["declined"])

    def test_a_choice_runs_with_no_model_and_stays(self):
        sql = "SELECT COUNT(*) FROM t WHERE customer = 'Southgate'"
        done = self.ask("how many are there", sql, sql)
        [part], panel, asked = done["parts"], self.env["ai.panel"].with_user(self.user), len(self.llm.requests)
        text = panel.choose(part["id"], 1)["text"]
        [stored] = panel.load_conversation(done["conversation_id"])["exchanges"]
        self.assertEqual((stored["text"], stored["parts"][-1]["chosen"]), (text, 1))
        self.assertEqual(len(self.llm.requests), asked)
        for user, index in ((self.user, 7), (self.env.ref("base.user_admin"), 0)):
            with self.assertRaisesRegex(UserError, "no longer there"):
                panel.with_user(user).choose(part["id"], index)

    def test_a_follow_up_sees_the_question_before_it(self):
        first = self.ask("total for Northwind", "SELECT SUM(total) FROM t WHERE customer = 'Northwind'")
        sql = "SELECT name FROM t WHERE customer = 'Northwind'"
        second = self.ask("which ones?", sql, sql, conversation_id=first["conversation_id"])
        self.assertIn("total for Northwind", self.llm.requests[-1]["messages"][-1]["content"])
        self.assertEqual(len(self.rows(second)), 2)

    def test_no_words_come_from_the_model(self):
        self.assertIn("Salesperson", self.ask("Hello!", "HELLO")["message"])
        self.assertIn("Sales > Orders > Quotations", str(self.rows(self.ask("how do I quote?", "MENU quotations"))))
        done = self.ask("In welcher Stadt sitzt die Firma?", "Die Firma sitzt in Berlin.", "Berlin", screen=self.form)
        self.assertTrue(done["declined"])
        self.assertNotIn("Berlin", done["message"])

    def test_what_cannot_run_is_declined_with_what_can(self):
        for question, sql in (
            ("how many staff", "SELECT COUNT(*) FROM employees"),
            ("the highest", "SELECT MAX() FROM t"),
            ("profit on these", "SELECT SUM(total - outlay) FROM t"),
        ):
            done = self.ask(question, sql, sql)
            self.assertEqual((done["declined"], done["parts"]), (True, []), question)
            self.assertIn("Salesperson", done["message"])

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

    def test_a_change_may_name_the_ticked_rows(self):
        self.user.group_ids += self.env.ref("ai_sam_base.group_sam_changes")
        screen = {**self.list, "selected_ids": self.orders[1:3].ids}
        for place, (condition, changed) in enumerate(
            (
                ("t IN ticked", self.orders[1:3]),
                ("t IN (SELECT * FROM ticked)", self.orders[1:3]),
                ("id IN (SELECT id FROM ticked) AND customer = 'Southgate'", self.orders[2]),
                ("id NOT IN (SELECT id FROM ticked)", None),
                ("id IN (SELECT id FROM ticked WHERE total > 5)", None),
                ("id IN (SELECT id FROM ticked LIMIT 1)", None),
            )
        ):
            with self.subTest(condition):
                self.llm.default = say(f"UPDATE t SET customer_reference = 'PO {place}' WHERE {condition}")
                parts = self.ask(f"set the reference of the ticked ones to PO {place}", screen=screen)["parts"]
                for part in parts:
                    self.env["ai.proposal"].with_user(self.user).browse(part["id"]).apply()
                self.assertEqual(
                    self.orders.filtered_domain([("client_order_ref", "=", f"PO {place}")]) or None, changed
                )

    def test_why_a_change_is_refused_is_said_to_the_user_and_not_to_a_model(self):
        self.user.group_ids += self.env.ref("ai_sam_base.group_sam_changes")
        self.env["res.lang"]._activate_lang("de_DE")
        self.user.lang = "de_DE"
        done = self.ask("set the customer to Quagga", "UPDATE t SET customer = 'Quagga'", screen=self.form)
        self.assertIn("nichts geändert. Das Formular bietet nichts namens „Quagga“ an", done["message"])

    def test_a_change_that_may_reach_further_than_was_asked_is_declined(self):
        self.user.group_ids += self.env.ref("ai_sam_base.group_sam_changes")
        update = "UPDATE t SET customer_reference = 'X'"
        for question, reply in (
            ("set the reference to X on the largest", say(f"{update} ORDER BY total DESC LIMIT 1")),
            ("set the reference to X for Southgate", say(update)),
            ("set the reference to X on the big ones", say(update, finish_reason="length")),
            (f"log a note on {self.orders[0].name}: call", say("INSERT INTO notes VALUES ('Call')")),
        ):
            with self.subTest(question):
                self.llm.default = reply
                done = self.ask(question)
                self.assertEqual((done.get("declined"), done["parts"]), (True, []))
        [part] = self.ask("set the reference to X for Southgate", f"{update} WHERE customer = 'Southgate'")["parts"]
        self.env["ai.proposal"].with_user(self.user).browse(part["id"]).apply()
        self.assertEqual(self.orders.filtered(lambda order: order.client_order_ref == "X"), self.orders[2])


@tagged("post_install", "-at_install", "sam_apps")
class TestBlindQuestions(SamCase):
    def test_right_queries_give_right_answers(self):
        self.configure(compact_prompt="True", turns_per_hour="0", tokens_per_day="0")
        queries = {case["id"]: case["sql"] for case in load_cases("blind_sql")}
        verdicts = {"right": [], "wrong": [], "asked": []}
        for case in load_cases("blind"):
            env, self.llm.default = user_env(self.env, case["login"]), say(queries[case["id"]])
            done = env["ai.brain"].chat(case["question"], {"url": case_url(env, case)})
            is_good = is_right(case["question"], done["message"], done["parts"], evaluate(env, case))
            verdicts["asked" if done.get("declined") else "right" if is_good else "wrong"].append(case["id"])
        self.assertGreaterEqual(len(verdicts["right"]), 90, verdicts)
        self.assertLessEqual(len(verdicts["wrong"]), 2, verdicts["wrong"])


@tagged("post_install", "-at_install", "sam_apps")
class TestSmallModelTour(SamHttpCase):
    def test_it_reads_ahead_and_a_click_answers(self):
        self.configure(compact_prompt="True")
        self.llm.default = say("SELECT COUNT(*) FROM t WHERE expected_revenue > 987654321")
        self.brain(self.env.ref("base.user_demo")).gather_context({"url": "/odoo/crm"})
        self.start_tour("/odoo/crm", "sam_choices", login="demo", timeout=300)
        [ahead] = [request for request in self.llm.requests if request["max_tokens"] == 1]
        asked = next(request for request in self.llm.requests if request is not ahead)
        self.assertEqual(ahead["messages"][:-1], asked["messages"][:-1])
        self.assertTrue(asked["messages"][-1]["content"].startswith(ahead["messages"][-1]["content"]))


@tagged("post_install", "-at_install", "sam_apps")
class TestSmallModelProperty(SmallCase):
    COLUMNS = ["name", "total", "customer", "salesperson", "status", "order_date", "product", "quantity", "tags"]
    COLUMNS += ["customer_reference", "client_order_ref", "access_token", "password", "t.total", '"total"', "*"]
    VALUES = ["1", "-3.5", "1e999", "'Zanzibar'", "'%Quokka%'", "''", "NULL", "TRUE", "'2026-13-45'", "'2026'", "x'00'"]
    VALUES += ["date('now', '-1 month')", "date('x', 'y')", "(SELECT MAX(total) FROM sale_order)", "'it''s'", "total"]

    def term(self, rng):
        shapes = ["{}"] * 6 + ["SUM({})", "COUNT({})", "COUNT(DISTINCT {})", "MAX({})", "AVG({})", "{} + 1", "SUM()"]
        shapes += ["strftime('%Y-%m', {})", "ROUND(SUM({}), 2) AS x", "pg_read_file({})", "CASE WHEN {} THEN 1 END"]
        return rng.choice(shapes).format(rng.choice(self.COLUMNS[: rng.choice([8, 8, None])]))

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
        def days(text, language="en"):
            found = periods(Question(text), ["en", language], date(2027, 1, 13), week_start=1)
            return [(str(period.first), str(period.last)) for period in found]

        self.assertEqual(days("due today"), [("2027-01-13", "2027-01-13")])
        self.assertEqual(days("this week"), [("2027-01-11", "2027-01-17")])
        self.assertEqual(days("last quarter"), [("2026-10-01", "2026-12-31")])
        self.assertEqual(days("le mois dernier", "fr"), [("2026-12-01", "2026-12-31")])
        self.assertEqual(days("今年", "zh_CN"), [("2027-01-01", "2027-12-31")])
        self.assertEqual(days("may I see a second one, a day later"), [])
