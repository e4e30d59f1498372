from ..scripted_model import call, say, tool_results


class AskMixin:
    def ask(self, tool, arguments, text="Here.", user=None, screen=None):
        """An answer that makes one call."""
        self.llm.script(call(tool, arguments), say(text))
        return self.brain(user).chat("Show me", screen)

    def last_result(self):
        return tool_results(self.llm.requests[-1])[-1]
