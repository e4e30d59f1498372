"""A report's sheets as one result: rows for the model, and a table whose figures open their rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from odoo.fields import Domain

from ....core.chat.markdown import record_url
from ....core.flow import Json, ToolResult
from ....core.parts import Cell, Column, Source, Table
from ....core.schema import FieldInfo
from ....core.tools.kinds import Figure, Kind
from ....core.tools.reports import Entry, Measure, Sheet, compare
from ...location.records.domains import to_list
from ...location.records.reader import Reader
from ..query.remarks import Remarks
from ..query.tables import Heading, Tables

DATE = Heading("value", "", FieldInfo("value", "date", ""))


@dataclass(frozen=True)
class Row:
    entry: Entry
    currency: Any
    companies: Any


class Drawing:
    def __init__(self, reader: Reader, tables: Tables, subject: str) -> None:
        self.reader, self.tables, self.subject = reader, tables, subject
        self.env = tables.env
        self.sheets: list[list[Sheet]] = []  # for each currency, one for each period
        self.rows: list[Row] = []
        self.totals: list[Row] = []
        self.size = 0  # with the lines that are not shown

    def add(self, currency: Any, companies: Any, sheets: list[Sheet], limit: int) -> None:
        self.sheets.append(sheets)
        now, *others = sheets
        if others:
            entries = compare(now, others[0])
            total = now.total and Entry.compared(now.total, others[0].total)
            self.size += len(entries)
        else:
            entries = [Entry.of(line) for line in now.ordered()[:limit]]
            total = now.total and Entry.of(now.total)
            self.size += len(now.lines)
        self.rows += [Row(entry, currency, companies) for entry in entries[:limit]]
        self.totals += [Row(total, currency, companies)] if total else []

    def result(self, periods: list[str], remarks: Remarks, fitting: Callable[[list], list]) -> ToolResult:
        env, sheet = self.env, self.sheets[0][0]
        name = f"{self.subject}, {' / '.join(periods)}"
        measures = self._measures(periods)
        kinds = [measure.kind for measure, _period in measures]
        # Stock is kept by company too, but has no currency.
        apart = [env._("Currency") if Kind.AMOUNT in kinds else env._("Company")] if len(self.sheets) > 1 else []
        labels = self._labels(Kind.AMOUNT in kinds if apart else None)
        every = [*self.rows, *self.totals]
        plain = [self._plain(row, own, kinds) for row, own in zip(every, labels, strict=True)]
        rows, totals = fitting(plain[: len(self.rows)]), plain[len(self.rows) :]
        data: Json = {
            "columns": [*sheet.headings, *apart, *(measure.label for measure, _period in measures)],
            # A statement's result is one of its lines, but a ranking's total is no rival of its rows.
            "rows": rows if sheet.is_ranked else [*rows, *totals],
            "truncated": len(rows) < self.size,
        }
        if sheet.is_ranked and totals:
            data["totals"] = totals
        if Kind.AMOUNT in kinds and not apart:
            data["currency"] = env.company.currency_id.name
        if data["truncated"]:
            data["cut"] = {"rows": f"first {len(rows)}; totals cover all"}
        if apart and Kind.AMOUNT in kinds:
            remarks.add("The companies have different currencies. Report each apart; never add or rank them together.")
        for caution in sheet.cautions:
            remarks.add(caution, caution)
        source = self._source(name, 0, None)
        if remarks.notes:
            data["notes"] = remarks.notes
        if remarks.cautions:
            source["cautions"] = remarks.cautions
        columns = [Column(label=label, is_number=False) for label in (*sheet.headings, *apart)]
        for index, (measure, period) in enumerate(measures):
            columns.append(Column(label=measure.label, is_number=True))
            if period is not None:
                own_name = f"{self.subject}, {periods[period]}"
                columns[-1]["source"] = self._source(own_name, period, -1 if len(periods) > 1 else index)
        cells = [self._cells(row, own, kinds) for row, own in zip(every, labels, strict=True)]
        shown, is_cut = len(self.rows), len(self.rows) < self.size
        table = Table(type="table", columns=columns, rows=cells[:shown], totals=cells[shown:], is_cut=is_cut)
        figures = [figure for row in (*self.rows[: len(rows)], *self.totals) for figure in _figures(row, kinds)]
        if sheet.is_ranked and len(periods) == 1:
            figures.append(Figure(self.size, Kind.COUNT))
            data["total"] = self.size
        texts = [*data["columns"], *(text for row in rows for text in row if isinstance(text, str))]
        # The bounds of a column such as "31-60" are the report's own, so an answer may name them.
        days = {int(word) for label in data["columns"] for word in label.replace("-", " ").split() if word.isdecimal()}
        figures += [Figure(day, Kind.QUANTITY) for day in sorted(days)]
        names = [text for text in texts if any(map(str.isdigit, text))]
        return ToolResult(data, source, links=self.reader.links, parts=[table], figures=figures, names=names)

    def _measures(self, periods: list[str]) -> list[tuple[Measure, int | None]]:
        """Each with the period whose rows stand behind it."""
        own = self.sheets[0][0].measures
        if len(periods) == 1:
            return [(measure, 0) for measure in own]
        kind = own[-1].kind
        return [
            *((Measure(label, kind=kind), period) for period, label in enumerate(periods)),
            (Measure(self.env._("Difference"), kind=kind), None),
            (Measure(self.env._("Difference in %"), kind=Kind.SHARE), None),
        ]

    def _source(self, name: str, period: int, measure: int | None) -> Source:
        sheets = [own[period] for own in self.sheets]
        domains = [[*one.domain, *(() if measure is None else one.measures[measure].domain)] for one in sheets]
        domain = to_list(Domain.OR(domains))
        return Source(
            type="source", label=name, name=name, model=sheets[0].model, domain=domain, context={}, view="list"
        )

    def _labels(self, by_currency: bool | None) -> list[list[Any]]:
        """The records of the shown rows are read together, and apart from the thousands that are not shown."""
        rows = [*self.rows, *self.totals]
        ids: dict[str, list[int]] = {}
        for label in (label for row in rows for label in row.entry.line.labels if hasattr(label, "_ids")):
            ids.setdefault(label._name, []).append(label.id)
        labels = []
        for row in rows:
            own = [one.with_prefetch(ids[one._name]) if hasattr(one, "_ids") else one for one in row.entry.line.labels]
            if by_currency is not None:
                own.append(row.currency.name if by_currency else ", ".join(map(self._text, row.companies)))
            labels.append(own)
        return labels

    def _text(self, label: Any) -> str:
        if hasattr(label, "_ids"):
            return self.reader.link(label)[1] or f"#{label.id}"
        return str(label)

    def _plain(self, row: Row, labels: list[Any], kinds: list[Kind]) -> list:
        return [*map(self._text, labels), *_values(row, kinds)]

    def _cells(self, row: Row, labels: list[Any], kinds: list[Kind]) -> list[Cell]:
        cells = [self._label_cell(label) for label in labels]
        of_companies = [("company_id", "in", row.companies.ids)] if len(self.sheets) > 1 else []
        currency = [row.currency.id, row.currency.name]
        for value, kind, domain in zip(_values(row, kinds), kinds, row.entry.domains, strict=True):
            field = FieldInfo("value", "float", "", is_share=kind == Kind.SHARE)
            heading = Heading("value", "", field, "currency" if kind == Kind.AMOUNT else None)
            cells.append(self.tables.cell(heading, {"value": value, "currency": currency}))
            if value and domain is not None:
                cells[-1]["domain"] = to_list(Domain([*domain, *of_companies]))
        if row.entry.line.is_sum:
            cells[0]["is_sum"] = True
        return cells

    def _label_cell(self, label: Any) -> Cell:
        if isinstance(label, date):
            return self.tables.cell(DATE, {"value": str(label)})
        if hasattr(label, "_ids"):
            return Cell(text=self._text(label), url=record_url(label._name, label.id))
        return Cell(text=label)


def _values(row: Row, kinds: Sequence[Kind]) -> Iterator[float | None]:
    for value, kind in zip(row.entry.values, kinds, strict=True):
        digits = row.currency.decimal_places if kind == Kind.AMOUNT else 6
        yield None if value is None else round(value, digits) + 0.0  # the sum turns -0.0 into 0.0


def _figures(row: Row, kinds: Sequence[Kind]) -> Iterator[Figure]:
    for value, kind in zip(_values(row, kinds), kinds, strict=True):
        if value is not None:
            yield Figure(value, kind, (row.currency.name,) if kind == Kind.AMOUNT else ())
