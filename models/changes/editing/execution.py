"""Makes the changes that a ``Target`` holds, and keeps what is needed to take them back."""

from collections.abc import Callable
from functools import partial

from odoo import api
from odoo.exceptions import UserError
from odoo.models import BaseModel

from ....core.flow import Json
from . import undo
from .form import Form
from .guards import all_or_nothing
from .target import Target
from .uses import count_uses


class Execution:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.record = target.record
        # Worked out now: the form reads its record lazily, and another target may change that.
        self.values = target.form.values(to_save=True)
        self.lists = [name for name in target.form.view.lines if self.values.get(name)]
        self.result: Json = {"status_field": target.form.view.status_field}
        self.trace: Json = {"posts": []}
        self.is_restorable = not target.press and (target.is_edited or target.active is not None)
        if self.record and self.is_restorable:
            self.trace["before"] = undo.snapshot(self.record, self.lists)

    def save(self) -> None:
        if self.values or not self.record:
            [saved] = self.record.web_save(self.values, {})  # type: ignore[attr-defined]
            self.record = self.record.browse(saved["id"])
        if self.target.active:
            self.record.action_unarchive()
        elif self.target.active is not None:
            self.record.action_archive()
            if self.record[str(self.record._active_name)]:
                raise UserError(self.record.env._("Odoo asks a question before archiving this. Do it on the form."))
        self.result["id"] = self.record.id

    def press(self) -> None:
        if self.target.press:
            pressed = self.target.press.run(self.record)
            self.result |= {"action": pressed.action, "opened_dialog": pressed.is_dialog, "remark": pressed.remark}

    def post(self) -> None:
        for post in self.target.posts:
            made = post.run(self.record)
            self.trace["posts"].append({"model": made._name, "id": made.id, "state": undo.post_state(made)})

    def remember(self) -> None:
        """Call it last, once everything is flushed."""
        if not self.is_restorable:
            return
        form = self.target.form
        self.trace["after"] = undo.snapshot(self.record, self.lists)
        if not form.record:
            self.trace["uses"] = count_uses(self.record)
            return
        self.trace["written"] = [*self.values, self.record._active_name]
        self.trace["columns"] = {name: _columns(form, name) for name in self.lists}


def _columns(form: Form, name: str) -> list[str]:
    """What a person can type on a line. The rest, such as a journal item's balance, follows from that."""
    view = form.view.lines[name]
    fields = form.record.env[view.model]._fields
    stored = [column for column in view.fields if fields[column].store and not fields[column].readonly]
    return [column for column in stored if column != form.view.fields[name].get("relation_field")]


def take_back(env: api.Environment, record: BaseModel, trace: Json) -> tuple[bool, list[str]]:
    """Whether anything was undone, and what was not. Each part is undone wholly or not at all."""
    if not record.exists():
        return False, [env._("The record no longer exists.")]
    parts: list[Callable[[], str | None]] = [partial(undo.remove_post, env, post) for post in trace["posts"]]
    if "uses" in trace:
        # Its notes and activities go with it.
        parts = [partial(undo.remove_created, record, trace)]
    elif "after" in trace:
        parts.append(partial(undo.restore, record, trace))
    is_undone = False
    remarks: list[str | None] = []
    for part in parts:
        try:
            with all_or_nothing(env):
                remarks.append(part())
            is_undone = True
        except UserError as error:
            remarks.append(str(error))
    return is_undone, list(filter(None, remarks))
