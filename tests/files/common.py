from ..scripted_model import call, say, tool_results


def assert_is_the_contract(case, text):
    clauses = r"Article 4 Payment\s[-\s]*4\.1 Thirty days\nPrice ~~100~~ 90\[\^1\]\s[-\s]*4\.2 Late fee"
    case.assertRegex(text, clauses)
    case.assertRegex(text, r"\| Desk \| Oak \| 120 \|\n(.*--.*\n)?\|  \| Pine \| 80 \|\n\| Both \|  \| 200 \|")
    case.assertRegex(text, r"IBAN BE71\n\[\^1\]: Without tax")


class AskMixin:
    def ask(self, tool, arguments, text="Here.", user=None, screen=None):
        """An answer that makes one call."""
        self.llm.script(call(tool, arguments), say(text))
        return self.brain(user).chat("Show me", screen)

    def last_result(self):
        return tool_results(self.llm.requests[-1])[-1]
