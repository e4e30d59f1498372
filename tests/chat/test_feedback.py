import json

from odoo.exceptions import AccessError, UserError
from odoo.tests import new_test_user, tagged

from ..common import SamCase
from ..scripted_model import call, say

QUESTION = "How many of my contacts are companies?"


@tagged("post_install", "-at_install")
class TestFeedback(SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.manager = new_test_user(cls.env, "sam_manager", groups="ai_sam_base.group_sam_manager")
        owners = [(cls.user, True), (cls.user, False), (cls.manager, True), (cls.manager, True)]
        cls.env["res.partner"].create([{"name": "x", "user_id": u.id, "is_company": flag} for u, flag in owners])

    def report(self, screen=None, **arguments):
        self.llm.script(say("A secret."), call("odoo_aggregate", {"model": "res.partner", **arguments}), say("Some."))
        earlier = self.brain().chat("Something private", screen)
        done = self.brain().chat(QUESTION, screen, earlier["conversation_id"])
        self.assertFalse(self.env["ai.sam.feedback"].search([]))
        with self.assertRaises(UserError):
            self.env["ai.panel"].with_user(self.manager).send_feedback(done["exchange"]["id"])
        for _click in range(2):
            self.env["ai.panel"].with_user(self.user).send_feedback(done["exchange"]["id"], "It counts people")
        return self.env["ai.sam.feedback"].with_user(self.manager).search([]).ensure_one()

    def corrected(self):
        feedback = self.report(domain=[["user_id", "=", self.user.id]])
        arguments = json.loads(feedback.arguments)
        arguments["domain"].append(["is_company", "=", True])
        feedback.arguments = json.dumps(arguments)
        feedback.action_verify()
        return feedback

    def asks_the_model(self, question, screen=None):
        self.llm.script(say("Hm."))
        self.assertEqual(self.brain().chat(question, screen)["message"], "Hm.")
        return self.llm.requests[-1]["messages"][-1]["content"]

    def test_only_that_exchange_goes_and_only_to_administrators(self):
        feedback = self.report()
        self.assertRecordValues(feedback, [{"name": QUESTION, "answer": "Some.", "comment": "It counts people"}])
        self.assertNotRegex(str(feedback.read()), "private|secret")
        with self.assertRaises(AccessError):
            feedback.with_user(self.user).read(["name"])
        self.assertIn(
            "Access refused", self.brain(self.manager).call_tool("odoo_search", {"model": feedback._name})["error"]
        )

    def test_a_like_question_gets_the_verified_query_and_no_model(self):
        feedback = self.corrected()
        self.assertIn("2", feedback.action_try()["params"]["message"].splitlines())
        for is_small, user, count in (("False", self.user, 1), ("True", self.manager, 2)):
            self.configure(compact_prompt=is_small)
            done = self.brain(user).chat("please, how many of my contacts are companies")
            self.assertTrue(done["message"].endswith(f"**{count}**"), done["message"])
            self.assertIn("An administrator verified", done["parts"][0]["verified"])

    def test_a_near_question_only_gets_it_suggested(self):
        self.corrected()
        self.assertIn("is_company", self.asks_the_model("How many of my contacts are not companies?"))
        self.assertNotIn("is_company", self.asks_the_model("Which countries use the euro?"))

    def test_an_edit_or_an_exclusion_ends_its_use(self):
        feedback = self.corrected()
        feedback.wordings = "My firms?"
        self.asks_the_model(QUESTION)
        feedback.action_verify()
        self.assertTrue(self.brain().chat("my firms")["message"].endswith("**1**"))
        field = self.env["ir.model.fields"]._get("res.partner", "is_company")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.assertNotIn("is_company", self.asks_the_model(QUESTION))

    def test_a_term_must_mean_what_it_meant_to_the_administrator(self):
        values = {"name": "firm", "model_id": self.ref("base.model_res_partner"), "domain": "[('is_company', '=', 1)]"}
        term = self.env["ai.sam.term"].create(values | {"user_id": self.manager.id})
        feedback = self.report()
        query = {"model": "res.partner", "terms": ["firm"], "scope": "all"}
        feedback.arguments = json.dumps(query)
        self.assertRaisesRegex(UserError, "Only you have the term", feedback.action_verify)
        term.user_id = False
        feedback.action_verify()
        self.assertTrue(self.brain().chat(QUESTION)["parts"][0]["verified"])
        term.create(values | {"user_id": self.user.id, "domain": "[('is_company', '=', False)]"})
        self.llm.script(call("odoo_aggregate", query), say("Hm."))
        done = self.brain().chat(QUESTION)
        self.assertEqual((done["message"], done["parts"][0].get("verified")), ("Hm.", None))
        self.assertTrue(self.brain(self.manager).chat(QUESTION)["parts"][0]["verified"])
        term.domain = "[('name', '=', 'x')]"
        self.llm.script(say("Hm."))
        self.assertEqual(self.brain(self.manager).chat(QUESTION)["message"], "Hm.")

    def test_what_was_asked_on_a_record_does_not_answer_on_another(self):
        own, other = ({"model": "res.partner", "record_id": one.partner_id.id} for one in (self.user, self.manager))
        self.report(own, domain=[["id", "=", own["record_id"]]]).action_verify()
        self.assertTrue(self.brain().chat(QUESTION, own)["parts"][0]["verified"])
        self.asks_the_model(QUESTION, other)

    def test_a_query_that_fails_or_would_go_stale_is_not_verified(self):
        feedback = self.report()
        dated = '{"model": "res.partner", "domain": [["create_date", ">=", "2026-01-01"]]}'
        for values, message in (
            ({"arguments": "{"}, "one JSON object"),
            ({"arguments": '{"model": "res.nope"}'}, "no model"),
            ({"arguments": dated, "name": "New contacts this year"}, "fixed day 2026-01-01"),
        ):
            feedback.write(values)
            self.assertRaisesRegex(UserError, message, feedback.action_verify)
