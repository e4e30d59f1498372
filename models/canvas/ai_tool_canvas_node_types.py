from pydantic import Field

from odoo import models

from ...core.canvas.describe import MAX_RESULT, describe_type, fitting
from ...core.canvas.errors import choices
from ...core.flow import Json, ToolError, ToolResult
from ...core.text import shorten
from ...core.tools.arguments import Arguments
from ...core.tools.context import ToolContext


class NodeTypesArguments(Arguments):
    search: str | None = Field(None, max_length=300, description="An app's name, or what the step should do")
    category: str | None = Field(None, max_length=100, description='"trigger", "action" or one of n8n\'s categories')
    limit: int | None = Field(None, ge=1)
    node_type: str | None = Field(None, max_length=300, description="In place of a search: the type to describe")
    resource: str | None = None
    operation: str | None = None
    version: float | None = Field(None, description="Only to look at an older node")


class AiToolCanvasNodeTypes(models.AbstractModel):
    _name = "ai.tool.canvas_node_types"
    _inherit = "ai.sam.tool"
    _description = "Find n8n Node Types"

    _purpose = (
        "Search n8n's catalogue of node types. "
        "With node_type, and optionally resource and operation, get that type's ports and parameters."
    )
    _arguments = NodeTypesArguments
    _uses_screen = False

    def _label(self, arguments: Json) -> str:
        subject = arguments.get("node_type") or arguments.get("search") or arguments.get("category")
        return self.env._("Looking up %s", shorten(subject)) if subject else self.env._("Looking at the catalogue")

    def _run(self, arguments: NodeTypesArguments, context: ToolContext) -> ToolResult:
        types = self.env["n8n.simple.node"]
        if not types.search_count([], limit=1):
            raise ToolError(types._how_to_load())
        return ToolResult(self._describe(arguments) if arguments.node_type else self._search_types(arguments))

    def _describe(self, arguments: NodeTypesArguments) -> Json:
        types, type_id = self.env["n8n.simple.node"], arguments.node_type or ""
        node_type = types._catalogue()(type_id)
        if not node_type:
            raise ToolError(f'There is no node type "{type_id}". Nearest: {choices("", types._nearest(type_id))}')
        if arguments.version and arguments.version not in node_type.versions:
            raise ToolError(f"{type_id} has the versions {choices('', node_type.versions)}.")
        selectors = {key: value for key in ("resource", "operation") if (value := getattr(arguments, key))}
        return {"nodes": [describe_type(node_type, selectors, arguments.version)]}

    def _search_types(self, arguments: NodeTypesArguments) -> Json:
        types, category = self.env["n8n.simple.node"], arguments.category or ""
        if category and not types._find("", category):
            raise ToolError(
                f'There is no category "{category}". Use trigger, action, {", ".join(types._categories())}.'
            )
        rows = types._find(arguments.search or "", category)
        shown = ({key: value for key, value in row.items() if key != "id"} for row in rows[: arguments.limit or 8])
        result: Json = {"nodes": fitting(shown, MAX_RESULT), "total": len(rows)}
        if not rows or not arguments.search:
            result["categories"] = types._categories()
        return result
