"""The cells of one column as numbers or dates, where all of them can mean only one thing. Else they stay text."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from .shapes import Row, Value

_BLANKS = frozenset(("-", "--", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan", "\\n", "?"))
_UNIT = r"[$€£¥₹%]|[A-Z]{3}"
_AMOUNT = re.compile(
    rf"(?P<sign>[-(+]?)(?P<before>[$€£¥₹] ?|[A-Z]{{3}} )?(?P<inner>-?)"
    rf"(?P<digits>[\d.,][\d.,' ]*?)(?P<power>[eE][-+]\d+)? ?(?P<after>{_UNIT})?(?P<end>[-)]?)"
)
_SPELLINGS = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})
MAX_DIGITS = 15
_DAY_ORDERS = (("%Y/%m/%d",), ("%d/%m/%Y", "%d/%m/%y"), ("%m/%d/%Y", "%m/%d/%y"))
_WORDED_DAYS = ("%d/%b/%Y", "%d/%B/%Y", "%d/%b/%y", "%b/%d/%Y", "%B/%d/%Y")
_TIMES = ("%H:%M:%S", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
_MOMENT = re.compile(r"(?P<day>\w+[-/. ]+\w+[-/., ]+\d{1,4})(?:[ T,]+(?P<time>\d\d?:\d\d(?::\d\d)?(?: [AP]M)?))?")


@dataclass(frozen=True)
class Typed:
    sql_type: str
    values: Row
    note: str = ""  # a sentence that follows the column's name


def typed(cells: Row) -> Typed:
    texts = [cell for cell in dict.fromkeys(cells) if isinstance(cell, str) and cell.lower() not in _BLANKS]
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    as_text = [cell if cell is None else str(cell) for cell in cells]
    if not texts and not numbers:
        return Typed("TEXT", list(as_text))
    readings = _readings(texts, [lambda text: _number(text, ".", ","), lambda text: _number(text, ",", ".")])
    units = {match["before"] or match["after"] for match in map(_amount, texts) if match} - {None}
    if readings and len(units) > 1:
        return Typed("TEXT", list(as_text), f"mixes units ({', '.join(sorted(units))}), so it is text. Never add it.")
    sql_type, note = "NUMERIC", f"is in {units.pop().strip()}." if readings and units else ""
    if not readings and not numbers:
        readings = _readings(texts, [lambda text, days=days: _moment(text, days) for days in _DAY_ORDERS])  # type: ignore[misc]
        sql_type = "TEXT"
    if len(readings) == 1:
        return Typed(sql_type, [readings[0].get(cell) if isinstance(cell, str) else cell for cell in cells], note)
    if readings:
        text = next(text for text in texts if readings[0][text] != readings[1][text])
        doubt = f"is left as text: {text!r} can mean {readings[0][text]} or {readings[1][text]}. Ask the user which."
        return Typed("TEXT", list(as_text), doubt)
    return Typed("TEXT", list(as_text), _doubt(texts, len(numbers)))


def is_figure(cell: Value) -> bool:
    return isinstance(cell, int | float) or bool(cell and (_amount(cell) or _MOMENT.fullmatch(cell)))


def _readings(texts: list[str], readers: list[Callable[[str], Value]]) -> list[dict[str, Value]]:
    """The different results of those readers that can read every text."""
    found: list[dict[str, Value]] = []
    for read in readers:
        reading = {}
        for text in texts:
            reading[text] = read(text)
            if reading[text] is None:
                break
        else:
            found += [reading] * (reading not in found)
    return found


def _doubt(texts: list[str], numbers: int) -> str:
    """SQLite would add up or sort such a column without a word."""
    odd = [text for text in texts if not is_figure(text)]
    if len(odd) * 2 > len(texts) + numbers:
        return ""
    example = (odd or texts)[0]
    return f"is text: not all of it is one kind of number or date (such as {example!r}). Do not compute with it."


def _amount(text: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text).translate(_SPELLINGS))


def _number(text: str, point: str, group: str) -> int | float | None:
    if not (match := _amount(text)) or (match["sign"] == "(") != (match["end"] == ")"):
        return None
    whole, _point, fraction = match["digits"].partition(point)
    is_grouped = re.fullmatch(rf"[1-9]\d{{0,2}}(?:(?:[{group}' ]\d{{3}})+|(?:,\d\d)+,\d{{3}})", whole)
    # A leading zero or plus, or a long run of digits, makes a code or a phone number.
    is_plain = re.fullmatch(rf"0?|[1-9]\d{{0,{MAX_DIGITS - 1}}}", whole)
    is_phone = match["sign"] == "+" and not fraction and len(whole) > 6
    if not (is_grouped or is_plain) or is_phone or not re.fullmatch(r"\d*", fraction) or not whole + fraction:
        return None
    digits = re.sub(r"\D", "", whole)
    number = float(f"{digits}.{fraction}{match['power'] or ''}")
    if match["sign"] in ("-", "(") or match["inner"] or match["end"]:
        number = -number
    if match["after"] == "%":
        number = round(number / 100, 12)  # as a spreadsheet holds it
    return int(number) if number.is_integer() and abs(number) < 10**MAX_DIGITS else number


def _moment(text: str, days: tuple[str, ...]) -> str | None:
    if not (match := _MOMENT.fullmatch(text)):
        return None
    day = _parse(re.sub(r"[-/., ]+", "/", match["day"]), (*days, *_DAY_ORDERS[0], *_WORDED_DAYS))
    time = _parse(match["time"] or "00:00", _TIMES)
    if not day or not time:
        return None
    return f"{day:%Y-%m-%d} {time:%H:%M:%S}".removesuffix(" 00:00:00")


def _parse(text: str, patterns: tuple[str, ...]) -> datetime | None:
    for pattern in patterns:
        try:
            return datetime.strptime(text, pattern)
        except ValueError:
            continue
    return None
