"""A proposal lives on after its turn, so the panel and the model are both told how it stands now."""

import json

from odoo import models

from ...core.flow import Part
from ...core.text import to_json


class AiExchange(models.AbstractModel):
    _inherit = "ai.exchange"

    def _current(self, part: Part) -> Part:
        if part["type"] != "proposal":
            return super()._current(part)
        proposal = self.env["ai.proposal"].browse(part["id"]).exists()
        return proposal._latest().get_card() if proposal else {**part, "state": "gone"}


class AiMessage(models.Model):
    _inherit = "ai.message"

    def _current_content(self) -> str:
        ids = [part["id"] for part in (self.step or {}).get("parts", ()) if part["type"] == "proposal"]
        proposal = self.env["ai.proposal"].browse(ids[:1]).exists()
        if not proposal or self.role != "tool":
            return self.content or ""
        return to_json({**json.loads(self.content), "status": proposal._latest()._status()})
