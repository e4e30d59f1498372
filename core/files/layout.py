"""Which of a sheet's rows is its header, and which are no records."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from ..secrets import strip_tokens
from ..text import shorten
from ..translator import _lt
from .columns import is_figure, number_in
from .limits import FileError
from .shapes import Cell, Row

HEADER_SEARCH = 50  # rows
MAX_QUOTED = 12
_TOTAL = (
    r"(?:sub-?|sous-)?tota(?:l[es]?|al|ux)|sum|som|sum[am]a?|\w*summe|gesamt|razem|celkem|toplam|итого|всего|合计|合計|합계"
    r"|balance|\w*saldo|solde|\w*kontostand"
)
_QUALIFIER = r"grand|sub|general|général|net|opening|closing|starting|ending|initial|final|brought|carried|forward"
_NAMES_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_IS_TOTAL = re.compile(rf"(?:\W*\b(?:{_TOTAL}|{_QUALIFIER})\b)+\W*", re.IGNORECASE)


def filled(row: Row) -> dict[int, Cell]:
    return {index: cell for index, cell in enumerate(row.cells) if cell is not None}


def quote(rows: Sequence[Row]) -> str:
    lines = [(row.number, strip_tokens(" | ".join(map(str, filled(row).values())))) for row in rows[:MAX_QUOTED]]
    texts = [f"{number} ({shorten(line, 60)})" for number, line in lines]
    return ", ".join(texts) + f", … (+{len(rows) - MAX_QUOTED})" * (len(rows) > MAX_QUOTED)


def find_header(rows: list[Row]) -> Row:
    """The first row, unless a later one starts a table below a title or a block of details."""
    header, widest = rows[0], 0
    top = [*rows[:HEADER_SEARCH], Row(0, [])]
    for place, (above, row, below) in enumerate(zip(top, top[1:], top[2:], strict=False), 1):
        cells, widest = filled(row), max(widest, len(filled(above)))
        is_apart = row.number > above.number + 1
        is_over_figures = not any(map(is_figure, row.cells)) and any(map(is_figure, below.cells))
        is_title = place == widest == 1
        if len(cells) > widest:
            is_start = is_apart or is_over_figures or len(filled(below)) > widest <= len(cells) / 2
        else:
            is_start = is_apart and len(cells) == widest and place * 2 < len(rows) and (is_over_figures or is_title)
        if is_start and row.cells != header.cells:
            header = row
    following = next((row.cells for row in rows if row.number > header.number), header.cells)
    figures = [cell for cell in header.cells if is_figure(cell) and not re.fullmatch(r"(19|20)\d\d", str(cell))]
    if figures and list(map(_kind, header.cells)) == list(map(_kind, following)):
        return Row(header.number - 1, [])  # it is a record like the next
    return header


def _kind(cell: Cell) -> tuple[bool, bool]:
    return is_figure(cell), number_in(cell) is None


def records(rows: list[Row], header: Row) -> tuple[list[Row], list[Row]]:
    """The rows that nothing shows to be a total or a note, and those among them that may be one all the same."""
    body = [row for row in rows if row.number > header.number and row.cells != header.cells]
    sample = [filled(row) for row in body[:200]]
    usual = max(Counter(map(len, sample)).items(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    votes: Counter[int] = Counter()
    for cells in sample:
        votes.update({index: 1 if is_figure(cell) else -1 for index, cell in cells.items() if len(cells) >= usual})
    last_full = max((row.number for row in body if len(filled(row)) >= usual), default=0)
    kept: list[Row] = []
    doubtful, section = [], 0  # a subtotal adds up from kept[section]
    for row in body:
        cells = filled(row)
        first, is_sparse = min(cells), len(cells) < usual
        words = [str(cell) for cell in cells.values() if not is_figure(cell)]
        label = words[0] if len(words) == 1 and len(cells) > 1 else ""
        is_named = bool(_NAMES_TOTAL.search(label))
        is_edge = not kept or row.number > last_full
        # Such as "Printed on Monday" below dates, or a row of units.
        is_misplaced = votes[first] > 0 and not is_figure(cells[first]) and all(votes[index] > 0 for index in cells)
        may_add_up = is_named or row is body[-1] or (is_sparse and not words)
        adds_up = may_add_up and (_adds_up(row, kept[section:]) or _adds_up(row, kept))
        if is_named and _IS_TOTAL.fullmatch(label):
            is_aside = is_sparse or adds_up or " " in label  # or else it may be a company called Total
        else:
            is_aside = is_sparse and adds_up and (not words or (is_named and label == cells[first]))
        if row.is_sum or is_aside or (is_sparse and is_misplaced and (is_edge or is_named)):
            section = len(kept)
            continue
        if adds_up or (is_named and row is body[-1]) or (row.number > last_full and len(cells) == 1):
            doubtful.append(row)
        kept.append(row)
    return kept, doubtful


def _adds_up(row: Row, above: list[Row]) -> bool:
    agreements = []
    for index, cell in filled(row).items():
        if total := number_in(cell):
            terms = [number_in(one.cells[index]) or 0 for one in above if index < len(one.cells)]
            agreements.append(math.isclose(math.fsum(terms), total, abs_tol=0.005))
    return len(above) > 1 and bool(agreements) and all(agreements)


def check_widths(rows: list[Row], header: Row) -> None:
    """In a CSV, a separator in a text without quotes moves all that follows it to the next column."""
    for row in rows:
        if len(row.cells) > len(header.cells) > 0:
            raise FileError(
                _lt(
                    "Row %(row)s has %(cells)s cells and the header %(titles)s. "
                    "Add the missing title, or put quotes around a text that holds the separator.",
                    row=quote([row]),
                    cells=len(row.cells),
                    titles=len(header.cells),
                )
            )
