import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from odoo import models
from odoo.exceptions import UserError

from ...core.flow import Json
from .editing import actions
from .editing.gate import Gate
from .editing.guards import PartlyCommitted, all_or_nothing
from .editing.outcome import Watch
from .editing.presses import Presses, Question
from .editing.view import View

# The web client keeps such a key within the dialog, as it does every default.
DIALOG_KEY = "default_sam_dialog"


class AiProposal(models.Model):
    """A dialog that Apply stopped at. It is answered on the card, or in Odoo's own dialog."""

    _inherit = "ai.proposal"

    def continue_dialog(self, key: str, button: str | None = None) -> Json:
        """Confirms the dialog as the card shows it. ``button`` is the label of another button than its main one."""
        presses = self._presses()
        question = presses.waiting(key)
        if not question.action:
            question.state = "completed"
            self._revise({"questions": json.dumps(presses.stored_questions()), "error": False})
            self._resume()
            return self.get_card()
        if presses.statuses(question) != question.statuses:
            question.remark = self.env._("The record has moved on since this dialog opened.")
            self._cancel(presses, question)
            raise UserError(question.remark)
        seen = question.digest
        dialog = presses.open(question)
        if question.digest != seen:
            self._revise({"questions": json.dumps(presses.stored_questions())})
            raise UserError(self.env._("Nothing was done, because the dialog has changed. It is shown as it is now."))
        chosen = next((one for one in dialog.buttons if one.label == button), None) if button else dialog.button
        if question.error or not chosen:
            raise UserError(self.env._("Choose one of the dialog's buttons, or open it in Odoo."))
        with self._answering(presses, question) as watch:
            presses.confirm(question, dialog, chosen)
            watch.hold_emails(self._named_recipients())
        return self.get_card()

    def cancel_dialog(self, key: str) -> Json:
        """It is no error if none is waiting: a dialog also closes once it is completed."""
        self._lock()
        presses = Presses(Gate(self.env), self._stored().results or {}, json.loads(self._stored().questions or "[]"))
        for question in presses.questions:
            if question.key == key and question.state == "waiting":
                self._cancel(presses, question)
        return self.get_card()

    def get_dialog_action(self, key: str) -> Json:
        """Odoo's own dialog, with what SAM has filled in."""
        presses = self._presses()
        question = presses.waiting(key)
        if not question.action:
            raise UserError(self.env._("This step has no dialog. Press Continue on its card."))
        return self._action_of(presses, question)

    def _answer_in_odoo(
        self, key: str, number: int, wizard: models.BaseModel, name: str, call: Callable[[], Json]
    ) -> Json:
        """``call`` presses the button ``name`` of the dialog that ``get_dialog_action`` gave."""
        presses = self._presses()
        asked = presses.questions[number].action
        view = (
            View.form(wizard.env, wizard._name, actions.form_view_id(asked))
            if wizard._name == asked["res_model"]
            else None
        )
        if not view or not any(button.name == name and actions.confirms(button) for button in view.arch.buttons):
            return call()
        question = presses.waiting(key)
        if question is not presses.questions[number]:
            raise UserError(self.env._("This dialog is no longer waiting: it has been answered or cancelled."))
        # The log shows what the user made of it.
        question.action = {**asked, "res_id": wizard.id}
        question.card, label = presses.as_answered(question, name)
        with self._answering(presses, question):
            returned = call()
            presses.completed(question, label, actions.as_opened(returned, wizard, {}))
        following = presses.questions[-1]
        if following.key == key and following.state == "waiting":
            return self._action_of(presses, following)
        return returned

    def _presses(self) -> Presses:
        stored = self._lock()
        self._check_may_propose()
        return Presses(Gate(self._owner_env()), stored.results or {}, json.loads(stored.questions or "[]"))

    @contextmanager
    def _answering(self, presses: Presses, question: Question) -> Iterator[Watch]:
        try:
            with all_or_nothing(self.env):
                # Now, so that a button which commits cannot leave it open to be answered twice.
                question.state = "unknown"
                state = "running" if self.state == "running" else "applied"
                self._revise({"state": state, "questions": json.dumps(presses.stored_questions()), "error": False})
                watch = self._watch(presses.results, question.keys)
                with presses.reading_back(question.keys):
                    yield watch
                if question.keys[0] in presses.finished:
                    records = presses.records(question.keys).exists()
                    text = presses.env._("Changed through SAM: %s.", presses.env._("Press %s", question.label))
                    self._log(records, dict.fromkeys(records.ids, text))
                self._keep(watch, presses, {})
        except PartlyCommitted as error:
            self._revise({"error": error.args[0]})
            raise
        self._resume()

    def _resume(self) -> None:
        if self.state != "running":
            seconds = self._request_seconds()
            self._go_on(time.monotonic() + seconds, seconds)

    def _cancel(self, presses: Presses, question: Question) -> None:
        question.state = "cancelled"
        self._revise({"questions": json.dumps(presses.stored_questions()), "error": False})
        if self.state != "running":
            self._conclude()

    def _action_of(self, presses: Presses, question: Question) -> Json:
        defaults = presses.defaults(question)
        number = next(index for index, other in enumerate(presses.questions) if other is question)
        mark = {"proposal": self.id, "key": question.key, "number": number, "defaults": list(defaults)}
        return {**question.action, "context": {**question.action["context"], **defaults, DIALOG_KEY: mark}}
