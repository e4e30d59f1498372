"""The rows of a CSV file or a workbook, for the chat and for imports alike."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ..text import storable
from ..translator import _lt
from .columns import is_figure
from .formats import decode, kind_of
from .limits import MAX_SHEET_COLUMNS, FileError
from .shapes import Grid, Kind, Row

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 200
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad]")
# A line that only frames the table, as in text that was copied from a chat.
_RULE = re.compile(r"```\w*|[-=_:]{3,}")


def read_grids(content: bytes, country: str) -> Iterator[Grid]:
    """A sheet's rows are read when they are asked for."""
    kind = kind_of(content)
    if kind is Kind.XLSX:
        from .xlsx import grids

        found: Iterable[Grid] = grids(content)
    elif kind is Kind.TEXT:
        found = [Grid("", _csv_rows(decode(content, country)))]
    else:
        raise FileError(_lt("Only an XLSX or CSV file is a table."))
    return (grid._replace(rows=_filled(grid.rows)) for grid in found)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        cells = [_tidy(cell) if isinstance(cell, str) else cell for cell in row.cells]
        while cells and cells[-1] is None:
            cells.pop()
        if len(cells) > MAX_SHEET_COLUMNS:
            raise FileError(_lt("The sheet has more than %(limit)s columns.", limit=MAX_SHEET_COLUMNS))
        if not all(cell is None or _RULE.fullmatch(str(cell)) for cell in cells):
            yield row._replace(cells=cells)


def _tidy(text: str) -> str | None:
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", storable(text))).replace("\r\n", "\n")
    text = text.strip()
    if text.startswith('="') and text.endswith('"'):  # how a spreadsheet is told to keep leading zeros
        text = text[2:-1]
    return text or None


def _csv_rows(text: str) -> Iterator[Row]:
    if declared := re.match(r'"?sep=(.)"?(?=\r?\n)', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        # The first is in no text: it stands for one column, in which a comma is a comma.
        separator = max("\x1f" + SEPARATORS, key=lambda separator: _regularity(text, separator))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from (Row(number, list(cells)) for number, cells in enumerate(reader, 1))
    except csv.Error as error:
        where = {"line": reader.line_num, "cause": str(error)}
        raise FileError(_lt("The quotes in the file do not match up by line %(line)s (%(cause)s).", **where)) from None


def _regularity(text: str, separator: str) -> int:
    """How many rows this separator cuts into the commonest number of cells; 0 if it is mere punctuation."""
    reader = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator)
    # The comma in 12,5 cuts nothing.
    rows = [row for row in islice(reader, SAMPLE_ROWS) if "".join(row).strip() and not is_figure(separator.join(row))]
    cut = Counter(len(row) for row in rows if len(row) > 1)
    # Punctuation is followed by a space. One row that is cut proves nothing, unless it is the first.
    tight = [place for place, row in enumerate(rows) if any(not cell.startswith(" ") for cell in row[1:])]
    return max(cut.values(), default=0) if 0 in tight or len(tight) > 1 or cut.total() * 2 >= len(rows) else 0
