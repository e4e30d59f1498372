"""The cells of one column as numbers or dates, where all of them can mean only one thing. Else they stay text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import product

from babel.numbers import is_currency

from ..text import shorten
from ..translator import Text, _lt
from .shapes import Amount, Cell, Value

Reading = dict[Cell, tuple[Value, str]]  # each cell's value and unit

MAX_DIGITS = 15
MAX_UNITS = 8
_DASHES = ("-", "--", "–", "—")  # how accountants write nothing
_SIGN = "[$¢-¥\u20a0-\u20c0]"
_AMOUNT = re.compile(
    rf"(?P<sign>[-(+]?)(?P<before>[A-Z]{{0,2}}{_SIGN} ?|[A-Z]{{3}} )?(?P<inner>-?)(?P<digits>[.,]?\d[\d.,' ]*?)"
    rf"(?P<power>[eE][-+]\d\d?)?(?P<after> ?{_SIGN}| ?%| [^\W\d]{{1,4}}\.?|[A-Z]{{3}}|[CD]R)?(?P<end>[-)]?)"
)
_WHOLE = re.compile(rf"0?|[1-9]\d{{0,{MAX_DIGITS - 1}}}|[1-9]\d{{0,2}}(?:(?:[.,' ]\d{{3}})+|(?:,\d\d)+,\d{{3}})")
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,9})(?:\.\d\d?)?")
_NO_GROUPS = str.maketrans("", "", ".,' ")
_SPELLINGS = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})
_DAY_ORDERS = (("%d/%m/%Y", "%d/%m/%y"), ("%m/%d/%Y", "%m/%d/%y"))
_PLAIN_DAYS = ("%Y/%m/%d", "%d/%b/%Y", "%d/%B/%Y", "%d/%b/%y", "%b/%d/%Y", "%B/%d/%Y")
_TIMES = ("%H:%M:%S", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
_MOMENT = re.compile(
    r"(?P<day>(?:\d{1,4}[-/. ]+\w+|[A-Za-z]{3,9}[-/. ]+\d\d?)[-/., ]+\d{1,4})"
    r"(?:[ T,]+(?P<time>\d\d?:\d\d(?::\d\d)?(?: [AP]M)?))?"
)


@dataclass(frozen=True)
class Column:
    values: list[Value]
    unit: str = ""
    doubt: Text | None = None  # why nothing may be computed with it
    caution: Text | None = None  # what is taken for granted by using it
    reading_of: str = ""  # the column in doubt that it can stand in for

    @property
    def is_numeric(self) -> bool:
        return any(isinstance(value, int | float) for value in self.values)


def typed(title: str, cells: list[Cell]) -> Iterator[tuple[str, Column]]:
    """The column and, if it is in doubt, the ways to read it, each with an ending for its name."""
    texts: list[Value] = [None if cell is None else str(cell) for cell in cells]
    distinct = [cell for cell in dict.fromkeys(cells) if cell is not None and cell not in _DASHES]
    readings = _readings(distinct)
    odd = [cell for cell in distinct if cell not in readings[0]]
    is_code = any(re.fullmatch(r"\+?\d[\d ]*", str(cell)) for cell in odd)
    if is_code or sum(cell in readings[0] for cell in cells) * 2 < max(len(odd), 1):
        yield "", Column(texts)
        return
    units = _units(readings[0])
    cautions: list[Text | None]
    if odd:
        about = {"column": title, "cell": shorten(odd[0], 40)}
        doubt = _lt("%(column)s has cells such as “%(cell)s” among its figures.", **about)
        cautions = [_lt("Cells of %(column)s such as “%(cell)s” were taken for empty.", **about)]
    elif len(readings) > 1:
        cell = next(cell for cell in distinct if readings[0][cell] != readings[1][cell])
        about, meant = {"column": title, "cell": str(cell)}, [reading[cell][0] for reading in readings]
        doubt = _lt("In %(column)s, “%(cell)s” can mean %(one)s or %(other)s.", one=meant[0], other=meant[1], **about)
        cautions = [_lt("In %(column)s, “%(cell)s” was taken for %(value)s.", value=one, **about) for one in meant]
    elif len(units) > 1:
        doubt = _lt("%(column)s mixes units: %(units)s.", column=title, units=", ".join(units[:MAX_UNITS]))
        cautions = [None]
    else:
        yield "", Column([readings[0].get(cell, [None])[0] for cell in cells], units[0])
        return
    yield "", Column(texts, doubt=doubt)
    if len(cautions) < len(readings):  # its figures are in doubt too
        return
    for (number, reading), unit in product(enumerate(readings), units[:MAX_UNITS]):
        values = {cell: value for cell, (value, its) in reading.items() if its == unit or len(units) == 1}
        ending = "".join(part if part.isalnum() else f" {unicodedata.name(part, '')}" for part in unit) or "figures"
        ending += f" {number + 1}" if len(readings) > 1 else ""
        only = _lt("Of %(column)s, the cells in “%(unit)s” were taken on their own.", column=title, unit=unit)
        yield ending, Column([values.get(cell) for cell in cells], unit, caution=cautions[number] or only)


def _readings(cells: Sequence[Cell]) -> list[Reading]:
    """The different results of those ways of writing numbers and dates that fit the most cells."""
    figures = [cell for cell in cells if is_figure(cell)]
    found: list[Reading] = [{cell: one for cell in figures if (one := _amount(cell, point))} for point in ".,"]
    if len(found[0]) < len(figures):
        found += [{cell: day for cell in figures if (day := _moment(cell, days))} for days in _DAY_ORDERS]
    most = max(map(len, found))
    return [reading for place, reading in enumerate(found) if len(reading) == most and reading not in found[:place]]


def _units(reading: Reading) -> list[str]:
    """A sheet may show its one currency in some rows only. A bare number beside 15% or 5 kg can be anything."""
    units = sorted({unit for value, unit in reading.values() if value or unit}) or [""]
    if len(units) == 2 and not units[0] and (re.search(_SIGN, units[1]) or is_currency(units[1])):
        return units[1:]
    return units


@lru_cache(maxsize=2**18)
def is_figure(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return cell is not None
    return bool(_PLAIN.fullmatch(cell) or _MOMENT.fullmatch(cell)) or number_in(cell) is not None


def number_in(cell: Cell) -> float | None:
    """Its likelier reading. This is evidence about a row, and never a result."""
    amount = _amount(cell, ".") or _amount(cell, ",")
    return amount and amount[0]


def _amount(cell: Cell, point: str) -> tuple[float, str] | None:
    if isinstance(cell, Amount):
        return cell.number, cell.unit
    if not isinstance(cell, str):
        return None if cell is None else (cell, "")
    if _PLAIN.fullmatch(cell):  # for speed, as most are like this
        return None if point == "," and "." in cell else (float(cell) if "." in cell else int(cell), "")
    match = _AMOUNT.fullmatch(cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_SPELLINGS))
    if not match or (match["sign"] == "(") != (match["end"] == ")"):
        return None
    before, after = (match["before"] or "").strip(), (match["after"] or "").strip()
    whole, _point, fraction = match["digits"].partition(point)
    # A leading zero or plus, a long run of digits or letters in front make a code or a phone number.
    is_code = (match["sign"] == "+" and not fraction and len(whole) > 6) or (
        before.isalpha() and not is_currency(before)
    )
    if is_code or not _WHOLE.fullmatch(whole) or (fraction and not fraction.isdigit()):
        return None
    digits = whole.translate(_NO_GROUPS)
    number = float(f"{digits}.{fraction}{match['power'] or ''}")
    if match["sign"] in ("-", "(") or match["inner"] or match["end"]:
        number = -number
    return int(number) if number.is_integer() and abs(number) < 10**MAX_DIGITS else number, f"{before} {after}".strip()


def _moment(cell: Cell, days: tuple[str, ...]) -> tuple[str, str] | None:
    if not isinstance(cell, str) or not (match := _MOMENT.fullmatch(cell)):
        return None
    day = _parse(re.sub(r"[-/., ]+", "/", match["day"]), (*days, *_PLAIN_DAYS))
    time = _parse(match["time"] or "00:00", _TIMES)
    if not day or not time:
        return None
    return f"{day:%Y-%m-%d} {time:%H:%M:%S}".removesuffix(" 00:00:00"), ""


@lru_cache(maxsize=2**16)
def _parse(text: str, patterns: tuple[str, ...]) -> datetime | None:
    for pattern in patterns:
        with suppress(ValueError):
            return datetime.strptime(text, pattern)
    return None
