"""The two ways in which a proposal's code runs: leaving no trace, and wholly or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import psycopg2

from odoo import api
from odoo.exceptions import RedirectWarning, UserError, ValidationError
from odoo.sql_db import BaseCursor

from ...location.records.read_only import read_only

# Not a key of the context, which the code that runs may replace.
is_previewing: ContextVar[bool] = ContextVar("sam_is_previewing", default=False)


@contextmanager
def previewing(env: api.Environment, statement_seconds: float) -> Iterator[None]:
    """PostgreSQL refuses every write, so no mail is queued. Webhooks, which wait for the commit, are dropped."""
    token = is_previewing.set(True)
    queued = _Queued(env.cr)
    try:
        with _contained(env.cr), read_only(env, statement_seconds):
            yield
    finally:
        queued.drop_later_ones()
        is_previewing.reset(token)


@contextmanager
def all_or_nothing(env: api.Environment) -> Iterator[None]:
    """Also for a caller that catches the error and commits its own transaction."""
    env.cr.flush()
    queued = _Queued(env.cr)
    try:
        with _contained(env.cr), env.cr.savepoint():
            yield
    except Exception as error:
        queued.drop_later_ones()
        if isinstance(error, psycopg2.IntegrityError):
            raise ValidationError(_explain(env, error)) from error
        raise


@contextmanager
def _contained(cr: BaseCursor) -> Iterator[None]:
    """Some buttons commit halfway. Their work is committed with the rest instead. A redirect becomes an error."""
    attributes = cr.__dict__
    own = attributes.get("commit")
    attributes["commit"] = cr.flush
    try:
        yield
    except RedirectWarning as warning:
        raise UserError(warning.args[0]) from warning
    finally:
        del attributes["commit"]
        if own:
            attributes["commit"] = own


class _Queued:
    """What waits for the commit. Rolling back to a savepoint leaves it in the queue."""

    def __init__(self, cr: BaseCursor) -> None:
        self.callbacks = cr.postcommit
        self.count = len(cr.postcommit)
        self.keys = set(cr.postcommit.data)

    def drop_later_ones(self) -> None:
        while len(self.callbacks) > self.count:
            self.callbacks._funcs.pop()
        for key in self.callbacks.data.keys() - self.keys:
            del self.callbacks.data[key]


def _explain(env: api.Environment, error: psycopg2.IntegrityError) -> str:
    models = (name for name, model in env.registry.items() if model._table == error.diag.table_name)
    return env[next(models, "base")]._sql_error_to_message(error)
