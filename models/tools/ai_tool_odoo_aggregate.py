from odoo import models
from odoo.fields import Domain

from ...core.flow import Json, ToolResult
from ...core.tools.arguments import AggregateArguments
from ...core.tools.context import ToolContext
from ...core.tools.grouping import COUNT
from ...core.tools.kinds import Figure, Kind
from ..location.records.reader import Reader
from .query.charts import with_chart
from .query.coverage import Coverage
from .query.group_filters import GroupFilters
from .query.groups import Groups, nouns_for
from .query.sources import grouped_source, narrowed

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
        figures = [Figure(total, Kind.COUNT), *query.figures(groups), *rows.remarks.figures]
        if len(query.asked) == 1 and len(fetched) <= context.max_rows:
            [term] = query.asked
            different = {str(group[term.key]) for group in fetched if group[term.key]}
            figures.append(Figure(len(different), Kind.NUMBER, of=term.suffix or nouns_for(self.env, term.path.field)))
        table, tables, is_cut = None, self._tables(context), len(fetched) > limit
        if (arguments.show or arguments.chart) and groups and query.asked:
            is_counted = len(query.measures) < len(arguments.measures) or not query.measures
            table = tables.of_groups(query.sums, query.asked, query.measures, fetched[:limit], is_cut, is_counted)
        source, filters = grouped_source(query, total, fetched), GroupFilters(query, fetched)
        if arguments.is_ranking and is_cut and (shown := filters.of_any(fetched[:limit])):
            count = rows.records.search_count(Domain(rows.domain, internal=True) & shown)
            source = narrowed(self.env, source, shown, count, total)
        result = self._result(data, source, reader.links, table, figures + tables.figures)
        return with_chart(result, arguments.chart, query, fetched[:limit], filters) if arguments.chart else result
