from typing import Any

from pydantic import Field, field_validator

from odoo import models

from ...core.canvas.describe import MAX_RESULT, describe_issues, fitting
from ...core.canvas.operations import Operation
from ...core.canvas.typed import decoded
from ...core.flow import Change, Json, ToolError, ToolResult
from ...core.tools.arguments import Arguments
from ...core.tools.context import ToolContext
from .ai_tool_canvas_read import NO_CANVAS

MAX_OPERATIONS = 1000


class EditArguments(Arguments):
    operations: list[Operation] = Field(min_length=1, max_length=MAX_OPERATIONS)

    @field_validator("operations", mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        value = decoded(value)
        return [value] if isinstance(value, dict) else value


class AiToolCanvasEdit(models.AbstractModel):
    _name = "ai.tool.canvas_edit"
    _inherit = "ai.sam.tool"
    _description = "Edit the Canvas"

    _purpose = (
        "Change the open workflow. Operations run in order, and all apply or none does. "
        "Nodes are addressed by name, and new ones are placed for you. "
        "A list parameter is replaced whole. When a Switch's rules change, its links follow them."
    )
    _arguments = EditArguments
    _record_model = "canvas"
    _record_argument = "workflow"
    _readonly = False

    def _label(self, arguments: Json) -> str:
        return self.env._("Editing the canvas")

    def _run(self, arguments: EditArguments, context: ToolContext) -> ToolResult:
        canvas = self.env["canvas"]._at(context.screen.as_json() if context.screen else {})
        types = self.env["n8n.simple.node"]
        if not canvas:
            raise ToolError(NO_CANVAS)
        if context.seen.get("revision", canvas.revision) != canvas.revision:
            raise ToolError("Nothing was changed: the user has edited the canvas meanwhile. Call canvas_read again.")
        if any(operation.node_type for operation in arguments.operations) and not types.search_count([], limit=1):
            raise ToolError(types._how_to_load())
        batch, undo = canvas._edit(arguments.operations)
        issues = canvas._survey(batch.workflow).issues()
        data = {
            "changed": fitting(map(str, batch.lines), MAX_RESULT // 3) if undo else [],
            "remarks": fitting(map(str, batch.remarks), MAX_RESULT // 6),
            "issues": describe_issues(issues),
            "issue_count": len(issues),
            "revision": canvas.revision,
        }
        lines = [line.translate(self.env._) for line in batch.lines]
        change = Change(canvas._name, canvas.id, lines, undo) if undo else None
        return ToolResult(data, change=change, seen={"revision": canvas.revision})

    def _undo(self, record: Any, undo: Json) -> None:
        record._revert(undo)
