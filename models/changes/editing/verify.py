"""Reads a saved record back, and compares it with what its card showed."""

from itertools import zip_longest

from odoo import api
from odoo.models import BaseModel

from ....core.changes.preview import Item, Line, Row
from ....core.text import shorten
from .display import totals_of
from .form import Form, new_key, read_value
from .view import TOTALS, UNSHOWN_TYPES

DRAWN_TYPES = ("char", "text", "html", "datetime")


class Untrue(Exception):
    """The card was wrong. ``items`` are the true ones, and ``differences`` say how, to a person."""

    def __init__(self, items: list[Item], differences: list[str]) -> None:
        super().__init__(*differences)
        self.items = items
        self.differences = differences


def remember(form: Form) -> None:
    """Read all that a save can change, while it is still as it was."""
    if not form.record:
        return
    for name in _stored_names(form):
        form.saved(name)
    if _has_total(form):
        form.saved("amount_total")
        form.saved("currency_id")
    for name in _changed_lists(form):
        for line in (*form.saved(name).values(), *form[name].values()):
            remember(line)


def read_back(form: Form, record: BaseModel) -> Form:
    """The form with what Odoo stored in the place of what it foresaw."""
    stored = form.clone()
    stored.stored_id = record.id
    stored.changes |= {name: read_value(record, name) for name in _stored_names(form)}
    if _has_total(form):
        stored.changes[TOTALS] = totals_of(record)
    for name in _changed_lists(form):
        stored.changes[name] = _lines_read_back(form, stored, name, record[name])
    return stored


def _lines_read_back(form: Form, stored: Form, name: str, records: BaseModel) -> dict:
    foreseen, before = form[name], form.saved(name)
    # New lines are created in the order that they were added in.
    added = [line for line in foreseen.values() if not line.record]
    lines = {}
    for record in records.sorted("id"):
        line = foreseen.get(record.id) or before.get(record.id)
        if not line:
            line = added.pop(0) if added else Form(form.view.lines[name], record.browse(), form, name)
        key = line.record.id or new_key()
        lines[key] = read_back(line, record)
        lines[key].parent = stored
    return lines


def _stored_names(form: Form) -> list[str]:
    fields = form.record._fields
    written = [name for name in form.asked if fields[name].inverse or fields[name].company_dependent]
    return [
        *form.view.stored_names,
        *form.asked_properties,
        *(name for name in written if fields[name].type not in ("one2many", *UNSHOWN_TYPES)),
    ]


def _changed_lists(form: Form) -> list[str]:
    return [name for name in form.view.lines if name in form.changes and form.record._fields[name].store]


def _has_total(form: Form) -> bool:
    return TOTALS in form.view.fields and {"amount_total", "amount_tax", "currency_id"} <= form.record._fields.keys()


def compare(env: api.Environment, shown: Item, true: Item) -> tuple[Item, list[str]]:
    """The card to show in the place of ``shown``, and what differs."""
    _loosen(env, shown, true)
    differences = compare_rows(env, shown["rows"], true["rows"])
    lines = []
    for group in dict.fromkeys(_group(line) for line in (*shown["lines"], *true["lines"])):
        pairs = zip_longest(*([line for line in item["lines"] if _group(line) == group] for item in (shown, true)))
        for shown_line, true_line in pairs:
            if line := _compare_line(env, shown_line, true_line, differences):
                lines.append(line)
    announced = [one["id"] for one in shown["recipients"]]
    if unannounced := [one["name"] for one in true["recipients"] if one["id"] not in announced]:
        differences.append(env._("Odoo sends an email to %s.", ", ".join(unannounced)))
    corrected = shown.copy()
    corrected.update({"rows": _kept(shown["rows"], true["rows"]), "lines": lines, "recipients": true["recipients"]})
    return corrected, differences


def _loosen(env: api.Environment, shown: Item, true: Item) -> None:
    """A text or a time that Odoo draws anew at each attempt can never be shown beforehand."""
    fields, earlier = env[shown["model"]]._fields, {row["field"]: row for row in shown["rows"]}
    for row in true["rows"]:
        before = earlier.get(row["field"])
        if row["asked"] or fields[row["field"]].type not in DRAWN_TYPES:
            continue
        row["is_observed"] = True
        if before and before.get("is_observed") and before["new"] != row["new"] and before.get("check", "") is not None:
            row.update({"new": env._("(set by Odoo on saving)"), "check": None})


def compare_rows(env: api.Environment, shown: list[Row], true: list[Row]) -> list[str]:
    foreseen, differences = {row["field"]: row for row in shown}, []
    for row in true:
        before = foreseen.pop(row["field"], None)
        if before is None and row.get("matters"):
            differences.append(
                env._("Odoo also sets %(field)s to %(value)s.", field=row["label"], value=_quoted(env, row))
            )
        elif before and before.get("check", before["new"]) not in (None, row.get("check", row["new"])):
            values = {"field": row["label"], "stored": _quoted(env, row), "shown": _quoted(env, before)}
            differences.append(env._("Odoo stores %(field)s as %(stored)s, not as %(shown)s.", **values))
    for row in foreseen.values():
        if row.get("check", "") is not None:
            differences.append(
                env._("Odoo does not set %(field)s to %(value)s.", field=row["label"], value=_quoted(env, row))
            )
    return differences


def _compare_line(env: api.Environment, shown: Line | None, true: Line | None, differences: list[str]) -> Line | None:
    if not true:
        if shown:
            differences.append(env._("Odoo does not make the change to the line %s.", shown["name"]))
        return None
    line = true.copy()
    if shown or true["kind"] == "update":
        found = compare_rows(env, shown["rows"] if shown else [], true["rows"])
        differences += [f"{true['name']}: {difference}" for difference in found]
        line["rows"] = _kept(shown["rows"] if shown else [], true["rows"])
    if true["kind"] != "update" and (not shown or shown["name"] != true["name"]):
        added, removed = env._("Odoo adds the line %s.", true["name"]), env._("Odoo removes the line %s.", true["name"])
        differences.append(added if true["kind"] == "add" else removed)
    return line if line["rows"] or line["kind"] != "update" else None


def _group(line: Line) -> tuple:
    return line["field"], line["kind"], None if line["kind"] == "add" else line.get("id")


def _kept(shown: list[Row], true: list[Row]) -> list[Row]:
    """Not the rest, such as a number drawn on saving, which would be another one at the next attempt."""
    fields = {row["field"] for row in shown}
    return [row for row in true if row["field"] in fields or row.get("matters")]


def _quoted(env: api.Environment, row: Row) -> str:
    return env._("“%s”", shorten(row["new"], 60)) if row["new"] else env._("empty")
