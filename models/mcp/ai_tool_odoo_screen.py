from pydantic import Field

from odoo import fields, models

from ...core.flow import ToolError, ToolResult
from ...core.mcp.tools import DEFAULT_FILTERS
from ...core.tools.arguments import Arguments
from ...core.tools.context import ToolContext


class ScreenArguments(Arguments):
    url: str = Field(description="As in the browser's address bar")


class AiToolOdooScreen(models.AbstractModel):
    _name = "ai.tool.odoo_screen"
    _inherit = ["ai.sam.tool"]
    _description = "SAM Tool: Screen"

    _purpose = "Describe the screen at an Odoo address: its model, filter or record, fields and buttons."
    _arguments = ScreenArguments

    def _run(self, arguments: ScreenArguments, context: ToolContext) -> ToolResult:
        """The address has become the context's screen by now, as for any tool."""
        if not (screen := context.screen):
            raise ToolError("Give the address of an Odoo screen as url.")
        data = {
            "model": screen.model,
            "record_id": screen.record_id,
            "description": self.env["ai.location.introspector"]._describe(screen)["prompt_section"],
            "today": str(fields.Date.context_today(self)),
        }
        if screen.model and not screen.record_id:
            data["notes"] = [DEFAULT_FILTERS]
        return ToolResult(data)
