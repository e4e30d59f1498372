"""A dialog that a button opens, in memory: filled in as Odoo fills it, shown, and confirmed."""

import hashlib
import re
from contextlib import suppress
from typing import Any

from ....core.changes.policy import merges, sends_messages
from ....core.changes.preview import DialogCard, Row
from ....core.flow import Json, ToolError
from ....core.location.arch import Button, names_in
from ....core.names import fold
from ....core.schema import NUMERIC
from ....core.text import to_json
from . import actions, verify
from .dialog_display import DialogDisplay
from .display import Display, totals_of
from .entry import Entry
from .form import Form
from .gate import Gate, PlainError
from .guards import drawing_no_numbers, number_placeholder
from .view import TOTALS, View

BUTTON_KEY = "button"


class Dialog:
    def __init__(self, gate: Gate, action: Json) -> None:
        self.gate = gate
        self.action = action
        self.model: str = action["res_model"]
        self.env = gate.env(context=action["context"])
        self.view = View.form(self.env, self.model, actions.form_view_id(action), is_dialog=True)
        self.form = self._blank()
        self.chosen: Button | None = None
        self.stored_card: DialogCard | None = None  # as it was saved, once it is confirmed

    @property
    def takes_values(self) -> bool:
        return self.gate.may_fill(self.model)

    @property
    def buttons(self) -> list[Button]:
        """Those that SAM may press. Nobody has seen a message as its recipient will, so the user sends it."""
        if sends_messages(self.model) or not self.gate.may_confirm(self.model) or Entry(self.gate).missing(self.form):
            return []
        if merges(self.model) and self._contacts().user_ids:
            return []  # it could change the address of someone who logs in
        return list({button.label: button for button in reversed(self._footer())}.values())[::-1]

    @property
    def button(self) -> Button | None:
        """Several ways on, none of them marked, are a question that only the user can answer."""
        main = [button for button in self.buttons if button.is_primary]
        if not main and not self.view.arch.advises_dismissal:
            main = self.buttons
        if self.chosen:
            return self.chosen if self.buttons else None
        return main[0] if len(main) == 1 else None

    def fill(self, values: Json, is_one_of_several: bool = False) -> None:
        """``is_one_of_several``: other records get a dialog with these same values."""
        values = dict(values)
        if BUTTON_KEY in values:
            self.chosen = self.find_button(str(values.pop(BUTTON_KEY)))
        if not values:
            return
        if "compose" in self.model or ".send" in self.model:
            self._refuse_addresses(values)
        if is_one_of_several:
            self._refuse_amounts(values)
        with drawing_no_numbers():
            switches = self._open_fields(values)
            Entry(self.gate).fill(self.form, values | switches)

    def find_button(self, name: str) -> Button:
        for button in self._footer():
            if name == button.name or fold(name) == fold(button.label):
                return button
        labels = ", ".join(dict.fromkeys(button.label for button in self._footer()))
        raise ToolError(f"The dialog has no button {name[:60]!r}. It has: {labels}.")

    def describe(self) -> tuple[DialogCard, str]:
        """What the card shows, and a digest of it that changes when any of that does."""
        display, form = DialogDisplay(self.gate), self.form
        card = DialogCard(
            model=self.model,
            title=self.action.get("name") or self.view.arch.root.get("string", ""),
            texts=display.prose(form),
            warnings=display.warnings(form),
            rows=display.contents(form) if self.takes_values else [],
            lines=display.listed_lines(form) if self.takes_values else [],
            buttons=[button.label for button in self.buttons],
            button=self.button.label if self.button else None,
        )
        basis = [display.basis, card["texts"], card["warnings"], card["buttons"], card["button"]]
        return card, hashlib.sha256(to_json(basis).encode()).hexdigest()

    def try_out(self, button: Button, form: Form, link: str) -> list[Row]:
        """The new total of the record that it was opened from, by confirming it on a copy in memory."""
        record = form.record.new(origin=form.record)
        wizard = self.form.record.new({**self.form.values(), link: record})
        wizard._validate_fields(self.form.changes)
        getattr(wizard, button.name)()
        changed = Form(form.view, form.record)
        changed.changes[TOTALS] = totals_of(record)
        return Display(self.gate).rows(changed)

    def confirm(self, button: Button) -> Json | None:
        """Returns what Odoo opens next: this dialog again, if it did not store what it showed."""
        form, display = self.form, DialogDisplay(self.gate)
        placeholder = number_placeholder(self.env)
        drawn = [name for name, value in form.changes.items() if isinstance(value, str) and placeholder in value]
        shown = [row["new"] for row in self._stored_rows(display, form) if row["field"] not in drawn]
        verify.remember(form)
        wizard: Any = form.record
        values = form.values(to_save=True)
        [saved] = wizard.web_save({name: value for name, value in values.items() if name not in drawn}, {})
        wizard = wizard.browse(saved["id"])
        self.env.flush_all()
        self.form = verify.read_back(form, wizard)
        self.stored_card = self.describe()[0]
        true = self._stored_rows(display, self.form)
        if shown != [row["new"] for row in true if row["field"] not in drawn]:
            return {**self.action, "res_id": wizard.id}
        wizard.invalidate_recordset()  # as in the request that follows a save, its lists are in their own order
        return actions.click(Form(self.view, wizard), button, wizard)

    def defaults(self) -> Json:
        """The context in which Odoo's own dialog opens with what was filled in."""
        values = self.form.values(to_save=True)
        return {f"default_{name}": _without_keys(values[name]) for name in self.form.asked & values.keys()}

    def _blank(self) -> Form:
        form = Form(self.view, self.env[self.model].browse(self.action.get("res_id") or ()))
        with drawing_no_numbers():
            return form if form.record else form.start()

    def _footer(self) -> list[Button]:
        return [button for button in self.form.visible_buttons() if actions.confirms(button)]

    def _stored_rows(self, display: DialogDisplay, form: Form) -> list[Row]:
        lines = [row for line in display.listed_lines(form) for row in line["rows"]]
        return [*display.contents(form), *lines]

    @property
    def asks(self) -> bool:
        """Some come back with no button, only to say that they are done."""
        return bool(self._footer())

    def _contacts(self) -> Any:
        ids = self.form["partner_ids"] if "partner_ids" in self.view.fields else ()
        return self.env["res.partner"].browse(ids)

    def _refuse_addresses(self, values: Json) -> None:
        for name in values:
            field = self.gate.field(self.model, name)
            is_address = field.type in ("char", "text") and re.search("email|reply_to|number|phone", name)
            if is_address or field.relation == "res.partner":
                raise ToolError(f"{name}: recipients come from the record, and only the user can change them.")

    def _refuse_amounts(self, values: Json) -> None:
        for name in values:
            field = self.gate.field(self.model, name)
            if field.type in (*NUMERIC, "one2many") and not self.view.is_percentage(field):
                message = self.env._(
                    "Each record has a dialog of its own here, so %s would count once for each. "
                    "Give each record its own amount, in a step of its own.",
                    field.label,
                )
                raise PlainError(message)

    def _open_fields(self, values: Json) -> Json:
        """Some fields open only once a box is ticked, as one amount for several invoices needs Group Payments.

        Where exactly one such choice opens a field, it is made, and the card shows it. The box itself may
        appear only with another value, as the handling of a difference does with the amount. Returns those choices.
        """
        pending = {
            name: value for name, value in values.items() if name in self.view.fields.keys() - self.view.lines.keys()
        }
        switches: Json = {}
        while closed := [name for name in pending if not self.form.input_node(name)]:
            step = {name: value for name, value in pending.items() if name not in closed}
            for name in () if step else closed:
                ways = [way for way in self._ways_to_open(name) if way[0] not in {*values, *switches}]
                step |= dict(ways if len(ways) == 1 else ())
            if not step:
                break
            with suppress(ToolError):  # it is raised when all the values are typed
                Entry(self.gate).fill(self.form, step)
            switches |= {name: value for name, value in step.items() if name not in pending}
            pending = {name: value for name, value in pending.items() if name not in step}
        return switches

    def _ways_to_open(self, name: str) -> list[tuple[str, Any]]:
        nodes = self.view.nodes(name)
        conditions = [text for node in nodes for text in (*node.hidden_if, node.get("readonly"))]
        read = {other for text in conditions for other in names_in(text)}
        ways = []
        for field in self.gate.fields_in(self.view).values():
            if field.name not in read or not self.form.input_node(field.name):
                continue
            for choice in (True, False) if field.type == "boolean" else field.selection:
                tried = self.form.clone()
                tried.changes[field.name] = choice
                if tried.input_node(name):
                    ways.append((field.name, choice))
        return ways


def _without_keys(value: Any) -> Any:
    """A default has no use for the names that the form gave its new lines."""
    if not isinstance(value, list):
        return value
    return [(command[0], 0, command[2]) if isinstance(command[1], str) else command for command in value]
