"""Remembers a record before and after a proposal, and takes back the difference."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from odoo import api
from odoo.exceptions import UserError
from odoo.fields import Command, Field, One2many
from odoo.models import LOG_ACCESS_COLUMNS, BaseModel

from ....core.flow import Json
from ....core.schema import TEMPORAL, TO_MANY
from ....core.secrets import is_secret_field
from .form import Form, read_value
from .guards import all_or_nothing
from .undo_limits import CANCEL_BUTTONS, way_to_remove
from .uses import count_uses
from .view import View

UNKEPT_TYPES = ("one2many", "binary", "properties_definition")


class Part(NamedTuple):
    """What is undone wholly or not at all."""

    check: Callable[[], None]  # only reads, and raises why it cannot be undone
    run: Callable[[], str | None]  # returns a remark


def take_back(record: BaseModel, trace: Json, successors: Counter[str]) -> tuple[bool, list[str]]:
    """Whether anything was undone, and what was not."""
    # Counted only now, since a record that used this one may just have been removed.
    uses = count_uses(record)[record.id] if "uses" in trace else successors
    is_undone = False
    remarks: list[str | None] = []
    for part in _parts(record, trace, uses):
        try:
            with all_or_nothing(record.env):
                part.check()
                remarks.append(part.run())
            is_undone = True
        except UserError as error:
            remarks.append(str(error))
    return is_undone, list(filter(None, remarks))


def obstacles(record: BaseModel, trace: Json, uses: Counter[str]) -> list[str]:
    """Why ``take_back`` would take back nothing, as far as reading can tell. Empty if it would."""
    causes = []
    for part in _parts(record, trace, uses):
        try:
            part.check()
        except UserError as error:
            causes.append(str(error))
        else:
            return []
    return causes


def _parts(record: BaseModel, trace: Json, uses: Counter[str]) -> list[Part]:
    """``uses`` are all those of a created record, and the successors of an edited one."""
    trace = trace | {when: _of_present_fields(record, trace[when]) for when in ("before", "after") if when in trace}
    if "uses" in trace:
        # Its notes and activities go with it.
        return [Part(partial(_check_created, record, trace, uses), partial(_remove_created, record))]
    env = record.env
    parts = [Part(partial(_check_post, env, post), partial(_remove_post, env, post)) for post in trace["posts"]]
    if "after" in trace:
        parts.append(Part(partial(_check_edited, record, trace, uses), partial(_restore, record, trace)))
    return parts


def _of_present_fields(record: BaseModel, state: Json) -> Json:
    """A field may have gone with its app since the snapshot was taken."""
    return {part: {name: state[part][name] for name in state[part] if name in record._fields} for part in state}


def snapshot(record: BaseModel, lists: list[str]) -> Json:
    """The stored values of a record, and under "lines" those of its lines by field and id."""
    lines = {name: {str(line.id): _values(line) for line in record[name]} for name in lists}
    return {"values": _values(record), "lines": lines}


def archived_children(record: BaseModel) -> dict[str, list[int]]:
    """Unarchiving a project brings back all its tasks, also those that were archived before it."""
    archived: dict[str, list[int]] = {}
    for name, field in record._fields.items():
        if not isinstance(field, One2many) or not field.store or not field.inverse_name:
            continue
        children = record.env[field.comodel_name]
        is_owned = children._fields[field.inverse_name].type == "many2one"
        if is_owned and children._active_name and children.has_access("write"):
            found = children.search([(field.inverse_name, "=", record.id), (children._active_name, "=", False)])
            archived |= {name: found.ids} if found else {}
    return archived


def _values(record: BaseModel) -> Json:
    values: Json = {}
    for name, field in record._fields.items():
        if field.type == "properties" and field.store and not field.related and _is_kept(record, field):
            values[name] = {entry["name"]: entry["value"] for entry in read_value(record, name) if entry.get("value")}
        elif field.type != "properties" and _is_kept(record, field):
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


def _check_created(record: BaseModel, trace: Json, uses: Counter[str]) -> None:
    now, after = snapshot(record, list(trace["after"]["lines"])), trace["after"]
    moved = _differing(now["values"], after["values"])
    typed = _shown(record, [name for name in moved if not record._fields[name].readonly])
    changed = [name for name in moved if name in typed or name in ("state", record._active_name)]
    changed += _differing(now["lines"], after["lines"])
    _refuse_if_changed(record, changed)
    _refuse_if_used(record.env, uses, trace["uses"])
    if not way_to_remove(record):
        raise UserError(record.env._("You may not delete it."))


def _remove_created(record: BaseModel) -> str:
    """Returns a remark if the record had to stay."""
    env, way = record.env, way_to_remove(record)
    if way == "delete":
        record.unlink()
        return ""
    if way == "archive":
        record.action_archive()
        return env._("You may not delete it, so it was archived.")
    getattr(record, next(name for name in CANCEL_BUTTONS if hasattr(record, name)))()
    if "state" not in record._fields or record["state"] != "cancel":
        raise UserError(env._("You may not delete it."))
    return env._("You may not delete it, so it was cancelled.")


def _check_edited(record: BaseModel, trace: Json, successors: Counter[str]) -> None:
    if not record.has_access("write"):
        raise UserError(record.env._("You may not change this record."))
    before, after = trace["before"], trace["after"]
    now = snapshot(record, list(after["lines"]))
    edited_since = _differing(now["values"], after["values"])
    typed = [name for name in _differing(before["values"], after["values"]) if name in trace["written"]]
    # A new state means that the record was confirmed or posted with the new values.
    conflicts = [name for name in edited_since if name in typed or name == "state"]
    conflicts += [name for name in after["lines"] if _lines_conflict(name, before, after, now)]
    _refuse_if_changed(record, conflicts)
    if trace["successors"] is not None:
        _refuse_if_used(record.env, successors, trace["successors"])


def _restore(record: BaseModel, trace: Json) -> str:
    """Returns a remark that names the fields which Odoo would not set back."""
    before, after, now = trace["before"], trace["after"], _values(record)
    moved = _differing(before["values"], after["values"])
    edited_since = _differing(now, after["values"])
    typed = [name for name in moved if name in trace["written"]]
    wanted = now | {name: before["values"][name] for name in moved if name not in edited_since}
    active = record._active_name
    if active in typed and wanted[active]:
        record.action_unarchive()
        for name, ids in before.get("archived", {}).items():
            record[name].browse(ids).exists().action_archive()
    values = _to_write(record, {name: wanted[name] for name in typed if name != active})
    for name in after["lines"]:
        if commands := _line_commands(
            record[name], before["lines"][name], after["lines"][name], trace["columns"][name]
        ):
            values[name] = commands
    record.write(values)
    if active in typed and not wanted[active]:
        record.action_archive()
    stored = [field for field in record._fields.values() if field.store]
    # Odoo's own notes of when something happened, such as a closing date, go back with it.
    writable = [
        field.name for field in stored if not field.readonly or (field.type in TEMPORAL and field.name in moved)
    ]
    left = _settle(record, wanted, typed + writable)
    for name, lines in before["lines"].items():
        columns = trace["columns"][name]
        for line in record[name]:
            old = lines.get(str(line.id))
            is_touched = old and old != after["lines"][name].get(str(line.id))
            if is_touched and set(_settle(line, old, columns)) & set(columns):
                left.append(name)
        _put_in_place(record[name], lines, after["lines"][name])
    if before["lines"]:
        _settle(record, wanted, typed + writable)  # writing its lines marks an invoice as edited
    shown = _shown(record, left)
    return record.env._("Odoo did not set back: %s.", _labels(record, shown)) if shown else ""


def _shown(record: BaseModel, names: list[str]) -> list[str]:
    """Those that a person can see, unlike Odoo's note of when a stage last changed."""
    if not names:
        return []
    form = Form(View.form(record.env, record._name), record)
    return list(filter(form.visible_nodes, names))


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
        if key not in after:
            names = [name for name in old if name in columns or _is_given(lines._fields[name])]
            commands.append(Command.create(_to_write(lines, {name: old[name] for name in names})))
        elif names := [name for name in _differing(old, after[key]) if name in columns]:
            commands.append(Command.update(int(key), _to_write(lines, {name: old[name] for name in names})))
    return commands


