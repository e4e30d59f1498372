import threading
from datetime import timedelta

from odoo import fields
from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, say


@tagged("post_install", "-at_install", "sam_apps")
class TestFigureTours(SamHttpCase):
    browser_size = "1600x900"

    def setUp(self):
        super().setUp()
        self.demo = self.env.ref("base.user_demo")

    def tour(self, url, name):
        self.configure(query_timeout=120)
        # Requests share one cursor in a test, and give up on it while a busy machine builds the first prompt.
        self.brain(self.demo).gather_context({"url": url})
        self.start_tour(url, name, login="demo", timeout=300)

    def test_what_opens_is_what_was_shown(self):
        stage = self.env["crm.stage"].create({"name": "Zeta Stage"})
        values = {"type": "opportunity", "stage_id": stage.id, "user_id": self.demo.id}
        amounts = (700, 100, 900, 500)
        self.env["crm.lead"].create([{**values, "name": f"Zeta {n}", "expected_revenue": n} for n in amounts])
        ours = {"model": "crm.lead", "scope": "all", "domain": [["stage_id", "=", stage.id]]}
        by_stage = {**ours, "group_by": ["stage_id"]}
        self.llm.script(
            call("odoo_aggregate", {**by_stage, "measures": ["expected_revenue:sum"], "chart": "bar"}),
            say("Here."),
            call("odoo_search", {**ours, "fields": ["name"], "order": "expected_revenue desc", "limit": 3}),
            say("The largest of 4."),
            call("odoo_aggregate", {**by_stage, "measures": ["expected_revenue:avg"]}),
            say("It is $550."),
        )
        self.tour("/odoo/crm", "sam_what_opens")

    def test_a_calendar_has_the_rows_that_it_draws(self):
        """Both orders have an activity this month, but an order is drawn on the day of its first."""
        values = {"partner_id": self.demo.partner_id.id, "user_id": self.demo.id, "origin": "sam"}
        orders = self.env["sale.order"].create([values] * 2)
        today = fields.Date.context_today(self.demo.with_user(self.demo))
        orders.activity_schedule(date_deadline=today, user_id=self.demo.id)
        orders[1].activity_schedule(date_deadline=today - timedelta(90), user_id=self.demo.id)
        action = {"name": "Due", "res_model": "sale.order", "view_mode": "calendar", "path": "sam-due"}
        self.env["ir.actions.act_window"].create({**action, "domain": "[('origin', '=', 'sam')]"})
        self.llm.script(call("odoo_aggregate", {"model": "sale.order", "measures": ["amount_total"]}), say("Here."))
        self.tour("/odoo/sam-due", "sam_calendar_rows")

    def test_a_stopped_answer_is_checked(self):
        never = threading.Event()
        self.addCleanup(never.set)
        self.llm.script(say("42,518 is the sum so far", gate=never))
        self.tour("/odoo/crm", "sam_stopped_answer")
