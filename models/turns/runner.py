"""The ways to run a turn's steps. In the first two, no transaction is open while the model thinks."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from psycopg2 import OperationalError
from psycopg2.pool import PoolError

import odoo
from odoo import api
from odoo.modules.registry import Registry
from odoo.service.model import retrying
from odoo.sql_db import BaseCursor
from odoo.tools import config

from ...core.turns.turn import RunStep
from .failures import ConnectionLostError

_logger = logging.getLogger(__name__)

T = TypeVar("T")

_POOL_SIZE = (getattr(odoo, "evented", False) and config["db_maxconn_gevent"]) or config["db_maxconn"]
# Hundreds of turns share one gevent process; this leaves most of its connections to the requests that start them.
_CONNECTIONS = threading.BoundedSemaphore(max(2, _POOL_SIZE // 4))
POOL_TRIES = 50
CONNECTION_TRIES = 3


class OwnCursors:
    """For work that outlives ``env``, as a response's body does."""

    def __init__(self, env: api.Environment) -> None:
        self._database, self._uid, self._context = env.cr.dbname, env.uid, dict(env.context)

    def __call__(self, function: Callable[[Any], T], /) -> T:
        with _CONNECTIONS:
            for _try in range(CONNECTION_TRIES - 1):
                try:
                    return self._attempt(function)
                except ConnectionLostError as error:
                    _logger.warning("The database connection was cut, so a step runs again: %s", error.__cause__)
            return self._attempt(function)

    def _attempt(self, function: Callable[[Any], T]) -> T:
        with closing(_cursor(self._database)) as cr:
            with _noticing_a_cut(cr):
                Registry(self._database).check_signaling(cr)
            env = api.Environment(cr, self._uid, self._context)

            def work() -> T:
                # Not the commit: if that is cut, the step may have been stored, and must not be stored twice.
                with _noticing_a_cut(cr):
                    result = function(env)
                    cr.flush()
                return result

            return retrying(work, env)


@contextmanager
def _noticing_a_cut(cr: BaseCursor) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if cr.closed:
            raise ConnectionLostError from error
        raise


def with_commits(env: api.Environment) -> RunStep:
    """For a caller that waits for the outcome. Its own transaction ends here."""

    def run_step(function: Callable[[Any], Any]) -> Any:
        try:
            return retrying(lambda: function(env), env)
        except BaseException:
            env.cr.rollback()
            raise

    run_step(lambda _env: None)
    return run_step


def with_savepoints(env: api.Environment) -> RunStep:
    def run_step(function: Callable[[Any], Any]) -> Any:
        with env.cr.savepoint():
            return function(env)

    return run_step


def _cursor(database: str) -> BaseCursor:
    for _try in range(POOL_TRIES):
        try:
            return Registry(database).cursor()
        except (PoolError, OperationalError):  # full, or the database is restarting
            time.sleep(random.uniform(0.05, 0.3))
    return Registry(database).cursor()
