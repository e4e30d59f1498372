"""Which days in a query stand for "this month" or "30 days ago", and what they are on a later day.

A model writes such days out, and so does Odoo's date filter. Only the question tells them from "in December".
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from ..chat.sql import language
from ..chat.sql.question import Question
from ..tools.grouping import LENGTHS, bucket_start

# In JSON or SQL: a text that starts with a day or is a month, or a year as SQL's strftime is compared with it.
_WRITTEN = re.compile(r"""(?<=["'])(?:19|20)\d\d-\d\d(?:-\d\d|(?=[%'"\\]))|(?<=')(?:19|20)\d\d(?=')""")
# What stands before a day that is a period's first, or its last.
_EDGES = {
    "first": re.compile(r"""(<|>=|_from|BETWEEN)["'\\,: ]*$""", re.IGNORECASE),
    "last": re.compile(r"""(<=|>|_to|AND)["'\\,: ]*$""", re.IGNORECASE),
}
_EDGE_LENGTH = 16
_LATE_START = re.compile(r"(\d{4}-\d\d-\d\d) [12]\d:\d\d:00")
_DAY_AND_MONTH = re.compile(r"\b(\d\d?)[./](\d\d?)\b")
_QUARTER = re.compile(r"\b[QT][1-4]\b", re.IGNORECASE)
# As a group_by, or in SQL's strftime.
_GROUPED_BY = {"week": ":week|%W'", "month": ":month|%m'", "quarter": ":quarter", "year": ":year|%Y'"}
MAX_DISTANCE = 1000
DAYS_A_MONTH = 30
DAYS_A_WEEK = 7


class MovingDay(NamedTuple):
    """So far from the start of the current day, week, month, quarter or year."""

    unit: str
    start: str  # of any one such period, which fixes the first day of a week or of a fiscal year
    months: int = 0
    days: int = 0

    def on(self, today: date) -> date:
        current = _start_around(date.fromisoformat(self.start), self.unit, today)
        return current + relativedelta(months=self.months, days=self.days)


class Period(NamedTuple):
    unit: str
    first: date

    @property
    def following(self) -> date:
        return self.first + LENGTHS[self.unit]


def written_in(text: str) -> set[str]:
    """Not a reference that only looks like a day, such as 2026-45-01."""
    return {written for written in _WRITTEN.findall(text) if _day_of(written)}


def moved(text: str, moving: Mapping[str, Sequence], today: date) -> str:
    """``moving`` is by the day as it is written, or by an edge and that day, as in "last 2026-10-01"."""

    def replace(match: re.Match) -> str:
        written = match[0]
        day = moving.get(_with_edge(match)) or moving.get(written)
        return str(MovingDay(*day).on(today))[: len(written)] if day else written

    return _WRITTEN.sub(replace, text)


def _with_edge(match: re.Match) -> str:
    before = match.string[max(0, match.start() - _EDGE_LENGTH) : match.start()]
    edge = next((name for name, pattern in _EDGES.items() if pattern.search(before)), None)
    return f"{edge} {match[0]}"


