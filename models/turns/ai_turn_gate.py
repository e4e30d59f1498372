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

from ...core.flow import TurnError
from ...core.llm import transport

GEVENT_TURNS = 300
THREADED_TURNS = 16
BUSY_RETRY_SECONDS = 2
LEASED = Domain("state", "=", "running") & Domain("slot_pool", "!=", False)


@dataclass(frozen=True)
class FreeSlots:
    pool: str
    in_pool: list[int]
    of_user: list[int]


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

    def _messages(self) -> Domain:
        """The turns that count towards "Turns an Hour"."""
        return Domain.TRUE

    def _seconds_until_below(self, limit: int, counted: Domain) -> float:
        """How long until fewer than ``limit`` of these turns of the user lie within the last hour."""
        start = fields.Datetime.now() - timedelta(hours=1)
        recent = counted & Domain("user_id", "=", self.env.uid) & Domain("create_date", ">", start)
        oldest = self._turns().search_fetch(recent, ["create_date"], offset=limit - 1, limit=1)
        return (oldest.create_date - start).total_seconds() if oldest else 0

    def _check_limits(self) -> None:
        settings, now = self.env["ai.settings"], fields.Datetime.now()
        turns_per_hour, tokens_per_day = (int(settings._number(name)) for name in ("turns_per_hour", "tokens_per_day"))
        if turns_per_hour and (wait := self._seconds_until_below(turns_per_hour, self._messages())):
            text = self.env._(
                "You have reached your limit of %(limit)s messages an hour. Try again in %(minutes)s min.",
                limit=turns_per_hour,
                minutes=math.ceil(wait / 60),
            )
            raise TurnError("rate_limited", text, wait)
        today = Domain("user_id", "=", self.env.uid) & Domain("create_date", ">=", now - self._since_midnight(now))
        [(tokens,)] = self._turns()._read_group(today, [], ["tokens:sum"])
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

    def _latest_with(self, key: str | None) -> Any:
        if not key:
            return self._turns()
        return self._turns().search([("user_id", "=", self.env.uid), ("key", "=", key)], limit=1)

    def _end_dead_turns(self) -> None:
        """Those of killed workers that could stand in this user's way."""
        pool, _cap = self._pool()
        in_the_way = Domain("slot_pool", "=", pool) | Domain("user_id", "=", self.env.uid)
        expired = self._turns().search(LEASED & in_the_way & Domain("lease_until", "<", fields.Datetime.now()))
        # Skipping locked rows spares a turn that is in a step, and keeps racers from queueing behind each other.
        dead = expired.filtered(lambda turn: not turn._is_alive()).try_lock_for_update()
        dead.write({"state": "failed", "error_code": "interrupted"})

    def _free_slots(self) -> FreeSlots:
        """Raises if the user or the pool has none."""
        of_user = [0]  # which the unique index leaves out
        if user_cap := int(self.env["ai.settings"]._number("max_user_turns")):
            of_user = self._not_taken("user_slot", user_cap, Domain("user_id", "=", self.env.uid))
        if not of_user:
            raise self._too_many_of_user()
        pool, cap = self._pool()
        if not (in_pool := self._not_taken("slot", cap, Domain("slot_pool", "=", pool))):
            raise self._too_many()
        return FreeSlots(pool, in_pool, of_user)

    def _not_taken(self, field: str, cap: int, among: Domain) -> list[int]:
        """Shuffled, so that racers seldom try the same one."""
        [(taken,)] = self._turns()._read_group(LEASED & among, [], [f"{field}:array_agg"])
        free = list(set(range(1, cap + 1)).difference(taken))
        random.shuffle(free)
        return free

    def _claim(self, turn: Any, key: str | None, slots: FreeSlots) -> None:
        """Only the unique indexes can pick a winner: under REPEATABLE READ, racers do not see each other's rows."""
        while slots.in_pool and slots.of_user:
            values = {"slot_pool": slots.pool, "slot": slots.in_pool[-1], "user_slot": slots.of_user[-1], "key": key}
            index = self._try_to_write(turn, values)
            if index is None:
                return
            if index == "ai_turn_one_per_slot":
                slots.in_pool.pop()
            elif index == "ai_turn_one_per_user_slot":
                slots.of_user.pop()
            else:
                raise self._still_answering()
        raise self._too_many() if slots.of_user else self._too_many_of_user()

    def _try_to_write(self, turn: Any, values: dict[str, Any]) -> str | None:
        """Returns the unique index that refused the values. In SQL, since the ORM would log a lost race as an error."""
        columns = SQL(", ").join(SQL("%s = %s", SQL.identifier(name), value) for name, value in values.items())
        try:
            with self.env.cr.savepoint():
                self.env.cr.execute(SQL("UPDATE ai_turn SET %s WHERE id = %s", columns, turn.id), log_exceptions=False)
        except psycopg2.errors.UniqueViolation as error:
            return error.diag.constraint_name
        turn.invalidate_recordset(list(values))
        return None

    def _too_many_of_user(self) -> TurnError:
        text = self.env._("SAM is still answering your other questions. Please wait a moment.")
        return TurnError("busy", text, BUSY_RETRY_SECONDS)

    def _too_many(self) -> TurnError:
        return TurnError(
            "busy", self.env._("SAM is busy with other people's questions. Please wait a moment."), BUSY_RETRY_SECONDS
        )

    def _still_answering(self) -> TurnError:
        return TurnError(
            "busy", self.env._("SAM is still answering in this conversation. Please wait."), BUSY_RETRY_SECONDS
        )
