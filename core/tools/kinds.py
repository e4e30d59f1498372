"""What a number is a number of. A figure supports only a figure of its own kind."""

from dataclasses import dataclass
from enum import IntFlag

from ..schema import FieldInfo

_OF_SHARES = frozenset({"percent", "percentage", "pct", "rate", "ratio", "share", "discount"})
_OF_QUANTITIES = frozenset({"qty", "quantity", "weight", "volume", "hours", "day", "days", "duration", "delay"})
_OF_AMOUNTS = frozenset({"price", "cost", "credit", "revenue"})


class Kind(IntFlag):
    """Where a number could be one of several kinds, it has each of them."""

    COUNT = 1
    AMOUNT = 2
    QUANTITY = 4
    SHARE = 8  # in per cent
    NUMBER = COUNT | QUANTITY
    BARE = COUNT | AMOUNT | QUANTITY  # as people type it, with nothing around it
    UNKNOWN = COUNT | AMOUNT | QUANTITY | SHARE


@dataclass(frozen=True)
class Figure:
    value: float
    kind: Kind = Kind.UNKNOWN
    currencies: tuple[str, ...] = ()  # the codes of which an amount has one; none where that is not known
    of: str = ""  # what a count counts, if it holds only for a sentence that says so
    constants: tuple[float, ...] = ()  # numbers that the model put into it, and that need support themselves

    @classmethod
    def load(cls, stored: "Figure | list | float") -> "Figure":
        """A plain number, as an addon's tool may give, is of no known kind."""
        if isinstance(stored, Figure):
            return stored
        if not isinstance(stored, list):
            return cls(float(stored))
        value, kind, currencies, of, constants = stored
        return cls(value, Kind(kind), tuple(currencies), of, tuple(constants))

    def as_json(self) -> list:
        return [self.value, int(self.kind), list(self.currencies), self.of, list(self.constants)]


def kind_of(field: FieldInfo) -> Kind:
    if field.is_share:
        return Kind.SHARE
    if field.type == "monetary" or field.currency_field or field.hint.currency:
        return Kind.AMOUNT
    if field.unit_field:
        return Kind.QUANTITY
    if field.type == "integer":
        return Kind.COUNT if field.name.endswith("_count") else Kind.NUMBER
    # Odoo keeps some prices and percentages in plain floats too, and only the name tells.
    words = set(field.name.split("_"))
    if words & _OF_SHARES:
        return Kind.UNKNOWN
    if words & _OF_AMOUNTS:
        return Kind.AMOUNT
    return Kind.QUANTITY if words & _OF_QUANTITIES else Kind.UNKNOWN