def _put_in_place(lines: BaseModel, before: Json, after: Json) -> None:
    """Lines of equal rank go by id, so one that came back would stand last."""
    removed = [key for key in before if key not in after]
    if not removed or "sequence" not in before[removed[0]]:
        return
    newest = lines.sorted("id")[-len(removed) :]
    by_key = {str(line.id): line for line in lines - newest} | dict(zip(removed, newest, strict=True))
    keys = sorted(before.keys() & by_key.keys(), key=lambda key: (before[key]["sequence"], int(key)))
    for earlier, later in pairwise(by_key[key] for key in keys):
        if (later["sequence"], later.id) < (earlier["sequence"], earlier.id):
            later["sequence"] = earlier["sequence"] + (later.id < earlier.id)


def _is_given(field: Field) -> bool:
    """What Odoo cannot work out again for a line that comes back, such as its link to an order."""
    return bool(field.store and not field.compute)


def _to_write(records: BaseModel, values: Json) -> Json:
    many = [name for name in values if records._fields[name].type in TO_MANY]
    return values | {name: [Command.set(values[name])] for name in many}


def _differing(one: Json, other: Json) -> list[str]:
    return [name for name in one if name in other and (one[name] or False) != (other[name] or False)]


def _refuse_if_changed(record: BaseModel, names: list[str]) -> None:
    if names:
        raise UserError(record.env._("It has been changed since: %s.", _labels(record, names)))


def _refuse_if_used(env: api.Environment, now: Counter[str], then: dict[str, int]) -> None:
    if models := list(now - Counter(then)):
        # A person knows an order better than its stock moves.
        model = next((one for one in models if "message_ids" in env[one]._fields), models[0])
        raise UserError(env._("It has been used since, in: %s.", env["ir.model"]._get(model).name))


def _labels(record: BaseModel, names: list[str]) -> str:
    return ", ".join(field["string"] for field in record.fields_get(names, ["string"]).values())


def _check_post(env: api.Environment, trace: Json) -> None:
    post = env[trace["model"]].browse(trace["id"]).exists()
    if post and post_state(post) != trace["state"]:
        raise UserError(env._("A note or an activity has been edited or done since."))
    if post and not post.has_access("unlink"):
        raise UserError(env._("You may not delete what was added to its chatter."))


def _remove_post(env: api.Environment, trace: Json) -> None:
    """Take back a note, an activity or a file."""
    env[trace["model"]].browse(trace["id"]).exists().unlink()


def post_state(post: BaseModel) -> list[str]:
    names = ("body", "summary", "note", "date_deadline", "user_id", "activity_type_id", "active")
    return [str(read_value(post, name)) for name in names if name in post._fields]
