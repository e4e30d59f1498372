"""Today as a report, so that a question, another assistant and a schedule all get what the panel shows."""

from odoo import fields, models
from odoo.tools import formatLang

from ....core.flow import Json, ToolError, ToolResult
from ....core.parts import Cell, Column, Table
from ....core.tools.arguments import ReportArguments
from ....core.tools.context import ToolContext
from ....core.tools.kinds import Figure, Kind
from .today import Today

KEY = "today"


class AiReportToday(models.AbstractModel):
    _name = "ai.report.today"
    _inherit = ["ai.sam.report"]
    _description = "SAM Report: Today"

    _is_for_a_day = True
    _is_comparable = False

    def _title(self) -> str:
        return self.env._("What needs me today")

    def _phrases(self) -> str:
        return self.env._("needs me, needs my attention, I have to do today, should I do today")

    def _result(self) -> ToolResult:
        lines = Today(self.env).lines()
        columns = [Column(label=self._title(), is_number=False), Column(label=self.env._("Count"), is_number=True)]
        rows = [[Cell(text=line["name"]), self._cell(line)] for line in lines]
        data = {"columns": [column["label"] for column in columns], "rows": list(map(_for_model, lines))}
        data["notes"] = [
            "Lines with no rows are left out. To list a line's rows, give odoo_search its query, scope all."
        ]
        table = Table(type="table", columns=columns, rows=rows, totals=[], is_cut=False)
        figures = [Figure(line["count"], Kind.COUNT) for line in lines if line["count"]]
        return ToolResult(data, parts=[table], figures=figures, names=[line["name"] for line in lines])

    def _cell(self, line: Json) -> Cell:
        if line["count"] is None:
            return Cell(text="?")
        text = formatLang(self.env, line["count"], digits=0) + ("+" if line["is_capped"] else "")
        return Cell(text=text, value=line["count"], source=line["source"])


class AiToolOdooReport(models.AbstractModel):
    _inherit = "ai.tool.odoo_report"

    def _run(self, arguments: ReportArguments, context: ToolContext) -> ToolResult:
        if arguments.report != KEY:
            return super()._run(arguments, context)
        report, access = self.env["ai.report.today"], self._access(context)
        [(_first, last)] = self._periods(report, arguments, access)
        if arguments.partner or arguments.product or arguments.location or last != fields.Date.context_today(self):
            raise ToolError(f"{KEY} takes no other day and no filter. Use odoo_search for that.")
        return report._result()


def _for_model(line: Json) -> list:
    if line["count"] is None:
        return [line["name"], "could not be counted"]
    count = f"over {line['count']}" if line["is_capped"] else line["count"]
    return [line["name"], count, line.get("query")]
