"""A CSV or a worksheet as a table. Whatever is not taken for data is named in its cautions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..secrets import strip_tokens
from ..translator import Text, _lt
from .columns import Column, is_figure, typed
from .grids import read_grids
from .layout import HEADER_SEARCH, check_widths, filled, find_header, quote, records
from .limits import MAX_SHEET_ROWS, FileError
from .shapes import Cell, Grid, Row

Numbers = Sequence[int]


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, Column]
    size: int
    header_row: int
    cautions: list[Text]


def read_sheet(
    content: bytes, country: str = "", sheet: str | None = None, header_row: int | None = None, keep_rows: Numbers = ()
) -> Sheet:
    """``header_row`` counts from 1, and is 0 where there is none. ``keep_rows`` are records in any case."""
    grid, rows, cautions = _choose(list(read_grids(content, country)), sheet)
    header = find_header(rows) if header_row is None else Row(header_row, [])
    header = next((row for row in rows if row.number == header_row), header)
    body, doubtful = records(rows, header)
    if not grid.name and any(len(row.cells) <= len(header.cells) for row in body):  # else a column has no title
        check_widths(body, header)
    numbers = {*keep_rows, *(row.number for row in body)}
    body = [row for row in rows if row.number in numbers]
    if len(body) > MAX_SHEET_ROWS:
        raise _too_long()
    if left_out := [row for row in rows if row.number not in numbers and row.cells != header.cells]:
        cautions.append(_lt("Left out as titles, totals or notes, unless you ask for them: rows %s.", quote(left_out)))
    if doubtful:
        cautions.append(_lt("Counted as records, though they may be totals or notes: rows %s.", quote(doubtful)))
    if header_row is None and header.cells and not any(is_figure(cell) for row in body[:5] for cell in row.cells):
        cautions.append(_lt("Row %s was taken for the header.", quote([header])))
    if grid.has_hidden_cells:
        cautions.append(_lt("Rows and columns that the sheet hides or filters out are included."))
    if header.cells and any(len(row.cells) > len(header.cells) for row in body):
        cautions.append(_lt("The rows have more cells than the header has titles. Check that the columns line up."))
    return Sheet(_columns(header, body), len(body), header.number if header.cells else 0, cautions)


def _choose(grids: list[Grid], name: str | None) -> tuple[Grid, list[Row], list[Text]]:
    wanted = [grid for grid in grids if not grid.is_hidden]
    if name and grids[0].name:
        wanted = [grid for grid in grids if grid.name.strip().casefold() == name.strip().casefold()]
    if not wanted:
        raise FileError(_lt("There is no such sheet. The file has: %(sheets)s.", sheets=_names(grids)))
    starts = [(grid, start) for grid in wanted if (start := list(islice(grid.rows, HEADER_SEARCH)))]
    # Beside a table, a sheet with one cell a row holds notes.
    tables = [(grid, start) for grid, start in starts if any(len(filled(row)) > 1 for row in start)] or starts
    if len(tables) > 1:
        names = _names(grid for grid, _start in starts)
        raise FileError(_lt("The file has several sheets. Name one for each table: %(sheets)s.", sheets=names))
    if not tables:
        raise FileError(_lt("The sheet is empty."))
    [(grid, rows)] = tables
    rows += islice(grid.rows, MAX_SHEET_ROWS + HEADER_SEARCH)
    if next(iter(grid.rows), None):
        raise _too_long()
    others = _names(other for other, _start in starts if other is not grid)
    return grid, rows, [_lt("These sheets were not read: %s.", others)] if others else []


def _names(grids: Iterable[Grid]) -> str:
    return ", ".join(grid.name for grid in grids)


def _too_long() -> FileError:
    return FileError(_lt("The sheet has more than %(limit)s rows.", limit=MAX_SHEET_ROWS))


def _columns(header: Row, rows: list[Row]) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for index in range(max(len(row.cells) for row in [header, *rows])):
        first, *cells = (_on_one_line(row.cells[index]) if index < len(row.cells) else None for row in [header, *rows])
        if first is None and all(cell is None for cell in cells):
            continue
        title = f"column {index + 1}" if first is None else str(first)
        (_ending, column), *others = typed(title, cells)
        once = [None if index in row.merged else value for row, value in zip(rows, column.values, strict=True)]
        if once != column.values and any(isinstance(value, int | float) for value in once):
            first_only = _lt("A figure of %s that spans several rows counts in the first of them.", title)
            in_each = _lt("A figure of %s that spans several rows counts in each of them.", title)
            others = [
                ("once", Column(once, column.unit, caution=first_only)),
                ("each", replace(column, caution=in_each)),
            ]
            column = replace(column, doubt=_lt("%s has figures in cells that span several rows.", title))
        name = _free_name(title[:60], index, columns)
        columns[name] = column
        for ending, other in others:
            columns[_free_name(f"{name}__{ending.strip()}", index, columns)] = replace(other, reading_of=name)
    return columns


def _on_one_line(cell: Cell) -> Cell:
    return strip_tokens(" ".join(cell.split())) if isinstance(cell, str) else cell


def _free_name(title: str, index: int, taken: dict[str, Column]) -> str:
    name = re.sub(r"\W+", "_", title.lower()).strip("_") or f"column_{index + 1}"
    if name[0].isdigit():
        name = f"_{name}"
    while name in taken:
        name = f"{name}_{index + 1}"
    return name
