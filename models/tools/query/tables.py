"""A result as a table for the user: labels for keys, links for records, and amounts in their currency."""

import math
from dataclasses import dataclass

from odoo.api import Environment
from odoo.tools import groupby

from ....core.chat.markdown import record_url
from ....core.flow import Json
from ....core.parts import Cell, Column, Table
from ....core.paths import Path
from ....core.schema import NUMERIC, TEMPORAL, FieldInfo
from ....core.tools import stated
from ....core.tools.grouping import CONVERTED_SUM, COUNT, Term
from ....core.tools.kinds import Figure
from ...location.records.formats import Formats, is_link
from .sums import Sums

COUNT_FIELD = FieldInfo(COUNT, "integer", "")


@dataclass(frozen=True)
class Heading:
    """A column, and how to read it from a result's rows."""

    key: str
    label: str
    field: FieldInfo
    currency: str | None = None  # the key of the amount's currency
    period: str | None = None
    adds_up: bool = False


class Tables:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self.formats = Formats(env)
        self.figures: list[Figure] = []  # those of the totals that it drew

    def of_records(self, sums: Sums, paths: list[Path], records: list[Json], is_cut: bool) -> Table:
        model, label = sums.rows.model.name, sums.rows.model.label
        currencies = {path.currency for path in paths}
        headings = [Heading("", label, FieldInfo("id", "many2one", label, relation=model))]
        for path in paths:
            repeats_name = all(str(row[path.name]) in (row["display_name"] or "") for row in records)
            if path.name in currencies or (path.field.type == "char" and repeats_name):
                continue
            adds_up = path.field.type == "monetary" and path.field.aggregator == "sum" and len(path.steps) == 1
            adds_up = adds_up and not is_cut and len(records) > 1 and sums.adds_up(path.field)
            headings.append(Heading(path.name, path.label, path.field, path.currency_key, adds_up=adds_up))
        rows = [{**row, "": [row["id"], row["display_name"]]} for row in records]
        return self.table(headings, rows, is_cut)

    def of_groups(
        self, sums: Sums, keys: list[Term], measures: list[Term], groups: list[Json], is_cut: bool, counted: bool
    ) -> Table:
        overlap = any(term.path.is_many for term in keys)
        headings = [
            Heading(term.key, term.path.label, term.path.field, term.currency_key, term.suffix) for term in keys
        ]
        for term in measures:
            is_sum = term.suffix in ("sum", CONVERTED_SUM) and not overlap
            headings.append(self.heading_of(term, is_sum and not is_cut and sums.adds_up(term.path.field)))
        if counted:
            headings.append(Heading(COUNT, self.env._("Count"), COUNT_FIELD, adds_up=not overlap))
        return self.table(headings, groups, is_cut)

    def table(self, headings: list[Heading], rows: list[Json], is_cut: bool) -> Table:
        return Table(
            type="table",
            columns=[Column(label=heading.label, is_number=heading.field.type in NUMERIC) for heading in headings],
            rows=[[self.cell(heading, row) for heading in headings] for row in rows],
            totals=[] if is_cut or len(rows) < 2 else self._totals(headings, rows),
            is_cut=is_cut,
        )

    def heading_of(self, term: Term, adds_up: bool = False) -> Heading:
        if term.suffix in ("count", "count_distinct"):
            return Heading(term.key, self._measure_label(term), COUNT_FIELD)
        return Heading(term.key, self._measure_label(term), term.path.field, term.currency_key, adds_up=adds_up)

    def _measure_label(self, term: Term) -> str:
        env, label = self.env, term.path.label
        return {
            "avg": env._("Average %s", label),
            "min": env._("Lowest %s", label),
            "max": env._("Highest %s", label),
            "count": env._("Rows with %s", label),
            "count_distinct": env._("Different values of %s", label),
        }.get(str(term.suffix), label)

    def _totals(self, headings: list[Heading], rows: list[Json]) -> list[list[Cell]]:
        added = [heading for heading in headings if heading.adds_up]
        currencies = list({heading.currency for heading in added if heading.currency})
        totals = []
        for _currencies, members in groupby(rows if added else (), lambda row: str([*map(row.get, currencies)])):
            sums = {heading.key: math.fsum(row[heading.key] or 0 for row in members) for heading in added}
            for heading in added:
                self.figures += stated.of_value(
                    heading.field, sums[heading.key], members[0].get(heading.currency or "")
                )
            cells = [self.cell(h, members[0] | sums) if h.adds_up else Cell(text="") for h in headings]
            cells[0]["text"] = cells[0]["text"] or self.env._("Total")
            totals.append(cells)
        return totals

    def cell(self, heading: Heading, row: Json) -> Cell:
        value, field = row[heading.key], heading.field
        if value is None:
            return Cell(text="—")
        if field.relation and is_link(value):
            return Cell(text=value[1] or f"#{value[0]}", url=record_url(field.relation, value[0]))
        currency = heading.currency and row.get(heading.currency)
        text = self.formats.text(field, value, currency[0] if currency and is_link(currency) else None, heading.period)
        if field.type in NUMERIC and isinstance(value, int | float):
            return Cell(text=text, value=value)
        return Cell(text=text)


class RawTables(Tables):
    """For a spreadsheet, which formats numbers and dates itself, and makes its own totals."""

    def _totals(self, headings: list[Heading], rows: list[Json]) -> list[list[Cell]]:
        return []

    def table(self, headings: list[Heading], rows: list[Json], is_cut: bool) -> Table:
        table = super().table(headings, rows, is_cut)
        for column, heading in zip(table["columns"], headings, strict=True):
            if heading.field.is_share and "%" not in column["label"]:
                column["label"] += " (%)"
        return table

    def cell(self, heading: Heading, row: Json) -> Cell:
        value, kind = row[heading.key], heading.field.type
        if value is None:
            return Cell(text="")
        if kind in NUMERIC and isinstance(value, int | float):
            currency = heading.currency and row.get(heading.currency)
            return Cell(text="", value=value, currency=currency[1] if isinstance(currency, list) else "")
        is_moment = kind in TEMPORAL and isinstance(value, str) and value[:1].isdigit()
        if is_moment and heading.period in (None, "day", "week", "month"):
            return Cell(text="", moment=f"{value}-01" if heading.period == "month" else value[:19])
        return super().cell(heading, row)
