from odoo import models

from ...core.location.screen import Action, Screen
from ...core.location.state import ClientState
from ...core.location.url import to_id

# The keys of context_data that name a record, and come before any other.
KEYS = {"node_id": "nodes", "canvas_id": "canvas", "workflow_id": "canvas"}


class AiLocationResolver(models.AbstractModel):
    _inherit = "ai.location.resolver"

    def _place(self, screen: Screen, state: ClientState) -> Action | None:
        for key, model in KEYS.items():
            record_id = to_id(state.data.get(key))
            if record_id and self._can_open(model, record_id):
                screen.model, screen.record_id, screen.view_type = model, record_id, "form"
                return None
        return super()._place(screen, state)
