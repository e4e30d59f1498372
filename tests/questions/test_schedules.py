from contextlib import contextmanager
from datetime import datetime
from unittest.mock import patch

from lxml import html
from psycopg2.errors import QueryCanceled

from odoo.exceptions import UserError
from odoo.tests import Form, freeze_time, tagged
from odoo.tools import mute_logger

from ...models.chat.questions import ai_sam_question_schedule
from ...models.chat.questions import alerts as alerts_module
from ..common import SamCase
from ..scripted_model import Answer, call, say, tool_call
from .common import QuestionsMixin

WATCHED = {"model": "res.partner", "domain": [["ref", "=", "WATCHED"]]}


def cells(message):
    return [cell.text_content().strip() for cell in html.fromstring(message.body).xpath("//td[1]")]


def calls(*pairs):
    return Answer(calls=[tool_call(*pair) for pair in pairs])


@tagged("post_install", "-at_install", "sam_apps")
class TestSchedules(QuestionsMixin, SamCase):
    def card(self, *replies):
        self.llm.script(*replies, say("Confirm it."))
        return next((part for part in self.brain().chat("Tell me")["parts"] if part["type"] == "schedule"), None)

    def test_a_card_schedules_nothing_until_it_is_confirmed(self):
        self.user.tz = "Europe/Paris"
        weekly = call("odoo_schedule", {"name": "Weekly", "schedule": "weekly", "day": 1, "at": "8"})
        self.assertIsNone(self.card(weekly))
        self.assertIsNone(self.card(call("odoo_search", WATCHED), call("odoo_search", {"model": "nope"}), weekly))
        card = self.card(call("odoo_search", WATCHED), weekly)
        self.assertIn("Every Monday at 08:00 (Europe/Paris).", card["details"][-1])
        self.assertFalse(self.panel().list_pins()["pins"])
        with freeze_time("2027-03-24"):
            for _click in range(2):
                self.panel().keep_schedule(card["id"])
            question = self.env["ai.sam.question"].search([("user_id", "=", self.user.id)]).ensure_one()
            self.assertEqual(question.next_run, datetime(2027, 3, 29, 6))

    def test_each_due_run_gives_one_message_in_the_owners_time_zone(self):
        self.user.tz = "Europe/Paris"
        self.save(schedule="daily", next_run="2027-03-27 07:00:00")
        sent = []
        for now in ("27 06:59", "27 07:00", "27 07:05", "28 05:59", "28 06:00", "28 07:00", "31 12:00", "31 12:05"):
            with freeze_time(f"2027-03-{now}"):
                sent += [now] * len(self.run_due())
        self.assertEqual(sent, ["27 07:00", "28 06:00", "31 12:00"])  # missed runs are not made up for
        self.assertFalse(self.llm.requests)

    def test_it_reaches_its_owner_alone_and_record_text_stays_text(self):
        text = '<img src=x onerror=alert(1)><a href="//evil.example">{{ 1+1 }}</a>'
        self.watched(text, city="<b>Oslo</b>")
        question = self.save(schedule="daily", name="<i>Mine</i>", shared_user_ids=self.env.ref("base.user_demo").ids)
        for way in ("inbox", "email"):
            self.user.notification_type = way
            message = self.run_due(question).ensure_one()
            self.assertRecordValues(
                message.notification_ids, [{"res_partner_id": self.user.partner_id.id, "notification_type": way}]
            )
            self.assertEqual((message.subject, cells(message)), ("<i>Mine</i>", [text]))
            self.assertNotRegex(message.body, "<img|<b>|<a href=.//evil")
        self.assertNotRegex(message.mail_ids.body_html, "<img src=.?x|<b>Oslo|<i>Mine")
        self.assertEqual(message.mail_ids.recipient_ids, self.user.partner_id)

    def test_an_alert_comes_once_for_each_new_row(self):
        old = self.watched(*(f"Old {number}" for number in range(3)))
        alert = call("odoo_schedule", {"name": "New", "schedule": "hourly", "only_new_rows": True})
        for query in (call("odoo_search", WATCHED | {"order": "id", "limit": 2}), call("odoo_aggregate", WATCHED)):
            state = self.panel().keep_schedule(self.card(query, alert)["id"])
            question = self.env["ai.sam.question"].browse(state["question_id"])
            self.assertFalse(self.run_due(question))
            self.watched("Ash", "Elm")
            self.assertEqual(sorted(cells(self.run_due(question))), ["Ash", "Elm"])
            old[0].ref = False
            self.assertFalse(self.run_due(question))
            old[0].ref = "WATCHED"
            self.assertEqual(cells(self.run_due(question)), ["Old 0"])

    def test_a_group_is_not_new_because_its_figure_changed(self):
        analysis = {"tables": {"t": WATCHED | {"fields": ["city"]}}, "sql": "SELECT city, count(*) FROM t GROUP BY 1"}
        alerts = self.save(
            None, "odoo_aggregate", WATCHED | {"group_by": ["city"]}, notify="new_rows", schedule="daily"
        )
        alerts += self.save(None, "odoo_analyze", analysis, notify="new_rows", schedule="daily")
        self.assertFalse(self.run_due(alerts))
        for city, expected in (("Oslo", [["Oslo"]] * 2), ("Oslo", []), ("Bern", [["Bern"]] * 2)):
            self.watched("x", city=city)
            self.assertEqual(list(map(cells, self.run_due(alerts))), expected)

    def test_neither_a_total_nor_a_latest_date_is_new_twice(self):
        total = {"tables": {"t": WATCHED}, "sql": "SELECT count(*) FROM t HAVING count(*) > 0"}
        latest = WATCHED | {"group_by": ["city"], "measures": ["create_date:max"]}
        alerts = self.save(None, "odoo_analyze", total, notify="new_rows", schedule="daily")
        alerts += self.save(None, "odoo_aggregate", latest, notify="new_rows", schedule="daily")
        for day, expected in (("2020-01-01", 2), ("2020-01-02", 0)):
            partner = self.watched("x", city="Oslo")
            self.env.cr.execute("UPDATE res_partner SET create_date = %s WHERE id = %s", [day, partner.id])
            self.assertEqual(len(self.run_due(alerts)), expected)

    def test_an_alert_whose_query_changed_starts_anew(self):
        self.watched("Ash")
        question = self.save(notify="new_rows", schedule="daily")
        self.run_due(question)
        question.arguments = WATCHED
        self.assertEqual(cells(self.run_due(question)), ["Ash"])

    def test_of_two_queries_a_card_never_takes_the_wrong_one(self):
        lists = [("odoo_search", WATCHED), ("odoo_search", {"model": "res.country"})]
        alerts = [("odoo_schedule", {"name": name, "schedule": "daily"}) for name in ("Contacts", "Countries")]
        self.assertIsNone(self.card(calls(*lists), calls(*alerts)))
        self.llm.script(calls(lists[0], alerts[0], lists[1], alerts[1]), say("Confirm them."))
        cards = [part["values"] for part in self.brain().chat("Both")["parts"][:2]]
        expected = [("Contacts", "res.partner"), ("Countries", "res.country")]
        self.assertEqual([(card["name"], card["arguments"]["model"]) for card in cards], expected)

    def test_a_schedule_follows_its_owners_time_zone_and_says_where_it_goes(self):
        self.user.write({"tz": "Europe/Paris", "notification_type": "email"})
        with freeze_time("2027-01-04"):
            question, paused = self.save(schedule="daily"), self.save(schedule="daily")
            paused.write({"next_run": False, "problem": "Broken"})
            self.user.tz = "America/New_York"
            self.assertEqual((question.next_run, paused.next_run), (datetime(2027, 1, 4, 13), False))
        self.assertIn(f"by email to {self.user.email}", question.schedule_note)

    def test_one_that_breaks_says_so_once_and_pauses_until_it_is_resumed(self):
        salesmen = self.env.ref("sales_team.group_sale_salesman")
        self.user.group_ids += salesmen
        question = self.save(arguments={"model": "crm.lead"}, schedule="hourly")
        self.user.group_ids -= salesmen
        message = self.run_due(question).ensure_one()
        self.assertEqual(message.subject, "Paused: Watched")
        self.assertIn("may not read", message.body)
        with freeze_time("2050-01-01"):
            self.assertFalse(self.run_due())
        with self.assertRaisesRegex(UserError, "may not read"):
            question.action_resume()
        self.user.group_ids += salesmen
        question.action_resume()
        self.assertTrue(question.next_run and not question.problem)

    def test_in_the_dialog_only_a_new_schedule_ends_a_pause(self):
        question = self.save(schedule="daily")
        question.write({"next_run": False, "problem": "Broken"})
        with Form(question) as form:
            form.name = "Renamed"
        self.assertRecordValues(question, [{"next_run": False, "problem": "Broken"}])
        with Form(question) as form:
            form.schedule = "weekly"
        self.assertTrue(question.next_run and not question.problem)

    def test_a_script_needs_only_the_contracts_fields(self):
        values = {"name": "Script", "tool": "odoo_search", "arguments": WATCHED, "schedule": "daily"}
        question = self.env["ai.sam.question"].create(values | {"notify": "always", "next_run": "2027-01-04 09:30:00"})
        with freeze_time("2027-01-04 10:00"):
            self.assertEqual(self.run_due().subject, "Script")
        self.assertEqual(question.next_run, datetime(2027, 1, 5, 9, 30))

    def test_an_owner_who_has_left_gets_nothing(self):
        question = self.save(schedule="hourly").sudo()
        self.user.active = False
        self.assertFalse(self.run_due(question))
        self.assertFalse(question.next_run)

    def test_a_slow_one_goes_last_and_holds_up_no_other(self):
        endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n, t"
        self.watched("Ash")
        slow = self.save(None, "odoo_analyze", {"tables": {"t": WATCHED}, "sql": endless}, schedule="daily")
        quick = self.save(name="Quick", schedule="daily")
        self.configure(query_timeout="3")
        quick.run()  # fills the caches
        with patch.object(ai_sam_question_schedule, "MAX_ATTEMPTS", 1):
            self.assertEqual(self.run_due(slow + quick, 2).mapped("subject"), ["Quick", "Paused: Watched"])

    def subjects_at(self, *times):
        sent = {}
        for now in times:
            with freeze_time(f"2027-03-{now}"):
                if messages := self.run_due():
                    sent[now] = messages.mapped("subject")
        return sent

    @contextmanager
    def failing(self, error):
        with (
            patch.object(alerts_module, "read_only", side_effect=error),
            mute_logger(ai_sam_question_schedule.__name__),
        ):
            yield

    def test_a_passing_fault_costs_neither_the_alert_nor_its_hour(self):
        self.user.tz = "UTC"
        question = self.save(schedule="daily", notify="new_rows", next_run="2027-03-01 08:00:00")
        for day, error in enumerate((QueryCanceled, RuntimeError), 1):
            self.watched("Ash")
            with self.failing(error):
                self.assertEqual(self.subjects_at(f"0{day} 08:00", f"0{day} 08:05", f"0{day} 08:35"), {})
            self.assertEqual(self.subjects_at(f"0{day} 11:34", f"0{day} 11:35"), {f"0{day} 11:35": ["Watched"]})
            self.assertEqual(question.next_run, datetime(2027, 3, day + 1, 8))

    def test_a_lasting_fault_is_told_once_and_pauses(self):
        for error, problem, last in ((QueryCanceled, "took more than", "11:35"), (RuntimeError, "in a row", "11:40")):
            question = self.save(schedule="daily", notify="new_rows", next_run="2027-03-01 08:00:00")
            with self.failing(error):
                sent = self.subjects_at("01 08:00", "01 08:05", "01 08:35", "01 11:35", "01 11:40", "09 12:00")
            self.assertEqual(sent, {f"01 {last}": ["Paused: Watched"]})
            self.assertIn(problem, question.problem)
