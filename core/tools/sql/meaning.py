"""What a value in an analysis is, and what arithmetic makes of it: money over money is a share, and so on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import reduce
from operator import or_

from ..kinds import Figure, Kind

# Seconds to years, and thousands.
UNIT_FACTORS = frozenset({3, 4, 7, 12, 24, 30, 30.4, 30.44, 52, 60, 360, 365, 365.25, 1000, 1440, 3600, 86400, 1e6})


class Type(Enum):
    UNKNOWN = auto()
    NUMBER = auto()
    TEXT = auto()
    DATE = auto()
    DATETIME = auto()
    DIGITS = auto()  # a part of a date, such as '03', which SQLite keeps as text
    PERIOD = auto()  # several parts, such as '2026-03'


class Aspect(Enum):
    """A way in which values may not belong in one sum."""

    SIGN = auto()
    UNIT = auto()
    CURRENCY = auto()
    CHILDREN = auto()
    WEIGHT = auto()
    REPEAT = auto()  # a join gives one record's amount several times


@dataclass(frozen=True)
class Origin:
    """A column of a loaded table, under the alias that one SELECT gives that table."""

    table: str
    column: str
    alias: str = ""
    select: int = 0


@dataclass(frozen=True)
class Risk:
    """A way in which a column's values may not add up, and the way by which they reach a SELECT.

    Without ``inner``, that SELECT reads the column's table. With it, the values come from the WITH or subquery
    that it calls ``alias``, or are the result of its own sum ``total``. Nodes are known by their ``id()``.
    """

    table: str
    column: str
    aspect: Aspect
    select: int = 0
    alias: str = ""
    inner: "Risk | None" = None
    total: int = 0
    may_repeat: bool = False  # it has passed a join

    @property
    def is_subtotal(self) -> bool:
        return bool(self.total or (self.inner and self.inner.is_subtotal))


@dataclass(frozen=True)
class Meaning:
    type: Type = Type.UNKNOWN
    kind: Kind | None = None  # none for a constant, an id or a date
    hundreds: int = 0  # how often it was multiplied by 100; a share in per cent has 1
    currencies: frozenset[str] = frozenset()
    constants: frozenset[float] = frozenset()  # the numbers that the SQL put into it
    has_data: bool = False
    origins: frozenset[Origin] = frozenset()
    risks: frozenset[Risk] = frozenset()
    is_flag: bool = False  # 0 or 1
    is_rate: bool = False
    is_month: bool = False  # its number, from 1 to 12
    has_either_sign: bool = False  # a debit is the other side's credit, and days until are days since
    is_prose: bool = False  # a text that people wrote, which can hold figures as a name cannot
    doubt: str = ""  # why it is no number to compute with
    is_unordered: bool = False  # figures that were left as text, in which 9 comes after 10

    @property
    def is_temporal(self) -> bool:
        return self.type in (Type.DATE, Type.DATETIME)

    @property
    def is_amount(self) -> bool:
        return self.kind in (Kind.AMOUNT, Kind.AMOUNT | Kind.SHARE)

    def without(self, *aspects: Aspect) -> "Meaning":
        return replace(self, risks=frozenset(risk for risk in self.risks if risk.aspect not in aspects))

    def figures(self, value: float, currencies: tuple[str, ...]) -> Iterator[Figure]:
        yield from self._figures(value, currencies)
        if self.has_either_sign:
            yield from (figure for figure in self._figures(-value, currencies) if figure.kind != Kind.SHARE)

    def _figures(self, value: float, currencies: tuple[str, ...]) -> Iterator[Figure]:
        if not self.has_data or not self.kind:
            return
        constants = tuple(sorted(self.constants))
        if self.kind == Kind.UNKNOWN:
            yield Figure(value, self.kind, constants=constants)
            return
        if self.kind & Kind.SHARE:
            yield Figure(value * 100.0 ** (1 - self.hundreds), Kind.SHARE, constants=constants)
            if self.hundreds:
                return
        elif self.hundreds > 0 and self.kind in (Kind.AMOUNT, Kind.COUNT):
            constants += (100,)  # it made no percentage
        # A ratio is also a plain number: 2.5 orders a customer.
        yield Figure(value, self.kind & Kind.BARE or Kind.NUMBER, currencies, constants=constants)


def constant(value: float) -> Meaning:
    return Meaning(Type.NUMBER, constants=frozenset({abs(value)} - {0}))


def merged(parts: Sequence[Meaning], type_: Type = Type.NUMBER) -> Meaning:
    """Made of all the parts, and of any of their kinds."""
    figures = [part for part in parts if part.kind]
    kinds = {part.kind for part in figures if part.kind}
    known = kinds - {Kind.UNKNOWN} or kinds
    return Meaning(
        type_,
        kind=reduce(or_, known) if known else None,
        hundreds=max((part.hundreds for part in figures), default=0),
        currencies=frozenset().union(*(part.currencies for part in parts)),
        constants=frozenset().union(*(part.constants for part in parts)),
        has_data=any(part.has_data for part in parts),
        origins=frozenset().union(*(part.origins for part in parts)),
        risks=frozenset().union(*(part.risks for part in parts)),
        is_rate=any(part.is_rate for part in parts),
        has_either_sign=any(part.has_either_sign for part in parts),
        is_prose=any(part.is_prose for part in parts),
        doubt=next((part.doubt for part in parts if part.doubt), ""),
        is_unordered=any(part.is_unordered for part in parts),
    )


def flag(parts: Sequence[Meaning]) -> Meaning:
    """A test. Its constants choose rows, and are no part of a figure."""
    return Meaning(Type.NUMBER, Kind.COUNT, has_data=any(part.has_data for part in parts), is_flag=True)


def one_of(parts: Sequence[Meaning], is_chosen_by_data: bool = False) -> Meaning:
    types = {part.type for part in parts} - {Type.UNKNOWN}
    if types == {Type.DATE, Type.DATETIME}:
        types = {Type.DATETIME}
    type_ = types.pop() if len(types) == 1 else Type.UNKNOWN
    result = merged(parts, type_)
    if result.has_data:
        return replace(result, is_flag=all(part.is_flag or not (part.kind or part.constants) for part in parts))
    if not is_chosen_by_data or type_ != Type.NUMBER:
        return replace(result, has_data=is_chosen_by_data)
    if result.constants <= {1} or result.constants == {100}:
        return replace(flag([]), has_data=True, hundreds=int(100 in result.constants))
    # A factor for each kind of row, as in a table of rates.
    return replace(result, kind=Kind.UNKNOWN, has_data=True, is_rate=True, constants=result.constants - {1})


def added(left: Meaning, right: Meaning) -> Meaning:
    def as_term(term: Meaning, other: Meaning) -> Meaning:
        if term.has_data or other.kind in (Kind.AMOUNT, Kind.COUNT):
            return term
        # The whole that a share is taken from, or the first day of a period.
        return replace(term, constants=term.constants - {1, 100 if other.hundreds or not other.has_data else 1})

    result = merged([as_term(left, right), as_term(right, left)])
    if left.has_data and right.has_data:
        # The SQL has set one subtotal against another, and so has given them their signs.
        netted = {risk for risk in result.risks if risk.aspect == Aspect.SIGN and risk.is_subtotal}
        return replace(result, risks=result.risks - netted)
    if not result.has_data and not result.constants:  # no way round the rule by 100 + 100
        return merged([left, right])
    return result


def multiplied(left: Meaning, right: Meaning) -> Meaning:
    if left.has_data != right.has_data:
        return _scaled(left, right, 1) if left.has_data else _scaled(right, left, 1)
    result = replace(merged([left, right]), hundreds=left.hundreds + right.hundreds)
    factors = [part for part in (left, right) if part.kind != Kind.SHARE and not part.is_flag]
    if amounts := [part for part in factors if part.is_amount]:
        result = replace(result, kind=amounts[0].kind)
    elif len(factors) == 1:
        result = replace(result, kind=factors[0].kind)
    elif Kind.UNKNOWN in (left.kind, right.kind):
        result = replace(result, kind=Kind.UNKNOWN)
    # A price or a factor takes a quantity out of its unit, and a share that is multiplied has its weight.
    result = result.without(Aspect.WEIGHT) if len(factors) < 2 else result.without(Aspect.WEIGHT, Aspect.UNIT)
    return _converted(result) if result.is_rate else result


def divided(left: Meaning, right: Meaning) -> Meaning:
    if left.has_data and not right.has_data:
        return _scaled(left, right, -1)
    result = replace(merged([left, right]), hundreds=left.hundreds - right.hundreds).without(Aspect.UNIT)
    if right.is_rate:
        return _converted(replace(result, kind=left.kind))
    if not left.has_data:
        return replace(result, kind=Kind.UNKNOWN if right.has_data else None)
    if left.is_amount and right.kind == Kind.UNKNOWN:
        return replace(result, kind=Kind.AMOUNT | Kind.SHARE)
    if left.is_amount != right.is_amount and left.kind != Kind.UNKNOWN:
        return replace(result, kind=Kind.AMOUNT if left.is_amount else Kind.QUANTITY)
    if left.kind == Kind.UNKNOWN or right.kind == Kind.SHARE:
        return replace(result, kind=left.kind)
    return replace(result, kind=Kind.SHARE, risks=frozenset())


def averaged(values: Meaning) -> Meaning:
    if values.is_flag:
        return replace(values, kind=Kind.SHARE, is_flag=False)
    return replace(values, kind=Kind.NUMBER) if values.kind == Kind.COUNT else values


def _scaled(values: Meaning, factor: Meaning, power: int) -> Meaning:
    # An amount a month is a twelfth of that a year, but no unit makes twelve times as much of it.
    has_unit = power < 0 or values.kind not in (Kind.AMOUNT, Kind.COUNT)
    invented = factor.constants - {1, 100} - (UNIT_FACTORS if has_unit else frozenset())
    result = replace(
        values,
        type=Type.NUMBER,
        hundreds=values.hundreds + power * (100 in factor.constants),
        constants=values.constants | invented,
    )
    if values.kind and power < 0 and factor.constants - {1, 100}:
        # The divisor may be a total that an earlier query gave.
        kind = Kind.NUMBER if values.kind == Kind.COUNT else values.kind
        result = replace(result, kind=kind | Kind.SHARE)
    elif values.kind and invented and values.kind != Kind.SHARE:  # the factor may be a price
        result = replace(result, kind=values.kind | Kind.AMOUNT)
    # Such a factor may be a rate of exchange.
    return replace(result, currencies=frozenset(), is_flag=False) if invented else result


def _converted(amount: Meaning) -> Meaning:
    return replace(amount, currencies=frozenset(), is_rate=False).without(Aspect.CURRENCY, Aspect.UNIT)
