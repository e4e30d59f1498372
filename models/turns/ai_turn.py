from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from odoo import api, fields, models

from ...core.flow import Json, TurnError
from ...core.turns.turn import Turn

LEASE_SECONDS = 30  # three heartbeats
LEASE_PAST_A_TOOL_SECONDS = 15
MIN_USAGE_DAYS = 400

# By database and id.
_running_here: set[tuple[str, int]] = set()


@contextmanager
def running_here(database: str, turn_id: int) -> Iterator[None]:
    """A busy process may be late to renew a lease, but it knows which of its own turns are alive."""
    _running_here.add((database, turn_id))
    try:
        yield
    finally:
        _running_here.discard((database, turn_id))


class AiTurn(models.Model):
    """One attempt at an answer: its lease while it runs, and its usage afterwards. It holds no message text."""

    _name = "ai.turn"
    _description = "SAM Turn"
    _order = "id desc"
    _rec_name = "user_id"

    user_id = fields.Many2one("res.users", required=True, ondelete="cascade", default=lambda self: self.env.uid)
    key = fields.Char(groups=fields.NO_ACCESS)
    state = fields.Selection(
        [("running", "Running"), ("done", "Answered"), ("stopped", "Stopped"), ("failed", "Failed")],
        default="running",
        required=True,
    )
    slot_pool = fields.Char()
    slot = fields.Integer(aggregator=None)
    user_slot = fields.Integer(aggregator=None)
    lease_until = fields.Datetime(default=lambda self: self._lease_end())
    flow = fields.Char(required=True)
    domain = fields.Char()
    model = fields.Char()
    error_code = fields.Char()
    prompt_tokens = fields.Integer()
    completion_tokens = fields.Integer()
    tokens = fields.Integer(compute="_compute_tokens", store=True, precompute=True)
    tool_calls = fields.Integer()
    duration = fields.Float("Seconds", aggregator="avg")
    latency = fields.Float("Seconds to First Text", aggregator="avg")

    _one_per_slot = models.UniqueIndex("(slot_pool, slot) WHERE state = 'running'")
    _one_per_user_slot = models.UniqueIndex("(user_id, user_slot) WHERE state = 'running' AND user_slot > 0")
    _one_per_key = models.UniqueIndex("(user_id, key) WHERE state IN ('running', 'done')")
    _by_key = models.Index("(key) WHERE key IS NOT NULL")
    _by_user = models.Index("(user_id, create_date)")

    @api.depends("prompt_tokens", "completion_tokens")
    def _compute_tokens(self) -> None:
        for turn in self:
            turn.tokens = turn.prompt_tokens + turn.completion_tokens

    def _lease_end(self) -> datetime:
        """Nobody sees a renewal while a tool runs, so the lease outlasts one."""
        tool_seconds = self.env["ai.toolbox"]._timeout()
        return fields.Datetime.now() + timedelta(seconds=max(LEASE_SECONDS, tool_seconds + LEASE_PAST_A_TOOL_SECONDS))

    def _is_alive(self) -> bool:
        is_here = (self.env.cr.dbname, self.id) in _running_here
        return self.state == "running" and (is_here or self.lease_until >= fields.Datetime.now())

    def _own(self) -> Any:
        # sudo: users must not be able to write the rows that their limits are counted from, nor forge messages
        return self.sudo()

    def _hold(self, turn: Turn, state: str = "running") -> Any:
        """Renew the lease and note the usage, unless the turn has lost its lease or its user meanwhile."""
        self.env["ai.toolbox"]._check_user()
        row = self._own()
        if not row._may_go_on():
            raise TurnError("stopped", self.env._("The answer was interrupted. Try again."))
        row.write({**self._usage(turn), "lease_until": self._lease_end(), "state": state})
        row.flush_recordset()  # locks the row, so that nobody ends the turn during a long step
        turn.note_renewal()
        return row

    def _may_go_on(self) -> bool:
        return self.state == "running"

    def _heartbeat(self, turn: Turn) -> Any:
        return self._hold(turn)

    def _end(self, turn: Turn, state: str, failure: TurnError | None = None) -> None:
        row = self._own()
        if row.state == "running":
            row.write({"state": state, "error_code": failure and failure.code})
        row.write(self._usage(turn))

    def _usage(self, turn: Turn) -> Json:
        return {
            **vars(turn.client.usage),
            "tool_calls": turn.tool_calls,
            "duration": turn.seconds,
            "latency": turn.seconds if turn.first_text_seconds is None else turn.first_text_seconds,
        }

    @api.autovacuum
    def _gc_usage(self) -> None:
        if days := self.env["ai.settings"]._number("retention_days"):
            limit = fields.Datetime.now() - timedelta(days=max(days, MIN_USAGE_DAYS))
            self.search([("create_date", "<", limit)]).unlink()
