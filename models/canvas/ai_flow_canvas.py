from dataclasses import replace

from odoo import models

from ...core.flow import Brief, Json
from ...core.tools.context import ToolContext


class AiFlowCanvas(models.AbstractModel):
    """The assistant's loop, on one workflow."""

    _name = "ai.flow.canvas"
    _inherit = "ai.flow.assistant"
    _description = "SAM Canvas Flow"

    _record_model = "canvas"

    def _find_record(self, location: Json) -> int | None:
        return self.env["canvas"]._at(location).id or None

    def _tool_context(self, brief: Brief) -> ToolContext:
        canvas = self.env["canvas"].browse(brief.record_id)
        # The node that a chat is about may be removed during the turn; its canvas stays.
        screen = replace(brief.screen, model=canvas._name, record_id=canvas.id)
        context = super()._tool_context(replace(brief, screen=screen))
        context.seen["revision"] = canvas.revision
        return context
