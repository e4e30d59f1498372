from odoo import api, models

from ...core.criteria import protocol
from ...core.flow import Json, TurnError
from ..chat.events import answer


class AiBrain(models.AbstractModel):
    _inherit = "ai.brain"

    @api.private
    @api.model
    def criteria_chat(self, payload: object) -> Json:
        """The body that ``POST /webhook/clarioo-criteria-chat`` would answer, errors included."""
        try:
            request = protocol.read_request(payload, self.env["ai.criterion"]._limit())
            return protocol.success(answer(self.env, request, leased=False))
        except TurnError as error:
            return protocol.failure(error)
