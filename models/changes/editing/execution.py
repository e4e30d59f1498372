"""Makes the changes that targets hold, checks them against their cards, and keeps what Undo needs."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from odoo import api
from odoo.exceptions import UserError
from odoo.models import BaseModel

from ....core.changes.preview import Item, Recipient
from ....core.flow import Json
from ....core.location.arch import TRUE
from ....core.text import to_json
from . import undo, verify
from .display import Display
from .form import Form
from .gate import Gate
from .guards import all_or_nothing
from .target import Target
from .undo_limits import is_beyond_undo
from .uses import count_successors, count_uses


class Execution:
    def __init__(self, target: Target, item: Item) -> None:
        form = target.form
        self.target = target
        self.item = item
        self.record = target.record
        # Worked out now: the form reads its record lazily, and another target may change that.
        self.values = form.values(to_save=True)
        self.lists = [name for name in form.view.lines if self.values.get(name)]
        self.result: Json = {"model": self.record._name, "id": self.record.id, "status_field": form.view.status_field}
        self.trace: Json = {"posts": []}
        self.is_written = target.is_edited or target.active is not None
        is_pressed = target.press and not target.press.button.only_reads
        self.is_restorable = self.is_written and not is_pressed and not is_beyond_undo(form)
        if self.is_written:
            verify.remember(form)
        if self.record and self.is_restorable:
            self.trace["before"] = undo.snapshot(self.record, self.lists)
            if target.active is False:
                self.trace["before"]["archived"] = undo.archived_children(self.record)

    def read_back(self, gate: Gate, recipients: list[Recipient]) -> tuple[Item, list[str]]:
        display, stored = Display(gate), verify.read_back(self.target.form, self.record)
        true = self.item.copy()
        true.update({"rows": display.rows(stored), "lines": display.lines(stored), "recipients": recipients})
        return verify.compare(gate.env, self.item, true)

    def post(self) -> None:
        for post in self.target.posts:
            if made := post.run(self.record):  # a message has left for good
                self.trace["posts"].append({"model": made._name, "id": made.id, "state": undo.post_state(made)})


def save(executions: list[Execution]) -> None:
    """Records that get the same values are written together, as a list does when several rows are edited."""
    alike: dict[tuple, list[Execution]] = defaultdict(list)
    for execution in executions:
        if not execution.record:
            [saved] = execution.record.web_save(execution.values, {})  # type: ignore[attr-defined]
            execution.record = execution.record.browse(saved["id"])
            execution.result["id"] = saved["id"]
        elif execution.values:
            alone = execution.record.id if execution.lists else None
            alike[execution.record.browse(), execution.record.env, to_json(execution.values), alone].append(execution)
    for group in alike.values():
        _write(records_of(group), group[0].values)
    for group in by_model(one for one in executions if one.target.active):
        records_of(group).action_unarchive()
    for group in by_model(one for one in executions if one.target.active is False):
        records = records_of(group)
        records.action_archive()
        if any(records.mapped(str(records._active_name))):
            raise UserError(records.env._("Odoo asks a question before archiving this. Do it on the form."))


def check(gate: Gate, executions: list[Execution], emails: list[Json]) -> None:
    """Raises unless each record is stored as its card showed it. Call it once all is flushed."""
    written = [execution for execution in executions if execution.is_written]
    for group in by_model(written):
        _check_still_readable(gate.env, group)
    recipients = _outsiders(gate, written, emails)
    items, differences = [], []
    for execution in written:
        item, found = execution.read_back(gate, recipients[execution])
        items.append(item)
        name = execution.item["name"] if len(written) > 1 else ""
        differences += [f"{name}: {difference}" if name else difference for difference in found]
    if differences:
        raise verify.Untrue(items, differences)
    # With the ids of new lines, and the values that only saving could tell.
    for execution, item in zip(written, items, strict=True):
        execution.item.update({"rows": item["rows"], "lines": item["lines"]})


def check_totals(env: api.Environment, executions: list[Execution]) -> None:
    """A card foresees a total only for a dialog that edits nothing else, so that press can be rolled back."""
    items, differences = [], []
    for execution in executions:
        for deed in execution.item["deeds"]:
            if "dialog" not in deed or not deed["rows"]:
                continue
            totals = [row for row in execution.result["rows"] if row["field"] == "amount_total"]
            if found := verify.compare_rows(env, deed["rows"], totals):
                deed["rows"] = totals
                items.append(execution.item)
                differences += found
    if differences:
        raise verify.Untrue(items, differences)


def remember(executions: list[Execution]) -> None:
    """Call it last, once everything is flushed."""
    restorable = [execution for execution in executions if execution.is_restorable]
    for group in by_model(one for one in restorable if not one.target.record):
        uses = count_uses(records_of(group))
        for execution in group:
            execution.trace["uses"] = dict(uses[execution.record.id])
    for group in by_model(one for one in restorable if one.target.record):
        successors = count_successors(records_of(group))
        for execution in group:
            execution.trace["successors"] = dict(successors[execution.record.id])
            execution.trace["written"] = [*execution.values, execution.record._active_name]
            execution.trace["columns"] = {name: _columns(execution.target.form, name) for name in execution.lists}
    for execution in restorable:
        execution.trace["after"] = undo.snapshot(execution.record, execution.lists)


def by_model(executions: Iterable[Execution]) -> list[list[Execution]]:
    groups: dict[str, list[Execution]] = defaultdict(list)
    for execution in executions:
        groups[execution.record._name].append(execution)
    return list(groups.values())


def records_of(executions: list[Execution]) -> BaseModel:
    return executions[0].record.browse([execution.record.id for execution in executions])


def _write(records: Any, values: Json) -> None:
    if len(records) > 1:
        # Some of Odoo's code expects one record, as its forms only ever save one.
        with suppress(ValueError), all_or_nothing(records.env):
            records.web_save(values, {})
            return
    for record in records:
        record.web_save(values, {})


def _check_still_readable(env: api.Environment, group: list[Execution]) -> None:
    """Odoo's form fails in the same way, as it reads the record after saving it."""
    readable = set(records_of(group)._filtered_access("read").ids)
    if lost := [execution.item["name"] for execution in group if execution.record.id not in readable]:
        message = env._(
            "Nothing was applied. After this change you could no longer see %s, so Odoo does not allow it. "
            "Someone with wider rights can make it.",
            lost[0],
        )
        raise UserError(message)


