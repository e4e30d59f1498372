"""The cells of an XLSX file, as a spreadsheet shows them."""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape

from .shapes import Amount, Cell, Grid, Row

# openpyxl gives these only if it holds the whole workbook in memory, and never a formula with its result.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([\w:]+)"')
_HIDDEN = re.compile(rb'<(?:\w+:)?(?:row|col) [^>]*hidden="(?:1|true)"')
_SUM = re.compile(
    rb'r="([A-Z]+)(\d+)"[^>]*><f[^>]*>'  # then a sum of its own column, or the totals row of a table
    rb"(?:(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+,)\$?\1\$?\d+:\$?\1\$?\d+|SUBTOTAL\(\d+,\w*\[[^]]+\])\)<"
)
_FORMULA = rb'r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)'
_UNSAVED = re.compile(_FORMULA + rb"(?:<v ?/>|<v></v>)?</c>")
_UNSAVED_OR_ZERO = re.compile(_FORMULA + rb"(?:<v ?/>|<v>0?</v>)?</c>")
# Of a number format: a currency, a quoted or escaped text, a sign or a letter, or what only colours and pads.
_LITERAL = re.compile(r'\[\$([^]-]*)[^]]*\]|"([^"]*)"|\\(.)|([$¢-¥\u20a0-\u20c0(]|[^\W\d_])|\[[^]]*\]|[_*].')
_NO_UNIT = " \xa0()+-"


def grids(content: bytes) -> Iterator[Grid]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    strings = b"".join(archive.read(name) for name in archive.namelist() if name.endswith("/sharedStrings.xml"))
    # openpyxl drops the escape that tells a typed "_x000D_" from a line end.
    escaped = [html.unescape(text.decode()) for text in re.findall(rb">([^<>]*_x005F_[^<]*)", strings)]
    originals = {text.replace("x005F_", ""): text for text in escaped}
    # A program that cannot calculate stores 0 for each result, and asks the spreadsheet to do it.
    is_calculated = not re.search(rb'fullCalcOnLoad="(?:1|true)"', archive.read("xl/workbook.xml"))
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        xml = archive.read(sheet._worksheet_path)
        rows = _rows(sheet, xml, originals, _UNSAVED if is_calculated else _UNSAVED_OR_ZERO)
        yield Grid(sheet.title, rows, sheet.sheet_state != "visible", bool(_HIDDEN.search(xml)))


def _rows(sheet: Any, xml: bytes, originals: dict[str, str], no_result: re.Pattern[bytes]) -> Iterator[Row]:
    sums = {int(number) for _column, number in _SUM.findall(xml)}
    unsaved = {range_boundaries(place.decode())[:2] for place in no_result.findall(xml)}
    areas = (range_boundaries(area.decode()) for area in _MERGED.findall(xml))
    bottoms = {(left, top): bottom for left, top, _right, bottom in areas}
    shared: dict[int, tuple[int, Cell]] = {}  # by index: the last row of a merged cell, and its value
    sheet.reset_dimensions()  # some programs state a wrong size, at which openpyxl would stop
    for number, stored in enumerate(sheet.iter_rows(), 1):
        cells: list[Cell] = []
        for column, cell in enumerate(stored, 1):
            cells.append("#NOT CALCULATED" if (column, number) in unsaved else _shown(cell, originals))
            if (column, number) in bottoms:
                shared[column - 1] = bottoms[column, number], cells[-1]
        if all(cell is None for cell in cells):
            continue
        cells += [None] * (max(shared, default=0) + 1 - len(cells))
        merged = tuple(index for index, (bottom, _cell) in shared.items() if number <= bottom and cells[index] is None)
        for index in merged:
            cells[index] = shared[index][1]
        yield Row(number, cells, number in sums, merged)


def _shown(cell: Any, originals: dict[str, str]) -> Cell:
    value = cell.value
    if isinstance(value, str):
        return unescape(originals.get(value, value))
    if value is None or isinstance(value, bool):
        return None if value is None else str(value).upper()
    if not isinstance(value, date | time | timedelta):
        number = float(f"{value:.15g}")  # as many digits as a spreadsheet shows
        return _with_format(int(value) if value % 1 == 0 and abs(value) < 2**63 else number, cell.number_format)
    if re.search(r"\[(h+|m+|s+)\]", cell.number_format, re.IGNORECASE):
        hours = to_excel(value, cell.parent.parent.epoch) * 24
        minutes, seconds = divmod(round(abs(hours) * 3600), 60)
        text = f"{'-' * (hours < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        return Amount(round(hours, 9), "hours", text.removesuffix(":00"))
    return value.isoformat(" ", "seconds").removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def _with_format(number: float, code: str) -> Cell:
    before, digits, after = _parts(code, 0)
    if re.fullmatch(r"0[0 )-]*0", digits) and number >= 0:
        padded = f"{number:0{digits.count('0')}.0f}"
        places = iter(padded)
        return before + re.sub("0", lambda _zero: next(places), digits) + "".join(places) + after
    before, after = before.strip(_NO_UNIT), after.strip(_NO_UNIT)
    if number < 0 and (word := _parts(code, 1)[2].strip(_NO_UNIT)) not in ("", before, after):
        number, after = -number, word  # such as CR, in place of the minus
    if "%" in digits:
        number, after = round(number * 100, 12), "%"
    if digits.endswith(","):  # it shows thousands, and names them, but the number is given in full
        after = re.sub(r"\w", "", after).strip()
    if not (unit := f"{before} {after}".strip()):
        return number
    decimals = len(re.findall("[0#]", digits.partition(".")[2]))
    # A spreadsheet rounds a half up.
    text = f"{number * (1 + 1e-15):.{decimals}f}" if "0" in digits else str(number)
    return Amount(number, unit, f"{before}{' ' * before.isalpha()}{text}{' ' * (after not in '%')}{after}")


@cache
def _parts(code: str, section: int) -> tuple[str, str, str]:
    """The text before a format's digits, their pattern, and the text after them. Section 1 is for negative numbers."""
    code = re.sub(r"\\([ ,)-])", r"\1", f"{code};".split(";")[section])
    code = re.sub(r"(?i)General|0\.?0*E[-+]0+", "#", code)  # their letters are no unit
    masked = _LITERAL.sub(lambda literal: "_" * len(literal[0]), code)
    if not (digits := re.search(r"%?[0#?](?:[0#?.,% )-]*[0#?.,%])?", masked)):
        return "", "", ""
    sides = (code[: digits.start()], code[digits.end() :])
    before, after = ("".join(map("".join, _LITERAL.findall(side))) for side in sides)
    return before, digits[0], after
