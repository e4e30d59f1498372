import json
from datetime import timedelta

from odoo import Command, fields
from odoo.exceptions import AccessError, ConcurrencyError, UserError, ValidationError
from odoo.tests import freeze_time, new_test_user, tagged
from odoo.tools import mute_logger

from ...models.chat.questions import pinning
from ..common import SamCase
from ..scripted_model import call, say
from ..tools.common import AppsCase
from .common import QuestionsMixin

PARTNERS = {"model": "res.partner", "view_type": "list", "title": "Contacts"}


@tagged("post_install", "-at_install")
class TestPins(QuestionsMixin, SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.colleague = new_test_user(cls.env, "sam_colleague", groups="base.group_user")

    def test_a_pin_keeps_its_screens_filter_and_needs_neither_model_nor_conversation(self):
        self.watched("Ash", "Elm")
        screen = PARTNERS | {"search_domain": [["ref", "=", "WATCHED"]]}
        question = self.pin("List  these", "odoo_search", {"model": "res.partner", "limit": 2}, screen)
        self.assertEqual(self.panel().pin(question.reply_id.id)["question_id"], question.id)
        question.reply_id.conversation_id.unlink()
        self.watched("Oak")
        self.assertEqual((question.name, self.names(question)), ("List these", ["Ash", "Elm", "Oak"]))
        self.assertIn("WATCHED", question.run()[-1]["label"])
        self.assertEqual(len(self.llm.requests), 2)

    def test_a_request_that_loses_the_race_to_pin_is_repeated(self):
        question = self.pin("Who?", "odoo_search", {"model": "res.partner"})
        with self.assertRaises(ConcurrencyError), mute_logger("odoo.sql_db"), self.env.cr.savepoint():
            self.panel()._save(pinning.values_of(question.reply_id))

    def test_an_open_page_learns_that_the_day_has_changed(self):
        self.save()
        [today] = self.panel().list_pins()["pins"]
        with freeze_time(fields.Datetime.now() + timedelta(2)):
            self.assertNotEqual(self.panel().list_pins()["pins"][0]["version"], today["version"])

    def test_a_ranking_a_chart_a_total_and_an_analysis_come_back_as_they_were(self):
        self.watched("Ash", "Elm", "Oak", city="Oslo")
        rows = {"model": "res.partner", "domain": [["ref", "=", "WATCHED"]]}
        top = self.pin("Top two", "odoo_search", rows | {"order": "name desc", "limit": 2})
        self.assertEqual(self.names(top), ["Elm", "Oak"])
        chart = self.pin("Chart", "odoo_aggregate", rows | {"group_by": ["city"], "chart": "bar"})
        self.assertEqual(chart.run()[0]["plots"][0]["labels"], ["Oslo"])
        self.assertEqual(self.names(self.pin("How many?", "odoo_aggregate", rows)), ["3"])
        analysis = {"tables": json.dumps({"t": rows | {"fields": ["city"]}}), "sql": "SELECT count(*) FROM t"}
        self.assertEqual(self.names(self.pin("How many?", "odoo_analyze", analysis)), ["3"])

    def test_a_lookup_and_a_failed_call_are_not_offered(self):
        rows = {"model": "res.partner", "limit": 1}
        calls = [call("odoo_search", rows | more) for more in ({"show": False}, {"fields": ["nope"]}, {"limit": 2})]
        self.llm.script(*calls, say("Here."))
        exchange = self.brain().chat("Who?")["exchange"]
        [(place, offer)] = exchange["pins"].items()
        self.assertEqual(exchange["parts"][int(place)]["type"], "source")
        with self.assertRaisesRegex(UserError, "no longer there"):
            self.panel(self.colleague).pin(offer["id"])

    def test_this_month_moves_in_the_query_and_in_the_screens_filter(self):
        self.user.tz = "Pacific/Auckland"
        today = fields.Date.context_today(self.user.with_user(self.user))
        first, following = today.replace(day=1), (today.replace(day=28) + timedelta(4)).replace(day=1)
        now, later = self.watched("Now", "Later")
        for partner, day in ((now, first), (later, following)):
            self.env.cr.execute("UPDATE res_partner SET create_date = %s WHERE id = %s", [day, partner.id])
        domain = [["ref", "=", "WATCHED"], ["create_date", ">=", str(first)], ["create_date", "<", str(following)]]
        written = self.pin("New this month", "odoo_search", {"model": "res.partner", "domain": domain})
        zone = self.user.with_user(self.user).env.tz
        start, end = (zone.localize(fields.Datetime.to_datetime(day)).utctimetuple() for day in (first, following))
        in_utc = ["{}-{:02}-{:02} {:02}:00:00".format(*moment) for moment in (start, end)]
        facet = [domain[0], ["create_date", ">=", in_utc[0]], ["create_date", "<", in_utc[1]]]
        on_screen = self.pin("List these", "odoo_search", {"model": "res.partner"}, PARTNERS | {"search_domain": facet})
        for question in (written, on_screen):
            self.assertEqual(
                (self.names(question), question.dates_note), (["Now"], "Its period moves with the calendar.")
            )
            with freeze_time(following + timedelta(3)):
                self.assertEqual(self.names(question), ["Later"])
                question.follows_calendar = False
                self.assertEqual(self.names(question), ["Now"])
                self.assertIn("These dates stay as they are", question.dates_note)

    def test_an_earlier_question_about_other_days_does_not_fix_today(self):
        def before(day):
            return call("odoo_search", {"model": "res.partner", "domain": [["create_date", "<", str(day)]]})

        today = fields.Date.context_today(self.user.with_user(self.user))
        self.llm.script(before("2020-01-01"), say("These."), before(today), say("These."))
        first = self.brain().chat(f"Who came before {today:%d %B} 2020?")
        done = self.brain().chat("Who is not new?", conversation_id=first["conversation_id"])
        [offer] = done["exchange"]["pins"].values()
        self.assertEqual(self.panel().pin(offer["id"])["notes"], ["Its period moves with the calendar."])

    def test_a_colleague_sees_a_shared_pin_with_their_own_rights_and_cannot_change_it(self):
        _open, secret = self.watched("Ash", "Secret")
        hidden = f"[('id', '!=', {secret.id})] if user.id == {self.colleague.id} else []"
        self.env["ir.rule"].create({"model_id": self.env["ir.model"]._get_id("res.partner"), "domain_force": hidden})
        question = self.save()
        theirs = question.with_user(self.colleague)
        for stranger in (self.colleague, self.env.ref("base.user_admin")):
            with self.assertRaises(AccessError):
                question.with_user(stranger).run()
        question.shared_user_ids = [Command.link(self.colleague.id)]
        self.assertEqual((self.names(question), self.names(theirs)), (["Ash", "Secret"], ["Ash"]))
        with self.assertRaises(AccessError):
            theirs.name = "Mine"
        self.assertEqual([pin["is_own"] for pin in self.panel(self.colleague).list_pins()["pins"]], [False])
        self.assertEqual(theirs.copy().user_id, self.colleague)
        self.panel(self.colleague).unpin(question.id)
        self.assertEqual([pin["is_own"] for pin in self.panel(self.colleague).list_pins()["pins"]], [True])
        self.assertEqual(len(self.panel().list_pins()["pins"]), 1)

    def test_a_pin_is_shared_only_with_who_can_see_it_and_again_after_they_removed_it(self):
        question = self.save(shared_user_ids=self.colleague.ids)
        self.panel(self.colleague).unpin(question.id)
        self.assertFalse(question.shared_user_ids)
        question.shared_user_ids = self.colleague
        self.assertEqual(len(self.panel(self.colleague).list_pins()["pins"]), 1)
        with self.assertRaisesRegex(ValidationError, "no access to SAM"):
            question.shared_user_ids = new_test_user(self.env, "sam_portal", groups="base.group_portal")

    def test_a_colleague_gets_the_new_name_and_a_copy_for_their_companies(self):
        self.env["res.lang"]._activate_lang("fr_FR")
        other = self.env["res.company"].create({"name": "Other"})
        self.user.company_ids += other
        question = self.save(location={"company_ids": self.user.company_ids.ids}, shared_user_ids=self.colleague.ids)
        question.with_context(lang="fr_FR").name = "Nouveau"
        self.watched("Ash")
        copy = question.with_user(self.colleague).copy()
        self.assertEqual((copy.name, self.names(copy)), ("Nouveau", ["Ash"]))

    def test_nothing_that_is_stored_breaks_a_colleagues_page_or_pin(self):
        odd = {"model": "res.partner", "domain": [["ref", "=", "2026-45-01"]]}
        question = self.save(arguments=odd, shared_user_ids=self.colleague.ids, group="nonsense", is_in_today=True)
        self.assertEqual(len(self.panel(self.colleague).list_pins()["pins"]), 1)
        self.assertEqual(self.panel().today()["lines"], [])
        for values in ({"location": "here"}, {"moving_days": {"arguments": 1}}):
            with self.assertRaises(ValidationError):
                question.write(values)
        with self.assertRaises(AccessError):
            question.read(["hidden_user_ids"])
        pinned = self.pin("Who?", "odoo_search", odd)
        reply = pinned.reply_id
        pinned.unlink()
        with self.assertRaises(AccessError):
            self.save(self.colleague, reply_id=reply.id)

    def test_a_filter_on_a_hidden_field_finds_later_rows(self):
        field = self.env["ir.model.fields"]._get("res.partner", "ref")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.watched("Ash")
        screen = PARTNERS | {"search_domain": [["ref", "=", "WATCHED"]]}
        question = self.pin("List these", "odoo_search", {"model": "res.partner"}, screen)
        self.watched("Oak")
        self.assertEqual(self.names(question), ["Ash", "Oak"])
        self.assertNotIn("WATCHED", json.dumps([self.llm.requests, question.run()], default=str))
        self.assertNotIn("label", question.location)

    def test_a_shared_pin_never_takes_a_colleagues_own_term_of_that_name(self):
        self.watched("Ash")
        term = {"name": "watched", "model_name": "res.partner", "domain": "[('ref', '=', 'WATCHED')]"}
        self.env["ai.sam.term"].create(term | {"user_id": False})
        arguments = {"model": "res.partner", "terms": ["watched"]}
        theirs = self.save(arguments=arguments, shared_user_ids=self.colleague.ids).with_user(self.colleague)
        self.assertEqual(self.names(theirs), ["Ash"])
        self.env["ai.sam.term"].with_user(self.colleague).create(term | {"domain": "[('ref', '=', False)]"})
        with self.assertRaisesRegex(UserError, "only its owner has"):
            theirs.run()

    def test_nobody_can_have_a_question_run_as_another_or_make_it_write(self):
        question = self.save()
        for owner in (self.colleague.id, False):
            with self.assertRaises(AccessError):
                self.save(user_id=owner)
            with self.assertRaises(AccessError):
                question.user_id = owner
        with self.assertRaises(ValueError):
            self.save(tool="odoo_change")
        with self.assertRaisesRegex(ValidationError, "domian"):
            self.save(arguments={"model": "res.partner", "domian": []})

    def test_what_is_gone_or_excluded_is_an_error_and_never_all_rows(self):
        partner = self.watched("Ash")
        form = {"model": "res.partner", "record_id": partner.id}
        question = self.pin("Its city", "odoo_search", {"model": "res.partner", "fields": ["city"]}, form)
        self.assertEqual(self.names(question), ["Ash"])
        partner.unlink()
        with self.assertRaisesRegex(UserError, "is gone"):
            question.run()
        question = self.save()
        field = self.env["ir.model.fields"]._get("res.partner", "ref")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        with self.assertRaisesRegex(UserError, "no longer works"):
            question.run()
        other = self.env["res.company"].create({"name": "Other"})
        with self.assertRaisesRegex(UserError, "a company"):
            self.save(location={"company_ids": [self.env.company.id, other.id]}).run()


@tagged("post_install", "-at_install", "sam_apps")
class TestToday(QuestionsMixin, AppsCase):
    def counts(self, user=None):
        return {line["name"]: line["count"] for line in self.panel(user).today()["lines"]}

    def test_each_line_counts_the_rows_that_it_opens(self):
        yesterday = fields.Date.today() - timedelta(2)
        partner = self.env.ref("base.res_partner_2")
        before = self.counts()
        self.invoice(10, invoice_date=yesterday, invoice_date_due=yesterday, invoice_payment_term_id=False)
        partner.activity_schedule(user_id=self.user.id, date_deadline=yesterday)
        partner.activity_schedule(user_id=self.demo.id, date_deadline=yesterday)
        soon = {"partner_id": partner.id, "user_id": self.user.id, "validity_date": yesterday + timedelta(5)}
        order = self.env["sale.order"].create(soon)
        self.env["purchase.order"].create({"partner_id": partner.id, "state": "to approve"})
        mail = {"body": "When?", "message_type": "email", "subtype_xmlid": "mail.mt_comment"}
        order.message_post(author_id=partner.id, partner_ids=self.user.partner_id.ids, **mail)
        grown = {name for name, count in self.counts().items() if count == before.get(name, 0) + 1}
        expected = {"Overdue invoices", "Late activities", "Purchase orders to approve", "Messages awaiting a reply"}
        self.assertEqual(grown, expected | {"My quotations that expire within a week"})
        for line in self.panel().today()["lines"]:
            records = self.env[line["source"]["model"]].with_user(self.user)
            records = records.with_context(allowed_company_ids=self.user.company_id.ids)
            self.assertEqual(records.search_count(line["source"]["domain"]), line["count"], line["name"])
        for name, count, query in self.ok("odoo_report", self.user, report="today")["rows"]:
            self.assertEqual(self.ok("odoo_search", self.user, **query)["total"], count, name)
        order.with_user(self.user).message_post(body="Monday.", message_type="comment", subtype_xmlid="mail.mt_comment")
        self.assertEqual(self.counts().get("Messages awaiting a reply"), before.get("Messages awaiting a reply"))

    def test_a_user_has_only_the_lines_of_their_apps_and_can_hide_and_add(self):
        plain = new_test_user(self.env, "sam_plain", groups="base.group_user")
        self.assertEqual(self.counts(plain), {})
        self.watched("Ash", "Elm")
        own = self.save(plain, is_in_today=True, shared_user_ids=self.user.ids)
        self.assertEqual(self.counts(plain), {"Watched": 2})
        self.assertNotIn("Watched", self.counts())
        own.arguments = {"model": "res.partner", "domain": [["gone", "=", 1]]}
        self.assertEqual(self.counts(plain), {"Watched": None})
        self.panel().hide_in_today(self.env.ref("ai_sam_base.today_late_deliveries").id)
        self.assertNotIn("Late deliveries", self.counts())
        self.assertIn("Late deliveries", self.counts(self.demo))
        self.panel().restore_today()
        self.assertIn("Late deliveries", self.counts())

    def test_the_question_gives_the_same_with_either_kind_of_model(self):
        self.llm.script(call("odoo_report", {"report": "today"}), say("These."))
        for is_small in ("False", "True"):
            self.configure(compact_prompt=is_small)
            done = self.brain().chat("What needs me today?", {"url": "/odoo/orders"})
            self.assertEqual({name["text"]: count["value"] for name, count in done["parts"][0]["rows"]}, self.counts())
            self.assertEqual(list(done["exchange"]["pins"]), ["0"])
        self.assertEqual(len(self.llm.requests), 2)
        self.assertIn("no other day", self.error("odoo_report", report="today", date_to="today -1d"))

    def test_a_report_moves_with_the_calendar(self):
        today = fields.Date.context_today(self.user.with_user(self.user))
        dates = {"date_from": str(today.replace(day=1)), "date_to": str(today)}
        question = self.pin("Profit this month?", "odoo_report", {"report": "profit_and_loss", **dates})
        with freeze_time("2041-03-10 12:00"):
            self.assertRegex(question.run()[-1]["label"], r"03/01/2041 to 03/\d\d/2041")


@tagged("post_install", "-at_install", "sam_more")
class TestShippedQuestions(AppsCase):
    def test_each_runs(self):
        shipped = self.env["ai.sam.question"].with_user(self.user).search([("user_id", "=", False)])
        self.assertGreater(len(shipped), 10)
        for question in shipped:
            self.assertTrue(not question.group or self.env.ref(question.group))
            self.assertEqual(question.run()[-1]["model"], question.arguments["model"])

    def test_a_manager_who_is_no_officer_has_their_peoples_time_off(self):
        manager = new_test_user(self.env, "sam_manager", groups="base.group_user")
        employee = self.env["hr.employee"].create({"name": "Ash", "leave_manager_id": manager.id})
        kind = {"name": "Rest", "requires_allocation": False, "leave_validation_type": "manager"}
        leave = {"employee_id": employee.id, "request_date_from": "2041-03-05", "request_date_to": "2041-03-05"}
        self.env["hr.leave"].create(leave | {"holiday_status_id": self.env["hr.leave.type"].create(kind).id})
        lines = self.env["ai.panel"].with_user(manager).today()["lines"]
        self.assertIn(("Time off to approve", 1), [(line["name"], line["count"]) for line in lines])
