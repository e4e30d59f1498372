import json

from odoo import fields
from odoo.exceptions import UserError
from odoo.tests import tagged

from ..common import SamCase
from ..scripted_model import fail, say

GROUPED = {"model": "res.partner", "view_type": "list", "search_domain": [], "group_by": ["country_id"]}


@tagged("post_install", "-at_install")
class TestInspector(SamCase):
    def setUp(self):
        super().setUp()
        self.admin = self.env.ref("base.user_admin")
        now = fields.Datetime.now()
        self.patch(fields.Datetime, "now", staticmethod(lambda *_args: now))

    def explain(self, context, message="", user=None, conversation_id=None):
        inspector = self.env["ai.location.debugger"].with_user(self.admin)
        return inspector.explain(json.dumps(context), (user or self.admin).id, message, conversation_id)

    def assert_is_sent(self, context, flow, conversation_id=None):
        stored = self.env["ai.message"].search_count([])
        self.llm.requests.clear()
        report = self.explain(context, conversation_id=conversation_id)
        self.assertEqual((self.llm.requests, self.env["ai.message"].search_count([])), ([], stored))
        self.llm.script(fail(402, "No credit"))
        with self.assertRaisesRegex(UserError, "no credit"):
            self.brain(self.admin).chat(report["message"], context, conversation_id)
        self.assertEqual((report["flow"], [report["request"]]), (flow, self.llm.requests))
        self.assertEqual(len(report["tools"]), len(report["request"].get("tools", ())))
        self.assertIn(report["message"], report["prompt"])

    def test_it_shows_the_request_of_every_flow(self):
        models = {"criteria": "ai.evaluation", "blueprint": "ai.blueprint", "canvas": "canvas"}
        records = {
            flow: self.env[model].with_user(self.admin).create({"name": "Zeta"}) for flow, model in models.items()
        }
        for settings in ({}, {"api": "responses"}, {"api": "chat", "json_tools": "1"}, {"compact_prompt": "1"}):
            self.configure(**settings)
            self.assert_is_sent(GROUPED, "sql" if "compact_prompt" in settings else "assistant")
            for flow, record in records.items():
                self.assert_is_sent({"model": record._name, "record_id": record.id}, flow)

    def test_it_shows_only_the_inspectors_own_history(self):
        self.llm.default = say("Noted.")
        own, other = (self.brain(user).chat("My secret")["conversation_id"] for user in (self.admin, self.user))
        self.assert_is_sent(GROUPED, "assistant", own)
        self.assertIn("My secret", self.explain(GROUPED, conversation_id=own)["prompt"])
        for user in (self.admin, self.user):
            self.assertNotIn("My secret", self.explain(GROUPED, user=user, conversation_id=other)["prompt"])

    def test_the_request_is_shown_before_a_model_is_connected(self):
        self.configure(compact_prompt="1", base_url=False, api_key=False)
        self.assertTrue(self.explain(GROUPED, "Summarise these")["prompt"].endswith("Q: Summarise these"))
