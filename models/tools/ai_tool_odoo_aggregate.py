from odoo import models

from ...core.flow import Json, ToolResult
from ...core.tools.arguments import AggregateArguments
from ...core.tools.context import ToolContext
from ...core.tools.grouping import COUNT
from ..location.records.reader import Reader
from .query.charts import with_chart
from .query.coverage import Coverage
from .query.groups import Groups
from .query.sources import query_source

TEXT_SIZE = 120


class AiToolOdooAggregate(models.AbstractModel):
    _name = "ai.tool.odoo_aggregate"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Aggregate"

    _purpose = (
        "Count, sum or average records, in total or by group. "
        "Amounts come apart by currency, unless sum_currency converts them."
    )
    _arguments = AggregateArguments

    def _label(self, arguments: Json) -> str:
        return self.env._("Adding up %s", self._subject(arguments))

    def _run(self, arguments: AggregateArguments, context: ToolContext) -> ToolResult:
        access = self._access(context)
        rows, reader = self._rows(access, arguments, context), Reader(access, context.text_size or TEXT_SIZE)
        query = Groups(rows, reader, arguments)
        # A total has a row for each currency, and a limit must not drop one of them.
        limit = context.max_rows if query.is_total else min(arguments.limit, context.max_rows)
        if arguments.chart and "limit" not in arguments.model_fields_set:
            limit = context.max_rows
        fetched = query.fetch(context.max_rows + 1)
        groups = self._fitting(fetched[:limit])
        query.review(fetched)
        if truncated := len(groups) < len(fetched):
            of = len(fetched) if len(fetched) <= context.max_rows else "many"
            reader.cut["groups"] = f"first {len(groups)} of {of}"
        may_overlap = any(term.path.is_many or term.path.field.is_property for term in query.keys)
        is_whole = len(fetched) <= context.max_rows and not may_overlap
        total = sum(group[COUNT] for group in fetched) if is_whole else rows.count()
        Coverage(rows, total).review()
        data = {"groups": groups, "total": total, "truncated": truncated, **rows.summary(), **reader.extras()}
        table = None
        if (arguments.show or arguments.chart) and groups and query.asked:
            is_counted = len(query.measures) < len(arguments.measures) or not query.measures
            is_cut = len(fetched) > limit
            table = self._tables(context).of_groups(query.asked, query.measures, fetched[:limit], is_cut, is_counted)
        result = self._result(data, query_source(rows, total, query.asked, query.measures), reader.links, table)
        return with_chart(result, arguments.chart, query, fetched[:limit]) if arguments.chart else result
