"""The one judge of whether values belong in one sum. A table's total, an aggregate and an analysis all ask it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache

from odoo.fields import Domain

from ....core.paths import Path
from ....core.schema import FieldInfo
from ....core.tools.sql.guards import Terms
from ....core.tools.sql.meaning import Aspect
from .rows import Rows


@dataclass(frozen=True)
class Hazard:
    """Why a plain sum of all the rows would be wrong. A sum of some of them is wrong if it ``holds_for`` them."""

    advice: str
    holds_for: Callable[[Terms], bool]


def aspects_of(field: FieldInfo) -> list[Aspect]:
    """The ways in which the field's values can differ, whatever the rows."""
    aspects = {
        Aspect.SIGN: field.signed_twin or field.hint.negative_if,
        Aspect.UNIT: field.unit_field,
        Aspect.CHILDREN: field.hint.includes_children,
        Aspect.WEIGHT: field.hint.ratio,
    }
    return [aspect for aspect, applies in aspects.items() if applies]


def differ(keys: Mapping[int, object]) -> Callable[[Terms], bool]:
    """``keys`` has each record's unit or currency."""
    return lambda terms: len({keys[id_] for id_, _value in terms if id_ in keys}) > 1


class Sums:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.records = rows.records
        self.domain = Domain(rows.domain, internal=True)
        self._has = cache(self._has_hazard)

    def adds_up(self, field: FieldInfo) -> bool:
        """Whether the field has a plain total over all the rows, for each currency."""
        return not field.is_share and not any(self.has(field, aspect) for aspect in aspects_of(field))

    def has(self, field: FieldInfo, aspect: Aspect) -> bool:
        return aspect in aspects_of(field) and self._has(field.name, aspect)

    def advice(self, field: FieldInfo, aspect: Aspect) -> str:
        name, hint = field.name, field.hint
        if aspect == Aspect.SIGN:
            way = f"For a net figure use {field.signed_twin}." if self.twin(field) else hint.note
            return f"{name} is positive for refunds and bills too, and these rows go both ways. {way}"
        if aspect == Aspect.UNIT:
            way = hint.in_product_unit or f"a group for each {field.unit_field}"
            return f"{name} is in several units. Use {way}."
        if aspect == Aspect.CHILDREN:
            return f"{name} of a record covers those under it. odoo_aggregate can count each once."
        part, whole = hint.ratio or ("", "")
        return f"{name} is a share of each row's own {whole}. For several rows it is 100 * sum({part}) / sum({whole})."

    def hazard(self, field: FieldInfo, aspect: Aspect) -> Hazard | None:
        if not self.has(field, aspect):
            return None
        tests = {
            Aspect.SIGN: self._test_signs,
            Aspect.UNIT: lambda field: differ(self._by_id(str(field.unit_field))),
            Aspect.CHILDREN: self._test_children,
            Aspect.WEIGHT: lambda field: lambda terms: len(terms) > 1,
        }
        return Hazard(self.advice(field, aspect), tests[aspect](field))

    def twin(self, field: FieldInfo, keeps_currency: bool = False) -> FieldInfo | None:
        """The field with the same value, but negative where money goes out."""
        fields = self.rows.model.fields
        in_currency = fields.get(f"{field.name}_in_currency_signed") if keeps_currency else None
        return in_currency or fields.get(field.signed_twin or "")

    def is_all_bought(self) -> bool:
        """Whether the rows are all on the vendors' side, where a bill counts up and its refund down."""
        conditions = [field.hint.is_bought_if for field in self.rows.model.fields.values()]
        return any(condition and not self._any(self.domain & ~Domain(*condition)) for condition in conditions)

    def unit(self, field: FieldInfo) -> Path | None:
        return self.rows.groupable(field.unit_field) if field.unit_field else None

    def covered(self, ids: Collection[int], link: str) -> set[int]:
        """Those of the records that have another of them above."""
        among = set(ids)
        return {id_ for id_, above in self._ancestors(ids, link).items() if above & among}

    def _has_hazard(self, name: str, aspect: Aspect) -> bool:
        field = self.rows.model.fields[name]
        if aspect == Aspect.SIGN:
            outgoing = self._outgoing(field)
            counted = self.domain & Domain(name, "!=", 0) if field.searchable else self.domain
            return outgoing is not None and self._any(counted & outgoing) and self._any(counted & ~outgoing)
        if aspect == Aspect.UNIT:
            if not (unit := self.unit(field)):
                return False
            domain = self.domain & Domain(unit.name, "!=", False)
            if field.stored:
                domain &= Domain(name, "!=", 0)
            return len(self.records._read_group(domain, [unit.name], limit=2)) > 1
        if aspect == Aspect.CHILDREN:
            return bool(self.covered(self.records.search(self.domain).ids, str(field.hint.includes_children)))
        return True

    def _outgoing(self, field: FieldInfo) -> Domain | None:
        """The rows whose value counts against the others."""
        condition = field.hint.negative_if or (str(field.signed_twin), "<", 0)
        return Domain(*condition) if self.rows.groupable(condition[0]) else None

    def _test_signs(self, field: FieldInfo) -> Callable[[Terms], bool]:
        negative = set(self.records.search(self.domain & self._outgoing(field)).ids)
        if field.hint.negative_if and field.searchable:
            negative ^= set(self.records.search(self.domain & Domain(field.name, "<", 0)).ids)
        # SQL that gives the refunds their minus itself is right.
        return lambda terms: len({(id_ in negative) == (value < 0) for id_, value in terms}) > 1

    def _test_children(self, field: FieldInfo) -> Callable[[Terms], bool]:
        ancestors = self._ancestors(self.records.search(self.domain).ids, str(field.hint.includes_children))

        def is_counted_twice(terms: Terms) -> bool:
            ids = {id_ for id_, _value in terms}
            return any(ancestors[id_] & ids for id_ in ids)

        return is_counted_twice

    def _ancestors(self, ids: Collection[int], link: str) -> dict[int, set[int]]:
        ancestors: dict[int, set[int]] = {}
        # sudo: the chain of parents may lead through one that the user cannot read; only its id is used
        for record in self.records.sudo().with_context(prefetch_fields=False).browse(ids):
            above, found = record[link], ancestors.setdefault(record.id, set())
            while above and above.id not in found:
                found.add(above.id)
                above = above[link]
        return ancestors

    def _by_id(self, path: str) -> dict[int, object]:
        groups = self.records._read_group(self.domain, [path], ["id:array_agg"])
        return {id_: key for key, ids in groups if key for id_ in ids}

    def _any(self, domain: Domain) -> bool:
        return bool(self.records.search_count(domain, limit=1))
