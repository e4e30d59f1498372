"""The periods of a search view's date filter, as the web client builds them."""

import re
from datetime import date

from dateutil.relativedelta import relativedelta

QUARTERS = ("first_quarter", "second_quarter", "third_quarter", "fourth_quarter")


def period_ranges(options: list[str], today: date) -> list[tuple[date, date]]:
    """First day and the day after the last, for option ids such as ``month-1``, ``year`` or ``first_quarter``."""
    years: list[int] = []
    spans: list[tuple[int, int]] = []
    for option in options:
        unit, offset = _split(option)
        if unit == "year":
            years.append(today.year + offset)
            continue
        day = today + relativedelta(months=offset)
        spans.append((day.month, 1) if unit == "month" else (QUARTERS.index(unit) * 3 + 1, 3))
        years = years or [day.year]
    return [
        (date(year, month, 1), date(year, month, 1) + relativedelta(months=length))
        for year in dict.fromkeys(years)
        for month, length in spans or [(1, 12)]
    ]


def _split(option: str) -> tuple[str, int]:
    match = re.fullmatch(r"([a-z_]+)([+-]\d+)?", option.strip())
    if not match:
        raise ValueError(f"Unknown period {option!r}")
    return match[1], int(match[2] or 0)
