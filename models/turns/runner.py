"""The ways to run a turn's steps. In the first two, no transaction is open while the model thinks."""

import random
import threading
import time
from collections.abc import Callable
from typing import Any

from psycopg2.pool import PoolError

import odoo
from odoo import api
from odoo.modules.registry import Registry
from odoo.service.model import retrying
from odoo.tools import config

from ...core.turns.turn import RunStep

_POOL_SIZE = (getattr(odoo, "evented", False) and config["db_maxconn_gevent"]) or config["db_maxconn"]
# Hundreds of turns share one gevent process; this leaves most of its connections to the requests that start them.
_RUNNING_STEPS = threading.BoundedSemaphore(max(2, _POOL_SIZE // 4))
# New turns queue apart. Behind a burst of them, a running turn could wait until its lease ran out.
_FIRST_STEPS = threading.BoundedSemaphore(2)
POOL_TRIES = 50


def with_own_cursors(env: api.Environment) -> RunStep:
    """For work that outlives ``env``, as a response's body does."""
    database, uid, context = env.cr.dbname, env.uid, dict(env.context)
    queues = iter([_FIRST_STEPS])

    def run_step(function: Callable[[Any], Any]) -> Any:
        with next(queues, _RUNNING_STEPS), _cursor(database) as cr:
            Registry(database).check_signaling(cr)
            step_env = api.Environment(cr, uid, context)
            return retrying(lambda: function(step_env), step_env)

    return run_step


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


def _cursor(database: str) -> Any:
    for _try in range(POOL_TRIES):
        try:
            return Registry(database).cursor()
        except PoolError:
            time.sleep(random.uniform(0.05, 0.3))
    return Registry(database).cursor()
