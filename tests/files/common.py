import json

from ..scripted_model import call, say


class AskMixin:
    def answer(self, tool, user=None, screen=None, **arguments):
        """The parts of an answer that made one call, and that call's result."""
        self.llm.script(call(tool, arguments), say("Here."))
        parts = self.brain(user).chat("Show me", screen)["parts"]
        return parts, json.loads(self.llm.requests[-1]["messages"][-1]["content"])
