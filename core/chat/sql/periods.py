"""The days that a question names. A small model is poor at calendars, so the server counts them."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from ...tools.grouping import bucket_start
from ...tools.periods import LENGTHS
from .english import NUMBERS

_MONTHS = ["january", "february", "march", "april", "may", "june"]
_MONTHS += ["july", "august", "september", "october", "november", "december"]
_UNIT = "|".join(LENGTHS)
_PERIOD = re.compile(
    r"\b(?:(?P<relation>before|prior to|after|since|until|by) (?:the )?)?(?:"
    r"(?P<day>today|yesterday|tomorrow)"
    rf"|(?P<way>last|past|previous|next|coming) (?P<count>\d{{1,3}}|{'|'.join(NUMBERS)}) (?P<units>{_UNIT})s"
    rf"|(?P<which>this|last|previous|next) (?P<unit>{_UNIT})"
    rf"|(?<!\d )(?P<month>{'|'.join(_MONTHS)})(?! \d\d?(?!\d)| [iI]\b)(?: (?P<of>20\d\d))?"
    r"|(?:(?:in|during|for) |(?<=since )|(?<=before )|(?<=after ))(?P<year>20\d\d)(?![-\d])"
    r")\b",
    re.IGNORECASE,
)
_OFFSETS = {"yesterday": -1, "tomorrow": 1, "last": -1, "previous": -1, "past": -1, "next": 1, "coming": 1}


@dataclass(frozen=True)
class Period:
    """Both days belong to it. An open end is None."""

    first: date | None
    last: date | None
    place: tuple[int, int]  # in the text


def periods(text: str, today: date, week_start: int) -> list[Period]:
    found = []
    for match in _PERIOD.finditer(text):
        parts = {name: value.lower() for name, value in match.groupdict("").items()}
        first, last = _days(parts, today, week_start)
        bounds: tuple[date | None, date | None] = {
            "before": (None, first - timedelta(1)),
            "prior to": (None, first - timedelta(1)),
            "after": (last + timedelta(1), None),
            "since": (first, None),
            "until": (None, last),
            "by": (None, last),
        }.get(parts["relation"], (first, last))
        found.append(Period(*bounds, match.span()))
    return found


def _days(parts: dict[str, str], today: date, week_start: int) -> tuple[date, date]:
    if parts["count"]:
        count = NUMBERS.get(parts["count"]) or int(parts["count"])
        other = today + LENGTHS[parts["units"]] * count * _OFFSETS[parts["way"]]
        return min(today, other), max(today, other)
    if parts["month"]:
        first = date(int(parts["of"] or today.year), _MONTHS.index(parts["month"]) + 1, 1)
        return first, first + LENGTHS["month"] - timedelta(1)
    if parts["year"]:
        return date(int(parts["year"]), 1, 1), date(int(parts["year"]), 12, 31)
    unit = parts["unit"] or "day"
    first = bucket_start(today, unit, week_start) + LENGTHS[unit] * _OFFSETS.get(parts["which"] or parts["day"], 0)
    return first, first + LENGTHS[unit] - timedelta(1)
