from datetime import timedelta

from odoo import fields
from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, say
from ..tools.common import AppsCase

CONTACTS = "/odoo/contacts"


@tagged("post_install", "-at_install", "sam_apps")
class TestTermTours(SamHttpCase):
    browser_size = "1600x900"

    def tour(self, name, login, url=CONTACTS):
        # Requests share one cursor in a test, and give up on it while a busy machine builds the first prompt.
        self.brain(self.env["res.users"].search([("login", "=", login)])).gather_context({"url": url})
        self.start_tour(url, name, login=login, timeout=300)

    def test_a_term_is_taught_and_used_and_an_answer_is_corrected(self):
        self.env["res.partner"].create([{"name": "Zed", "ref": "KEY", "is_company": n < 2} for n in range(3)])
        partner = self.env["res.partner"].create({"name": "Yew"})
        for amount, days in ((70, 45), (500, 0)):
            day = fields.Date.today() - timedelta(days)
            AppsCase.invoice(self, amount, partner_id=partner.id, invoice_date=day, invoice_date_due=day)
        term = {"name": "key account", "description": "Has the reference KEY", "model": "res.partner"}
        self.llm.script(
            call("odoo_remember", term | {"domain": [["ref", "=", "KEY"]]}),
            say("Click to keep it."),
            call("odoo_report", {"report": "aged_receivable", "partner": "Yew"}),
            say("$570.00."),
            call("odoo_aggregate", {"model": "res.partner", "terms": ["key account"]}),
            say("3 are."),
        )
        self.tour("sam_teach_a_term", "admin")
        self.tour("sam_use_a_term_and_report", "demo")
        self.assertIn("Has the reference KEY", self.llm.requests[4]["messages"][-1]["content"])
        self.tour("sam_correct_an_answer", "admin", "/odoo/sam-feedback")
        self.assertEqual(len(self.llm.requests), 6)
