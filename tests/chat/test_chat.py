import os
from datetime import timedelta
from unittest.mock import patch

from odoo import fields
from odoo.exceptions import AccessError, UserError
from odoo.tests import new_test_user, tagged
from odoo.tools import SQL

from ...core.chat import markdown
from ..common import SamCase
from ..scripted_model import Answer, call, say, tool_call, tool_results


@tagged("post_install", "-at_install")
class TestChat(SamCase):
    def chat(self, text="Hello", context=None, conversation_id=None, user=None):
        self.llm.script(say("Answer"))
        return self.brain(user).chat(text, context, conversation_id)["conversation_id"]

    def test_the_prompt_and_tools_come_from_the_location(self):
        context = {"model": "res.country"}
        self.chat(context=context)
        section = self.brain().gather_context(context)["location_knowledge"]["prompt_section"]
        self.assertIn(section, self.llm.requests[0]["messages"][0]["content"])
        self.assertEqual(self.llm.requests[0]["tools"], self.brain().get_tools(context))

    def test_the_answer_is_asked_for_in_the_users_language(self):
        self.env["res.lang"]._activate_lang("fr_FR")
        self.user.lang = "fr_FR"
        self.assertIn("Answer in French", self.brain().with_context(lang=None)._build_system_prompt({}))

    def test_tool_errors_go_to_the_model(self):
        def compute(records):
            records.env.cr.execute(SQL("SELECT 1 / 0"), log_exceptions=False)

        broken = {"model": "res.partner", "ids": self.user.partner_id.ids, "fields": ["company_type"]}
        self.llm.script(call("odoo_read", {"model": "res.partner", "ids": [999_999]}), call("odoo_read", broken))
        with patch.object(self.registry["res.partner"], "_compute_company_type", compute):
            conversation_id = self.chat()
        self.assertEqual([list(result) for result in tool_results(self.llm.requests[-1])], [["error"], ["error"]])
        self.assertEqual(self.chat("More", None, conversation_id), conversation_id)

    def test_earlier_calls_are_sent_in_native_form(self):
        calls = [tool_call("odoo_search", {"model": model, "limit": 1}) for model in ("res.country", "res.lang")]
        self.llm.script(Answer(calls=calls))
        self.chat("Second", None, self.chat("First"))
        messages = self.llm.requests[-1]["messages"]
        self.assertEqual(
            [m["role"] for m in messages], ["system", "user", "assistant", "tool", "tool", "assistant", "user"]
        )
        self.assertEqual(messages[2]["tool_calls"], calls)

    def test_history_keeps_to_its_budget(self):
        self.configure(history_budget=150)
        conversation_id = None
        for number in range(4):
            conversation_id = self.chat(f"Q{number} " + "word " * 60, None, conversation_id)
        self.assertEqual(
            [m["content"][:2] for m in self.llm.requests[-1]["messages"][1:]], ["Q1", "An", "Q2", "An", "Q3"]
        )

    def test_this_is_the_record_that_is_open_now(self):
        first, second = self.env["res.partner"].create([{"name": "First Firm"}, {"name": "Second Firm"}])
        conversation_id = self.chat("Summarise this", {"model": "res.partner", "record_id": first.id})
        self.chat("Summarise this", {"model": "res.partner", "record_id": second.id}, conversation_id)
        system, earlier, _answer, question = (message["content"] for message in self.llm.requests[-1]["messages"])
        self.assertEqual(("Second Firm" in system, "First Firm" in system), (True, False))
        self.assertTrue(question.startswith("Summarise this\n"), question)
        self.assertRegex(earlier, "another screen.*First Firm")
        page = self.env["ai.panel"].with_user(self.user).load_conversation(conversation_id)
        self.assertEqual(
            [exchange["place"] for exchange in page["exchanges"]], ["Contact First Firm", "Contact Second Firm"]
        )

    def test_a_conversation_is_its_owners_alone(self):
        conversation = self.env["ai.conversation"].browse(self.chat("My secret"))
        admin = new_test_user(self.env, "sam_admin", groups="base.group_system")
        for model in ("ai.conversation", "ai.message"):
            self.assertFalse(self.env[model].with_user(admin).search([]))
        panel = self.env["ai.panel"].with_user(admin)
        self.assertIsNone(panel.load_conversation(conversation.id))
        self.assertEqual(panel.list_conversations("secret")["conversations"], [])
        with self.assertRaisesRegex(UserError, "not yours"):
            self.brain(admin).chat("Go on", None, conversation.id)
        self.assertNotIn("secret", str(self.env["ai.turn"].with_user(admin).search_read([])))
        with self.assertRaises(AccessError):
            conversation.with_user(self.user).user_id = admin
        with self.assertRaises(AccessError):
            conversation.message_ids.with_user(self.user).content = "Forged"

    def test_history_is_searched_and_paged(self):
        self.configure(turns_per_hour=0)
        wanted = self.chat("About apples")
        self.chat("About pears")
        for number in range(31):
            self.chat(f"Plums {number}", None, wanted)
        panel = self.env["ai.panel"].with_user(self.user)
        self.assertEqual([found["id"] for found in panel.list_conversations("plums 7")["conversations"]], [wanted])
        page = panel.load_conversation(wanted)
        older = panel.load_conversation(wanted, page["exchanges"][0]["id"])
        self.assertEqual((page["has_more"], older["has_more"]), (True, False))
        self.assertEqual([exchange["question"] for exchange in older["exchanges"]], ["About apples", "Plums 0"])

    def test_bad_messages_are_refused_before_the_model(self):
        for message, cause in (
            (None, "must be text"),
            ("  ", "not empty"),
            (["x"], "must be text"),
            ("x" * 20_001, "longer"),
        ):
            with self.assertRaisesRegex(UserError, cause):
                self.brain().chat(message)
        self.assertEqual(self.llm.requests, [])
        self.llm.script(say("Odd \x00 too"))
        self.assertEqual(self.brain().chat("Odd \x00 \ud800", "not a dict")["message"], "Odd \ufffd too")

    def test_only_sam_users_chat(self):
        self.env.ref("base.group_user").implied_ids -= self.env.ref("ai_sam_base.group_sam_user")
        for user in (self.user, new_test_user(self.env, "sam_portal", groups="base.group_portal")):
            with self.assertRaisesRegex(UserError, "no access"):
                self.brain(user).chat("Hello")

    def test_nothing_is_called_until_a_model_is_connected(self):
        self.configure(base_url=False, api_key=False)
        with (
            patch.dict(os.environ, OPENAI_API_KEY="", OPENAI_BASE_URL=""),
            self.assertRaisesRegex(UserError, "Settings"),
        ):
            self.brain().chat("Hello")

    def test_usage_is_recorded_and_limited(self):
        self.llm.script(call("odoo_schema", {"model": "res.lang"}))
        self.chat(context={"model": "res.partner"})
        turn = self.env["ai.turn"].search([], limit=1)
        self.assertRecordValues(
            turn, [{"user_id": self.user.id, "domain": "contacts", "state": "done", "tool_calls": 1}]
        )
        self.assertEqual((turn.tokens > 1000, 0 < turn.latency <= turn.duration), (True, True))
        self.configure(turns_per_hour=1)
        with self.assertRaisesRegex(UserError, "1 messages an hour. Try again in"):
            self.brain().chat("Again")
        self.configure(turns_per_hour=0, tokens_per_day=turn.tokens)
        with self.assertRaisesRegex(UserError, "tokens for today"):
            self.brain().chat("Again")
        self.assertTrue(self.chat(user=self.env.ref("base.user_admin")))

    def test_old_conversations_are_cleaned_up_but_not_their_usage(self):
        old, recent = (self.env["ai.conversation"].browse(self.chat()) for _each in range(2))
        old.last_date = fields.Datetime.now() - timedelta(days=91)
        self.configure(retention_days=0)
        old._gc_conversations()
        self.assertTrue(old.exists())
        self.configure(retention_days=90)
        old._gc_conversations()
        self.env["ai.turn"]._gc_usage()
        self.assertEqual((old | recent).exists(), recent)
        self.assertEqual(self.env["ai.turn"].search_count([("user_id", "=", self.user.id)]), 2)

    def test_markdown_neither_runs_nor_loads_anything(self):
        hostile = (
            "<script>x</script> <img src=x> ![a](https://h.example/a.png) [b](javascript:x) "
            "[c](/odoo/action-5) [d](//h.example)"
        )
        html = markdown.render(f"{hostile} <i>Name</i>\n\n|a|\n|-|\n|`b`|", {"<i>Name</i>": "/odoo/res.partner/1"})
        self.assertNotRegex(html, r'<script|<img|<i>|href="(javascript|/odoo/action|//)')
        self.assertRegex(html, r'(?s)<a href="/odoo/res.partner/1">&lt;i&gt;Name.*<table>.*<code>b')
