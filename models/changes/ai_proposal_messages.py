import json

from odoo import models
from odoo.exceptions import UserError

from ...core.flow import Json, ToolError
from .editing.messages import read_message, still_in
from .editing.outcome import no_outcome, release_emails, without_deleted


class AiProposal(models.Model):
    """What goes to people outside the company: a message of the user's, and Odoo's own emails."""

    _inherit = "ai.proposal"

    def edit_message(self, key: str, subject: str, body: str) -> Json:
        """Replaces the text of a message that has not been sent. ``key`` is that of the message on the card."""
        stored = self._lock()
        if self.state != "waiting":
            self._check_open()
        preview, plan, done = stored.preview, stored.plan, stored.results or {}
        holders = [*(item for item in preview["items"] if item["key"] not in done), *(plan["later"] if plan else ())]
        messages = [deed["message"] for holder in holders for deed in holder["deeds"] if "message" in deed]
        if not (message := next((one for one in messages if key and one["key"] == key), None)):
            raise UserError(self.env._("This message can no longer be edited."))
        try:
            subject, body = read_message({"subject": subject, "body": body})
        except ToolError:
            raise UserError(self.env._("The message is empty, or too long.")) from None
        message |= {"subject": subject, "body": body, "unverified": still_in(message["unverified"], subject, body)}
        number, _comma, id_ = key.partition(",")
        steps = json.loads(stored.steps)
        step = steps[int(number) - 1]
        step.setdefault("each", {})[f"{step['model']},{id_}"] = {"subject": subject, "body": body}
        self._revise({"steps": json.dumps(steps), "preview": preview, "plan": plan, "error": False})
        return self.get_card()

    def send_emails(self) -> Json:
        """Sends those of Odoo's emails that were held, because the card had not named their recipients."""
        outcome = self._lock().outcome or no_outcome()
        if held := {email["held"] for email in outcome["emails"] if email.get("held")}:
            release_emails(self.env, held)
            outcome["emails"] = [{**email, "held": None} for email in without_deleted(self.env, outcome["emails"])]
            self._revise({"outcome": outcome})
        return self.get_card()

    def _named_recipients(self) -> set[int | str]:
        """The outsiders whom the user has seen on the card. A later step's own preview comes after the click."""
        stored = self._stored()
        preview = stored.preview
        later = {key for step in json.loads(stored.steps) if "later" in step for key in step["keys"]}
        paused = {key for one in json.loads(stored.questions or "[]") if not one["action"] for key in one["keys"]}
        unseen = (later - paused).union(stored.skipped or ())
        deeds = [deed for item in preview["items"] if item["key"] not in unseen for deed in item["deeds"]]
        deeds += [one["deed"] for one in preview["selections"] if not unseen.issuperset(one["keys"])]
        named = {one["id"] for deed in deeds for one in deed.get("may_email", ())}
        # These are always seen, since a plan waits before it saves a record that has any.
        begun = set(stored.results)
        named.update(one["id"] for item in preview["items"] if item["key"] in begun for one in item["recipients"])
        return named.union((stored.plan or {}).get("named", ()))
