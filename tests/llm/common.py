from odoo.exceptions import UserError

from ...core.llm import client
from ...core.llm.client import Client, outcome
from ...core.llm.types import Prompt
from ..common import SamCase
from ..scripted_model import API_KEY, tool_results

BELGIUM = {"model": "res.country", "domain": [["code", "=", "BE"]], "fields": ["code"]}
FRANCE = {"model": "res.country", "domain": [["code", "=", "FR"]], "fields": ["code"]}
HELLO = [{"role": "user", "content": "Hello"}]


class ProviderCase(SamCase):
    def setUp(self):
        super().setUp()
        self.patch(client, "BACKOFF_SECONDS", 0.01)
        # What a model refused is remembered by endpoint and name, and ports are reused.
        self.configure(model=self.id())

    def answer(self, *script, conversation_id=None):
        self.llm.script(*script)
        return self.brain().chat("Hello", None, conversation_id)["message"]

    def failure(self, *script):
        # Not assertRaises, which in Odoo rolls back what the turn stored.
        try:
            self.answer(*script)
        except UserError as error:
            self.assertNotIn(API_KEY, str(error))
            conversation = self.env["ai.conversation"].with_user(self.user).search([], limit=1)
            self.assertEqual(conversation.message_ids[0].content, "Hello")
            return str(error)
        self.fail("The turn did not fail")

    def codes(self):
        return [result["records"][0]["code"] for result in tool_results(self.llm.requests[-1])]

    def converse(self, *script):
        """A conversation's first exchange. Returns its id."""
        self.llm.script(*script)
        return self.brain().chat("Hello")["conversation_id"]

    def new_client(self):
        """As each turn has one."""
        return Client(self.env["ai.settings"]._endpoint(self.env["ai.flow.assistant"]), 120)

    def complete(self, *script, messages=HELLO, **parameters):
        self.llm.script(*script)
        return outcome(self.new_client().complete(Prompt(messages, parameters=parameters)))

    def ask(self, shape, *script):
        self.llm.script(*script)
        return outcome(self.new_client().ask(Prompt(HELLO), shape, lambda answer: answer))
