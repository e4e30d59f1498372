"""A proposal as its card shows it. It is stored as JSON, with every text in its owner's language."""

from typing import Literal, TypedDict

from ..flow import Json
from ..secrets import strip_tokens
from ..text import shorten

MAX_TOLD_LENGTH = 200
MAX_TOLD_LINES = 30


class RowFlags(TypedDict, total=False):
    check: str | None  # what must equal the stored value, where that is not the text; None if anything will do
    matters: bool  # whether it may not change unshown
    is_observed: bool  # read from an attempt that was rolled back
    is_private: bool  # the model is not told of it


class Row(RowFlags):
    """A field from old to new. Odoo, not the request, changes one that is not ``asked``."""

    field: str
    label: str
    old: str | None  # None where there is nothing to compare with, as on a new record
    new: str
    asked: bool


class Stored(TypedDict, total=False):
    id: int


class Line(Stored):
    field: str
    model: str
    kind: Literal["add", "update", "remove", "keep"]
    label: str
    name: str
    asked: bool
    rows: list[Row]


class DialogCard(TypedDict):
    """A dialog as Odoo fills it."""

    model: str
    title: str
    texts: list[str]
    warnings: list[str]
    rows: list[Row]
    lines: list[Line]
    buttons: list[str]  # the labels of those that SAM may press; none if the dialog is left to the user
    button: str | None  # the one that it will press, unless the user must choose


class MessageCard(TypedDict):
    key: str | None  # by which the user edits it; none while its record does not exist
    subject: str
    body: str  # in Markdown
    to: list[str]
    languages: list[str]
    unverified: list[str]  # its figures that no result holds


class Recipient(TypedDict):
    id: int | str  # a contact, or a bare address
    name: str


class Opening(TypedDict, total=False):
    may_email: list[Recipient]  # the outsiders whom a button may write to without a further click
    dialog: DialogCard
    message: MessageCard


class Deed(Opening):
    """Something done to a record other than typing in it."""

    kind: Literal["archive", "button", "note", "activity", "attachment", "message", "edit"]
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
    recipients: list[Recipient]  # outsiders whom Odoo emails on saving
    no_undo: str  # what undo will not take back


class Selection(TypedDict):
    """A button that is pressed once, for all of its records that are ticked."""

    key: str
    keys: list[str]
    deed: Deed


class LeftOut(TypedDict):
    name: str
    reason: str


def tell(item: Item, is_discreet: bool) -> Json:
    """An item for the language model. If ``is_discreet``, without what Odoo copied from the record to elsewhere."""
    changes = [
        *tell_rows(item["rows"]),
        *_tell_lines(item["lines"]),
    ]
    changes += [tell_deed(deed, is_discreet) for deed in item["deeds"]]
    kind = f"new {item['label']}" if item["is_new"] else item["label"]
    told: Json = {"record": f"{kind} {_brief(item['name'])}".strip(), "changes": changes}
    if item["warnings"]:
        # Not their text, which Odoo may have made from excluded fields.
        told["warnings_on_the_card"] = len(item["warnings"])
    if item["recipients"]:
        told["odoo_will_email"] = [
            tell_recipient(one["name"], is_discreet) for one in item["recipients"][:MAX_TOLD_LINES]
        ]
    if item["no_undo"]:
        told["undo"] = item["no_undo"]
    return told


def tell_recipient(name: str, is_discreet: bool) -> str:
    return "someone whom the card names" if is_discreet else _brief(name)


def tell_deed(deed: Deed, is_discreet: bool) -> str:
    if "message" in deed:
        return _tell_message(deed["message"], is_discreet)
    parts = [deed["label"], _brief(deed["text"])]
    if "dialog" in deed:
        parts.append(tell_dialog(deed["dialog"], is_discreet))
    if names := [tell_recipient(one["name"], is_discreet) for one in deed.get("may_email", [])[:MAX_TOLD_LINES]]:
        parts.append(f"the card says that Odoo, if it is set up to, may email {', '.join(dict.fromkeys(names))}")
    return "; ".join(filter(None, [*parts, *tell_rows(deed["rows"])]))


def _tell_message(message: MessageCard, is_discreet: bool) -> str:
    """Not its text, whose figures would then count as those of a result."""
    names = [tell_recipient(name, is_discreet) for name in message["to"][:MAX_TOLD_LINES]]
    languages = f", who reads {' and '.join(message['languages'])}" if message["languages"] else ""
    return f"Send the message to {', '.join(names) or 'the customer or vendor'}{languages}"


def tell_dialog(dialog: DialogCard, is_discreet: bool) -> str:
    """With the names of its fields, which no other tool gives."""
    parts = []
    for row in dialog["rows"]:
        is_told = row["asked"] or not (is_discreet or row.get("is_private"))
        parts.append(f"{row['label']} ({row['field']}): {(_brief(row['new']) or '(empty)') if is_told else '[hidden]'}")
    if is_discreet:
        parts += [f"{field}: lines" for field in dict.fromkeys(line["field"] for line in dialog["lines"])]
    else:
        parts += _tell_lines(dialog["lines"])
    if dialog["buttons"]:
        parts.append(f"buttons: {', '.join(dialog['buttons'])}")
    parts.append(f"confirmed by: {dialog['button'] or 'the user'}")
    return f"dialog {_brief(dialog['title'])} [{'; '.join(parts)}]"


def _tell_lines(lines: list[Line]) -> list[str]:
    told = []
    for line in lines[:MAX_TOLD_LINES]:
        kind = line["field"] if line["kind"] == "keep" else line["kind"]
        told.append(f"{kind} line {_brief(line['name'])}: {'; '.join(tell_rows(line['rows']))}")
    if len(lines) > MAX_TOLD_LINES:
        told.append(f"{len(lines) - MAX_TOLD_LINES} more lines")
    return told


def tell_rows(rows: list[Row]) -> list[str]:
    told = []
    for row in rows:
        if row.get("is_private"):
            continue
        values = [_brief(value) or "(empty)" for value in (row["old"], row["new"]) if value is not None]
        told.append(f"{row['label']}: {' -> '.join(values)}")
    return told


def _brief(text: str) -> str:
    return shorten(strip_tokens(text), MAX_TOLD_LENGTH)
