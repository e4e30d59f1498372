"""Remembers a record before and after a proposal, and takes back the difference."""

from typing import Literal

from odoo import api
from odoo.exceptions import UserError
from odoo.fields import Command, Field
from odoo.models import LOG_ACCESS_COLUMNS, BaseModel

from ....core.flow import Json
from ....core.schema import TO_MANY
from ....core.secrets import is_secret_field
from .form import Form, read_value
from .uses import count_uses
from .view import View

UNKEPT_TYPES = ("one2many", "binary", "properties", "properties_definition")
CANCEL_BUTTONS = ("action_cancel", "button_cancel")


def snapshot(record: BaseModel, lists: list[str]) -> Json:
    """The stored values of a record, and under "lines" those of its lines by field and id."""
    lines = {name: {str(line.id): _values(line) for line in record[name]} for name in lists}
    return {"values": _values(record), "lines": lines}


def _values(record: BaseModel) -> Json:
    values = {}
    for name, field in record._fields.items():
        if _is_kept(record, field):
            value = read_value(record, name)
            values[name] = sorted(value) if field.type in TO_MANY else value
    return values


def _is_kept(record: BaseModel, field: Field) -> bool:
    if field.type in UNKEPT_TYPES or field.name in ("id", *LOG_ACCESS_COLUMNS):
        return False
    # A token is made when someone first looks at a record, which is no change.
    if is_secret_field(field.name, field.type) or not record._has_field_access(field, "read"):
        return False
    if field.related:
        return not field.readonly
    return bool(field.store or field.inverse or field.company_dependent)


def way_to_remove(records: BaseModel) -> Literal["delete", "archive", "cancel"] | None:
    """Many users may create an order or a lead, but not delete one."""
    if records.has_access("unlink"):
        return "delete"
    if records._active_name:
        return "archive"
    return "cancel" if any(hasattr(records, name) for name in CANCEL_BUTTONS) else None


def remove_created(record: BaseModel, trace: Json) -> str:
    """Returns a remark if the record had to stay."""
    env = record.env
    now, after = snapshot(record, list(trace["after"]["lines"])), trace["after"]
    moved = _differing(now["values"], after["values"])
    typed = _shown(record, [name for name in moved if not record._fields[name].readonly])
    changed = [name for name in moved if name in typed or name in ("state", record._active_name)]
    changed += _differing(now["lines"], after["lines"])
    _refuse_if_changed(record, changed)
    for model, count in count_uses(record).items():
        if count > trace["uses"].get(model, 0):
            raise UserError(env._("It has been used since, in: %s.", env["ir.model"]._get(model).name))
    way = way_to_remove(record)
    if way == "delete":
        record.unlink()
        return ""
    if way == "archive":
        record.action_archive()
        return env._("You may not delete it, so it was archived.")
    if way == "cancel":
        getattr(record, next(name for name in CANCEL_BUTTONS if hasattr(record, name)))()
    if "state" not in record._fields or record["state"] != "cancel":
        raise UserError(env._("You may not delete it."))
    return env._("You may not delete it, so it was cancelled.")


def restore(record: BaseModel, trace: Json) -> str:
    """Returns a remark that names the fields which Odoo would not set back."""
    before, after = trace["before"], trace["after"]
    now = snapshot(record, list(after["lines"]))
    moved = _differing(before["values"], after["values"])
    edited_since = _differing(now["values"], after["values"])
    typed = [name for name in moved if name in trace["written"]]
    # A new state means that the record was confirmed or posted with the new values.
    conflicts = [name for name in edited_since if name in typed or name == "state"]
    conflicts += [name for name in after["lines"] if _lines_conflict(name, before, after, now)]
    _refuse_if_changed(record, conflicts)

    wanted = now["values"] | {name: before["values"][name] for name in moved if name not in edited_since}
    active = record._active_name
    if active in typed and wanted[active]:
        record.action_unarchive()
    values = _to_write(record, {name: wanted[name] for name in typed if name != active})
    for name in after["lines"]:
        if commands := _line_commands(
            record[name], before["lines"][name], after["lines"][name], trace["columns"][name]
        ):
            values[name] = commands
    record.write(values)
    if active in typed and not wanted[active]:
        record.action_archive()
    editable = [name for name, field in record._fields.items() if field.store and not field.readonly]
    left = _settle(record, wanted, typed + editable)
    for name, lines in before["lines"].items():
        columns = trace["columns"][name]
        for line in record[name]:
            old = lines.get(str(line.id))
            is_touched = old and old != after["lines"][name].get(str(line.id))
            if is_touched and set(_settle(line, old, columns)) & set(columns):
                left.append(name)
    shown = _shown(record, left)
    return record.env._("Odoo did not set back: %s.", _labels(record, shown)) if shown else ""


def _shown(record: BaseModel, names: list[str]) -> list[str]:
    """Those that a person can see, unlike Odoo's note of when a stage last changed."""
    if not names:
        return []
    form = Form(View.form(record.env, record._name), record)
    return list(filter(form.visible_spots, names))


def _settle(record: BaseModel, wanted: Json, writable: list[str]) -> list[str]:
    """Writing old values sets off computations, which may replace what someone had typed over them.

    Returns the fields that still differ.
    """

    def differing() -> list[str]:
        record.env.flush_all()
        return _differing(_values(record), wanted)

    if names := [name for name in differing() if name in writable]:
        record.write(_to_write(record, {name: wanted[name] for name in names}))
    return differing()


def _lines_conflict(name: str, before: Json, after: Json, now: Json) -> bool:
    """Whether a line that the proposal touched has been changed, delivered or invoiced since."""
    old, new, current = (state["lines"][name] for state in (before, after, now))
    return any(current.get(key) != new[key] for key in new if old.get(key) != new[key])


def _line_commands(lines: BaseModel, before: Json, after: Json, columns: list[str]) -> list[tuple]:
    commands: list[tuple] = [Command.delete(int(key)) for key in after if key not in before]
    for key, old in before.items():
        names = _differing(old, after[key]) if key in after else list(old)
        values = _to_write(lines, {name: old[name] for name in names if name in columns})
        if key not in after:
            commands.append(Command.create(values))
        elif values:
            commands.append(Command.update(int(key), values))
    return commands


def _to_write(records: BaseModel, values: Json) -> Json:
    many = [name for name in values if records._fields[name].type in TO_MANY]
    return values | {name: [Command.set(values[name])] for name in many}


def _differing(one: Json, other: Json) -> list[str]:
    return [name for name in one if name in other and (one[name] or False) != (other[name] or False)]


def _refuse_if_changed(record: BaseModel, names: list[str]) -> None:
    if names:
        raise UserError(record.env._("It has been changed since: %s.", _labels(record, names)))


def _labels(record: BaseModel, names: list[str]) -> str:
    return ", ".join(field["string"] for field in record.fields_get(names, ["string"]).values())


def remove_post(env: api.Environment, trace: Json) -> None:
    """Take back a note or an activity."""
    post = env[trace["model"]].browse(trace["id"]).exists()
    if not post:
        return
    if post_state(post) != trace["state"]:
        raise UserError(env._("A note or an activity has been edited or done since."))
    post.unlink()


def post_state(post: BaseModel) -> list[str]:
    names = ("body", "summary", "note", "date_deadline", "user_id", "activity_type_id", "active")
    return [str(read_value(post, name)) for name in names if name in post._fields]
