from datetime import datetime, timedelta
from typing import Any

from odoo import api, fields, models
from odoo.tools import SQL

from ...core.flow import Brief, Change, Event, Json, Request, TurnError
from ...core.location.screen import Screen
from ...core.turns.turn import Turn
from .failures import explain_failure

# Several pulses long, and longer than a tool's query may take.
LEASE_SECONDS = 30
MIN_USAGE_DAYS = 400


class AiTurn(models.Model):
    """One attempt at an answer: its lease while it runs, and its usage afterwards. It holds no message text."""

    _name = "ai.turn"
    _description = "SAM Turn"
    _order = "id desc"
    _rec_name = "user_id"

    user_id = fields.Many2one("res.users", required=True, ondelete="cascade", default=lambda self: self.env.uid)
    # Nobody's to read: a link would show the conversation's name.
    conversation_id = fields.Many2one("ai.conversation", index="btree_not_null", groups=fields.NO_ACCESS)
    question_id = fields.Many2one("ai.message", index="btree_not_null", groups=fields.NO_ACCESS)
    key = fields.Char(groups=fields.NO_ACCESS)
    state = fields.Selection(
        [("running", "Running"), ("done", "Answered"), ("stopped", "Stopped"), ("failed", "Failed")],
        default="running",
        required=True,
    )
    is_stored = fields.Boolean(help="Unset for a stateless turn, which has no conversation.")
    slot_pool = fields.Char()
    slot = fields.Integer(aggregator=None)
    lease_until = fields.Datetime(default=lambda self: self._lease_end())
    flow = fields.Char(required=True)
    domain = fields.Char()
    model = fields.Char()
    error_code = fields.Char()
    prompt_tokens = fields.Integer()
    completion_tokens = fields.Integer()
    tokens = fields.Integer(compute="_compute_tokens", store=True)
    tool_calls = fields.Integer()
    duration = fields.Float("Seconds", aggregator="avg")
    latency = fields.Float("Seconds to First Text", aggregator="avg")

    _one_per_conversation = models.UniqueIndex("(conversation_id) WHERE state = 'running' AND slot_pool IS NOT NULL")
    _one_per_slot = models.UniqueIndex("(slot_pool, slot) WHERE state = 'running'")
    _one_per_key = models.UniqueIndex("(user_id, key) WHERE state IN ('running', 'done')")
    _by_key = models.Index("(key) WHERE key IS NOT NULL")
    _by_user = models.Index("(user_id, create_date)")

    @api.depends("prompt_tokens", "completion_tokens")
    def _compute_tokens(self) -> None:
        for turn in self:
            turn.tokens = turn.prompt_tokens + turn.completion_tokens

    def _lease_end(self) -> datetime:
        return fields.Datetime.now() + timedelta(seconds=LEASE_SECONDS)

    def _reap(self) -> None:
        """End the turns of killed workers. Skipping locked rows keeps racers from queueing behind each other."""
        self.flush_model(["state", "lease_until"])
        expired = SQL(
            """SELECT id FROM ai_turn WHERE state = 'running' AND slot_pool IS NOT NULL AND lease_until < %s
               FOR UPDATE SKIP LOCKED""",
            fields.Datetime.now(),
        )
        self.browse(id_ for (id_,) in self.env.execute_query(expired)).write(
            {"state": "failed", "error_code": "interrupted"}
        )

    def _is_alive(self) -> bool:
        return self.state == "running" and self.lease_until >= fields.Datetime.now()

    def _own(self) -> Any:
        # sudo: users must not be able to write the rows that their limits are counted from, nor forge messages
        return self.sudo()

    def _flow(self, company_ids: list[int] | None = None) -> Any:
        return self.env["ai.location.resolver"]._user_env(company_ids)[f"ai.flow.{self._own().flow}"]

    def _prepare(self, request: Request, screen: Screen) -> tuple[type, Any]:
        flow, question = self._flow(screen.company_ids), self._own().question_id
        history, resumed = question._history() if question else ([], [])
        introspection = self.env["ai.location.introspector"]._describe(screen)
        brief = Brief(
            request=request,
            introspection=introspection,
            history=history,
            user_message_count=question.conversation_id._count_questions() if question and flow._record_model else 1,
            record_id=flow._find_record(introspection["location"]) if question and flow._record_model else None,
            compact=self.env["ai.settings"]._is_compact(),
            resumed=resumed,
        )
        return type(flow), flow._prepare(brief)

    def _hold(self) -> Any:
        """Renew the lease, unless the turn has lost it or its user or its conversation meanwhile."""
        self.env["ai.turn.gate"]._check_user()
        row = self._own()
        if row.state != "running" or (row.is_stored and not row.question_id):
            raise TurnError("stopped", self.env._("The answer was interrupted. Try again."))
        row.lease_until = self._lease_end()
        return row

    def _pulse(self, turn: Turn) -> None:
        row = self._hold()
        row.write(self._usage(turn))
        row.question_id._keep_draft(turn.unsaved_text)

    def _finish(self, turn: Turn, plan: Any, answer: Any) -> list[Event]:
        row = self._hold()
        outcome = self._flow((row.question_id.location or {}).get("company_ids"))._apply(plan, answer)
        row.write({**self._usage(turn), "state": "done"})
        reply = {"role": "assistant", "content": outcome.message, "has_new_figures": outcome.has_new_figures}
        row.question_id._reply(reply)
        return [*row._keep_change(outcome.change), row._done_event({"message": outcome.message, **outcome.data})]

    def _keep_change(self, change: Change | None) -> list[Event]:
        kept = self.env["ai.change"]._keep(change, self.flow, self.question_id)
        return [{"type": "changed", **kept._as_json()}] if kept else []

    def _done_event(self, data: Json) -> Event:
        exchange = self.question_id._exchanges()[0] if self.question_id else None
        return {
            "message": exchange["text"] if exchange else "",
            "conversation_id": self.conversation_id.id or None,
            "exchange": exchange,
            "usage": {"tokens": self.tokens, "tool_calls": self.tool_calls},
            **data,
            "type": "done",
        }

    def _fail(self, turn: Turn, error: Exception) -> Event:
        failure = explain_failure(self.env, error, self._own().model)
        self._end(turn, "failed", failure)
        return {**failure.as_event(), "conversation_id": self._own().conversation_id.id or None}

    def _end(self, turn: Turn, state: str, failure: TurnError | None = None) -> None:
        row = self._own()
        # A turn that lost its lease may have been retried since, and must leave that attempt's text alone.
        if row.state == "running":
            row.write({"state": state, "error_code": failure and failure.code})
            row.question_id._keep_draft(turn.unsaved_text)
            row.question_id.error = failure and str(failure)
        row.write(self._usage(turn))

    def _usage(self, turn: Turn) -> Json:
        latency = turn.seconds if turn.first_text_seconds is None else turn.first_text_seconds
        return {**vars(turn.client.usage), "duration": turn.seconds, "latency": latency}

    @api.autovacuum
    def _gc_usage(self) -> None:
        if days := self.env["ai.settings"]._number("retention_days"):
            limit = fields.Datetime.now() - timedelta(days=max(days, MIN_USAGE_DAYS))
            self.search([("create_date", "<", limit)]).unlink()
