"""Plays a proposal's steps on forms in memory. It runs twice: for the preview, and again just before applying."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from odoo.exceptions import AccessError
from odoo.models import BaseModel

from ....core.changes.plan import values_of
from ....core.changes.preview import LeftOut
from ....core.flow import Json, ToolError
from ....core.text import to_json
from ....core.tools.values import read_boolean
from . import counts
from .buttons import Click, Press, find_button, find_twin
from .chatter import POSTS
from .entry import Entry
from .form import Form
from .gate import Gate, PlainError, Refusal, protected
from .menus import DUPLICATE
from .messages import Message
from .target import Target
from .view import View


@dataclass(frozen=True)
class Place:
    """The screen that a proposal came from. Its own model is edited in its form, with its context."""

    model: str | None = None
    view_id: int | None = None
    context: Json = field(default_factory=dict)


class Planner:
    """A stored step has ``op``, ``model``, ``values``, ``name`` and the ``keys`` of its records.

    Until its turn, a step of a plan has no keys, and under ``later`` what they will be found by.
    """

    def __init__(self, gate: Gate, place: Place) -> None:
        self.gate = gate
        self.env = gate.env
        self.place = place
        self.entry = Entry(gate)
        self.targets: dict[str, Target] = {}
        self.left_out: dict[str, LeftOut] = {}
        self.is_replay = False
        self._steps: list[Json] = []
        self._views: dict[str, View] = {}

    def play(self, steps: list[Json], only: Collection[str] | None = None, is_replay: bool = False) -> list[Target]:
        self.is_replay, self._steps = is_replay, steps
        for number, step in enumerate(steps, 1):
            keys = [key for key in step["keys"] if (only is None or key in only) and key not in self.left_out]
            try:
                if keys:
                    self._play_step(number, step, keys)
            except ToolError as error:
                if len(steps) == 1 or "later" in step:
                    raise
                raise type(error)(self.env._("Step %(number)s: %(error)s", number=number, error=error)) from None
        self._prepare_presses()
        return list(self.targets.values())

    def _play_step(self, number: int, step: Json, keys: list[str]) -> None:
        """A record that refuses the step is left out whole, unless every record does."""
        self.gate.require(step["model"])
        targets = self._targets_of(step, keys)
        edits: dict[Form, Json] = {}
        for target in targets:
            self.gate.check_time()
            try:
                if step["op"] in ("create", "update"):
                    edits[target.form] = self._start_edit(target, values_of(step, target.key))
                else:
                    self._do(target, number, step)
            except Refusal as refusal:
                self._leave_out(target, refusal)
        # By the whole step, so that its records are filled in the same way whichever of them are ticked.
        refusals = self.entry.fill_each(list(edits.items()), len(step["keys"]))
        for target in targets:
            if target.form in refusals:
                self._leave_out(target, refusals[target.form])
            elif target.form in edits:
                _check_login(target.form)
                if step["model"] == counts.MODEL and not target.record:
                    counts.complete_new_row(target.form)
        self._check_any_left(keys, self._kind_advice(step))

    def _targets_of(self, step: Json, keys: list[str]) -> list[Target]:
        model, unopened = step["model"], [key for key in keys if key not in self.targets]
        if step["op"] == "create":
            blanks: dict[str, Form] = {}
            contexts = self.menu_contexts(model)
            for key in unopened:
                defaults = self.entry.defaults_for(model, values_of(step, key), contexts)
                if repr(defaults) not in blanks:
                    blanks[repr(defaults)] = self.blank(model, defaults)
                self.targets[key] = Target(key, blanks[repr(defaults)].clone())
        elif unopened:
            context = {name: value for name, value in self._context(model).items() if not name.startswith("default_")}
            by_id = {id_of(key): key for key in unopened}
            # The user may have lost some since the preview.
            for record in self.env[model].with_context(**context).browse(by_id).exists()._filtered_access("read"):
                self.targets[by_id[record.id]] = Target(by_id[record.id], Form(self.view(model), record))
        for key in set(keys) - self.targets.keys():
            self.left_out[key] = LeftOut(name="", reason=self.env._("A record no longer exists."))
        return [self.targets[key] for key in keys if key in self.targets]

    def _prepare_presses(self) -> None:
        """Last, since only now is it known which records a selection holds."""
        by_step: dict[int, list[tuple[Target, Click]]] = defaultdict(list)
        for target in self.targets.values():
            if target.click:
                by_step[target.click.step].append((target, target.click))
        for number, clicks in by_step.items():
            targets, click = [target for target, _click in clicks], clicks[0][1]
            twin = find_twin(self.gate, targets[0].form.view, click.button) if click.is_one_of_several else None
            if twin:
                press = Press(self.gate, f"step,{number}", click, [target.form for target in targets], twin)
                for target in targets:
                    target.press = press
                continue
            for target, click in clicks:
                self.gate.check_time()
                try:
                    target.press = Press(self.gate, target.key, click, [target.form])
                except Refusal as refusal:
                    self._leave_out(target, refusal)
            self._check_any_left([target.key for target in targets])

    def _leave_out(self, target: Target, refusal: Refusal) -> None:
        del self.targets[target.key]
        name = self.gate.access.name_of(target.record) if target.record else None
        self.left_out[target.key] = LeftOut(name=name or "", reason=str(refusal))

    def _check_any_left(self, keys: list[str], advice: str = "") -> None:
        if keys and all(key in self.left_out for key in keys):
            first = self.left_out[keys[0]]
            message = ": ".join(filter(None, (first["name"], first["reason"])))
            raise ToolError(message + advice) if advice else PlainError(message)

    def _kind_advice(self, step: Json) -> str:
        """The form of a journal entry has no customer, and nothing else would tell the model why."""
        is_to_contact = step["op"] == "message" and step["model"] == "res.partner"
        if is_to_contact and not self.env["res.partner"].has_access("write"):
            return " Send it from one of their documents instead, such as the oldest invoice that it is about."
        if step["op"] != "create":
            return ""
        kinds = self.entry.kinds(step["model"], self.menu_contexts(step["model"]))
        unsaid = {name: choices for name, choices in kinds.items() if name not in step["values"]}
        return f" The form depends on the kind of record, which these values set: {to_json(unsaid)}" if unsaid else ""

    def blank(self, model: str, defaults: Json) -> Form:
        view = self.view(model)
        if not self.env[model].has_access("create") or not view.arch.allows("create"):
            raise ToolError(f"This user cannot create {model} on its form.{self._parent_advice(model)}")
        record = self.env[model].with_context(**self._context(model) | defaults)
        try:
            return Form(view, record).start()
        except AccessError:
            # An onchange of the full form may read what this user may not, as a project's does its sales order.
            if not (short := View.behind_new(self.env, model)):
                raise
            return Form(short, record).start()

    def _context(self, model: str) -> Json:
        context = self.place.context if model == self.place.model else {}
        return context | counts.CONTEXT if model == counts.MODEL else context

    def _do(self, target: Target, number: int, step: Json) -> None:
        op, values = step["op"], values_of(step, target.key)
        if op == "message":
            target.posts.append(Message(self.gate, target.record, values, step, number))
            return
        if op in POSTS:
            target.posts.append(POSTS[op](self.gate, target.record, values))
            return
        button = find_button(self.gate, target.form, step["name"], values)
        if not button.only_reads and button.name != DUPLICATE:
            self._check_changeable(target)
        is_plan = sum(other["op"] != "attach" for other in self._steps) > 1
        has_later = any("later" in other for other in self._steps)
        target.click = Click(number, button, values, len(step["keys"]) > 1, self.is_replay, is_plan, has_later)

    def _start_edit(self, target: Target, values: Json) -> Json:
        """Returns the values to type."""
        self._check_changeable(target)
        record, values = target.record, dict(values)
        if not target.form.view.arch.allows("edit") and record:
            raise ToolError(f"The form of {record._name} is read-only.{self._parent_advice(record._name)}")
        if record._active_name in values:
            self._archive(target, values.pop(record._active_name))
        return values

    def _check_changeable(self, target: Target) -> None:
        if target.record and not target.record.has_access("write"):
            raise Refusal(self.env._("You may not change this record."))

    def _archive(self, target: Target, value: object) -> None:
        """Archiving is in a form's menu, not among its fields."""
        record = target.record
        field = self.gate.field(record._name, str(record._active_name))
        active = read_boolean(field, value)
        if record._fields[field.name].readonly:
            raise ToolError(f"Records of {record._name} cannot be archived by hand.")
        is_active = record[field.name] if record else True
        target.active = None if active == is_active else active

    def view(self, model: str) -> View:
        if model not in self._views and model == counts.MODEL:
            self._views[model] = counts.counting_list(self.env)
        if model not in self._views:
            view_id = self.place.view_id if model == self.place.model else None
            # A generated form would offer every field, whatever the screens that hold such records allow.
            # sudo: ordinary users cannot search views
            if not view_id and not self.env["ir.ui.view"].sudo().default_view(model, "form"):
                raise ToolError(f"{model} has no form of its own.{self._parent_advice(model)}")
            self._views[model] = View.form(self.env, model, view_id)
        return self._views[model]

    def menu_contexts(self, model: str) -> list[str]:
        # sudo: ordinary users cannot search actions; only their default values are used
        return self.env["ir.actions.act_window"].sudo().search([("res_model", "=", model)]).mapped("context")

    def _parent_advice(self, model: str) -> str:
        for link in self.env[model]._fields.values():
            if link.type != "many2one" or link.ondelete != "cascade" or not self.gate.access.schema(link.comodel_name):
                continue
            for lines in self.env[link.comodel_name]._fields.values():
                if lines.type == "one2many" and (lines.comodel_name, lines.inverse_name) == (model, link.name):
                    return f' Update its {link.comodel_name} with {{"{lines.name}": {{"add" or "update": [...]}}}}.'
        return ""


def _check_login(form: Form) -> None:
    """A contact's address is where its user's password resets go, and a lead or an employee passes one on."""
    for name in form.asked & {"email", "email_from", "work_email"}:
        addresses = _contacts_of(form).filtered("user_ids").mapped("email")
        if form[name] != form.saved(name) and any(address != form[name] for address in addresses):
            env = form.record.env
            raise protected(env, env._("the address of someone who logs in"))
    for name in form.view.lines.keys() & form.asked:
        for line in form[name].values():
            _check_login(line)


def _contacts_of(form: Form) -> BaseModel:
    if form.view.model == "res.partner":
        return form.record
    contacts, fields = form.record.env["res.partner"], form.record._fields
    for name in ("partner_id", "work_contact_id"):
        if name in fields and fields[name].comodel_name == contacts._name:
            contacts |= contacts.browse(form[name] or ())
    return contacts


def key_of(model: str, id_: int) -> str:
    return f"{model},{id_}"


def id_of(key: str) -> int:
    return int(key.rpartition(",")[2])
