"""The filter that finds a group's rows again, for a bar of a chart or the source of a ranking."""

from datetime import date
from typing import Any

from odoo.fields import Domain

from ....core.flow import Json
from ....core.schema import NUMERIC
from ....core.tools.grouping import LENGTHS, Term, start_of
from .groups import Groups
from .rows import MAX_COMPUTED_ROWS


class GroupFilters:
    def __init__(self, query: Groups, groups: list[Json]) -> None:
        """``groups`` are all that were fetched."""
        self.rows = query.rows
        # A currency that all the groups share tells none from another, and often cannot be searched.
        added = [term for term in query.keys if term not in query.asked]
        self.keys = query.asked + [term for term in added if len({str(group[term.key]) for group in groups}) > 1]

    def of(self, group: Json) -> Domain | None:
        conditions = []
        for term in self.keys:
            if (condition := self._condition(term, group[term.key])) is None:
                return None
            conditions.append(condition)
        domain = Domain.AND(conditions)
        if not self.rows.computed(domain):
            return domain
        stored = Domain.AND(one for one in conditions if not self.rows.computed(one))
        within = Domain(self.rows.domain, internal=True) & stored
        candidates = self.rows.records.search(within, limit=MAX_COMPUTED_ROWS + 1)
        if len(candidates) > MAX_COMPUTED_ROWS:
            return None
        return Domain("id", "in", candidates.filtered_domain(domain).ids)

    def of_any(self, groups: list[Json]) -> Domain | None:
        domains = [self.of(group) for group in groups]
        return None if any(domain is None for domain in domains) else Domain.OR(domains)

    def _condition(self, term: Term, value: Any) -> Domain | None:
        name, field = term.path.name, term.path.field
        if value is None or value is False:
            # Negated, so that it also finds the rows whose path ends early, at an empty link.
            return ~Domain(name, "!=", False)
        if isinstance(value, list):
            return Domain(name, "in", value[:1])
        if term.suffix:
            start = start_of(str(value), term.suffix)
            end = start + LENGTHS[term.suffix]
            return Domain(name, ">=", self._moment(term, start)) & Domain(name, "<", self._moment(term, end))
        if field.is_fraction:
            return Domain(name, ">", (value - 1e-6) / 100) & Domain(name, "<", (value + 1e-6) / 100)
        is_altered = field.type not in NUMERIC and any(mark in str(value) for mark in ("…", "[hidden]"))
        return None if is_altered else Domain(name, "=", value)

    def _moment(self, term: Term, day: date) -> str:
        if term.path.field.type == "date":
            return str(day)
        return self.rows.access.read_moment(term.path.field, f"{day} 00:00")
