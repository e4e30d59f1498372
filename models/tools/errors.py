from collections.abc import Iterator
from contextlib import contextmanager

from odoo.api import Environment
from odoo.exceptions import UserError

from ...core.flow import TurnError
from ...core.translator import TextError


@contextmanager
def for_user(env: Environment) -> Iterator[None]:
    try:
        yield
    except TextError as error:
        raise UserError(error.text.translate(env._)) from error
    except TurnError as error:
        raise UserError(str(error)) from error
