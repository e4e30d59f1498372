"""Which days in a query stand for "this month" or "30 days ago", and what they are on a later day.

A model writes such days out, and so does Odoo's date filter. Only the question tells them from "in December".
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from ..chat.sql import language
from ..chat.sql.question import Question
from ..tools.grouping import LENGTHS, bucket_start

# In JSON or SQL: a text that starts with a day or is a month, or a year as SQL's strftime is compared with it.
_WRITTEN = re.compile(r"""(?<=["'])\d{4}-\d\d(?:-\d\d|(?=[%'"\\]))|(?<=')\d{4}(?=')""")
_NAMES_A_DATE = re.compile(r"\b(19|20)\d\d\b|\b\d\d?[./]\d\d?\b|\b[QT][1-4]\b")
MAX_DISTANCE = 1000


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
    return set(_WRITTEN.findall(text))


def moved(text: str, moving: Mapping[str, Sequence], today: date) -> str:
    def replace(match: re.Match) -> str:
        written = match[0]
        return str(MovingDay(*moving[written]).on(today))[: len(written)] if written in moving else written

    return _WRITTEN.sub(replace, text)


class Calendar:
    """The day on which a question was asked. ``year_starts`` has that of the fiscal year too, for a report."""

    def __init__(self, today: date, week_start: int, languages: list[str], year_starts: Sequence[date] = ()) -> None:
        self.today, self.week_start, self.languages = today, week_start, languages
        self.year_starts = list(dict.fromkeys([*year_starts, bucket_start(today, "year", week_start)]))

    def moving_in(self, text: str, questions: Sequence[str] = ()) -> dict[str, MovingDay]:
        """``questions`` are the newest first: "and by customer?" keeps the period of the one before.

        Without any, ``text`` is a screen's filter.
        """
        written = written_in(text)
        asked = list(map(Question, questions or [""]))
        question = next(filter(self._speaks_of_time, asked), asked[0])
        moving = self._of_lengths(question) | self._of_periods(self._named_periods(question))
        if not moving and not self._names_a_date(question):
            moving = self._of_periods(self._implied_periods(written, is_asked=bool(questions)))
        if self._is_today_meant(question, written - moving.keys()):
            near = [MovingDay("day", str(self.today), days=days) for days in (-1, 0, 1)]
            moving = {str(day.on(self.today)): day for day in near} | moving
        if not questions and written - moving.keys():  # of several months in a filter, none moves away from the rest
            return {}
        return {day: moving[day] for day in sorted(written) if day in moving}

    def _languages_of(self, question: Question) -> list[str]:
        return list(dict.fromkeys([language.ENGLISH, *self.languages, language.language_of(question.text)]))

    def _speaks_of_time(self, question: Question) -> bool:
        return bool(self._named_periods(question) or self._of_lengths(question) or self._names_a_date(question))

    def _names_a_date(self, question: Question) -> bool:
        return bool(_NAMES_A_DATE.search(question.text) or language.months(question, self._languages_of(question)))

    def _is_today_meant(self, question: Question, fixed: set[str]) -> bool:
        """Beside a fixed start it may be the end of "in December", and alone it may be the day that was named."""
        if self._names_a_date(question):
            said = {value for number in language.numbers(question, []) for value in number.values}
            return (self.today + timedelta(1)).day != 1 and self.today.day not in said and len(fixed) > 1
        return True

    def _named_periods(self, question: Question) -> list[Period]:
        periods = []
        for named in language.periods(question, self._languages_of(question), self.today, self.week_start):
            unit = next(unit for unit in LENGTHS if named.first + LENGTHS[unit] > named.last)
            if unit == "year":
                distance = relativedelta(years=named.first.year - self.today.year)
                periods += [Period(unit, start + distance) for start in self.year_starts]
            else:
                periods.append(Period(unit, named.first))
        return periods

    def _implied_periods(self, written: set[str], is_asked: bool) -> list[Period]:
        """For words such as "YTD". Where several periods start on one day, the query's end tells which is meant."""
        today, week_start = self.today, self.week_start
        current = [Period(unit, bucket_start(today, unit, week_start)) for unit in ("month", "quarter")]
        current += [Period("year", start) for start in self.year_starts]
        # In a filter, an earlier period was chosen by its name.
        earlier = [Period(unit, first - LENGTHS[unit]) for unit, first in current if is_asked and unit != "quarter"]
        started = [period for period in (*current, *earlier) if str(period.first) in written]
        ended = [one for one in started if {str(one.following), str(one.following - timedelta(1))} & written]
        return ended or [period for period in started if period in current]

    def _of_periods(self, periods: list[Period]) -> dict[str, MovingDay]:
        moving = {}
        # Of two that end on one day, the longer one wins: it loses no row of the other.
        for period in sorted(periods, key=lambda period: self.today + LENGTHS[period.unit]):
            if all(other.unit == period.unit for other in periods if other.first == period.first):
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


def _start_around(start: date, unit: str, day: date) -> date:
    """The start of the period that ``day`` is in, of periods that follow each other from ``start``."""
    length = LENGTHS[unit]
    if length.days:
        return start + length * ((day - start).days // length.days)
    months = (day.year - start.year) * 12 + day.month - start.month - (day.day < start.day)
    return start + length * (months // (length.years * 12 + length.months))
