"""Finds the criteria in the rows of a spreadsheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..files.layout import HEADER_SEARCH, check_widths, quote, records
from ..files.limits import FileError
from ..files.shapes import Grid, Row
from ..names import fold, tokens
from ..text import shorten
from ..translator import _lt
from .shapes import DESCRIPTION_LIMIT, NAME_LIMIT
from .wording import too_long

Content = dict[str, str]

# What people call each column, besides its label in their language. Of two that fit, the earlier is taken.
HEADERS = {
    "name": ("name", "criterion", "criterion name", "criteria", "requirement", "title"),
    "description": ("description", "explanation", "details"),
    "importance": ("importance", "priority"),
    "type": ("type", "category"),
}


@dataclass(frozen=True)
class Column:
    """A field in the user's language. ``choices`` maps each value of a selection to its label."""

    label: str
    choices: Mapping[str, str]


@dataclass(frozen=True)
class Table:
    """``places`` gives each field's index in ``header`` and in the rows."""

    grid: Grid
    header: Row
    places: dict[str, int]

    @property
    def ignored(self) -> list[str]:
        unread = (title for index, title in enumerate(self.header.cells) if index not in self.places.values())
        return [str(title) for title in unread if title]


def find_table(grid: Grid, columns: Mapping[str, Column]) -> Table | None:
    """Its header is the row that names most fields."""
    tables = (Table(grid, row, _places(row, columns)) for row in list(grid.rows)[:HEADER_SEARCH])
    return max((table for table in tables if "name" in table.places), key=lambda table: len(table.places), default=None)


def read_table(table: Table, columns: Mapping[str, Column], with_totals: bool) -> tuple[list[Content], list[Row]]:
    """The criteria, and the rows below the header that were left out."""
    below = [row for row in table.grid.rows if row.number > table.header.number and row.cells != table.header.cells]
    rows = below if with_totals else records(below, table.header)[0]
    if not table.grid.name:
        check_widths(rows, table.header)
    kept = {row.number for row in rows}
    contents = [content for row in rows if (content := _read_row(row, table, columns))]
    return contents, [row for row in below if row.number not in kept]


def _places(header: Row, columns: Mapping[str, Column]) -> dict[str, int]:
    titles = [str(cell or "").split("/") for cell in header.cells]
    plain, lines = _fitting(titles, columns), _fitting([parts[1:] for parts in titles], columns)
    # In Odoo's export of a project, "Name" is the project's and "Criteria/Name" the criterion's.
    is_export = "name" in lines and sum(bool(_fitting([parts[-1:]], columns).keys() & {"name"}) for parts in titles) > 1
    return lines if is_export else plain


def _fitting(titles: Sequence[list[str]], columns: Mapping[str, Column]) -> dict[str, int]:
    """A title may have several parts, as "Criterion / Requirement" has. The last that fits counts."""
    fields = {name: field for field, column in columns.items() for name in (fold(column.label), *HEADERS[field])}
    known = [next((name for name in map(fold, parts[::-1]) if name in fields), "") for parts in titles]
    return {field: known.index(name) for name, field in reversed(fields.items()) if name in known}


def _read_row(row: Row, table: Table, columns: Mapping[str, Column]) -> Content:
    cells = dict(enumerate(row.cells))
    content = {field: str(cells[index]) for field, index in table.places.items() if cells.get(index)}
    if not tokens(" ".join(content.values())):
        return {}
    if "name" not in content:
        raise FileError(_lt("Row %s has no name.", quote([row])))
    content["name"] = " ".join(content["name"].split())
    if len(content["name"]) > NAME_LIMIT or len(content.get("description", "")) > DESCRIPTION_LIMIT:
        raise FileError(too_long(shorten(content["name"], 60)))
    for field, cell in content.items():
        if columns[field].choices:
            content[field] = _choose(cell, columns[field], str(table.header.cells[table.places[field]]), row)
    return content


def _choose(cell: str, column: Column, title: str, row: Row) -> str:
    for value, label in column.choices.items():
        if fold(cell) in (value, fold(label)):
            return value
    raise FileError(
        _lt(
            "Row %(row)s has '%(cell)s' under %(title)s. Write one of %(choices)s, or leave it blank.",
            row=quote([row]),
            cell=shorten(cell, 40),
            title=title,
            choices=", ".join(column.choices.values()),
        )
    )
