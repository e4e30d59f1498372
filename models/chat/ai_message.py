from typing import Any

from odoo import fields, models

from ...core.chat import markdown
from ...core.flow import Json
from ...core.llm.history import with_all_results
from ...core.location.prompt import delimit
from ...core.text import storable

MAX_HISTORY_EXCHANGES = 20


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
    is_draft = fields.Boolean(help="Text of an answer that is still coming, or was interrupted.")
    has_new_figures = fields.Boolean(help="The answer has a figure that the model was not given with the question.")
    location = fields.Json(help="Where a question was asked.")
    step = fields.Json(help="What the user sees of a tool's result: a label, a source and links.")
    error = fields.Text(help="Why a question got no answer.")
    question_id = fields.Many2one("ai.message", ondelete="cascade", index="btree_not_null")
    reply_ids = fields.One2many("ai.message", "question_id")
    turn_ids = fields.One2many("ai.turn", "question_id", groups=fields.NO_ACCESS)
    change_ids = fields.One2many("ai.change", "question_id")

    _by_conversation = models.Index("(conversation_id, role, id)")

    def _if_retried(self, text: str) -> Any:
        """This question, if sending ``text`` again can continue it: it is the same and nothing came after it."""
        return self if self and self.content == text and self.conversation_id._questions(1) == self else None

    def _reopen(self) -> Any:
        self.error = False
        return self

    def _reply(self, message: Json, step: Json | None = None) -> None:
        if not self:
            return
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

    def _history(self) -> tuple[list[Json], list[Json]]:
        """The exchanges before this question, and what earlier attempts at it have done."""
        earlier = self.conversation_id._questions(MAX_HISTORY_EXCHANGES, before=self.id)[::-1]
        messages = []
        for question in earlier:
            messages += [question._as_earlier_question(self), *(reply._as_message() for reply in question.reply_ids)]
        resumed = [reply._as_message() for reply in self.reply_ids if not reply.is_draft]
        return with_all_results(messages), with_all_results(resumed)

    def _as_message(self) -> Json:
        message = {"role": self.role, "content": self.content or ""}
        if self.tool_calls:
            return {**message, "content": self.content or None, "tool_calls": self.tool_calls}
        return {**message, "tool_call_id": self.tool_call_id} if self.tool_call_id else message

    def _as_earlier_question(self, current: Any) -> Json:
        """Marked where it was asked elsewhere, or its "this" would be taken for today's record."""
        place = self.location or {}
        if self.conversation_id.res_model or place == (current.location or {}):
            return self._as_message()
        where = " ".join(str(part) for part in (place.get("label"), *place.get("facets", ())) if part)
        return {"role": "user", "content": f"[Asked on another screen: {delimit(where)}]\n{self.content}"}

    def _exchanges(self) -> list[Json]:
        """Each question with what became of it, as the panel shows it."""
        return [question._exchange() for question in self]

    def _exchange(self) -> Json:
        steps = [reply.step for reply in self.reply_ids if reply.step]
        text = "\n\n".join(reply.content for reply in self.reply_ids if reply.role == "assistant" and reply.content)
        links = {name: url for step in steps for name, url in step["links"].items()}
        sources = list({str(step["source"]): step["source"] for step in steps if step["source"]}.values())
        # sudo: the turn's state and key are the asker's to know, but the model is closed to users
        turn = self.sudo().turn_ids[:1]
        interrupted = turn.state == "running" and not turn._is_alive() or turn.error_code == "interrupted"
        return {
            "id": self.id,
            "key": turn.key or None,
            "question": self.content,
            "place": (self.location or {}).get("label"),
            "state": "failed" if interrupted else turn.state or "done",
            "error": self.env._("The answer was interrupted. Try again.") if interrupted else self.error or None,
            "text": text,
            "html": markdown.render(text, links),
            "steps": [{"label": step["label"], "failed": step["failed"]} for step in steps],
            "sources": sources,
            "is_unsourced": not sources and any(self.reply_ids.mapped("has_new_figures")),
            "changes": [change._as_json() for change in self.change_ids],
        }
