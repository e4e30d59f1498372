"""Finds a button on a form, above a list or in a menu, previews the dialog that it opens, and later presses it."""

from dataclasses import dataclass, replace

import psycopg2.errors

from odoo import api
from odoo.exceptions import UserError
from odoo.models import BaseModel

from ....core.changes.policy import merges
from ....core.changes.preview import Deed
from ....core.flow import Json, ToolError
from ....core.location.arch import Button
from ....core.names import fold
from ....core.text import shorten
from . import actions, credits, menus
from .dialog import Dialog
from .form import Form
from .gate import Gate, Refusal, protected
from .guards import previewing
from .recipients import possible_recipients
from .view import View

MAX_DIALOG_VALUES = 30


@dataclass(frozen=True)
class Click:
    """What one step asks of one record."""

    step: int
    button: Button
    values: Json
    is_one_of_several: bool
    is_replay: bool  # the values were accepted once, perhaps for more records
    # Whether a dialog that the card cannot show is confirmed: if it leaves no choice, or even by its main button.
    answers_if_clear: bool = False
    answers_any: bool = False


class Press:
    """One press of a button: on a form, or on several rows of a list."""

    def __init__(
        self, gate: Gate, key: str, click: Click, forms: list[Form], list_button: Button | None = None
    ) -> None:
        self.gate = gate
        self.env = gate.env
        self.key = key
        self.forms = forms
        self.is_selection = bool(list_button)
        self.button = list_button or click.button
        self.values = click.values
        self.click = click
        self.credit_id: int | None = None
        self.is_one_of_several = click.is_one_of_several and not list_button
        self.dialog_digest: str | None = None
        self.deed = Deed(kind="button", label=self.env._("Press %s", self.button.label), text="", rows=[])
        self._preview()
        # A dialog that is left to the user shows its own recipients.
        is_left_to_user = "dialog" in self.deed and not self.deed["dialog"]["buttons"]
        if not self.button.only_reads and self.button.name != menus.DUPLICATE and not is_left_to_user:
            self.deed["may_email"] = possible_recipients(gate, forms)

    def run(self, records: BaseModel) -> Json | None:
        """Returns what Odoo opens."""
        form = Form(self.forms[0].view, records[:1])
        button = self.button
        if self.credit_id:
            getattr(records, credits.METHOD)(self.credit_id)
            return None
        if not button.is_in_menu:
            # A form may hold one button several times, each for another state.
            shown = [other for other in form.visible_buttons() if other.name == button.name]
            if not shown:
                raise UserError(self.env._("After saving, the form has no button %s.", button.label))
            button = button if button in shown else shown[0]
        action = actions.click(form, button, records)
        if len(records.exists()) < len(records):
            raise UserError(self.env._("%s deletes the record, which SAM never does.", button.label))
        return action

    def _preview(self) -> None:
        if self.button.name == credits.METHOD:
            self.credit_id, self.deed["rows"] = credits.choose_credit(self.forms[0], self.values)
            self.values = {}
            return
        remarks = [self.button.confirm]
        listed = self.gate.listed_button(self.forms[0].view.model, self.button.name)
        opens = listed.only_opens_dialog
        if self.button.type == "action":
            opens = actions.stored_action(self.env, self.button)["type"] == actions.WINDOW
        # Odoo fills a dialog from the saved record, which is not yet what it will be.
        is_saved = all(form.record and not form.changes for form in self.forms)
        if opens and is_saved:
            self._preview_dialog(listed.record_field)
        if "dialog" in self.deed and merges(self.deed["dialog"]["model"]):
            remarks.append(self.env._("Merging keeps one of the records, and deletes the others."))
        if "dialog" not in self.deed and self.click.answers_if_clear:
            remarks.append(answers_text(self.env, self.values))
        elif "dialog" not in self.deed and (opens or self.values):
            remarks.append(self.env._("If it opens a dialog, Apply stops there and shows it to you."))
        self.deed["text"] = "\n".join(filter(None, remarks))

    def _preview_dialog(self, link: str | None) -> None:
        form = self.forms[0]
        form.set_apart()
        records = form.record.concat(*(other.record for other in self.forms[1:]))
        try:
            with previewing(self.env, self.env["ai.toolbox"]._timeout()):
                action = actions.click(form, self.button, records)
                if not action or not actions.is_dialog(self.env, action):
                    return
                dialog = Dialog(self.gate, action)
                if dialog.takes_values:
                    dialog.fill(self.values, self.is_one_of_several)
                self.deed["dialog"], digest = dialog.describe()
                # One that is left to the user may differ: they will see it as it then is.
                self.dialog_digest = digest if dialog.button else None
                if link and dialog.button and not self.is_selection:
                    self.deed["rows"] = dialog.try_out(dialog.button, form, link)
        except psycopg2.errors.ReadOnlySqlTransaction:
            return  # it has to write, so the rest shows only once it is pressed
        except ToolError:
            # A dialog for fewer records may lack a field. The real one then says so.
            if not (self.click.is_replay and self.is_selection):
                raise
        except UserError as error:
            raise Refusal(error.args[0]) from None


