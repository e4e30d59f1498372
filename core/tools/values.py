"""A boolean, a number or a choice as a model writes it, in a filter or in a change. What is not clear is an error."""

import math
from typing import Any

from ..flow import ToolError
from ..names import fold
from ..paths import nearest
from ..schema import FieldInfo
from ..text import shorten, to_json

MAX_LISTED_CHOICES = 25
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "none": False}


def read_boolean(field: FieldInfo, value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _BOOLEANS:
        raise mismatch(field, value, "true or false")
    return _BOOLEANS[word]


def read_number(field: FieldInfo, value: Any, limit: float = math.inf) -> int | float:
    """A whole number stays whole."""
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) < limit:
        raise mismatch(field, value, "a plain number, such as 1250.5")
    if isinstance(value, str):
        return int(number) if number.is_integer() else number
    return value


def read_choices(field: FieldInfo, value: Any) -> list[str]:
    """The keys of a choice that is given by its key or its label. Several keys can share a label."""
    text = str(value).strip()
    if text in field.selection:
        return [text]
    if keys := [key for key, label in field.selection.items() if label == text]:
        return keys
    # Case is only forgiven where it is not what tells a key from another key's label.
    keys = [key for key, label in field.selection.items() if fold(text) in (fold(key), fold(label))]
    if len(keys) != 1:
        raise no_such_choice(field, text)
    return keys


def no_such_choice(field: FieldInfo, text: str) -> ToolError:
    keys = list(field.selection)
    if len(keys) > MAX_LISTED_CHOICES:
        keys = nearest(text, field.selection, MAX_LISTED_CHOICES)
    choices = ", ".join(f"{key} ({field.selection[key]})" for key in keys)
    return ToolError(f"{shorten(text, 60)!r} is not a value of {field.name}. Use one of: {choices}.")


def mismatch(field: FieldInfo, value: Any, wanted: str) -> ToolError:
    return ToolError(f"{field.name} takes {wanted}, not {shorten(to_json(value), 60)}.")
