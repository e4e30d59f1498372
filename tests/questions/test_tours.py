from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, say
from .common import QuestionsMixin

CONTACTS = "/odoo/contacts"


class QuestionTours(QuestionsMixin):
    def test_today_is_opened_and_an_answer_is_pinned_shared_and_scheduled(self):
        demo = self.env.ref("base.user_demo")
        self.watched("Ash", "Elm", city="Oslo")
        self.save(demo, is_in_today=True)
        customer = self.env["res.partner"].create({"name": "Fir"})
        mail = {"body": "When will it come?", "message_type": "email", "subtype_xmlid": "mail.mt_comment"}
        customer.message_post(author_id=customer.id, partner_ids=demo.partner_id.ids, **mail)
        self.llm.script(
            call("odoo_aggregate", {"model": "res.partner", "group_by": ["city"], "chart": "bar"}),
            say("Here."),
            call("odoo_search", {"model": "res.partner", "fields": ["city"]}),
            call("odoo_schedule", {"name": "New ones", "schedule": "hourly", "only_new_rows": True}),
            say("Confirm it."),
        )
        # Requests share one cursor in a test, and give up on it while a busy machine builds the first prompt.
        self.brain(demo).gather_context({"url": CONTACTS})
        self.start_tour(CONTACTS, "sam_today_and_pins", login="demo", timeout=300)
        alert, chart = self.env["ai.sam.question"].search([("schedule", "!=", False)])
        self.assertEqual((chart.schedule, chart.shared_user_ids.login), ("weekly", "admin"))
        self.watched("Oak", city="Bern")
        self.assertEqual(chart.with_user(chart.shared_user_ids).run()[0]["plots"][0]["labels"], ["Bern", "Oslo"])
        self.assertRegex(self.run_due(alert).body, "(?s)New rows: <strong>1<.*Oak")


@tagged("post_install", "-at_install", "sam_apps")
class TestQuestionTours(QuestionTours, SamHttpCase):
    allow_inherited_tests_method = True
    browser_size = "1600x900"


@tagged("post_install", "-at_install", "sam_apps")
class TestQuestionToursOnAPhone(QuestionTours, SamHttpCase):
    allow_inherited_tests_method = True
    browser_size = "375x667"
    touch_enabled = True
