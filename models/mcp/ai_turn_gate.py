from odoo import models
from odoo.fields import Domain

from .ai_mcp import FLOW


class AiTurnGate(models.AbstractModel):
    _inherit = "ai.turn.gate"

    def _messages(self) -> Domain:
        """A client makes several calls for each question, so they have a limit of their own."""
        return super()._messages() & Domain("flow", "!=", FLOW)
