"""Typed text as the JSON value that n8n's editor would store, and whether a value is of the type that n8n expects."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from .visibility import is_expression
from .workflow import is_number

MAX_EXACT = 2**53 - 1  # n8n is JavaScript, which rounds larger whole numbers
NUMBER = re.compile(r"[-+]?(?:[0-9]{1,400}\.?[0-9]{0,400}|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?")


def as_number(value: Any) -> int | float | None:
    """None unless n8n would read this very number."""
    text = str(value).strip()
    if not NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        return None
    if not text.lstrip("+-").isdigit():
        number = float(text)
        return int(number) if number.is_integer() and abs(number) <= MAX_EXACT else number
    return int(text) if abs(int(text)) <= MAX_EXACT else None


def is_rounded(value: Any) -> bool:
    """Whether it holds, at any depth, a whole number that is too long for n8n."""
    if isinstance(value, dict | list):
        return any(map(is_rounded, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) > MAX_EXACT


def constant(value: Any) -> Any:
    """What an expression such as ``={{ "POST" }}`` always gives. Any other value is returned as it is."""
    if not is_expression(value):
        return value
    if "{{" not in value:
        return value[1:]
    if inner := re.fullmatch(r"=\{\{(.*)\}\}", value, re.DOTALL):
        for text in (inner[1], inner[1].replace("'", '"')):
            with suppress(ValueError, RecursionError):
                return json.loads(text)
    return value


def as_boolean(value: Any) -> bool | None:
    return {"true": True, "false": False}.get(str(value).strip().lower())


def as_moment(value: Any) -> datetime | None:
    try:
        return datetime.fromisoformat(str(value).strip().replace("Z", "+00:00"))
    except ValueError:
        return None


def decoded(value: Any) -> Any:
    """Models often send an object or a list as JSON text. Other text is returned as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def typed(value: Any, kind: str) -> Any:
    """``value`` as that kind if it can be one, and else unchanged."""
    if value is None or is_expression(value):
        return value
    if kind == "string" and isinstance(value, int | float):
        return json.dumps(value)
    converted: object = None
    if kind == "number":
        converted = as_number(value)
    elif kind == "boolean":
        converted = as_boolean(value)
    return value if converted is None else converted


def _is_list(value: Any) -> bool:
    return any(isinstance(decoded(form), list) for form in (value, str(value).replace("'", '"')))


def _matches(pattern: str) -> Callable[[Any], bool]:
    return lambda value: bool(re.fullmatch(pattern, str(value), re.DOTALL))


# n8n reads objects and dates in many notations, so only what none of them allows is a fault.
TESTS: dict[str, Callable[[Any], bool]] = {
    "number": lambda value: is_number(value) or not str(value).strip() or bool(NUMBER.fullmatch(str(value).strip())),
    "boolean": lambda value: as_boolean(value) is not None or str(value) in ("0", "1"),
    "array": _is_list,
    "form-fields": _matches(r"\s*\[.*\]\s*"),
    "object": _matches(r"\s*\{.*\}\s*"),
    "dateTime": lambda value: bool(re.search(r"\d", str(value))),
    "string-alphanumeric": _matches(r"[A-Za-z_][A-Za-z0-9_]*"),
    "url": _matches(r"\s*(?:(?:https?|ftp|file)://|(?!.*://))[^\s/]+(?:/.*)?\s*"),
    "jwt": _matches(r"[\w-]+\.[\w-]+\.[\w.+/=-]*"),
}


def fits(value: Any, kind: str) -> bool:
    if value is None or is_expression(value) or kind not in TESTS:
        return True
    return TESTS[kind](value)
