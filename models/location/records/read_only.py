import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import odoo
from odoo import api
from odoo.sql_db import Cursor
from odoo.tools import SQL

from ....core.tools.deadline import within

# How far past its limit a call's last statement may run, as a share of that limit.
OVERRUN = 0.1

# The statement that has set the limits in force, if there are any.
_limits: ContextVar[SQL | None] = ContextVar("sam_read_only", default=None)


def is_read_only() -> bool:
    return _limits.get() is not None


@contextmanager
def read_only(env: api.Environment, seconds: float) -> Iterator[None]:
    """No write succeeds inside, and no statement runs for longer than ``seconds``."""
    limits = SQL(
        "SELECT set_config('transaction_read_only', 'on', true), set_config('statement_timeout', %s, true)",
        str(max(1, int(seconds * 1000))),
    )
    env.cr.flush()
    env.cr.execute(SQL("SAVEPOINT sam_reading; %s", limits))
    token = _limits.set(limits)
    try:
        yield
    finally:
        _limits.reset(token)
        # A write that waits in the cache would otherwise be flushed later.
        env.cr.clear()
        if not env.cr.closed:
            # Releasing alone would leave both settings in force.
            env.cr.execute("ROLLBACK TO SAVEPOINT sam_reading; RELEASE SAVEPOINT sam_reading")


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
        except ValueError:
            deadline.check()  # safe_eval turns every exception into this one
            raise
        finally:
            hooks.remove(after_statement)


def recover(env: api.Environment) -> None:
    """Go on after a failed statement inside ``read_only``. Nothing was written, so one savepoint serves every read."""
    env.cr.execute(SQL("ROLLBACK TO SAVEPOINT sam_reading; %s", _limits.get()))
