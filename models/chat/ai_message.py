import json
from typing import Any

from odoo import fields, models

from ...core.flow import Json
from ...core.location.place import as_context
from ...core.text import json_object, storable
from ...core.tools.arguments import decoded
from ...core.tools.context import ToolContext

# The tools whose call can be kept and run again.
QUERY_TOOLS = [
    ("odoo_search", "List"),
    ("odoo_aggregate", "Count or Sum"),
    ("odoo_analyze", "Analysis"),
    ("odoo_report", "Report"),
]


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

    def _tool_context(self) -> ToolContext:
        """For a call on the screen of this question. No model takes part, so no limit applies."""
        screen = self.env["ai.location.resolver"]._locate(as_context(self.location or {}))
        return self.env["ai.toolbox"]._tool_context(screen, is_admitted=True)

    def _part(self, part_type: str) -> Json:
        """The first of this type that this tool's reply shows, or an empty one."""
        return next((part for part in (self.step or {}).get("parts", ()) if part["type"] == part_type), {})

    def _call(self) -> Json:
        """That of this tool's reply. The nearest before it: some servers give the calls of every round the same ids."""
        earlier = [message for message in self.question_id.reply_ids if message.id < self.id]
        calls = (call for message in reversed(earlier) for call in message.tool_calls or ())
        return next((call["function"] for call in calls if call["id"] == self.tool_call_id), {})

    def _query_as_called(self) -> Json | None:
        """The ``tool`` and ``arguments`` of a query that worked."""
        call = self._call() if self.step and not self.step["failed"] else {}
        if call.get("name") not in dict(QUERY_TOOLS) or not (given := json_object(call["arguments"])):
            return None
        arguments = {key: value for key, value in given.items() if value is not None}
        if "tables" in arguments:
            arguments["tables"] = decoded(arguments["tables"])
        return {"tool": call["name"], "arguments": arguments}

    def _query(self) -> Json | None:
        """With each scope as the tool took it."""
        if not (called := self._query_as_called()):
            return None
        arguments, result = called["arguments"], json.loads(self.content)
        for name, query in arguments.get("tables", {"": arguments}).items():
            if scope := result.get("tables", {}).get(name, result).get("scope"):
                query["scope"] = scope
        return called

    def _open(self, files: Any) -> None:
        """For a question that a turn is about to answer, for the first time or again."""
        if not self:
            return
        if self.error:
            self.error = False
        if self.conversation_id.last_date < self["create_date"]:
            self.conversation_id.last_date = self["create_date"]
        files._send_with(self)

    def _reply(self, exchange: Json, *messages: Json) -> None:
        if not exchange:
            return
        rows = [{**one, **exchange, "content": storable(one["content"] or "")} for one in messages]
        # sudo: users only read messages, so that nobody can forge what the model is shown
        question = self.sudo().browse(exchange["question_id"])
        # What was said before a stop is kept until other words replace it.
        if rows[0]["role"] == "assistant" and (rows[0]["content"] or not rows[0].get("tool_calls")):
            drafts = question.reply_ids.filtered("is_draft")
            # Replies are read in the order of their ids, so only the last one can be written over.
            if last := drafts & question.reply_ids[-1:]:
                last.write({"is_draft": False, "verdict": None, **rows.pop(0)})
            (drafts - last).unlink()
        question.create(rows)
