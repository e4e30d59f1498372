from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from odoo.tools import SQL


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
        yield
        # Releasing the savepoint instead would leave both settings in force.
        savepoint.close(rollback=True)


def recover(env: Any) -> None:
    """Go on after a failed statement inside ``read_only``. Nothing was written, so one savepoint serves every read."""
    env.cr.execute("ROLLBACK TO SAVEPOINT sam_reading")
