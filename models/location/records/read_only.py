import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import psycopg2

import odoo
from odoo import api
from odoo.exceptions import UserError
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY
from odoo.sql_db import Cursor
from odoo.tools import SQL

from ....core.flow import ToolError
from ....core.tools.deadline import within

_logger = logging.getLogger(__name__)

T = TypeVar("T")

# How far past its limit a call's last statement may run, as a share of that limit.
OVERRUN = 0.1
LIVE_SECONDS = 2  # for a statement that describes a screen

# The statement that has set the limits in force, if there are any.
_limits: ContextVar[SQL | None] = ContextVar("sam_read_only", default=None)


def is_read_only() -> bool:
    return _limits.get() is not None


@contextmanager
def read_only(env: api.Environment, seconds: float, first: SQL | None = None) -> Iterator[None]:
    """No write succeeds inside, and no statement runs for longer than ``seconds``.

    ``first`` runs in the same round trip that sets these limits, and leaves its rows in the cursor.
    """
    limits = SQL("SET LOCAL transaction_read_only = on; SET LOCAL statement_timeout = %s", max(1, int(seconds * 1000)))
    # A value that cannot be sent fails here, where there is no savepoint to roll back yet.
    opening = env.cr.mogrify(SQL("SAVEPOINT sam_reading; %s; %s", limits, first or SQL())).decode()
    env.cr.flush()
    token = _limits.set(limits)
    try:
        env.cr.execute(opening)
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


def attempt(env: api.Environment, read: Callable[[], T]) -> T | None:
    """Around or inside ``read_only``: what is too slow, or fails on rights or a client's filter, is just unknown."""
    try:
        return read()
    except PG_CONCURRENCY_EXCEPTIONS_TO_RETRY:
        raise
    except (psycopg2.DatabaseError, UserError, ToolError, ValueError, TypeError, LookupError, AttributeError):
        _logger.debug("A part of the location is unknown", exc_info=True)
        if is_read_only():  # nothing was written, so one savepoint serves every read
            env.cr.execute(SQL("ROLLBACK TO SAVEPOINT sam_reading; %s", _limits.get()))
        return None