class Calendar:
    """The day on which a question was asked. ``year_starts`` has that of the fiscal year too, for a report."""

    def __init__(self, today: date, week_start: int, languages: list[str], year_starts: Sequence[date] = ()) -> None:
        self.today, self.week_start, self.languages = today, week_start, languages
        self.year_starts = list(dict.fromkeys([*year_starts, bucket_start(today, "year", week_start)]))

    def moving_in(self, text: str, questions: Sequence[str] = ()) -> dict[str, MovingDay]:
        """``questions`` are the newest first: "and by customer?" keeps the period of the one before.

        Without any, ``text`` is a screen's filter.
        """
        if not questions:
            return self._of_filter(text)
        written = written_in(text)
        asked = list(map(Question, questions))
        question = next((one for one in asked if self._speaks_of_time(one, written)), asked[0])
        periods, named = self._named_periods(question), self._named_days(question, written)
        if named and self._months_in(question):  # in "March last year", the year only says which March
            periods = [period for period in periods if period.unit != "year"]
        if any(str(period.first) in written for period in _clashing(periods)):
            return {}
        periods = [period for period in periods if period.following != self.today or not _runs_past(text, period)]
        moving = self._of_lengths(question) | self._of_periods(periods)
        # Beside a period that the query takes, a unit names a part of it.
        units = set() if any(str(period.first) in written for period in periods) else self._units_in(asked, text)
        implied = {} if moving or named else self._of_implied(text, units)

        def kept(days: dict[str, MovingDay], near: dict[str, MovingDay]) -> dict[str, MovingDay]:
            unnamed = {text: day for text, day in near.items() if text not in named}
            return _kept(unnamed | days, written, near)

        # A guess must explain every day. On the 14th, "the first week of October" only happens to end a week ago.
        guessed = kept(moving | implied, self._one_away(units) | self._near_days())
        if written <= guessed.keys():
            return guessed
        certain = kept(moving, self._near_days())
        # "The first week of this month" must not start in a later month and still end in this one.
        unexplained = filter(None, map(_day_of, written - certain.keys() - named))
        is_torn = any(period.first < day < period.following for day in unexplained for period in periods)
        return {} if is_torn else certain

    def _of_implied(self, text: str, units: Collection[str]) -> dict[str, MovingDay]:
        implied = self._implied_periods(written_in(text), is_asked=True, units=units)
        at_today = [period for period in implied if self.today in (period.first, period.following)]
        rolling = [period for period in at_today if _runs_past(text, period)]
        return self._of_periods([period for period in implied if period not in rolling])

    def _of_filter(self, text: str) -> dict[str, MovingDay]:
        written, today = written_in(text), str(self.today)
        # A browser east of its user's time zone starts a period late on the day before.
        starts = {str(day + timedelta(1)) for day in map(_day_of, _LATE_START.findall(text)) if day}
        moving = self._near_days() | self._of_periods(self._implied_periods(written | starts, is_asked=False))
        if written - moving.keys():  # of several months, none moves away from the rest
            return {}
        return _kept(moving, written, {today: MovingDay("day", today)})

    def _near_days(self) -> dict[str, MovingDay]:
        """Today, which a query may bound by yesterday or by tomorrow."""
        near = [MovingDay("day", str(self.today), days=days) for days in (-1, 0, 1)]
        return {str(day.on(self.today)): day for day in near}

    def _one_away(self, units: Collection[str]) -> dict[str, MovingDay]:
        """For "the past week" and "within a month". A query may count either end in, or take 30 days for a month."""
        days = []  # the likeliest last
        for unit, steps in product(sorted(units), (1, -1)):
            length = LENGTHS[unit] * steps
            months = length.years * 12 + length.months
            days.append(MovingDay("day", str(self.today), days=months * DAYS_A_MONTH))
            days += [MovingDay("day", str(self.today), months, length.days + slack) for slack in (1, -1, 0)]
        return {str(day.on(self.today)): day for day in days}

    def _units_in(self, asked: list[Question], text: str) -> set[str]:
        """Not one that the query groups by: "by month" says nothing of its period."""
        named = {unit for one in asked for unit in language.units_of_time(one, self._languages_of(one))}
        return {unit for unit in named & _GROUPED_BY.keys() if not re.search(_GROUPED_BY[unit], text)}

    def _languages_of(self, question: Question) -> list[str]:
        return list(dict.fromkeys([language.ENGLISH, *self.languages, language.language_of(question.text)]))

    def _speaks_of_time(self, question: Question, written: set[str]) -> bool:
        return bool(self._named_periods(question) or self._of_lengths(question) or self._named_days(question, written))

    def _months_in(self, question: Question) -> set[int]:
        return set(language.months(question, self._languages_of(question)))

    def _named_days(self, question: Question, written: set[str]) -> set[str]:
        """Those that the question names, and the edges of a month, a quarter or a year that it names."""
        months = self._months_in(question)
        said = set(map(int, re.findall(r"\d{1,4}", question.text)))
        pairs = [set(map(int, pair)) for pair in _DAY_AND_MONTH.findall(question.text)]

        def is_named(day: date, is_end: bool = False) -> bool:
            is_edge = (day.day == 1 and not is_end) or (day + timedelta(1)).day == 1
            if day.month in months and (is_edge or day.day in said):
                return True
            if is_edge and not months and (day.year in said or _QUARTER.search(question.text)):
                return True
            is_in_full = {day.year, day.month, day.day} <= said
            return is_in_full or {day.day, day.month} in pairs

        days = {text: day for text in written if (day := _day_of(text))}
        # A query may end before the day that follows.
        return {text for text, day in days.items() if is_named(day) or is_named(day - timedelta(1), is_end=True)}

    def _named_periods(self, question: Question) -> list[Period]:
        periods = []
        for named in language.periods(question, self._languages_of(question), self.today, self.week_start):
            if named.unit == "year":
                periods += [Period("year", start + relativedelta(years=named.distance)) for start in self.year_starts]
            else:
                periods.append(Period(named.unit, named.first))
        return periods

    def _implied_periods(self, written: set[str], is_asked: bool, units: Collection[str] = ()) -> list[Period]:
        """For words such as "YTD". Of several that start on one day, a named unit or the query's end decides."""
        today, week_start = self.today, self.week_start
        likely = ["week", "month", "quarter"] if "week" in units else ["month", "quarter"]
        current = [Period(unit, bucket_start(today, unit, week_start)) for unit in likely]
        current += [Period("year", start) for start in self.year_starts]
        # In a filter, an earlier period was chosen by its name.
        earlier = [Period(unit, first - LENGTHS[unit]) for unit, first in current if is_asked and unit != "quarter"]
        started = [period for period in (*current, *earlier) if str(period.first) in written]
        started = [period for period in started if period.unit in units] or started
        ended = [one for one in started if {str(one.following), str(one.following - timedelta(1))} & written]
        if ended or not is_asked:
            return ended
        # On the first of a month, that day alone is today, as in "overdue". On the eighth it may be a week ago.
        taken = {str(today), *self._one_away(units)}
        return [one for one in started if one in current and (one.unit in units or str(one.first) not in taken)]

    def _of_periods(self, periods: list[Period]) -> dict[str, MovingDay]:
        moving: dict[str, MovingDay] = {}
        # Of two that end on one day, the longer one wins: it loses no row of the other.
        for period in sorted(periods, key=lambda period: self.today + LENGTHS[period.unit]):
            if period not in _clashing(periods):
                moving |= dict(self._bounds(period))
        return moving

    def _bounds(self, period: Period) -> Iterator[tuple[str, MovingDay]]:
        start = _start_around(period.first, period.unit, self.today)
        for edge in (period.following, period.first):
            months, days = 0, (edge - start).days
            if not LENGTHS[period.unit].days:
                months, days = (edge.year - start.year) * 12 + edge.month - start.month, 0
            for before in (1, 0):
                yield str(edge - timedelta(before)), MovingDay(period.unit, str(start), months, days - before)
        if size := {"month": len("2026-01"), "year": len("2026")}.get(period.unit):
            yield str(period.first)[:size], MovingDay(period.unit, str(start), months)

    def _of_lengths(self, question: Question) -> dict[str, MovingDay]:
        """For "the last 30 days" and "within two weeks". A query may count either end in, or take whole periods."""
        days = []  # the likeliest last
        for size, unit in language.lengths_of_time(question, self._languages_of(question)):
            length, start = LENGTHS[unit], str(bucket_start(self.today, unit, self.week_start))
            months = length.years * 12 + length.months
            for steps in (size, -size) if size <= MAX_DISTANCE else ():
                days += [MovingDay(unit, start, whole * months, whole * length.days) for whole in (0, steps, steps + 1)]
                for slack in (1, -1, 0):
                    days.append(MovingDay("day", str(self.today), steps * months, steps * length.days + slack))
        return {str(day.on(self.today)): day for day in days}


