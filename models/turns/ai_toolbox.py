from odoo import models

from ...core.tools.context import ToolContext


class AiToolbox(models.AbstractModel):
    _inherit = "ai.toolbox"

    def _check_caller(self, context: ToolContext) -> None:
        if not context.is_admitted:
            self.env["ai.turn.gate"]._check_limits()
        return super()._check_caller(context)
