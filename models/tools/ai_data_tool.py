from typing import TypeVar

from odoo import models

from ...core.flow import Json, ToolResult
from ...core.parts import Source, Table
from ...core.schema import TO_MANY, ModelInfo
from ...core.text import to_json
from ...core.tools.arguments import QueryArguments
from ...core.tools.context import ToolContext
from ...core.tools.kinds import Figure
from ..location.records.access import Access
from .query.rows import Rows
from .query.screen_filter import check_screen_filter
from .query.tables import RawTables, Tables

Row = TypeVar("Row")


class AiDataTool(models.AbstractModel):
    _name = "ai.data.tool"
    _inherit = ["ai.sam.tool"]
    _description = "SAM Data Tool"

    def _access(self, context: ToolContext) -> Access:
        only = context.domain.models if context.domain.own_records_only else None
        return Access(self.env, only, context.saved_filters)

    def _rows(self, access: Access, arguments: QueryArguments, context: ToolContext) -> Rows:
        rows = Rows(access, arguments, context, corrects=True)
        check_screen_filter(rows)
        return rows

    def _subject(self, arguments: Json) -> str:
        model = self.env["ai.schema"]._describe(arguments.get("model"))
        return model.label if model else self.env._("records")

    def _main_fields(self, access: Access, model: ModelInfo, count: int) -> list[str]:
        """Stored ones only: computing the others can be slow, or need rights that the user lacks."""
        fields = [model.fields[name] for name in self.env["ai.schema"]._layout(model).ranked]
        fields = [field for field in fields if field.stored and (not field.relation or access.schema(field.relation))]
        fields = [field for field in fields if not field.is_private]
        return [field.name for field in fields if field.type not in (*TO_MANY, "html", "text")][:count]

    def _tables(self, context: ToolContext) -> Tables:
        return RawTables(self.env) if context.is_download else Tables(self.env)

    def _result(
        self, data: Json, source: Source, links: dict[str, str], table: Table | None, figures: list[Figure]
    ) -> ToolResult:
        """The totals that the user sees are the model's to quote too."""
        if table and table["totals"]:
            data["table_totals"] = [[cell["text"] for cell in row if "value" in cell] for row in table["totals"]]
        return ToolResult(data, source, links=links, parts=[table] if table else [], figures=figures)

    def _fitting(self, rows: list[Row]) -> list[Row]:
        """As many rows as a result may hold, and at least one."""
        room = self.env["ai.settings"]._profile().result_characters
        for index, row in enumerate(rows):
            room -= len(to_json(row))
            if room < 0:
                return rows[: max(index, 1)]
        return rows
