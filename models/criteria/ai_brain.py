from odoo import api, models

from ...core.criteria import protocol
from ...core.flow import Json, TurnError
from ..chat.events import answer
from .res_config_settings import GROUP


class AiBrain(models.AbstractModel):
    _inherit = "ai.brain"

    @api.private
    @api.model
    def criteria_chat(self, payload: object) -> Json:
        """The body that ``POST /webhook/clarioo-criteria-chat`` would answer, errors included."""
        try:
            self._check_criteria_are_on()
            request = protocol.read_request(payload, self.env["ai.criterion"]._limit())
            return protocol.success(answer(self.env, request, leased=False))
        except TurnError as error:
            return protocol.failure(error)

    def _check_criteria_are_on(self) -> None:
        if not self.env.user.has_group(GROUP):
            raise TurnError("off", "Evaluations are off. An administrator can turn them on in Settings > SAM.")
