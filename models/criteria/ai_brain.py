from typing import Any

from odoo import api, models

from ...core.criteria import protocol
from ...core.flow import Json, TurnError


class AiBrain(models.AbstractModel):
    _inherit = "ai.brain"

    @api.private
    @api.model
    def criteria_chat(self, payload: Any) -> Json:
        """The body that ``POST /webhook/clarioo-criteria-chat`` would answer, errors included."""
        try:
            return protocol.success(self._answer(protocol.read_request(payload, self.env["ai.criterion"]._limit())))
        except TurnError as error:
            return protocol.failure(error)
