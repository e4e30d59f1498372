"""A report's figures, before names and formats are put to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .kinds import Kind


@dataclass(frozen=True)
class Measure:
    """A column of figures. Its ``domain`` narrows the sheet's to the rows behind them."""

    label: str
    domain: Sequence = ()
    kind: Kind = Kind.AMOUNT


@dataclass(slots=True)
class Line:
    key: tuple  # the same in two periods, and the order of the lines unless they are ranked
    labels: Sequence[Any]  # for each heading a text, a date or a record
    values: Sequence[float | None]  # one for each measure
    domain: Sequence = ()  # narrows the sheet's to this line's rows
    is_sum: bool = False  # of lines above it


@dataclass
class Sheet:
    """The last measure is the main one: lines are ranked and periods are compared by it."""

    model: str
    domain: Sequence
    headings: list[str]
    measures: list[Measure]
    lines: list[Line]
    total: Line | None = None
    is_ranked: bool = False
    cautions: list[str] = field(default_factory=list)

    def ordered(self) -> list[Line]:
        if self.is_ranked:
            return sorted(self.lines, key=lambda line: (-(line.values[-1] or 0), line.key))
        return sorted(self.lines, key=lambda line: line.key)


@dataclass(frozen=True)
class Entry:
    """A line as it is shown, with the domain that opens each figure, or None where no rows stand behind it."""

    line: Line
    values: Sequence[float | None]
    domains: Sequence[Sequence | None]

    @classmethod
    def of(cls, line: Line) -> "Entry":
        return cls(line, line.values, [line.domain] * len(line.values))

    @classmethod
    def compared(cls, now: Line | None, then: Line | None) -> "Entry":
        """The main figure of both periods, the change, and the change in per cent."""
        line = now or then
        assert line
        first, second = ((one.values[-1] or 0) if one else 0 for one in (now, then))
        share = round(100 * (first - second) / abs(second), 1) if second else None
        domains = [now.domain if now else None, then.domain if then else None, None, None]
        return cls(line, [first, second, first - second, share], domains)


def compare(now: Sheet, then: Sheet) -> list[Entry]:
    """A line that only one period has counts as 0 in the other."""
    first, second = ({line.key: line for line in sheet.lines} for sheet in (now, then))
    entries = [Entry.compared(first.get(key), second.get(key)) for key in sorted(first.keys() | second.keys())]
    if now.is_ranked:
        entries.sort(key=lambda entry: -(entry.values[0] or 0))
    return entries
