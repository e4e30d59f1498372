"""A grouped result as a chart. Each point has the figure of its table cell, and the filter that opens its rows."""

from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import cast

from odoo import fields
from odoo.tools import get_lang

from ....core.flow import Json, ToolResult
from ....core.parts import Cell, Chart, Plot, Point, Series, Source, Table
from ....core.text import to_json
from ....core.tools.grouping import Term, bucket_start, labels_between, start_of
from ...location.records.domains import conjuncts, to_list
from .group_filters import GroupFilters
from .groups import Groups
from .tables import Heading, Tables

MAX_PERIODS = 400
MAX_MEASURES = 3

Line = tuple[Json, list[Cell]]  # a group, and its row of the table


def with_chart(result: ToolResult, kind: str, query: Groups, groups: list[Json], filters: GroupFilters) -> ToolResult:
    """The chart takes the place of the result's table, which it holds."""
    drawn = None
    if result.parts:
        drawn = Charts(query, groups, filters, cast(Table, result.parts[0])).chart(kind, cast(Source, result.source))
    if not drawn or not drawn["plots"]:
        note = "No chart was drawn: it needs group_by, some rows, and a measure that is a number."
        return replace(result, data={**result.data, "notes": [*result.data.get("notes", ()), note]})
    kinds = " and ".join(sorted({plot["kind"] for plot in drawn["plots"]}))
    data = {**result.data, "chart": f"The user sees this as a {kinds} chart."}
    return replace(result, data=data, parts=[drawn, *result.parts[1:]])


class Charts:
    """There is a plot for each measure and currency, so that no axis holds two units."""

    def __init__(self, query: Groups, groups: list[Json], filters: GroupFilters, table: Table) -> None:
        self.filters = filters
        self.query = query
        self.env = query.rows.records.env
        self.table = table
        self.lines = list(zip(groups, table["rows"], strict=True))
        keys = list(query.asked)
        # In a ranking that was cut, a missing month may have had rows.
        is_ranking = table["is_cut"] and bool(query.order)
        dates = [term for term in keys if term.suffix and not is_ranking]
        self.axis = (dates or keys)[0]
        self.is_timeline = bool(dates)
        self.splits = [term for term in keys if term is not self.axis]

    def chart(self, kind: str, source: Source) -> Chart:
        plots = []
        for column, measure in self._measures():
            by_currency = defaultdict(list)
            for line in self.lines:
                links = [line[0][name] for name in self.query.currencies]
                by_currency[", ".join(link[1] for link in links if link)].append(line)
            for currency, lines in by_currency.items():
                plots.append(self._plot(kind, lines, column, measure, currency))
        return Chart(type="chart", plots=plots, table=self.table, source=source)

    def _measures(self) -> list[tuple[int, Term | None]]:
        """The table's columns of figures. The count has no term."""
        first, terms = len(self.query.asked), dict(enumerate(self.query.measures))
        columns = [index for index, column in enumerate(self.table["columns"]) if column["is_number"]]
        return [(index, terms.get(index - first)) for index in columns if index >= first][:MAX_MEASURES]

    def _plot(self, kind: str, lines: list[Line], column: int, measure: Term | None, currency: str) -> Plot:
        adds_up = not measure or measure.suffix in ("sum", "sum_currency", "count")
        has_negatives = any(row[column].get("value", 0) < 0 for _group, row in lines)
        if kind == "pie" and (has_negatives or self.splits or not adds_up):
            kind = "bar"  # these are no shares of a whole
        labels = {to_json(group[self.axis.key]): self._text(row, self.axis) for group, row in lines}
        if self.is_timeline and kind != "pie":
            labels = self._timeline(labels)
        found: dict[str, dict[str, Point]] = defaultdict(dict)
        names = {}
        for group, row in lines:
            key = to_json([group[term.key] for term in self.splits])
            names[key] = ", ".join(self._text(row, term) for term in self.splits)
            point = Point(value=row[column].get("value"), text=row[column]["text"], domain=self._domain(group))
            found[key][to_json(group[self.axis.key])] = point
        gap = Point(value=None, text="—", domain=None)
        # The sum of no rows is zero, but they have no average.
        if (adds_up or (measure and measure.suffix == "count_distinct")) and not self.table["is_cut"]:
            gap = Point(value=0, text=self.env._("No rows"), domain=None)
        series = [
            Series(label=names[key], points=[points.get(place, gap) for place in labels])
            for key, points in found.items()
        ]
        title = self.env._(
            "%(measure)s by %(group)s", measure=self.table["columns"][column]["label"], group=self.axis.path.label
        )
        if currency:
            title = f"{title} ({currency})"
        return Plot(kind=kind, title=title, labels=list(labels.values()), series=series, is_stacked=adds_up)

    def _text(self, row: list[Cell], term: Term) -> str:
        return row[self.query.asked.index(term)]["text"]

    def _timeline(self, labels: dict[str, str]) -> dict[str, str]:
        """Every period in order, those without rows too. Rows without a date come last."""
        term, bucket = self.axis, str(self.axis.suffix)
        present = sorted({group[term.key] for group, _row in self.lines if group[term.key]})
        if not present:
            return labels
        first, last = start_of(present[0], bucket), start_of(present[-1], bucket)
        start, end = self._filtered_span(first, last)
        every = (
            labels_between(start, end, bucket, MAX_PERIODS)
            or labels_between(first, last, bucket, MAX_PERIODS)
            or present
        )
        heading = Heading(term.key, term.path.label, term.path.field, period=bucket)
        cell = Tables(self.env).cell
        return {to_json(label): cell(heading, {term.key: label})["text"] for label in every} | labels

    def _filtered_span(self, first: date, last: date) -> tuple[date, date]:
        """A filter that begins in January gives an axis from then until today, wherever the rows are."""
        bounds = {}
        for condition in conjuncts(self.query.rows.filter):
            is_bound = getattr(condition, "operator", None) in (">", ">=", "<", "<=")
            if is_bound and condition.field_expr == self.axis.path.name:
                bounds[condition.operator[0]] = self._day_inside(condition.operator, condition.value)
        if self.table["is_cut"] or ">" not in bounds:
            return first, last
        start = bucket_start(bounds[">"], str(self.axis.suffix), int(get_lang(self.env).week_start))
        today = fields.Date.context_today(self.env["base"])
        return min(first, start), max(last, min(today, bounds.get("<", today)))

    def _day_inside(self, operator: str, value: str) -> date:
        outwards = {">": 1, "<": -1}.get(operator, 0)
        if " " not in value:
            return date.fromisoformat(value) + timedelta(days=outwards)
        moment = datetime.fromisoformat(value) + timedelta(seconds=outwards)
        return fields.Date.context_today(self.env["base"], moment)

    def _domain(self, group: Json) -> list | None:
        domain = self.filters.of(group)
        return None if domain is None else to_list(domain)
