"""The one place where a user's JSON file becomes Python values."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from ..files.limits import check_size
from ..text import UNSTORABLE
from ..translator import _lt
from .errors import N8nError

MAX_DEPTH = 64


def read_json(content: bytes | str, limit: int) -> Any:
    check_size(len(content), limit)
    text = (_decode(content) if isinstance(content, bytes) else content).lstrip("\ufeff")
    if fenced := re.fullmatch(r"```\w*(.*)```", text.strip(), re.DOTALL):  # as copied from a chat or a forum
        text = fenced[1]
    if not text.strip():
        raise N8nError(_lt("The file is empty."))
    try:
        return json.loads(text, parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        where = {"line": error.lineno, "column": error.colno, "cause": error.msg}
        raise N8nError(_lt("This is not valid JSON: %(cause)s (line %(line)s, column %(column)s).", **where)) from error
    except ValueError as error:
        raise N8nError(_lt("This is not valid JSON: it holds a number that is out of range.")) from error
    except RecursionError as error:
        raise _too_deep() from error


def _decode(content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise N8nError(_lt("The file is not UTF-8 text. Save it as UTF-8 JSON and try again.")) from error


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _too_deep() -> N8nError:
    return N8nError(_lt("The JSON is nested more than %(limit)s levels deep.", limit=MAX_DEPTH))


def check_depth(value: dict | list) -> None:
    """Everything that walks parameters recurses, so depth is bounded at the door."""
    level = [value]
    for _depth in range(MAX_DEPTH):
        holders = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for holder in holders for child in holder if isinstance(child, dict | list)]
    if level:
        raise _too_deep()


def strings(value: object, under: re.Pattern[str] | None = None, key: str = "") -> Iterator[str]:
    """The texts at any depth, or only those ``under`` certain keys."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from strings(item, under, name)
    elif isinstance(value, list):
        for item in value:
            yield from strings(item, under, key)
    elif isinstance(value, str) and (not under or under.search(key)):
        yield value


def write_json(value: Any) -> str:
    """Readable JSON that PostgreSQL can store: half of a surrogate pair stays escaped."""
    return UNSTORABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False, indent=1))
