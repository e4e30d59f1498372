from datetime import timedelta
from unittest.mock import patch

from odoo import fields

from ...models.chat.questions import ai_sam_question_schedule
from ..scripted_model import call, say


class QuestionsMixin:
    def panel(self, user=None):
        return self.env["ai.panel"].with_user(user or self.user)

    def save(self, user=None, tool="odoo_search", arguments=None, **values):
        arguments = arguments or {"model": "res.partner", "domain": [["ref", "=", "WATCHED"]], "fields": ["city"]}
        values = {"name": "Watched", "tool": tool, "arguments": arguments, **values}
        return self.env["ai.sam.question"].with_user(user or self.user).create(values)

    def pin(self, question, tool, arguments, screen=None, user=None):
        self.llm.script(call(tool, arguments), say("Here."))
        [offer] = self.brain(user).chat(question, screen)["exchange"]["pins"].values()
        state = self.panel(user).pin(offer["id"])
        return self.env["ai.sam.question"].with_user(user or self.user).browse(state["question_id"])

    def names(self, question):
        table = next((part for part in question.run() if part["type"] == "table"), {"rows": []})
        return sorted(row[0]["text"] for row in table["rows"])

    def watched(self, *names, **values):
        return self.env["res.partner"].create([{"name": name, "ref": "WATCHED", **values} for name in names])

    def run_due(self, questions=None, quick_seconds=60):
        """The messages of one call of the cron, after ``questions`` have come due."""
        for question in questions or ():
            question.write({"next_run": fields.Datetime.now() - timedelta(minutes=1), "pattern": question.pattern})
        last = self.env["mail.message"].search([], order="id desc", limit=1).id or 0
        with patch.object(ai_sam_question_schedule, "QUICK_SECONDS", quick_seconds):  # on a busy machine none is quick
            self.env["ai.sam.question"]._run_due()
        return self.env["mail.message"].search([("id", ">", last)], order="id")
