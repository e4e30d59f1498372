import json

from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, fail, say, tool_results


@tagged("post_install", "-at_install", "sam_once")
class TestPanel(SamHttpCase):
    def setUp(self):
        super().setUp()
        self.authenticate("sam_user", "sam_user")
        self.panel = self.env["ai.panel"].with_user(self.user)
        self.zetas = self.env["res.partner"].create([{"name": f"Zeta {n}", "ref": "sam"} for n in range(3)])

    def post(self, **body):
        lines = self.url_open("/sam/chat", json=body, timeout=60).text.splitlines()
        return [json.loads(line[6:]) for line in lines if line.startswith("data: ")][-1]

    def test_a_retry_is_about_the_rows_and_ticks_of_its_question(self):
        screen = {"model": "res.partner", "search_domain": [["ref", "=", "sam"]], "selected_ids": self.zetas[:2].ids}
        searches = [call("odoo_search", {"model": "res.partner", "scope": scope}) for scope in ("screen", "selection")]
        self.llm.script(fail(400, "No"), *searches, say("Done"))
        self.post(message="How many?", key="k", context_data=screen)
        self.post(message="How many?", key="k", context_data={"model": "res.partner"})
        self.assertEqual([result["total"] for result in tool_results(self.llm.requests[-1])], [3, 2])

    def test_a_retry_takes_only_the_edits_of_its_own_form(self):
        self.llm.default = fail(400, "No")
        for record, city in ((self.zetas[0], "Lille"), (self.zetas[0], "Ghent"), (self.zetas[1], "Turin")):
            form = {"model": "res.partner", "record_id": record.id, "unsaved": {"city": city}}
            self.post(message="Where?", key="k", context_data=form)
        prompts = [request["messages"][0]["content"] for request in self.llm.requests]
        cities = [[city for city in ("Lille", "Ghent", "Turin") if city in prompt] for prompt in prompts]
        self.assertEqual(cities, [["Lille"], ["Ghent"], []])

    def test_an_unknown_filter_stays_unknown_when_it_is_asked_again(self):
        self.llm.script(say("Unsure"))
        done = self.post(message="How many?", context_data={"model": "res.partner", "search_domain": "nonsense"})
        context = self.panel.load_conversation(done["conversation_id"])["exchanges"][-1]["context_data"]
        self.assertEqual(self.panel.describe_screen(context)["details"], [])

    def test_a_retry_that_queries_and_fails_keeps_the_earlier_text(self):
        self.llm.script(fail(400, "No"), call("odoo_search", {"model": "res.lang"}), fail(400, "No"), say("Whole"))
        conversation = self.env["ai.conversation"].browse(self.post(message="Hi", key="k")["conversation_id"])
        conversation.message_ids.sudo().turn_ids._keep_draft("Half")
        for expected in ("Half", "Whole"):
            self.post(message="Hi", key="k")
            self.assertEqual(self.panel.load_conversation(conversation.id)["exchanges"][-1]["text"], expected)

    def test_history_is_searched_literally_and_lists_no_empty_conversation(self):
        self.llm.default = say("Yes")
        for message in ("Is 5% right?", "Is a_b right?", "Is a\\b right?"):
            self.brain().chat(message)
        self.panel.start_conversation("Never sent, right?", {})
        for search, count in (("%", 1), ("_", 1), ("\\", 1), ("right", 3), ("", 3)):
            self.assertEqual(len(self.panel.list_conversations(search)["conversations"]), count, search)

    def test_history_is_searched_by_place_and_without_accents(self):
        self.llm.default = say("Yes")
        self.brain().chat("Is it paid?", {"model": "res.partner", "record_id": self.zetas[1].id})
        for message in ("La Réunion de demain", "Søren in Lodz", "会議はいつ"):
            self.brain().chat(message)
        for search in ("zeta 1", "reunion", "demain ", "RÉUNION", "soren", "Łódź", "会議"):
            self.assertEqual(len(self.panel.list_conversations(search)["conversations"]), 1, search)
        self.assertEqual(self.panel.list_conversations("Zeta 2")["conversations"], [])
