from pydantic import Field

from odoo import models

from ...core.canvas.describe import describe_canvas, describe_node
from ...core.flow import Json, ToolError, ToolResult
from ...core.tools.arguments import Arguments
from ...core.tools.context import ToolContext

NO_CANVAS = "No workflow is open. Ask the user to open one, or to create and save one, in SAM > Workflows."


class ReadArguments(Arguments):
    node: str | None = Field(None, description="A node's name, to get its parameters and ports")
    offset: int | None = Field(None, ge=0, description="next_offset of the previous page")


class AiToolCanvasRead(models.AbstractModel):
    _name = "ai.tool.canvas_read"
    _inherit = "ai.sam.tool"
    _description = "Read the Canvas"

    _purpose = "Read the open workflow: its nodes, its connections and what is still missing."
    _arguments = ReadArguments
    _record_model = "canvas"
    _record_argument = "workflow"

    def _label(self, arguments: Json) -> str:
        return self.env._("Reading the canvas")

    def _run(self, arguments: ReadArguments, context: ToolContext) -> ToolResult:
        canvas = self.env["canvas"]._at(context.screen.as_json() if context.screen else {})
        if not canvas:
            raise ToolError(NO_CANVAS)
        survey = canvas._survey()
        node = arguments.node and survey.workflow.node(arguments.node)
        found = describe_node(survey, node) if node else describe_canvas(survey, arguments.offset or 0)
        return ToolResult({"revision": canvas.revision, **found}, seen={"revision": canvas.revision})
