import json

from odoo import models
from odoo.exceptions import UserError

from ...core.flow import Json
from ...core.text import shorten, storable
from .ai_proposal_preview import StaleProposal

MAX_ERROR_LENGTH = 2000
CLICKS = (
    "apply",
    "tick",
    "discard",
    "renew",
    "undo",
    "continue_dialog",
    "cancel_dialog",
    "edit_message",
    "send_emails",
)


class AiProposal(models.Model):
    """The one door for the card's buttons, and Discard."""

    _inherit = "ai.proposal"

    def click(self, name: str, revision: int | None = None, **arguments: object) -> Json:
        """Calls one of the card's methods, and returns the card with its error in the place of raising that.

        With the ``revision`` of the card that the user saw, nothing is done if it has changed since.
        """
        self._lock()
        if name not in CLICKS:
            raise UserError(self.env._("A proposal has no button %s.", name))
        if revision is not None and revision != self.revision:
            card = self._latest().get_card()
            if card["state"] in ("proposed", "waiting"):
                card["error"] = self.env._("This card had changed, so nothing was done. Look at it again.")
            return card
        try:
            return getattr(self, name)(**arguments)
        except UserError as error:
            message = shorten(storable(error.args[0]), MAX_ERROR_LENGTH)
            if self.successor_id:
                return self._latest().get_card()
            if self.state in ("proposed", "waiting"):  # for the model to hear
                self._stored().write({"error": message, "is_stale": isinstance(error, StaleProposal) or self.is_stale})
            return {**self.get_card(), "error": message}

    def discard(self) -> Json:
        """One that is under way stops where it is, and its dialogs are cancelled."""
        stored = self._lock()
        if self.state in ("running", "waiting"):
            questions = json.loads(stored.questions or "[]")
            for question in questions:
                if question["state"] == "waiting":
                    question["state"] = "cancelled"
            self._revise({"questions": json.dumps(questions), "error": False})
            self._conclude()
        elif self.state in ("proposed", "discarded"):
            self._revise({"state": "discarded", "error": False})
        else:
            raise UserError(self.env._("This proposal has been applied, so it cannot be discarded."))
        return self.get_card()
