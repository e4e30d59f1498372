from collections import defaultdict
from typing import Any

from odoo import models
from odoo.fields import Domain

from ...core.flow import Json, ToolError, ToolResult
from ...core.paths import Path, resolve
from ...core.tools import stated
from ...core.tools.arguments import SearchArguments
from ...core.tools.context import ToolContext
from ...core.tools.grouping import parse_order, sort_rows
from ...core.tools.kinds import Figure, Kind
from ..location.records.properties import value_of
from ..location.records.reader import Reader
from .query.coverage import Coverage
from .query.groups import sortable
from .query.pitfalls import Pitfalls
from .query.rows import Rows
from .query.sources import in_order, narrowed, query_source
from .query.sums import Sums
from .query.totals import totals_of

DEFAULT_FIELDS = 8
TEXT_SIZE = 300


class AiToolOdooSearch(models.AbstractModel):
    _name = "ai.tool.odoo_search"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Search"

    _purpose = "List records, with the true total."
    _arguments = SearchArguments

    def _label(self, arguments: Json) -> str:
        return self.env._("Searching %s", self._subject(arguments))

    def _run(self, arguments: SearchArguments, context: ToolContext) -> ToolResult:
        access = self._access(context)
        rows, reader = self._rows(access, arguments, context), Reader(access, context.text_size or TEXT_SIZE)
        order = [(resolve(access.schema, rows.model, name), down) for name, down in parse_order(arguments.order)]
        names = arguments.fields or self._main_fields(access, rows.model, DEFAULT_FIELDS)
        paths = reader.paths(rows.model, [*names, *(path.name for path, _down in order)])
        limit = min(arguments.limit, context.max_rows)
        page = self._page(rows, reader, paths, order, arguments.offset, limit) if limit else rows.records
        total = len(page) if len(page) < limit and not arguments.offset else rows.count()
        fetched = reader.fetched_rows(page, paths)
        records = self._fitting(fetched)
        end = arguments.offset + len(records)
        if not arguments.fields:
            reader.cut["fields"] = "only the main ones; name others in fields"
        if end < total:
            reader.cut["records"] = f"{len(records)} of {total}; the next page has offset {end}"
        if any(path.currency for path, _down in order) and self._mixes_currencies(rows, order):
            rows.remarks.add(
                "The amounts are in several currencies, so their order is no ranking by value.",
                self.env._("The amounts are in several currencies, so their order is no ranking by value."),
            )
        own = [path.field for path in paths if len(path.steps) == 1]
        table, tables = None, self._tables(context)
        if arguments.show and fetched:
            table = tables.of_records(Sums(rows), paths, fetched, len(fetched) < total)
        if table and table["totals"]:
            Pitfalls(rows).review(own, added=own)
        else:
            # A list that is whole shows the state of each row. A total, or a count past the page, hides it.
            choices = [path.name for path in paths if path.field.selection and len(records) == total]
            Pitfalls(rows, choices).review(own)
        Coverage(rows, total).review()
        data = {"records": records, "total": total, "truncated": end < total, **rows.summary(), **reader.extras()}
        figures = [Figure(total, Kind.COUNT), *rows.remarks.figures, *tables.figures]
        figures += stated.of_records(access.schema, rows.model, records, reader.cut)
        source = in_order(query_source(rows, total), order)
        if arguments.is_ranking and 0 < len(page) < total:
            source = narrowed(self.env, source, Domain("id", "in", page.ids), len(page), total)
        return self._result(data, source, reader.links, table, figures)

    def _page(
        self, rows: Rows, reader: Reader, paths: list[Path], order: list[tuple[Path, bool]], offset: int, limit: int
    ) -> Any:
        if many := [
            path.name for path, _down in order if path.is_many or path.field.type in ("binary", "json", "properties")
        ]:
            raise ToolError(f"Cannot order by {many[0]}, which has no single value to compare.")
        computed = [path for path, _down in order if len(path.steps) > 1 or not path.field.sortable]
        columns = reader.columns_for(rows.model.name, paths)
        if not computed:
            terms = [f"{path.name} {'desc' if down else 'asc'} nulls last" for path, down in order]
            by = ", ".join([*terms, "id"]) if terms else None
            return rows.records.search_fetch(rows.domain, columns, offset, limit, by)
        totals = totals_of(rows, computed[0]) if len(computed) == 1 and rows.is_large() else None
        records = rows.load(computed[0].name) if totals is None else rows.records.search(rows.domain)
        keys: list[tuple[Any, bool]] = []
        for path, down in order:
            if totals is not None and path in computed:
                keys.append((defaultdict(float, totals).__getitem__, down))
            else:
                keys.append((self._sort_values(reader, records, path).get, down))
        page = records.browse(sort_rows(records.ids, keys)[offset : offset + limit])
        page.fetch(columns)
        return page

    def _sort_values(self, reader: Reader, records: Any, path: Path) -> dict[int, Any]:
        pairs = zip(records.ids, reader.reach(records, path), strict=True)
        return {id_: sortable(value_of(holder, path.field)) for id_, holders in pairs for holder in holders if holder}

    def _mixes_currencies(self, rows: Rows, order: list[tuple[Path, bool]]) -> bool:
        names = [path.currency for path, _down in order if path.currency in rows.model.fields]
        groupable = [name for name in dict.fromkeys(names) if name and rows.model.fields[name].groupable]
        return bool(groupable) and len(rows.records._read_group(rows.domain, groupable, limit=2)) > 1
