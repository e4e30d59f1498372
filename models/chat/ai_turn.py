from typing import Any

from odoo import fields, models

from ...core.flow import Brief, Change, Json, Request, TurnError
from ...core.location.screen import Screen
from ...core.turns.turn import Turn
from ..turns.failures import explain_failure
from .history import history_of


class AiTurn(models.Model):
    """A turn as the answer to a message."""

    _inherit = "ai.turn"

    # Nobody's to read: a link would show the conversation's name.
    conversation_id = fields.Many2one("ai.conversation", index="btree_not_null", groups=fields.NO_ACCESS)
    question_id = fields.Many2one("ai.message", index="btree_not_null", groups=fields.NO_ACCESS)
    is_stored = fields.Boolean(help="Unset for a stateless turn, which has no conversation.")

    _one_per_conversation = models.UniqueIndex("(conversation_id) WHERE state = 'running' AND slot_pool IS NOT NULL")

    def _flow(self, company_ids: list[int] | None = None) -> Any:
        return self.env["ai.location.resolver"]._user_env(company_ids)[f"ai.flow.{self._own().flow}"]

    def _prepare(self, request: Request, screen: Screen) -> tuple[type, Any]:
        flow, question = self._flow(screen.company_ids), self._own().question_id
        history, resumed = history_of(question) if question else ([], [])
        introspection = self.env["ai.location.introspector"]._describe(screen)
        message_count, record_id = 1, None
        if question and flow._record_model:
            message_count = question.conversation_id._count_questions()
            record_id = flow._find_record(introspection["location"])
        profile = self.env["ai.settings"]._profile()
        brief = Brief(
            request, introspection, history, message_count, record_id, profile, screen, resumed, question.id or None
        )
        return type(flow), flow._prepare(brief)

    def _may_go_on(self) -> bool:
        has_lost_its_conversation = self.is_stored and not self.question_id
        return super()._may_go_on() and not has_lost_its_conversation

    def _pulse(self, turn: Turn) -> Any:
        row = super()._pulse(turn)
        row.question_id._keep_draft(turn.unsaved_text)
        return row

    def _finish(self, turn: Turn, plan: Any, answer: Any) -> list[Json]:
        row = self._hold()
        outcome = self._flow((row.question_id.location or {}).get("company_ids"))._apply(plan, answer)
        row.write({**self._usage(turn), "state": "done"})
        reply = {"role": "assistant", "content": outcome.message, "verdict": outcome.verdict, "memo": outcome.memo}
        row.question_id._reply({**reply, "reasoning": turn.client.reasoning})
        changes = row._keep_change(outcome.change)
        return [*changes, row._done_event({"message": outcome.message, **outcome.data})]

    def _keep_change(self, change: Change | None, tool: str | None = None) -> list[Json]:
        if not (kept := self.env["ai.change"]._keep(change, self.flow, tool)):
            return []
        kept.question_id = self.question_id
        return [{**kept._as_json(), "type": "changed"}]

    def _done_event(self, data: Json) -> Json:
        exchange = self.env["ai.exchange"]._of(self.question_id) if self.question_id else {}
        return {
            "message": exchange.get("text", ""),
            "parts": exchange.get("parts", []),
            "unverified": exchange.get("unverified", []),
            "conversation_id": self.conversation_id.id or None,
            "exchange": exchange or None,
            "usage": {"tokens": self.tokens, "tool_calls": self.tool_calls},
            **data,
            "type": "done",
        }

    def _fail(self, turn: Turn, error: Exception) -> Json:
        failure = explain_failure(self.env, error, self._own().model)
        self._end(turn, "failed", failure)
        return {**failure.as_event(), "conversation_id": self._own().conversation_id.id or None}

    def _end(self, turn: Turn, state: str, failure: TurnError | None = None) -> None:
        row = self._own()
        # A turn that lost its lease may have been retried since, and must leave that attempt's text alone.
        if row.state == "running":
            row.question_id._keep_draft(turn.unsaved_text)
            row.question_id.error = failure and str(failure)
        return super()._end(turn, state, failure)
