"""Finds a button on a form, and later presses it and answers its wizard."""

import json
from dataclasses import dataclass

from odoo.exceptions import UserError
from odoo.models import BaseModel
from odoo.service.model import get_public_method
from odoo.tools import json_default

from odoo.addons.web.controllers.utils import clean_action

from ....core.changes.arch import Button
from ....core.changes.policy import sends_messages
from ....core.changes.preview import Deed, Row
from ....core.flow import Json, ToolError
from ....core.names import fold
from ....core.text import shorten, to_json
from .display import Display
from .entry import Entry
from .form import Form
from .gate import NEVER, Gate, Refusal
from .view import View

WINDOW = "ir.actions.act_window"
SERVER = "ir.actions.server"
MAX_DIALOG_VALUES = 30


@dataclass(frozen=True)
class Pressed:
    """``action`` is what Odoo would open next. ``remark`` says why a wizard's values were not used."""

    action: Json | None = None
    remark: str = ""

    @property
    def is_dialog(self) -> bool:
        return bool(self.action and self.action.get("target") == "new" and self.action["type"] != "ir.actions.act_url")


class Press:
    def __init__(self, gate: Gate, form: Form, name: str, values: Json) -> None:
        self.gate = gate
        self.env = gate.env
        self.form = form
        self.values = values
        self.button = self._find(name)
        if len(values) > MAX_DIALOG_VALUES:
            raise ToolError(f"A button's dialog takes at most {MAX_DIALOG_VALUES} values.")
        self.stored = self._stored_action() if self.button.type == "action" else None
        # An action's wizard can be previewed. What a method opens shows only when it is pressed.
        self.wizard = None
        if self.stored and self.stored["type"] == WINDOW and form.record:
            self.wizard = self._filled(self._in_context(self.stored, form, form.evaluate(self.button.context) or {}))

    def describe(self, display: Display) -> Deed:
        remarks = [self.button.confirm]
        rows = []
        if self.wizard:
            rows = display.rows(self.wizard)
            remarks += display.warnings(self.wizard)
        elif self.stored and self.stored["type"] == WINDOW and (self.form.record or not self.values):
            remarks.append(self.env._("It opens a dialog for you to complete."))
        elif self.values:
            remarks.append(self.env._("If it opens a dialog, these are the answers:"))
            rows = [_raw_row(name, value) for name, value in self.values.items()]
        label = self.env._("Press %s", self.button.label)
        return Deed(kind="button", label=label, text="\n".join(filter(None, remarks)), rows=rows)

    def run(self, record: BaseModel) -> Pressed:
        form = Form(self.form.view, record)
        # A form may hold one button several times, each for another state.
        shown = [button for button in form.visible_buttons() if button.name == self.button.name]
        if not shown:
            raise UserError(self.env._("After saving, the form has no button %s.", self.button.label))
        button = self.button if self.button in shown else shown[0]
        pressed = self._follow(self._click(form, button, self.stored))
        if not record.exists():
            raise UserError(self.env._("%s deletes the record, which SAM never does.", self.button.label))
        return pressed

    def _follow(self, action: Json | None) -> Pressed:
        try:
            wizard = action and self._filled(action)
        except ToolError as error:
            return Pressed(action, str(error))
        if not wizard:
            return Pressed(action)
        button = _main_button(wizard)
        [saved] = wizard.record.web_save(wizard.values(to_save=True), {})  # type: ignore[attr-defined]
        return Pressed(self._click(Form(wizard.view, wizard.record.browse(saved["id"])), button))

    def _click(self, form: Form, button: Button, stored: Json | None = None) -> Json | None:
        context = form.evaluate(button.context) or {}
        if stored and stored["type"] == SERVER:
            action = self.env[SERVER].browse(stored["id"]).with_context(**_active(form) | context).run()
        elif stored:
            action = stored
        else:
            record = form.record.with_context(**context)
            action = get_public_method(record, button.name)(record)
        if not isinstance(action, dict) or action.get("type", "") in ("", "ir.actions.act_window_close"):
            return None
        return self._in_context(action, form, context)

    def _in_context(self, action: Json, form: Form, context: Json) -> Json:
        """The action as the web client would run it from this form."""
        action = clean_action(dict(action), self.env)
        context = {**self.env.context, "uid": self.env.uid, **_active(form), **context}
        own = action.get("context") or {}
        if isinstance(own, str):
            own = self.env["ai.location.filter"]._evaluate(own, context)
        return json.loads(json.dumps({**action, "context": context | own}, default=json_default))

    def _filled(self, action: Json) -> Form | None:
        """The action's wizard with the step's values in it, unless it is one that the user must complete."""
        model = action.get("res_model") if action["type"] == WINDOW and action.get("target") == "new" else None
        if not self.values or not model or not self.env[model]._transient:
            return None
        if sends_messages(model) or not self.gate.may_change(model):
            return None
        env = self.env(context=action["context"])
        view_id = next((id_ for id_, kind in action.get("views") or () if kind == "form"), None)
        wizard = Form(View.form(env, model, view_id or None), env[model].browse(action.get("res_id") or ()))
        if not wizard.record:
            wizard.start()
        Entry(self.gate).fill(wizard, self.values)
        _main_button(wizard)
        return wizard

    def _find(self, name: str) -> Button:
        def is_meant(button: Button) -> bool:
            return name == button.name or fold(name) == fold(button.label)

        visible = [button for button in self.form.visible_buttons() if button.name != "unlink"]
        labels = ", ".join(dict.fromkeys(button.label for button in visible)) or "-"
        meant = list(filter(is_meant, visible))
        if len({button.name for button in meant}) > 1:
            raise ToolError(f"Several buttons read {name!r}. Give one of: {', '.join(b.name for b in meant)}.")
        if meant:
            return meant[0]
        if hidden := next(filter(is_meant, self.form.view.arch.buttons), None):
            raise Refusal(
                self.env._("The form does not show %(one)s now. It shows: %(all)s", one=hidden.label, all=labels)
            )
        raise ToolError(f"This user's form has no button {shorten(name, 60)!r}. It shows: {labels}.")

    def _stored_action(self) -> Json:
        name = self.button.name
        # sudo: the web client loads a button's action with sudo too; running it checks the user's rights
        actions = self.env["ir.actions.actions"].sudo()
        found = actions.browse(int(name)) if name.isdecimal() else actions.env.ref(name)
        action = actions.env[found.type].browse(found.id)._get_action_dict()
        if action["type"] != SERVER and (action["type"] != WINDOW or action["target"] != "new"):
            raise ToolError(f"{self.button.label} only opens or prints something. Tell the user to press it.")
        model = action.get("res_model")
        if model and not self.gate.may_change(model) and not sends_messages(model):
            raise ToolError(f"Refused: {self.button.label}. {NEVER} Tell the user so.")
        return action


def _main_button(wizard: Form) -> Button:
    """A dialog that offers several ways on, none of them marked, asks a question that only the user can answer."""
    buttons = [button for button in wizard.visible_buttons() if button.is_in_footer and button.type == "object"]
    main = [button for button in buttons if button.is_primary] or buttons
    if len({(button.name, button.context) for button in main}) != 1:
        raise ToolError("The dialog has no single button that confirms it. Give no values, and the user gets it.")
    return main[0]


def _active(form: Form) -> Json:
    return {"active_model": form.view.model, "active_id": form.record.id, "active_ids": form.record.ids}


def _raw_row(name: str, value: object) -> Row:
    label = name.removesuffix("_ids").removesuffix("_id").replace("_", " ").capitalize()
    return Row(field="id", label=label, old=None, new=value if isinstance(value, str) else to_json(value), asked=True)
