import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import psycopg2

from odoo import api
from odoo.exceptions import UserError
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY
from odoo.sql_db import Cursor, Savepoint
from odoo.tools import SQL

from ....core.flow import ToolError
from ....core.tools.deadline import within

_logger = logging.getLogger(__name__)

T = TypeVar("T")

# How far past its limit a call's last statement may run, as a share of that limit.
OVERRUN = 0.1
LIVE_SECONDS = 2  # for a statement that describes a screen

# The innermost savepoint of ``read_only``, and the statement that sets its limits.
_reading: ContextVar[tuple[Savepoint, SQL] | None] = ContextVar("sam_read_only", default=None)


@contextmanager
def read_only(env: api.Environment, seconds: float, models: Iterable[str | None] = ()) -> Iterator[None]:
    """No write succeeds inside, and no statement runs for longer than ``seconds``.

    If one of the ``models`` to be read needs a temporary table, writes are rolled back instead of refused.
    """
    limits = SQL("SET LOCAL statement_timeout = %s", max(1, int(seconds * 1000)))
    if not any(_needs_a_temporary_table(env, model) for model in models):
        limits = SQL("SET LOCAL transaction_read_only = on; %s", limits)
    savepoint = env.cr.savepoint()
    token = _reading.set((savepoint, limits))
    try:
        env.cr.execute(limits)
        yield
    finally:
        _reading.reset(token)
        if not env.cr.closed:
            # Releasing alone would leave the limits in force, and a write that waits in the cache to be flushed.
            savepoint.close(rollback=True)


def _needs_a_temporary_table(env: api.Environment, model: str | None) -> bool:
    """For companies in several currencies, Odoo's reports make a table of rates anew in each query."""
    if not model or model not in env or not isinstance(env.registry[model]._table_query, property):
        return False
    return len(env.companies.mapped("currency_id")) > 1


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
    with within(seconds) as deadline:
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
        if reading := _reading.get():  # nothing is to be kept, so one savepoint serves every read
            savepoint, limits = reading
            savepoint.rollback()
            env.cr.execute(limits)
        return None
