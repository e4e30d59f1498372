"""Finds the criteria in the rows of a spreadsheet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..files.limits import FileError
from ..names import fold, tokens
from ..text import shorten, storable
from ..translator import _lt
from .shapes import DESCRIPTION_LIMIT, NAME_LIMIT
from .wording import too_long

Row = Sequence[object]
Content = dict[str, str]

# What people call each column, besides its label in their language. Of two that fit, the earlier is taken.
HEADERS = {
    "name": ("name", "criterion", "criterion name", "criteria", "requirement", "title"),
    "description": ("description", "explanation", "details"),
    "importance": ("importance", "priority"),
    "type": ("type", "category"),
}
HEADER_SEARCH = 20  # rows


@dataclass(frozen=True)
class Column:
    """A field in the user's language. ``choices`` maps each value of a selection to its label."""

    label: str
    choices: Mapping[str, str]


@dataclass(frozen=True)
class Table:
    """``places`` gives each field's index in ``header`` and ``rows``."""

    header: list[str]
    places: dict[str, int]
    rows: Sequence[Row]

    @property
    def ignored(self) -> list[str]:
        return [title for index, title in enumerate(self.header) if title and index not in self.places.values()]


def find_table(readings: Iterable[Sequence[Row]], columns: Mapping[str, Column]) -> Table:
    """The header that names most fields, among the ways to read a file. A title may stand above it."""
    tables = []
    for rows in readings:
        for number, row in enumerate(rows[:HEADER_SEARCH], 1):
            header = _cells(row)
            places = _places(header, columns)
            if "name" in places:
                tables.append(Table(header, places, rows[number:]))
    if not tables:
        labels = ", ".join(column.label for column in columns.values())
        raise FileError(_lt("The file has no header row. Name its columns %s; only the first is needed.", labels))
    return max(tables, key=lambda table: (len(table.places), len(table.header)))


def read_table(table: Table, columns: Mapping[str, Column]) -> list[Content]:
    rows = [cells for cells in map(_cells, table.rows) if cells != table.header]
    contents = [content for cells in rows if (content := _read_row(cells, table, columns))]
    if not contents:
        raise FileError(_lt("The file has no criteria under its header."))
    return contents


def _cells(row: Row) -> list[str]:
    cells = [storable(cell).replace("\r\n", "\n").strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _places(header: list[str], columns: Mapping[str, Column]) -> dict[str, int]:
    # In Odoo's export of a project, "Name" is the project's and "Criteria/Name" the criterion's.
    for titles in ([title.partition("/")[2] for title in header], header):
        known = {fold(title): index for index, title in reversed(list(enumerate(titles)))}
        places = {}
        for field, column in columns.items():
            if found := [known[name] for name in (fold(column.label), *HEADERS[field]) if name in known]:
                places[field] = found[0]
        if "name" in places:
            break
    return places


def _read_row(cells: list[str], table: Table, columns: Mapping[str, Column]) -> Content:
    row = shorten(", ".join(filter(None, cells)), 60)
    if len(cells) > len(table.header):
        raise FileError(
            _lt(
                "The row '%(row)s' has %(cells)s cells and the header %(titles)s. "
                "Add the missing title, or put quotes around a text that holds the separator.",
                row=row,
                cells=len(cells),
                titles=len(table.header),
            )
        )
    content = {field: cells[index] for field, index in table.places.items() if index < len(cells) and cells[index]}
    if not tokens(" ".join(content.values())):
        return {}  # Blank, or a rule such as "---".
    if "name" not in content:
        raise FileError(_lt("The row '%s' has no name.", row))
    content["name"] = " ".join(content["name"].split())
    if len(content["name"]) > NAME_LIMIT or len(content.get("description", "")) > DESCRIPTION_LIMIT:
        raise FileError(too_long(row))
    for field, cell in content.items():
        if columns[field].choices:
            content[field] = _choose(cell, columns[field], table.header[table.places[field]], row)
    return content


def _choose(cell: str, column: Column, title: str, row: str) -> str:
    for value, label in column.choices.items():
        if fold(cell) in (value, fold(label)):
            return value
    raise FileError(
        _lt(
            "The row '%(row)s' has '%(cell)s' under %(title)s. Write one of %(choices)s, or leave it blank.",
            row=row,
            cell=shorten(cell, 40),
            title=title,
            choices=", ".join(column.choices.values()),
        )
    )