def _clashing(periods: list[Period]) -> list[Period]:
    """In January "this month" and "this year" start on one day, and nothing tells which a query means where."""
    return [one for one in periods if any(other.first == one.first and other.unit != one.unit for other in periods)]


def _runs_past(text: str, period: Period) -> bool:
    """On a Monday "the past week" starts where last week does, but it takes in today."""
    edges = set(map(_with_edge, _WRITTEN.finditer(text)))
    own_ends = {f"first {period.following}", f"last {period.following - timedelta(1)}"}
    return f"last {period.following}" in edges and not own_ends & edges


def _kept(moving: dict[str, MovingDay], written: set[str], near: dict[str, MovingDay]) -> dict[str, MovingDay]:
    """On the first of a month, "this month so far" has the same day twice: as its start, and as today."""
    kept = {text: moving[text] for text in sorted(written) if text in moving}
    for text, day in near.items():
        if text in kept and kept[text].unit != "day":
            is_last = (kept[text].days + 1) % DAYS_A_WEEK == 0  # a period's last day is one before a start
            other_edge = "first" if is_last else "last"
            kept[f"{other_edge} {text}"] = day
    return kept


def _day_of(written: str) -> date | None:
    """Of a month or a year, its first."""
    try:
        return date.fromisoformat(f"{written}-01-01"[:10])
    except ValueError:
        return None


def _start_around(start: date, unit: str, day: date) -> date:
    """The start of the period that ``day`` is in, of periods that follow each other from ``start``."""
    length = LENGTHS[unit]
    if length.days:
        return start + length * ((day - start).days // length.days)
    months = (day.year - start.year) * 12 + day.month - start.month - (day.day < start.day)
    return start + length * (months // (length.years * 12 + length.months))
