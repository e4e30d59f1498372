from collections.abc import Callable
from dataclasses import replace
from typing import Any

from odoo import fields, models

from ...core.flow import Brief, Change, Json, TurnError
from ...core.location.screen import Screen
from ...core.turns.turn import Turn
from ..turns.failures import explain_failure
from .ai_chat_admission import Admission
from .history import MAX_EXCHANGES, history_of


class AiTurn(models.Model):
    """A turn as the answer to a message."""

    _inherit = "ai.turn"

    # Nobody's to read: a link would show the conversation's name.
    conversation_id = fields.Many2one("ai.conversation", index="btree_not_null", groups=fields.NO_ACCESS)
    question_id = fields.Many2one("ai.message", index="btree_not_null", groups=fields.NO_ACCESS)
    is_stored = fields.Boolean(help="Unset for a stateless turn, which has no conversation.")

    _one_per_conversation = models.UniqueIndex("(conversation_id) WHERE state = 'running' AND slot_pool IS NOT NULL")

    def _flow(self, company_ids: list[int] | None = None) -> Any:
        return self.env["ai.sam.user"]._env(company_ids)[f"ai.flow.{self._own().flow}"]

    def _prepare(self, admission: Admission) -> tuple[type, Any]:
        screen = admission.screen
        flow = self.env["ai.sam.user"]._env(screen.company_ids)[admission.flow]
        introspection = self.env["ai.location.introspector"]._describe(screen)
        brief = Brief(admission.request, introspection, [], 1, None, self.env["ai.settings"]._profile(), screen)
        if question := flow.env["ai.message"].browse(admission.question_id):
            earlier = question.conversation_id._questions(MAX_EXCHANGES, before=question.id)[::-1]
            history, resumed = history_of(question, earlier)
            brief = replace(brief, history=history, resumed=resumed, question_id=question.id, earlier_ids=earlier.ids)
        if question and flow._record_model:
            count, record_id = question.conversation_id._count_questions(), flow._find_record(introspection["location"])
            brief = replace(brief, user_message_count=count, record_id=record_id)
        flow = flow._for_message(brief)
        if flow._name != admission.flow:
            self._own().flow = flow._key()
        return type(flow), flow._prepare(brief)

    def _may_go_on(self) -> bool:
        has_lost_its_conversation = self.is_stored and not self.question_id
        return super()._may_go_on() and not has_lost_its_conversation

    def _heartbeat(self, turn: Turn) -> Any:
        row = super()._heartbeat(turn)
        row._keep_draft(turn.unsaved_text, turn.check_figures)
        return row

    def _finish(self, turn: Turn, screen: Screen, plan: Any, answer: Any) -> list[Json]:
        row = self._hold(turn, "done")
        flow = self._flow(screen.company_ids)
        outcome = flow._apply(plan, answer)
        reply = {"role": "assistant", "content": outcome.message, "verdict": outcome.verdict, "memo": outcome.memo}
        flow.env["ai.message"]._reply(row._exchange(), {**reply, "reasoning": turn.client.reasoning})
        changes = row._keep_change(outcome.change)
        return [*changes, row._done_event({"message": outcome.message, **outcome.data})]

    def _exchange(self) -> Json:
        """What ties a message to this turn's question. Empty for a stateless turn."""
        if not self.question_id:
            return {}
        return {"conversation_id": self.conversation_id.id, "question_id": self.question_id.id}

    def _keep_draft(self, text: str, check: Callable[[str], Json] | None = None) -> None:
        """With its verdict, since a draft is all that stays of an answer that is stopped or whose worker dies."""
        if text:
            draft = {"role": "assistant", "content": text, "is_draft": True, "verdict": check and check(text)}
            self.env["ai.message"]._reply(self._exchange(), draft)

    def _keep_change(self, change: Change | None, tool: str | None = None) -> list[Json]:
        if not change:
            return []
        kept = self.env["ai.change"]._keep(change, self.flow, tool)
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
            row._keep_draft(turn.unsaved_text, turn.check_figures)
            row.question_id.error = failure and str(failure)
        return super()._end(turn, state, failure)
