from typing import Any

from odoo import fields, models

from ...core.flow import Json
from ...core.text import storable


class AiMessage(models.Model):
    """A message in the provider's own form. A user's message, the question, heads the exchange that follows it."""

    _name = "ai.message"
    _description = "SAM Message"
    _order = "id"

    conversation_id = fields.Many2one("ai.conversation", required=True, ondelete="cascade")
    role = fields.Selection([("user", "User"), ("assistant", "Assistant"), ("tool", "Tool")], required=True)
    content = fields.Text()
    tool_calls = fields.Json()
    tool_call_id = fields.Char()
    reasoning = fields.Json(help="What the provider of this message wants back with it. It is never shown.")
    is_draft = fields.Boolean(help="Text of an answer that is still coming, or was interrupted.")
    has_new_figures = fields.Boolean(help="Version 1's warning that an answer has a figure and no query.")
    verdict = fields.Json(help="Which figures of an answer are supported, and which are not.")
    memo = fields.Json(help="What a flow keeps of an answer for its next turn.")
    location = fields.Json(help="Where a question was asked.")
    step = fields.Json(help="What the user sees of a tool's result: a label, a source, links and parts.")
    error = fields.Text(help="Why a question got no answer.")
    question_id = fields.Many2one("ai.message", ondelete="cascade", index="btree_not_null")
    reply_ids = fields.One2many("ai.message", "question_id")
    turn_ids = fields.One2many("ai.turn", "question_id", groups=fields.NO_ACCESS)
    change_ids = fields.One2many("ai.change", "question_id")

    _by_conversation = models.Index("(conversation_id, role, id)")

    def _if_retried(self, text: str) -> Any:
        """This question, if sending ``text`` again can continue it: it is the same and nothing came after it."""
        return self if self and self.content == text and self.conversation_id._questions(1) == self else self.browse()

    def _reopen(self) -> Any:
        self.error = False
        return self

    def _reply(self, message: Json, step: Json | None = None) -> None:
        if not self:
            return
        # What was said before a stop is kept until other words replace it.
        if message["role"] == "assistant" and (message["content"] or not message.get("tool_calls")):
            self.reply_ids.filtered("is_draft").unlink()
        content = storable(message["content"] or "")
        self.create(
            {
                **message,
                "content": content,
                "step": step,
                "conversation_id": self.conversation_id.id,
                "question_id": self.id,
            }
        )

    def _keep_draft(self, text: str) -> None:
        if not self or not text:
            return
        if draft := self.reply_ids.filtered("is_draft"):
            draft.content = text
        else:
            self._reply({"role": "assistant", "content": text, "is_draft": True})
