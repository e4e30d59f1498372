"""A proposal as its card shows it. It is stored as JSON, with every text in its owner's language."""

from typing import Literal, TypedDict

from ..flow import Json
from ..secrets import strip_tokens
from ..text import shorten

MAX_TOLD_LENGTH = 200


class Row(TypedDict):
    """A field from old to new. Odoo, not the request, changes one that is not ``asked``."""

    field: str
    label: str
    old: str | None  # None where there is nothing to compare with, as on a new record
    new: str
    asked: bool


class Line(TypedDict):
    field: str
    model: str
    kind: Literal["add", "update", "remove"]
    label: str
    name: str
    asked: bool
    rows: list[Row]


class Deed(TypedDict):
    """Something done to a record other than typing in it."""

    kind: Literal["archive", "button", "note", "activity", "attachment"]
    label: str
    text: str
    rows: list[Row]


class Item(TypedDict):
    """One record, which the user can untick."""

    key: str
    model: str
    id: int | None
    is_new: bool
    label: str
    name: str
    facts: str
    rows: list[Row]
    lines: list[Line]
    deeds: list[Deed]
    warnings: list[str]
    no_undo: str  # what undo will not take back


class LeftOut(TypedDict):
    name: str
    reason: str


def tell(item: Item) -> Json:
    """An item for the language model."""
    changes = _tell_rows(item["rows"])
    for line in item["lines"]:
        changes.append(f"{line['kind']} line {_brief(line['name'])}: {'; '.join(_tell_rows(line['rows']))}")
    for deed in item["deeds"]:
        changes.append("; ".join(filter(None, [deed["label"], _brief(deed["text"]), *_tell_rows(deed["rows"])])))
    kind = f"new {item['label']}" if item["is_new"] else item["label"]
    told: Json = {"record": f"{kind} {_brief(item['name'])}".strip(), "changes": changes}
    if item["warnings"]:
        # Not their text, which Odoo may have made from excluded fields.
        told["warnings_on_the_card"] = len(item["warnings"])
    if item["no_undo"]:
        told["undo"] = item["no_undo"]
    return told


def _tell_rows(rows: list[Row]) -> list[str]:
    told = []
    for row in rows:
        values = [_brief(value) or "(empty)" for value in (row["old"], row["new"]) if value is not None]
        told.append(f"{row['label']}: {' -> '.join(values)}")
    return told


def _brief(text: str) -> str:
    return shorten(strip_tokens(text), MAX_TOLD_LENGTH)