def answers_text(env: api.Environment, values: Json) -> str:
    answers = "; ".join(f"{name}: {value}" for name, value in values.items())
    return answers and env._("If it opens a dialog, SAM answers it so: %s", answers)


def find_button(gate: Gate, form: Form, name: str, values: Json) -> Button:
    if len(values) > MAX_DIALOG_VALUES:
        raise ToolError(f"A button's dialog takes at most {MAX_DIALOG_VALUES} values.")
    name = _spelt_out(gate, form.view, name)
    own = [button for button in _own_buttons(form.view) if button.name != "unlink"]
    visible = [button for button in own if not form.hides(button.hidden_if)]
    labels = ", ".join(dict.fromkeys(button.label for button in visible)) or "-"
    meant = [button for button in visible if _is_called(button, name)]
    # One button may have a label for each kind of record: an entry's Post is an invoice's Confirm.
    calls = {(button.name, button.context) for button in own if _is_called(button, name)}
    meant = meant or [button for button in visible if (button.name, button.context) in calls]
    if len({button.name for button in meant}) > 1:
        raise ToolError(f"Several buttons read {name!r}. Give one of: {', '.join(b.name for b in meant)}.")
    if meant:
        return _checked(gate, meant[0])
    # The list may offer it too, but the form knows better whether this record is ready for it.
    if hidden := next((button for button in own if _is_called(button, name)), None):
        raise Refusal(gate.env._("The form does not show %(one)s now. It shows: %(all)s", one=hidden.label, all=labels))
    return _in_menus(gate, form.view, name, labels)


def find_future_button(gate: Gate, view: View, name: str) -> Button:
    """For a record that does not exist yet, or is about to change, so that nothing says which buttons it will show."""
    own, name = _own_buttons(view), _spelt_out(gate, view, name)
    if meant := [button for button in own if _is_called(button, name)]:
        return _checked(gate, meant[0])
    return _in_menus(gate, view, name, ", ".join(dict.fromkeys(button.label for button in own)))


def find_twin(gate: Gate, view: View, button: Button) -> Button | None:
    """The same button above a list of these records, or in its Action menu."""
    if button.is_in_menu:
        return button if button.is_for_ticked_rows else None
    offered = [other for other in gate.offered(view) if other.is_for_ticked_rows]
    listed = gate.listed_button(view.model, button.name)
    twins = [other for other in offered if other.name in (button.name, listed._in_views(listed.list_action or ""))]
    twins += [other for other in offered if fold(other.label) == fold(button.label)]
    return _checked(gate, twins[0]) if twins else None


def _own_buttons(view: View) -> list[Button]:
    is_list = view.arch.root.tag == "list"
    return [one for one in view.arch.buttons if not (is_list and one.is_in_header)] + credits.credit_buttons(view)


def _spelt_out(gate: Gate, view: View, name: str) -> str:
    """A model knows "Register Payment", where the label is "Pay" or is in French. The method still has those words."""
    own, words = _own_buttons(view), "_".join(name.lower().split())
    methods = {button.name for button in own} & {f"action_{words}", f"button_{words}"}
    if len(methods) != 1 or any(_is_called(button, name) for button in own):
        return name
    return name if any(_is_called(button, name) for button in gate.offered(view)) else methods.pop()


def _in_menus(gate: Gate, view: View, name: str, own_labels: str) -> Button:
    offered = gate.offered(view)
    # The tool's description has the English word for it, whatever the user's language.
    name = menus.DUPLICATE if fold(name) == "duplicate" else name
    if meant := [button for button in offered if _is_called(button, name)]:
        return _checked(gate, meant[0])
    others = ", ".join(dict.fromkeys(button.label for button in offered))
    raise ToolError(f"This user's form has no button {shorten(name, 60)!r}. It shows: {own_labels}. Menus: {others}.")


def _is_called(button: Button, name: str) -> bool:
    return name == button.name or fold(name) == fold(button.label)


def _checked(gate: Gate, button: Button) -> Button:
    if button.type == "object":
        return button
    action = actions.stored_action(gate.env, button)
    if action["type"] == actions.REPORT:
        return replace(button, only_reads=True)
    if action["type"] != actions.SERVER and (action["type"] != actions.WINDOW or action["target"] != "new"):
        raise Refusal(gate.env._("%s only opens something, so it is left to the user.", button.label))
    model = action.get("res_model")
    if model and not gate.may_fill(model):
        raise protected(gate.env, button.label)
    return button
