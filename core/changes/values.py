"""Values as a model writes them, read as a field's type. What is not clear is an error, never a guess."""

import re
from dataclasses import dataclass, field
from typing import Any

from ..flow import ToolError
from ..location.url import to_id
from ..schema import FieldInfo
from ..text import shorten, storable, to_json
from ..tools import values

MAX_TEXT_LENGTH = 20_000
MAX_LIST_ITEMS = 200
MAX_INTEGER = 2**31 - 1
MAX_AMOUNT = 1e15
# What the data tools put in the place of a value.
PLACEHOLDERS = ("[restricted]", "[hidden]", "[file]")
ELLIPSIS = "…"
SHORTEST_CUT = 119
OVERLAP = 30
LIST_HELP = 'Give {"add": [...], "update": [{"id": 7, ...}], "remove": [ids]}. Odoo\'s command lists are not read.'


@dataclass(frozen=True)
class ListEdit:
    is_plain: bool = False  # given as a list, with no word on what to do with it
    add: list[Any] = field(default_factory=list)
    update: list[Any] = field(default_factory=list)
    remove: list[Any] = field(default_factory=list)


def is_empty(value: Any) -> bool:
    return value is None or value is False or value == ""


def read_number(info: FieldInfo, value: Any) -> int | float:
    """One that the field's column can hold."""
    if is_empty(value):
        return 0
    number = float(values.read_number(info, value, MAX_AMOUNT))
    if info.type != "integer":
        return number
    if not number.is_integer() or abs(number) > MAX_INTEGER:
        raise values.mismatch(info, value, f"a whole number up to {MAX_INTEGER}")
    return int(number)


def read_percentage(info: FieldInfo, value: Any) -> float:
    """A fraction, from the per cent that the screen shows."""
    number = read_number(info, value.strip().removesuffix("%") if isinstance(value, str) else value)
    return round(number / 100, 12)


def read_hours(info: FieldInfo, value: Any) -> float:
    if clock := re.fullmatch(r"(\d{1,6}):([0-5]\d)", str(value).strip()):
        return int(clock[1]) + int(clock[2]) / 60
    return read_number(info, value)


def read_choice(info: FieldInfo, value: Any) -> str:
    keys = values.read_choices(info, value)
    if len(keys) > 1:
        raise values.mismatch(info, value, f"one of the keys {', '.join(keys)}")
    return keys[0]


def read_text(name: str, value: Any, current: str = "") -> str:
    """``current`` is the text that this one would replace."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ToolError(f"{name} takes text, not {shorten(to_json(value), 60)}.")
    text = storable(value)
    if len(text) > MAX_TEXT_LENGTH:
        raise ToolError(f"{name} is longer than {MAX_TEXT_LENGTH} characters.")
    for placeholder in PLACEHOLDERS:
        if placeholder in text and placeholder not in current:
            raise ToolError(f"{placeholder} in {name} stands for something that you were not shown. Never write it.")
    if _is_cut(text, current):
        raise ToolError(
            f"The text for {name} was cut short at {ELLIPSIS!r}, so writing it would lose the rest. "
            'To append to a text, give {"add": "the new part"}.'
        )
    return text


def _is_cut(text: str, current: str) -> bool:
    """Whether it ends as the data tools end a long text, or breaks off where the current text goes on."""
    whole = _letters(current)
    for match in re.finditer(r"…|\.\.\.", text):
        before = _letters(text[: match.start()])[-OVERLAP:]
        if before + _letters(match[0]) in whole:
            continue
        breaks_off = len(before) == OVERLAP and before in whole and not whole.endswith(before)
        ends_like_a_cut = match[0] == ELLIPSIS and match.end() == len(text) and match.start() >= SHORTEST_CUT
        if breaks_off or ends_like_a_cut:
            return True
    return False


def _letters(text: str) -> str:
    return re.sub(r"[^\w.…]", "", text)


def read_list_edit(info: FieldInfo, value: Any) -> ListEdit:
    is_edit = isinstance(value, dict) and value.keys() & {"add", "update", "remove"}
    parts = value if is_edit else {"add": value}
    if is_empty(value) or parts.keys() - {"add", "update", "remove"}:
        raise ToolError(f"{info.name} is a list. {LIST_HELP}")
    lists = {key: _items(info, items) for key, items in parts.items() if items is not None}
    return ListEdit(is_plain=not is_edit, **lists)


def _items(info: FieldInfo, given: Any) -> list[Any]:
    items = list(given) if isinstance(given, list | tuple) else [given]
    if len(items) > MAX_LIST_ITEMS:
        raise ToolError(f"{info.name} takes at most {MAX_LIST_ITEMS} items at once.")
    for item in items:
        is_command = isinstance(item, list | tuple) and not _is_pair(item)
        if is_command or is_empty(item) or item == 0:
            raise ToolError(f"Cannot read {shorten(to_json(given), 60)} for {info.name}. {LIST_HELP}")
    return items


def read_link(name: str, value: Any) -> int | str:
    """An id or a name."""
    if isinstance(value, dict) and value.keys() <= {"id", "name", "display_name"}:
        if "id" in value:
            return read_id(name, value["id"])
        value = value.get("display_name") or value.get("name")
    if _is_pair(value):
        return read_id(name, value[0])
    if isinstance(value, str) and value.strip():
        return read_text(name, value).strip()
    return read_id(name, value)


def read_id(name: str, value: Any) -> int:
    if isinstance(value, dict):
        value = value.get("id")
    if not (id_ := to_id(str(value).strip())):
        raise ToolError(f"{name} needs an existing record, and {shorten(to_json(value), 60)} is not the id of one.")
    return id_


def _is_pair(value: Any) -> bool:
    """A link as the data tools give it."""
    return isinstance(value, list | tuple) and [type(item) for item in value] == [int, str]
