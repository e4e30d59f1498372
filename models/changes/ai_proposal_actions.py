import json
from collections import defaultdict

from odoo import models
from odoo.exceptions import UserError

from ...core.changes.preview import Item
from ...core.flow import Json
from ...core.text import shorten, storable
from .ai_proposal import MAX_NAMED
from .ai_proposal_preview import StaleProposal
from .editing.outcome import Watch, merged, no_outcome
from .editing.undo import take_back
from .editing.uses import count_successors

MAX_ERROR_LENGTH = 2000
CLICKS = ("apply", "tick", "discard", "renew", "undo", "continue_dialog", "cancel_dialog", "edit_message")


class AiProposal(models.Model):
    """The card's buttons, and the two that take something back."""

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

    def undo(self) -> Json:
        """Takes back what it can, and raises only if that is nothing."""
        stored = self._lock()
        if self.state == "undone":
            raise UserError(self.env._("This proposal is already undone."))
        if self.state != "applied":
            raise UserError(self.env._("This proposal has not been applied."))
        results, traces = stored.results, stored.traces or {}
        items = [item for item in stored.preview["items"] if item["key"] in traces]
        by_model = defaultdict(list)
        for item in reversed(items):
            by_model[item["model"]].append(item)
        self._revise({})
        watch = Watch(stored.with_env(self._owner_env()), set())
        for model, alike in by_model.items():
            self._undo_items(model, alike, results, traces)
        if not any(result.get("is_undone") for result in results.values()):
            causes = [f"{item['name']}: {' '.join(results[item['key']]['kept'])}" for item in items[:MAX_NAMED]]
            raise UserError("\n".join([self.env._("Nothing could be undone."), *causes]))
        self.env.cr.flush()
        outcome = merged(stored.outcome or no_outcome(), {**no_outcome(), "emails": watch.emails()})
        self._revise({"state": "undone", "results": results, "traces": False, "outcome": outcome})
        return self.get_card()

    def _undo_items(self, model: str, items: list[Item], results: Json, traces: Json) -> None:
        env = self._owner_env()
        records = env[model].browse([results[item["key"]]["id"] for item in items]).exists()
        by_id, successors = {record.id: record for record in records}, count_successors(records)
        texts = defaultdict(str)
        for item in items:
            result, trace = results[item["key"]], traces[item["key"]]
            if not (record := by_id.get(result["id"])):
                result["kept"] = [env._("The record no longer exists.")]
                continue
            result["is_undone"], result["kept"] = take_back(record, trace, successors[record.id])
            if "after" not in trace and item["no_undo"]:
                result["kept"].append(item["no_undo"])
            if result["is_undone"]:
                texts[record.id] = env._("Undone through SAM.")
            # A chatter that is open keeps what it has loaded.
            notes = [post["id"] for post in trace["posts"] if post["model"] == "mail.message"]
            if notes:
                result["removed_messages"] = list(set(notes) - set(env["mail.message"].browse(notes).exists().ids))
        self._log(records.exists(), texts)