def _outsiders(gate: Gate, executions: list[Execution], emails: list[Json]) -> dict[Execution, list[Recipient]]:
    """An email about another record is put down to the first."""
    owners = {(execution.record._name, execution.record.id): execution for execution in executions}
    recipients: dict[Execution, list[Recipient]] = defaultdict(list)
    for email in emails:
        if email["is_outsider"] and executions:
            recipient = Recipient(id=email["to"], name=recipient_name(gate, email["to"]))
            known = recipients[owners.get((email["model"], email["id"]), executions[0])]
            if recipient not in known:
                known.append(recipient)
    return recipients


def recipient_name(gate: Gate, to: int | str) -> str:
    if isinstance(to, str):
        return to if "email" in gate.fields_of("res.partner") else gate.env._("an outside address")
    return gate.access.name_of(gate.env["res.partner"].browse(to).exists()) or gate.env._("a contact")


def _columns(form: Form, name: str) -> list[str]:
    """What a person can type on a line. The rest, such as a journal item's balance, follows from that."""
    view = form.view.lines[name]
    fields = form.record.env[view.model]._fields
    stored = [column for column in view.fields if fields[column].store and not fields[column].readonly]
    # Not a hidden copy of another column, such as a move's quantity in the product's own unit.
    hidden = [column for column in stored if all(set(node.hidden_if) & set(TRUE) for node in view.nodes(column))]
    copies = [column for column in hidden if fields[column].compute and fields[column].inverse]
    return [column for column in stored if column not in (*copies, form.view.fields[name].get("relation_field"))]
