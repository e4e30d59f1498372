import math
import random
import socket
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import psycopg2.errors

import odoo
from odoo import fields, models
from odoo.fields import Domain
from odoo.tools import SQL, config

from ...core.flow import Json, TurnError
from ...core.llm import transport

GEVENT_TURNS = 300
THREADED_TURNS = 16
BUSY_RETRY_SECONDS = 2


@dataclass(frozen=True)
class Survey:
    """What a new message finds at the gate."""

    earlier_id: int | None  # the latest turn with its key
    pool: str | None  # None for a turn that takes no slot
    free_slots: list[int]
    spent: int


class AiTurnGate(models.AbstractModel):
    """Decides whether a turn may start: the user's limits, and a slot."""

    _name = "ai.turn.gate"
    _description = "SAM Turn Admission"

    def _register_hook(self) -> None:
        # Workers inherit what was imported before the fork, and in the gevent process an import stalls every client.
        if config["workers"] or getattr(odoo, "evented", False):
            transport.preload()
        super()._register_hook()

    def _turns(self) -> Any:
        # sudo: users must not be able to write or delete the rows that their limits are counted from
        return self.env["ai.turn"].sudo()

    def _since_midnight(self, now: datetime) -> timedelta:
        local = fields.Datetime.context_timestamp(self.with_env(self.env["ai.sam.user"]._env()), now)
        return local - local.replace(hour=0, minute=0, second=0)

    def _spent(self) -> SQL:
        """Today's tokens."""
        now = fields.Datetime.now()
        self._turns().flush_model()
        return SQL(
            "(SELECT COALESCE(SUM(tokens), 0) FROM ai_turn WHERE user_id = %s AND create_date >= %s)",
            self.env.uid,
            now - self._since_midnight(now),
        )

    def _messages(self) -> Domain:
        """The turns that count towards "Turns an Hour"."""
        return Domain.TRUE

    def _seconds_until_below(self, limit: int, counted: Domain) -> float:
        """How long until fewer than ``limit`` of these turns of the user lie within the last hour."""
        start = fields.Datetime.now() - timedelta(hours=1)
        recent = counted & Domain("user_id", "=", self.env.uid) & Domain("create_date", ">", start)
        oldest = self._turns().search_fetch(recent, ["create_date"], offset=limit - 1, limit=1)
        return (oldest.create_date - start).total_seconds() if oldest else 0

    def _check_limits(self, survey: Survey | None = None) -> None:
        settings, now = self.env["ai.settings"], fields.Datetime.now()
        turns_per_hour, tokens_per_day = (int(settings._number(name)) for name in ("turns_per_hour", "tokens_per_day"))
        tokens = survey.spent if survey else self.env.execute_query(SQL("SELECT %s", self._spent()))[0][0]
        if turns_per_hour and (wait := self._seconds_until_below(turns_per_hour, self._messages())):
            text = self.env._(
                "You have reached your limit of %(limit)s messages an hour. Try again in %(minutes)s min.",
                limit=turns_per_hour,
                minutes=math.ceil(wait / 60),
            )
            raise TurnError("rate_limited", text, wait)
        if tokens_per_day and tokens >= tokens_per_day:
            text = self.env._("You have used your %s tokens for today. Try again tomorrow.", tokens_per_day)
            raise TurnError("rate_limited", text, (timedelta(days=1) - self._since_midnight(now)).total_seconds())

    def _pool(self) -> tuple[str, int]:
        """Turns compete for the workers of one node, so by default each node and kind of server has its own cap."""
        if cap := int(self.env["ai.settings"]._number("max_running_turns")):
            return "all", cap
        node = f"{socket.gethostname()}:{config['http_port']}"
        if getattr(odoo, "evented", False):
            return f"gevent {node}", GEVENT_TURNS
        return f"http {node}", max(1, config["workers"] - 1) if config["workers"] else THREADED_TURNS

    def _survey(self, key: str | None, leased: bool) -> Survey:
        """In one statement, which also ends the turns of killed workers.

        Skipping locked rows spares a turn that is in a step, and keeps racers from queueing behind each other.
        """
        pool, cap = self._pool() if leased else (None, 0)
        self._turns().invalidate_model(["state", "error_code", "lease_until"])
        statement = SQL(
            """WITH dead AS (
                   UPDATE ai_turn SET state = 'failed', error_code = 'interrupted' WHERE id IN (
                       SELECT id FROM ai_turn WHERE state = 'running' AND slot_pool IS NOT NULL AND lease_until < %s
                       FOR UPDATE SKIP LOCKED
                   ) RETURNING id
               )
               SELECT ARRAY(SELECT id FROM ai_turn WHERE user_id = %s AND key = %s), ARRAY(
                   SELECT slot FROM ai_turn WHERE state = 'running' AND slot_pool = %s AND id NOT IN (TABLE dead)
               ), %s""",
            fields.Datetime.now(),
            self.env.uid,
            key,
            pool,
            self._spent(),
        )
        [(earlier, taken, tokens)] = self.env.execute_query(statement)
        return Survey(max(earlier, default=None), pool, list(set(range(1, cap + 1)) - set(taken)), tokens)

    def _claim(self, values: Json, survey: Survey) -> Any:
        """Only the unique indexes can pick a winner: under REPEATABLE READ, racers do not see each other's rows."""
        pool, slots = survey.pool, survey.free_slots
        start = random.randrange(len(slots))
        self.env.flush_all()
        savepoint = self.env.cr.savepoint(flush=False)  # the step's commit releases it
        for slot in slots[start:] + slots[:start]:
            try:
                return self._turns()._insert({**values, "slot_pool": pool, "slot": slot})
            except psycopg2.errors.UniqueViolation as error:
                savepoint.rollback()
                if error.diag.constraint_name != "ai_turn_one_per_slot":
                    raise self._still_answering() from None
        raise self._too_many()

    def _too_many(self) -> TurnError:
        return TurnError(
            "busy", self.env._("SAM is busy with other people's questions. Please wait a moment."), BUSY_RETRY_SECONDS
        )

    def _still_answering(self) -> TurnError:
        return TurnError(
            "busy", self.env._("SAM is still answering in this conversation. Please wait."), BUSY_RETRY_SECONDS
        )
