import json

from odoo.tests import tagged

from ...core.chat.summary import summarise
from ...core.llm import history
from ...core.text import estimate_tokens
from ..common import SamCase
from ..scripted_model import call, say, tool_results


@tagged("post_install", "-at_install", "sam_once")
class TestLongConversations(SamCase):
    def test_the_first_message_still_holds_at_the_sixtieth(self):
        self.configure(history_budget=1000, turns_per_hour=0)
        self.llm.default = say("Answer " * 60)
        said = {1: "Can you always leave out Deco Addict?", 7: "From now on, answer in euros. What is open?"}
        conversation_id = None
        for number in range(1, 61):
            message = said.get(number, f"How many orders came in during week {number}, and from whom?")
            conversation_id = self.brain().chat(message, None, conversation_id)["conversation_id"]
        system, *messages = self.llm.requests[-1]["messages"]
        self.assertRegex(system["content"], "leave out Deco Addict.*\n.*answer in euros")
        self.assertLess(history.estimate_size(messages[:-1]), 1000)
        oldest_kept = int(messages[0]["content"].split("week ")[1][:2])
        self.assertIn(f"week {oldest_kept - 1},", system["content"])
        self.assertNotIn(f"week {oldest_kept},", system["content"])

    def test_old_results_shrink_before_an_exchange_is_dropped(self):
        self.configure(history_budget=2000)
        conversation_id = None
        for number in range(4):
            self.llm.script(
                call("odoo_search", {"model": "res.country", "fields": ["code"], "limit": 40}), say("Here.")
            )
            conversation_id = self.brain().chat(f"Question {number}", None, conversation_id)["conversation_id"]
        request = self.llm.requests[-2]
        self.assertEqual(request["messages"][1]["content"], "Question 0")
        results = tool_results(request)
        self.assertEqual(["records" in result for result in results], [False, False, True])
        self.assertEqual(results[0]["total"], results[2]["total"])

    def test_a_pasted_list_does_not_crowd_out_the_rest(self):
        pasted = "\n".join(["Check these names.", *(f"Company number {number}" for number in range(500))])
        summary = summarise(["Hello", "Never show margins.", pasted], 150)
        self.assertEqual(json.loads(summary.splitlines()[2]), "Never show margins.")
        self.assertLess(estimate_tokens(summary), 200)
