"""A measure's value, wherever the database's own aggregate would not be the right one."""

import math
from collections import defaultdict
from typing import Any

from odoo import models

from ....core.schema import NUMERIC, FieldInfo
from ....core.tools.grouping import CONVERTED_SUM, COUNT, FUNCTIONS, Term
from ...location.records.properties import value_of
from .rates import Rates
from .sums import Sums

_COMPARING = ("avg", "min", "max")


class Measures:
    """An empty number counts as 0, as Odoo shows it. Only a report leaves one empty on purpose, to have it left out."""

    def __init__(self, sums: Sums) -> None:
        self.sums = sums
        self.rows = sums.rows
        self.records = sums.records
        self.differ_from_odoo = False  # its graph would show other figures
        self.negated: set[str] = set()  # the measures whose sign is turned
        self._rates: dict[str, Rates] = {}

    def by_group(self, term: Term, keys: list[str]) -> dict[tuple, Any] | None:
        """None where the database's aggregate will do."""
        field = term.path.field
        if term.suffix == CONVERTED_SUM:
            found = self._converted(field, keys)
        elif term.suffix == "avg" and field.hint.ratio:
            groups = self._read(keys, [], [f"{name}:sum" for name in field.hint.ratio])
            found = {key: part / whole if whole else None for key, (part, whole) in groups}
        elif term.suffix in _COMPARING and self.review_empty(field) and self.records._auto:
            groups = self._read(keys, [], [term.spec, f"{field.name}:count", COUNT])
            found = {key: _with_zeros(str(term.suffix), *values) for key, values in groups}
        else:
            found = None
        if term.spec in self.negated:
            if found is None:
                spec = term.spec.replace(CONVERTED_SUM, "sum")
                found = {key: value for key, (value,) in self._read(keys, [], [spec])}
            found = {key: value and -value for key, value in found.items()}
        self.differ_from_odoo |= found is not None
        return found

    def of_records(self, members: list[models.BaseModel], term: Term) -> Any:
        value = self._of_records(members, term)
        return -value if value and term.spec in self.negated else value

    def _of_records(self, members: list[models.BaseModel], term: Term) -> Any:
        field = term.path.field
        if term.suffix == "sum" and (link := field.hint.includes_children):
            covered = self.sums.covered([record.id for record in members], link)
            members = [record for record in members if record.id not in covered]
        if term.suffix == CONVERTED_SUM:
            rates = self._rates_for(field)
            return math.fsum(one[field.name] * rates.factor(*(_at(one, p) for p in rates.paths)) for one in members)
        if term.suffix == "avg" and field.hint.ratio:
            part, whole = (math.fsum(record[name] for record in members) for name in field.hint.ratio)
            return part / whole if whole else None
        values = [number_of(one, field) if field.type in NUMERIC else value_of(one, field) for one in members]
        return FUNCTIONS[str(term.suffix)]([value for value in values if is_set(value)])

    def review_empty(self, field: FieldInfo) -> bool:
        """Whether the field is empty in some rows. The source then says what became of them."""
        if field.type not in NUMERIC or not field.stored or not field.groupable or field.is_property:
            return False
        [(filled, count)] = self.records._read_group(self.rows.domain, [], [f"{field.name}:count", COUNT])
        if filled == count:
            return False
        env = self.records.env
        if self.records._auto:
            note, caution = "counts as 0", env._("Where %s is empty, it counts as 0.", field.label)
        else:
            note, caution = "is left out", env._("Rows in which %s is empty are left out of its average.", field.label)
        self.rows.remarks.add(f"An empty {field.name} {note}.", caution)
        return True

    def _converted(self, field: FieldInfo, keys: list[str]) -> dict[tuple, Any] | None:
        rates, totals = self._rates_for(field), defaultdict(float)  # type: ignore[var-annotated]
        is_foreign = False
        for key, (*conversion, amount) in self._read(keys, rates.paths, [f"{field.name}:sum"]):
            totals[key] += (amount or 0) * rates.factor(*conversion)
            is_foreign |= conversion[0] != rates.own
        return totals if is_foreign else None

    def _rates_for(self, field: FieldInfo) -> Rates:
        if field.name not in self._rates:
            self._rates[field.name] = Rates(self.rows, field)
        return self._rates[field.name]

    def _read(self, keys: list[str], finer: list[str], aggregates: list[str]) -> list[tuple[tuple, tuple]]:
        """Each group's key, and then its values of ``finer`` and of the aggregates."""
        specs = list(dict.fromkeys([*keys, *finer]))
        return [
            (row[: len(keys)], (*(row[specs.index(spec)] for spec in finer), *row[len(specs) :]))
            for row in self.records._read_group(self.rows.domain, specs, aggregates)
        ]


def number_of(record: models.BaseModel, field: FieldInfo) -> Any:
    value = value_of(record, field)
    if value or record._auto or not field.stored or field.is_property:
        return value
    # The ORM gives 0 for NULL, but its cache still tells the two apart.
    return record.env.cache.get(record, record._fields[field.name], None)


def is_set(value: Any) -> bool:
    return bool(value) or (value == 0 and value is not False)


def _at(record: models.BaseModel, path: str) -> Any:
    for name in path.split("."):
        record = record[name]
    return record


def _with_zeros(function: str, value: float, filled: int, count: int) -> float | None:
    if filled == count:
        return value
    if function == "avg":
        return (value or 0) * filled / count
    return FUNCTIONS[function]([value or 0, 0])
