"""Which of a sheet's rows is its header, and which are no records."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..secrets import strip_tokens
from ..text import shorten
from ..translator import _lt
from .columns import is_figure, number_in
from .limits import FileError
from .shapes import Cell, Row

HEADER_SEARCH = 50  # rows
MAX_QUOTED = 12
_TOTAL = r"tota(?:l[es]?|al|ux)|sum(?:me|m?a)?|gesamt|razem|celkem|toplam|итого|всего|合[计計]|합계|balance|saldo|solde"
_QUALIFIER = r"grand|sub|sous|opening|closing|starting|ending|initial|final|général|(?:brought|carried) forward"
_TOTAL_WORD = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
# Unlike the bare word, these are no company's name and no kind of payment.
_TOTAL_LABEL = re.compile(
    rf"(?:(?:{_QUALIFIER})\W?(?:{_TOTAL})|(?:{_TOTAL})(?: (?:{_QUALIFIER})|(?= ?:))"
    r"|\w+(?:summe|saldo)|\w*kontostand)\b\W*",
    re.IGNORECASE,
)
_GROUP = re.compile(r".+ \((\d+)\)")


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
        with_figures = [any(map(is_figure, one.cells)) for one in rows[place + 1 : place + 6]]
        cells, widest = filled(row), max(widest, len(filled(above)))
        is_apart = row.number > above.number + 1
        is_over_figures = not any(map(is_figure, row.cells)) and sum(with_figures) * 2 > len(with_figures)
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
    body = _without_headings([row for row in rows if row.number > header.number and row.cells != header.cells])
    sample = [filled(row) for row in body[:200]]
    counts = Counter(map(len, sample))
    usual = max((count for count in counts if counts[count] * 2 >= max(counts.values())), default=0)
    votes: Counter[int] = Counter()  # above 0 for a column of figures
    for cells in (cells for cells in sample if len(cells) >= usual):
        votes.update({index: 1 if is_figure(cell) else -1 for index, cell in cells.items()})
    last_full = next((row.number for row in reversed(body) if len(filled(row)) >= usual), 0)
    kept: list[Row] = []
    doubtful: set[int] = set()
    charges: set[int] = set()  # between a subtotal and the total, as a bill's tax is
    sums, section = _Sums(), _Sums()
    for row in body:
        cells, figures = filled(row), _figures(row)
        is_sparse, is_trailing, is_last = len(cells) < usual, row.number > last_full, row is body[-1]
        words = [str(cell) for index, cell in cells.items() if index not in figures]
        starts_with_words = min(cells) not in figures
        label = words[0] if words and figures else ""
        is_named = bool(_TOTAL_WORD.search(label))
        is_on_top = row is body[0] and (is_named or is_sparse) and _Sums(body[1:]).fit(figures)
        adds_up = is_on_top or sums.fit(figures) or section.fit(figures)
        is_total = (
            row.is_sum
            or _TOTAL_LABEL.fullmatch(label)
            or (_TOTAL_LABEL.match(label) and is_sparse)
            or (_TOTAL_WORD.fullmatch(label) and (adds_up or (len(words) == 1 and (is_sparse or sums.near(figures)))))
            or (adds_up and is_named and starts_with_words and (is_sparse or is_last))
            or (adds_up and is_sparse and not words)
        )
        # Words where figures belong: a row of units, or a balance in any language. A name alone may be a record.
        is_misplaced = is_sparse and starts_with_words and all(votes[index] > 0 for index in cells)
        if is_total or (is_misplaced and (not section.rows or is_named or (is_trailing and figures))):
            if len(section.rows) < len(kept) and sums.fit(figures):
                charges.update(section.rows)
            doubtful.update(number for number in section.rows if number > last_full)
            section = _Sums()
            continue
        is_footer = is_trailing and (len(cells) == 1 or len(section.rows) < len(kept))
        if is_footer or is_on_top or (is_last and (adds_up or is_named)) or (is_named and adds_up):
            doubtful.add(row.number)
        kept.append(row)
        sums.add(row.number, figures)
        section.add(row.number, figures)
    shortest = min((len(filled(row)) for row in kept if row.number not in charges), default=0) if charges else 0
    kept = [row for row in kept if row.number not in charges or len(filled(row)) >= shortest]
    doubtful |= charges
    return kept, [row for row in kept if row.number in doubtful]


def _without_headings(body: list[Row]) -> list[Row]:
    """Odoo's export of a grouped list has a row such as "Acme (2)" above each group, with its size and its sums."""
    spans, count = {}, 0  # how many records come before each group, and up to its end
    for row in body:
        size = _GROUP.fullmatch(str(row.cells[0]))
        if size and len(filled(row)) == len(_figures(row)) + 1:
            spans[row.number] = count, count + int(size[1])
        elif not spans:
            return body
        else:
            count += 1
    borders = {count, *(start for start, _end in spans.values())}
    return [row for row in body if row.number not in spans or spans[row.number][1] not in borders]


def _figures(row: Row) -> dict[int, float]:
    return {index: number_in(cell) or 0 for index, cell in enumerate(row.cells) if is_figure(cell)}


class _Sums:
    def __init__(self, rows: Sequence[Row] = ()) -> None:
        self.rows: list[int] = []
        self.totals: dict[int, float] = defaultdict(float)
        for row in rows:
            self.add(row.number, _figures(row))

    def add(self, number: int, figures: dict[int, float]) -> None:
        self.rows.append(number)
        for index, figure in figures.items():
            self.totals[index] += figure

    def fit(self, figures: dict[int, float]) -> bool:
        gaps = (abs(self.totals[index] - figure) for index, figure in figures.items() if figure)
        return len(self.rows) > 1 and any(figures.values()) and all(gap < 0.005 for gap in gaps)

    def near(self, figures: dict[int, float]) -> bool:
        """Enough beside a label: a total may be of unrounded figures, and have an average next to it."""
        return any(abs(self.totals[index] - figure) < abs(figure) / 1000 for index, figure in figures.items())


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
