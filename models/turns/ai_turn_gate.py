import math
import random
import socket
from datetime import timedelta
from typing import Any

import psycopg2.errors

import odoo
from odoo import fields, models
from odoo.tools import SQL, config

from ...core.flow import TurnError
from ...core.llm import transport

GEVENT_TURNS = 200
THREADED_TURNS = 16
BUSY_RETRY_SECONDS = 2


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

    def _check_limits(self) -> None:
        settings, now = self.env["ai.settings"], fields.Datetime.now()
        mine = [("user_id", "=", self.env.uid)]
        if limit := int(settings._number("turns_per_hour")):
            recent = [*mine, ("create_date", ">", now - timedelta(hours=1))]
            if oldest := self._turns().search(recent, offset=limit - 1, limit=1):
                wait = (oldest.create_date + timedelta(hours=1) - now).total_seconds()
                text = self.env._(
                    "You have reached your limit of %(limit)s messages an hour. Try again in %(minutes)s min.",
                    limit=limit,
                    minutes=math.ceil(wait / 60),
                )
                raise TurnError("rate_limited", text, wait)
        if limit := int(settings._number("tokens_per_day")):
            midnight = fields.Datetime.context_timestamp(self, now).replace(hour=0, minute=0, second=0)
            elapsed = fields.Datetime.context_timestamp(self, now) - midnight
            [(used,)] = self._turns()._read_group([*mine, ("create_date", ">=", now - elapsed)], [], ["tokens:sum"])
            if used >= limit:
                text = self.env._("You have used your %s tokens for today. Try again tomorrow.", limit)
                raise TurnError("rate_limited", text, (timedelta(days=1) - elapsed).total_seconds())

    def _pool(self) -> tuple[str, int]:
        """Turns compete for the workers of one node, so by default each node and kind of server has its own cap."""
        if cap := int(self.env["ai.settings"]._number("max_running_turns")):
            return "all", cap
        node = f"{socket.gethostname()}:{config['http_port']}"
        if getattr(odoo, "evented", False):
            return f"gevent {node}", GEVENT_TURNS
        return f"http {node}", max(1, config["workers"] - 1) if config["workers"] else THREADED_TURNS

    def _free_slots(self) -> tuple[str, list[int]]:
        pool, cap = self._pool()
        [(taken,)] = self._turns()._read_group(
            [("state", "=", "running"), ("slot_pool", "=", pool)], [], ["slot:array_agg"]
        )
        if not (free := list(set(range(1, cap + 1)) - set(taken))):
            raise self._too_many()
        random.shuffle(free)
        return pool, free

    def _claim(self, turn: Any, key: str | None, pool: str, slots: list[int]) -> None:
        """Only the unique indexes can pick a winner: under REPEATABLE READ, racers do not see each other's rows."""
        turn.flush_recordset()
        for slot in slots:
            try:
                with self.env.cr.savepoint(flush=False):
                    # In SQL, because the ORM would log each lost race as an error.
                    claim = SQL(
                        "UPDATE ai_turn SET slot_pool = %s, slot = %s, key = %s WHERE id = %s", pool, slot, key, turn.id
                    )
                    self.env.cr.execute(claim, log_exceptions=False)
            except psycopg2.errors.UniqueViolation as error:
                if error.diag.constraint_name != "ai_turn_one_per_slot":
                    raise self._still_answering() from None
            else:
                turn.invalidate_recordset(["slot_pool", "slot", "key"])
                return
        raise self._too_many()

    def _too_many(self) -> TurnError:
        return TurnError(
            "busy", self.env._("SAM is busy with other people's questions. Please wait a moment."), BUSY_RETRY_SECONDS
        )

    def _still_answering(self) -> TurnError:
        return TurnError(
            "busy", self.env._("SAM is still answering in this conversation. Please wait."), BUSY_RETRY_SECONDS
        )
