"""A CSV or a worksheet as a table. Whatever is not taken for data is named in its notes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from ..secrets import strip_tokens
from ..text import shorten, storable
from ..translator import _lt
from . import formats
from .columns import is_figure, typed
from .limits import MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, FileError
from .shapes import Kind, Row, Sheet, Value

Rows = dict[int, Row]  # by their number in the file, without the empty ones
MAX_QUOTED = 3
DAY_NUMBERS = range(32_874, 54_789)  # 1990 to 2050
JULIAN_OFFSET = 2415018.5
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad]")


def read_sheet(content: bytes, sheet: str | None = None, header_row: int | None = None) -> Sheet:
    """``header_row`` counts from 1, and is 0 where there is none."""
    kind = formats.kind_of(content)
    notes: list[str] = []
    if kind is Kind.XLSX:
        rows, notes = _worksheet(content, sheet)
    elif kind is Kind.TEXT:
        rows = _filled(formats.csv_rows(content))
    else:
        raise FileError(_lt("Only an XLSX or CSV file is a table."))
    if not rows:
        raise FileError(_lt("The sheet is empty."))
    number = _find_header(rows) if header_row is None else header_row
    header = rows.get(number, [])
    if header_row is None:
        notes.append(f"Row {number} was taken for the header. If that is wrong, pass header_row (0 for none).")
    body = {place: row for place, row in rows.items() if place > number and row != header}
    if kind is Kind.TEXT and header:
        _check_widths(body, header, notes)
    for place in _footer(body, header):
        del body[place]
    notes += _left_out(row for place, row in rows.items() if place not in body and row != header)
    return _table(header, list(body.values()), notes)


def _worksheet(content: bytes, name: str | None) -> tuple[Rows, list[str]]:
    sheets = formats.workbook_sheets(content)
    titles = ", ".join(sheet.title for sheet in sheets)
    if name:
        wanted = [sheet for sheet in sheets if sheet.title.strip().casefold() == name.strip().casefold()]
    else:
        wanted = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if not wanted:
        raise FileError(_lt("There is no such sheet. The file has: %(sheets)s.", sheets=titles))
    filled = {sheet.title: rows for sheet in wanted if (rows := _filled(formats.sheet_rows(sheet)))}
    if len(filled) > 1:
        raise FileError(_lt("The file has several sheets. Name one of: %(sheets)s.", sheets=", ".join(filled)))
    return next(iter(filled.values()), {}), formats.workbook_notes(content)


def _filled(rows: Iterable[Row]) -> Rows:
    found = {}
    for number, row in enumerate(rows, 1):
        cells = [_tidy(cell) for cell in row]
        while cells and cells[-1] is None:
            cells.pop()
        if len(cells) > MAX_SHEET_COLUMNS:
            raise formats.too_wide()
        if cells and not _is_rule(cells):
            found[number] = cells
        if len(found) > MAX_SHEET_ROWS:
            raise FileError(_lt("The sheet has more than %(limit)s rows.", limit=MAX_SHEET_ROWS))
    return found


def _is_rule(row: Row) -> bool:
    """A line that only frames the table, as in text that was copied from a chat."""
    return all(re.fullmatch(r"```\w*|[-=_:]{3,}", str(cell)) for cell in row if cell is not None)


def _tidy(cell: Value) -> Value:
    if not isinstance(cell, str):
        return cell
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", storable(cell)))
    # How a spreadsheet is told to keep leading zeros.
    text = re.sub(r'^="(.*)"$', r"\1", text.strip())
    return strip_tokens(" ".join(text.split())) or None


def _count(row: Row) -> int:
    return sum(cell is not None for cell in row)


def _find_header(rows: Rows) -> int:
    """The first row that is about as full as the others. A title above it is not."""
    counts = Counter(map(_count, rows.values()))
    usual = max(counts, key=lambda count: (counts[count], count))
    for number, row in rows.items():
        is_set_apart = number + 1 not in rows and number == min(rows) and len(rows) > 2
        if _count(row) * 2 > usual and not (is_set_apart and _count(row) == 1):
            is_data = any(map(is_figure, row)) and _kinds(row) == _kinds(rows.get(number + 1, []))
            return 0 if is_data and number == min(rows) else number
    return min(rows)


def _kinds(row: Row) -> list[bool]:
    return list(map(is_figure, row))


def _check_widths(body: Rows, header: Row, notes: list[str]) -> None:
    """A separator in a text without quotes moves all that follows it to the next column."""
    wide = [number for number, row in body.items() if len(row) > len(header)]
    if len(wide) == len(body) > 0:
        notes.append("Every row has more cells than the header has names. Check that the columns line up.")
    elif wide:
        raise FileError(
            _lt(
                "Row %(row)s has %(cells)s cells and the header %(titles)s. "
                "Add the missing title, or put quotes around a text that holds the separator.",
                row=wide[0],
                cells=len(body[wide[0]]),
                titles=len(header),
            )
        )


def _footer(body: Rows, header: Row) -> list[int]:
    """Lone texts at the end of a wider table, below an empty row."""
    lone = []
    for number in reversed(body):
        if _count(body[number]) > 1 or _count(header) < 2:
            break
        lone.append(number)
    apart = [number for number in lone if number - 1 not in body]
    return [number for number in lone if apart and number >= min(apart)] if len(lone) < len(body) else []


def _left_out(rows: Iterable[Row]) -> list[str]:
    texts = [_quote(row) for row in rows]
    if not texts:
        return []
    return [f"{len(texts)} rows above or below the table were left out: {'; '.join(texts[:MAX_QUOTED])}"]


def _quote(row: Iterable[Value]) -> str:
    return shorten(" | ".join(str(cell) for cell in row if cell is not None))


def _table(header: Row, rows: list[Row], notes: list[str]) -> Sheet:
    columns: dict[str, str] = {}
    values = []
    for index in range(max(map(len, [header, *rows]))):
        title, *cells = (row[index] if index < len(row) else None for row in [header, *rows])
        if title is None and not _count(cells):
            continue
        name, column = _column_name(title, index, columns), typed(cells)
        columns[name] = column.sql_type
        values.append(column.values)
        if column.note:
            notes.append(f"{name} {column.note}")
        elif _may_be_days(column.values):
            notes.append(f"If {name} holds a spreadsheet's day numbers, date({name} + {JULIAN_OFFSET}) gives dates.")
    table = [list(row) for row in zip(*values, strict=True)]
    if _ends_in_sums(table):
        # With every cell filled, it may be a record that adds up by chance.
        if None in table[-1]:
            notes.append(f"The last row holds the sums of the others, and was left out: {_quote(table.pop())}")
        else:
            notes.append(f"The last row may be a total. If so, leave it out in SQL: {_quote(table[-1])}")
    return Sheet(columns, table, notes)


def _may_be_days(values: Row) -> bool:
    numbers = [value for value in values if value is not None]
    return bool(numbers) and all(isinstance(value, int | float) and int(value) in DAY_NUMBERS for value in numbers)


def _column_name(title: Value, index: int, taken: dict[str, str]) -> str:
    name = re.sub(r"\W+", "_", str(title or "").lower()).strip("_")[:60] or f"column_{index + 1}"
    if name[0].isdigit():
        name = f"_{name}"
    while name in taken:
        name = f"{name}_{index + 1}"
    return name


def _ends_in_sums(table: list[Row]) -> bool:
    if len(table) < 3:
        return False
    agrees = []
    for *cells, last in zip(*table, strict=True):
        if isinstance(last, int | float) and last:
            total = math.fsum(cell for cell in cells if isinstance(cell, int | float))
            agrees.append(math.isclose(total, last, abs_tol=0.005))
    return bool(agrees) and all(agrees)
