import json

from odoo import models
from odoo.exceptions import UserError

from ...core.flow import Json, ToolError
from .editing.messages import read_message, still_in


class AiProposal(models.Model):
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
