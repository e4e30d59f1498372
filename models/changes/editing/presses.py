"""Presses a proposal's buttons, and follows each through the dialogs that it opens."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Literal

from odoo.exceptions import UserError
from odoo.models import BaseModel

from ....core.changes.policy import merges, must_be_seen
from ....core.changes.preview import DialogCard, Row
from ....core.flow import Json, ToolError
from ....core.location.arch import Button
from . import actions, verify
from .buttons import Click, Press
from .dialog import Dialog
from .display import Display
from .form import Form
from .gate import Gate, PlainError
from .outcome import count_writes
from .view import View

MAX_DIALOGS = 4  # one after another, for one press


@dataclass
class Question:
    """A dialog that a button really opened, or with no ``action`` a pause before a step. It is stored."""

    key: str  # of the press, which has one question waiting at most
    keys: list[str]  # of its records
    label: str  # of the button
    action: Json = field(default_factory=dict)
    values: Json = field(default_factory=dict)
    is_one_of_several: bool = False
    state: Literal["waiting", "completed", "cancelled", "unknown"] = "waiting"
    card: DialogCard | None = None
    digest: str = ""
    answer: str = ""  # the label of the button that completed it
    remark: str = ""  # for the user
    error: str = ""  # for the model
    statuses: list[str] = field(default_factory=list)  # of its records, when it opened

    def next(self, values: Json) -> "Question":
        return Question(self.key, self.keys, self.label, values=values, is_one_of_several=self.is_one_of_several)


class Presses:
    """``results`` and ``questions`` are the proposal's, and grow here."""

    def __init__(self, gate: Gate, results: Json, questions: list[Json]) -> None:
        self.gate = gate
        self.env = gate.env
        self.results = results
        self.questions = [Question(**question) for question in questions]
        self.has_merged = False  # and so deleted some of the records
        self.finished: dict[str, str] = {}  # the button's label, by the key of each record that it is done with

    def stored_questions(self) -> list[Json]:
        return [asdict(question) for question in self.questions]

    def waiting(self, key: str) -> Question:
        for question in self.questions:
            if question.key == key and question.state == "waiting":
                return question
        raise UserError(self.env._("This dialog is no longer waiting: it has been answered or cancelled."))

    def press(self, press: Press, keys: list[str], may_answer: bool, is_on_card: bool) -> None:
        """A dialog is answered if it reads as it did on the card. A plan answers the harmless ones that it did not."""
        question = Question(press.key, keys, press.button.label, values=press.values)
        question.is_one_of_several = press.is_one_of_several
        dialog = self.follow(question, press.run(self.records(keys)))
        for position in range(MAX_DIALOGS):
            if not may_answer or not dialog or not dialog.button or (question := self.questions[-1]).error:
                return
            was_shown = is_on_card and press.dialog_digest and not position
            if not (question.digest == press.dialog_digest if was_shown else _may_answer_unseen(dialog, press.click)):
                return
            answered, dialog = dialog, self.confirm(question, dialog, dialog.button)
            if dialog and dialog.model == answered.model:
                return  # it did not store what it showed

    def confirm(self, question: Question, dialog: Dialog, button: Button) -> Dialog | None:
        """Returns the dialog that follows."""
        model = self.results[question.keys[0]]["model"]
        _written, deleted = count_writes(self.env, [model])[model]
        action = dialog.confirm(button)
        if merges(dialog.model):
            self.has_merged = True
        elif count_writes(self.env, [model])[model][1] > deleted:
            message = self.env._(
                "Nothing was done: confirming this dialog deletes a record, which SAM does only for Merge. "
                "Fill in the dialog yourself, or choose otherwise in it."
            )
            raise UserError(message)
        question.card = dialog.stored_card
        return self.completed(question, button.label, action)

    def follow(self, question: Question, action: Json | None) -> Dialog | None:
        if action and actions.is_dialog(self.env, action):
            question.action = action
            dialog = self.open(question)
            if dialog.asks or not action.get("res_id"):
                question.statuses = self.statuses(question)
                self.questions.append(question)
                return dialog
            action = None
        for key in question.keys:
            self.finished[key] = question.label
            self.results[key]["action"] = action if key == question.keys[-1] else None
            if question.values:
                self.results[key]["remark"] = self.env._("No dialog opened, so the answers for one were not used.")
        return None

    def open(self, question: Question) -> Dialog:
        """The dialog as Odoo fills it now. The question is brought up to date with it."""
        dialog = Dialog(self.gate, question.action)
        try:
            if dialog.takes_values:
                dialog.fill(question.values, question.is_one_of_several)
        except ToolError as error:
            dialog = Dialog(self.gate, question.action)
            reason = str(error) if isinstance(error, PlainError) else ""
            question.error = str(error)
            question.remark = self.env._(
                "SAM could not enter what was asked for, so the dialog is left to you. %s", reason
            )
        question.card, question.digest = dialog.describe()
        if question.error:
            question.card.update({"buttons": [], "button": None})
        return dialog

    def defaults(self, question: Question) -> Json:
        """What Odoo's own dialog needs in its context to open with the step's values."""
        return self.open(question).defaults() if question.values else {}

    def as_answered(self, question: Question, name: str) -> tuple[DialogCard, str]:
        """The dialog as the user saved it, and the label of its button ``name``."""
        dialog = Dialog(self.gate, question.action)
        labels = [button.label for button in dialog.form.visible_buttons() if button.name == name]
        return dialog.describe()[0], labels[0] if labels else name

    def completed(self, question: Question, answer: str, action: Json | None) -> Dialog | None:
        question.state, question.answer = "completed", answer
        # Odoo may ask for a setting first, and only then open what the values are for.
        unused = {} if self.gate.may_fill(question.action["res_model"]) else question.values
        return self.follow(question.next(unused), action)

    def records(self, keys: list[str]) -> BaseModel:
        return self.env[self.results[keys[0]]["model"]].browse([self.results[key]["id"] for key in keys])

    def statuses(self, question: Question) -> list[str]:
        name = self.results[question.keys[0]]["status_field"]
        return [str(name and record[name]) for record in self.records(question.keys).exists()]

    @contextmanager
    def reading_back(self, keys: list[str]) -> Iterator[None]:
        """Notes what becomes of the records' own fields."""
        forms: dict[str, Form] = {}
        models = {self.results[key]["model"] for key in keys}
        for model in models:
            own = [key for key in keys if self.results[key]["model"] == model]
            view = View.form(self.env, model)
            forms |= {key: Form(view, record) for key, record in zip(own, self.records(own), strict=True)}
        for form in forms.values():
            verify.remember(form)
        yield
        self.env.cr.flush()
        display = Display(self.gate)
        left = {record for model in models for record in _readable(forms.values(), model)}
        for key, form in forms.items():
            if form.record in left:
                fields, rows = form.record._fields, display.rows(verify.read_back(form, form.record))
                rows = [row for row in rows if row.get("matters") or fields[row["field"]].type == "monetary"]
                self.results[key]["rows"] = _joined(self.results[key].get("rows", []), rows)


def _may_answer_unseen(dialog: Dialog, click: Click) -> bool:
    is_clear = bool(dialog.chosen) or len(dialog.buttons) == 1
    return not must_be_seen(dialog.model) and (click.answers_any or (click.answers_if_clear and is_clear))


def _readable(forms: Iterable[Form], model: str) -> BaseModel:
    first, *others = (form.record for form in forms if form.record._name == model)
    return first.concat(*others).exists()._filtered_access("read")


def _joined(earlier: list[Row], later: list[Row]) -> list[Row]:
    rows = {row["field"]: row for row in earlier}
    for row in later:
        row["old"] = rows.get(row["field"], row)["old"]
        rows[row["field"]] = row
    return list(rows.values())
