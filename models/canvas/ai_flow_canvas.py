from odoo import models

from ...core.flow import Json


class AiFlowCanvas(models.AbstractModel):
    _name = "ai.flow.canvas"
    _inherit = "ai.flow"
    _description = "SAM Canvas Flow"

    _record_model = "canvas"

    def _find_record(self, location: Json) -> int | None:
        return self.env["canvas"]._at(location).id or None

    def _undo(self, record: models.BaseModel, undo: Json) -> None:
        record._revert(undo)
