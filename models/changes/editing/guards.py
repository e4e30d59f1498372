"""The two ways in which a proposal's code runs: leaving no trace, and wholly or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import psycopg2.errors

from odoo import api
from odoo.exceptions import RedirectWarning, UserError, ValidationError
from odoo.sql_db import BaseCursor

from ...location.records.read_only import read_only

# Not a key of the context, which the code that runs may replace.
gives_placeholders: ContextVar[bool] = ContextVar("sam_gives_placeholders", default=False)


def number_placeholder(env: api.Environment) -> str:
    return env._("(next number)")


@contextmanager
def drawing_no_numbers() -> Iterator[None]:
    """Some forms draw a number as a default, and no rollback would give it back."""
    token = gives_placeholders.set(True)
    try:
        yield
    finally:
        gives_placeholders.reset(token)


@contextmanager
def previewing(env: api.Environment, statement_seconds: float) -> Iterator[None]:
    """PostgreSQL refuses every write, so no mail is queued. Webhooks, which wait for the commit, are dropped."""
    queued = _Queued(env.cr)
    try:
        with drawing_no_numbers(), read_only(env, statement_seconds):
            yield
    except RedirectWarning as warning:
        raise UserError(warning.args[0]) from warning
    finally:
        queued.drop_later_ones()


class PartlyCommitted(UserError):
    """Odoo's code committed, as some does once it has called an outside service, and failed afterwards."""


@contextmanager
def all_or_nothing(env: api.Environment) -> Iterator[None]:
    """Also for a caller that catches the error and commits its own transaction. A commit inside it stands."""
    cr = env.cr
    savepoint, queued = cr.savepoint(), _Queued(cr)
    transaction = _transaction_id(cr)
    try:
        yield
        cr.flush()
    except Exception as error:
        try:
            savepoint.close(rollback=True)
        except psycopg2.errors.InvalidSavepointSpecification:
            cr.rollback()
            if isinstance(error, (UserError, RedirectWarning)):
                raise PartlyCommitted(error.args[0]) from error
            raise error from None
        queued.drop_later_ones()
        # They may have been filled with what is now undone.
        if cleared := env.registry.cache_invalidated:
            env.registry.clear_cache(*cleared)
        if isinstance(error, psycopg2.IntegrityError):
            raise ValidationError(_explain(env, error)) from error
        if isinstance(error, RedirectWarning):
            raise UserError(error.args[0]) from error
        raise
    if _transaction_id(cr) == transaction:
        savepoint.close(rollback=False)


def _transaction_id(cr: BaseCursor) -> int:
    cr.execute("SELECT txid_current()")
    return cr.fetchall()[0][0]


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
