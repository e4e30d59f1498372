from collections.abc import Iterator
from contextlib import contextmanager

from odoo.api import Environment
from odoo.exceptions import UserError

from ...core.canvas.errors import N8nError, Text
from ...core.canvas.secrets import scrub
from ...core.flow import ToolError


def translate(env: Environment, text: Text) -> str:
    values = {key: translate(env, value) if isinstance(value, Text) else value for key, value in text.values.items()}
    return env._(text.source, **values)


@contextmanager
def for_user(env: Environment) -> Iterator[None]:
    try:
        yield
    except N8nError as error:
        raise UserError(translate(env, error.text)) from error


@contextmanager
def for_model() -> Iterator[None]:
    try:
        yield
    except N8nError as error:
        raise ToolError(scrub(str(error))) from error
