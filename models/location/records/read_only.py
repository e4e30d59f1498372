import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import odoo
from odoo import api
from odoo.sql_db import Cursor
from odoo.tools import SQL

from ....core.tools.deadline import within

# How far past its limit a call's last statement may run, as a share of that limit.
OVERRUN = 0.1

is_read_only = ContextVar("sam_read_only", default=False)


@contextmanager
def read_only(env: Any, seconds: float) -> Iterator[None]:
    """No write succeeds inside, and no statement runs for longer than ``seconds``."""
    with env.cr.savepoint() as savepoint:
        milliseconds = max(1, int(seconds * 1000))
        env.cr.execute(
            SQL(
                "SET LOCAL transaction_read_only = on; SET LOCAL statement_timeout = %s; SAVEPOINT sam_reading",
                milliseconds,
            )
        )
        token = is_read_only.set(True)
        try:
            yield
        finally:
            is_read_only.reset(token)
        # Releasing the savepoint instead would leave both settings in force.
        savepoint.close(rollback=True)


@contextmanager
def time_limit(env: api.Environment, seconds: float) -> Iterator[None]:
    """Inside ``read_only``: all the statements together, and the work between them, end after ``seconds``."""
    granted = seconds

    def after_statement(cr: Cursor, *_details: object) -> None:
        nonlocal granted
        deadline.check()
        if cr.connection is env.cr.connection and granted - deadline.remaining() > seconds * OVERRUN:
            granted = deadline.remaining()
            # A cursor of its own, since the statement's rows are not fetched yet.
            with cr.connection.cursor() as own:
                own.execute("SET LOCAL statement_timeout = %s", [max(1, int(granted * 1000))])

    # Odoo's profiler listens in the same way.
    hooks = vars(threading.current_thread()).setdefault("query_hooks", [])
    with within(seconds, pauses=getattr(odoo, "evented", False)) as deadline:
        hooks.append(after_statement)
        try:
            yield
        finally:
            hooks.remove(after_statement)


def recover(env: Any) -> None:
    """Go on after a failed statement inside ``read_only``. Nothing was written, so one savepoint serves every read."""
    env.cr.execute("ROLLBACK TO SAVEPOINT sam_reading")
