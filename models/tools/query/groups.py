from collections import defaultdict
from dataclasses import replace
from itertools import product
from operator import itemgetter
from typing import Any

import pytz

from odoo import fields
from odoo.tools import get_lang

from ....core.flow import Json, ToolError
from ....core.paths import Path
from ....core.schema import TO_MANY
from ....core.tools.arguments import AggregateArguments
from ....core.tools.deadline import checkpoint
from ....core.tools.grouping import (
    CONVERTED_SUM,
    COUNT,
    FUNCTIONS,
    Term,
    bucket_label,
    bucket_start,
    parse_group,
    parse_measure,
    parse_order,
    sort_rows,
)
from ....core.tools.hints import COMPANY_CURRENCY
from ...location.records.properties import value_of
from ...location.records.reader import Reader
from .rows import Rows
from .sums import Sums

_COUNT_NAMES = (COUNT, "count", "count(*)", "__count:count", "__count:sum")


class Groups:
    """A grouped query. Amounts come apart by currency and quantities by unit, so that no sum mixes two."""

    def __init__(self, rows: Rows, reader: Reader, arguments: AggregateArguments) -> None:
        self.rows = rows
        self.reader = reader
        schemas, model = rows.access.schema, rows.model
        wanted = [text for text in dict.fromkeys(arguments.measures) if text.strip().lower() not in _COUNT_NAMES]
        self.measures = [parse_measure(schemas, model, text) for text in wanted]
        self.asked = [parse_group(schemas, model, text) for text in dict.fromkeys(arguments.group_by)]
        self.is_total = not self.asked
        self.sums = Sums(rows)
        self.measures = [self._in_one_unit(term) for term in self.measures]
        self.rates = self._rates()
        amounts = [term for term in self.measures + self.asked if term.is_amount]
        self.currencies = list(dict.fromkeys(str(term.path.currency) for term in amounts))
        added = [name for name in self.currencies if name not in [term.spec for term in self.asked]]
        self.keys = self.asked + [parse_group(schemas, model, name) for name in added]
        self.specs = [*(term.spec for term in self.keys + self.measures), COUNT]
        self.order = [(self._column(name), descending) for name, descending in parse_order(arguments.order)]
        if len(set(self.specs)) < len(self.specs):
            raise ToolError("A group or measure is given twice.")

    def fetch(self, limit: int) -> list[Json]:
        computed = [term for term in self.keys + self.measures if not self._is_stored(term)]
        tuples = self._from_python(computed[0])[:limit] if computed else self._from_database(limit)
        if not tuples and not self.asked:
            tuples = [(*[None] * (len(self.specs) - 1), 0)]
        return [self._show(values) for values in tuples]

    def review(self, groups: list[Json]) -> None:
        add, env = self.rows.remarks.add, self.sums.env
        if any(len({str(group.get(name)) for group in groups}) > 1 for name in self.currencies):
            add(
                "The amounts are in several currencies. Report each apart; never add or rank them together. "
                f"For one figure, use :{CONVERTED_SUM}."
            )
        if any(term.path.is_many for term in self.asked):
            add(
                "A record counts in each of its groups, so the groups do not add up to the total.",
                env._("A record can count in several groups."),
            )
        for term in self.measures:
            if term.suffix in ("sum", "avg", CONVERTED_SUM):
                self.sums.check_sign(term.path.field, [key.path.name for key in self.asked])
            if term.suffix == "sum" and term.path.field.hint.includes_children:
                add(f"{term.path.name} of a record covers those under it, so in a group these were not added again.")
        for term in self.asked:
            self._review_contacts(term, groups)

    def _review_contacts(self, term: Term, groups: list[Json]) -> None:
        field = term.path.field
        if field.relation != "res.partner" or field.type != "many2one" or self.rows.model.name == "res.partner":
            return
        if field.name == "commercial_partner_id" or not self.rows.access.schema("res.partner"):
            return
        ids = [group[term.key][0] for group in groups if group[term.key]]
        partners = self.sums.env["res.partner"].with_context(active_test=False)
        companies = partners._read_group([("id", "in", ids)], ["commercial_partner_id"], having=[("__count", ">", 1)])
        if companies:
            self.rows.remarks.add(
                f"A company is split among its contacts. For whole companies, group by {term.path.name}"
                ".commercial_partner_id.",
                self.sums.env._("A company and its contacts are listed apart."),
            )

    def _in_one_unit(self, term: Term) -> Term:
        """Ten units and five dozen are not fifteen: use the converted twin if there is one, or group by unit."""
        field = term.path.field
        if term.suffix in ("count", "count_distinct") or not (unit := self.sums.mixed_unit(field)):
            return term
        twin = self.rows.model.fields.get(field.hint.in_product_unit or "")
        if twin and twin.name not in [other.path.name for other in self.measures]:
            self.rows.remarks.add(f"{field.name} is in several units, so it was converted to each product's unit.")
            return self._in_one_unit(replace(term, path=Path((twin,))))
        if unit.name not in [key.path.name for key in self.asked]:
            self.asked.append(Term(unit.name, unit))
            self.rows.remarks.add(
                f"{field.name} comes apart for each {unit.name}, as its units differ. Never add them."
            )
        return term

    def _rates(self) -> dict[int, float]:
        names = {str(term.path.currency) for term in self.measures if term.suffix == CONVERTED_SUM}
        currencies = self.sums.env["res.currency"]
        for name in names:
            if self.rows.model.fields[name].groupable:
                currencies = currencies.union(
                    *(row[0] for row in self.rows.records._read_group(self.rows.domain, [name]))
                )
            else:
                currencies |= self.rows.load(name)[name]
        return self.sums.rates(currencies) if names else {}

    def _is_stored(self, term: Term) -> bool:
        *links, field = term.path.steps
        if term.suffix == CONVERTED_SUM:
            currency = self.rows.model.fields[str(field.currency_field)]
            if field.type != "monetary" or not currency.groupable:
                return False
        if term.suffix == "sum" and field.hint.includes_children:
            return False
        if not all(self.rows.access.open_documents(str(step.relation)).is_true() for step in links if step.stored):
            return False  # the database would look into hidden documents too
        is_reached = all(step.groupable and step.type == "many2one" for step in links)
        return is_reached and field.groupable and field.type != "one2many"

    def _column(self, name: str) -> int:
        terms = self.keys + self.measures
        if name.lower() in _COUNT_NAMES:
            return len(terms)
        exact = [index for index, term in enumerate(terms) if name in (term.key, term.spec)]
        found = exact or [
            index for index, term in enumerate(terms) if name in (term.path.name, term.key.partition(":")[0])
        ]
        if len(found) != 1:
            raise ToolError(f"Cannot order by {name}. Use one of: {', '.join(self.specs)}.")
        return found[0]

    def _from_database(self, limit: int) -> list[tuple]:
        size = len(self.keys)
        order = [
            f"{self.specs[column]} {'desc' if descending else 'asc'} nulls last" for column, descending in self.order
        ]
        tuples = self.rows.records._read_group(
            self.rows.domain, self.specs[:size], self.specs[size:], limit=limit, order=", ".join(order) or None
        )
        if not self.rates:
            return tuples
        # Odoo converts to the unit that rates are stated in, which need not be the company's currency.
        company = self.sums.env.company
        [own_rate] = company.currency_id._get_rates(company, fields.Date.context_today(company)).values()
        factors = [own_rate if spec.endswith(f":{CONVERTED_SUM}") else None for spec in self.specs]
        return [
            tuple(value * factor if factor and value else value for value, factor in zip(row, factors, strict=True))
            for row in tuples
        ]

    def _from_python(self, computed: Term) -> list[tuple]:
        records = self.rows.load(computed.path.name)
        columns = [
            [self._keys(holders, term) for holders in self.reader.reach(records, term.path)] for term in self.keys
        ]
        members = defaultdict(list)
        for record, *choices in zip(records, *columns, strict=True):
            checkpoint()
            for key in product(*choices):
                members[key].append(record)
        tuples = [
            (*key, *(self._measure(group, term) for term in self.measures), len(group))
            for key, group in members.items()
        ]
        order = self.order or [(column, False) for column in range(len(self.keys))]
        return sort_rows(tuples, [(lambda row, get=itemgetter(i): sortable(get(row)), down) for i, down in order])

    def _keys(self, holders: list, term: Term) -> list:
        values = [value_of(holder, term.path.field) for holder in holders if holder]
        if term.path.field.type in TO_MANY:
            values = [record for records in values for record in records]
        elif term.path.field.is_property:
            values = [key for value in values for key in (value if isinstance(value, list) else [value])]
        if term.suffix:
            env = self.rows.records.env
            if term.path.field.type == "datetime":
                values = [value and pytz.utc.localize(value).astimezone(env.tz) for value in values]
            values = [value and bucket_start(value, term.suffix, int(get_lang(env).week_start)) for value in values]
        return list(dict.fromkeys(value if _is_set(value) else False for value in values)) or [False]

    def _show(self, values: tuple) -> Json:
        group: Json = {}
        for term, value in zip(self.keys, values, strict=False):
            if term.suffix:
                group[term.key] = bucket_label(value, term.suffix) if value else None
            else:
                value = value.id if term.path.field.name == "id" and hasattr(value, "id") else value
                group[term.key] = self.reader.show(term.key, term.path.field, value)
        for term, value in zip(self.measures, values[len(self.keys) :], strict=False):
            if term.suffix in ("count", "count_distinct"):
                group[term.key] = value or 0
            else:
                group[term.key] = self.reader.show(
                    term.key, term.path.field, value or 0 if term.suffix in ("sum", CONVERTED_SUM) else value
                )
        if any(term.currency_key == COMPANY_CURRENCY for term in self.measures + self.asked):
            group[COMPANY_CURRENCY] = self.reader.link(self.sums.env.company.currency_id)
        return {**group, COUNT: values[-1]}

    def _measure(self, records: list, term: Term) -> Any:
        field = term.path.field
        if term.suffix == "sum" and (parent := field.hint.includes_children):
            records = _without_descendants(records, parent)
        if term.suffix == CONVERTED_SUM:
            pairs = [(record[field.name], record[field.currency_field].id) for record in records]
            return FUNCTIONS["sum"]([amount * self.rates.get(currency, 1) for amount, currency in pairs])
        values = [value_of(record, field) for record in records]
        return FUNCTIONS[str(term.suffix)]([value for value in values if _is_set(value)])


def sortable(value: Any) -> Any:
    if not _is_set(value):
        return None
    if hasattr(value, "_ids"):
        return value.id
    return value.casefold() if isinstance(value, str) else value


def _is_set(value: Any) -> bool:
    return bool(value) or (value == 0 and value is not False)


def _without_descendants(records: list, parent: str) -> list:
    ids = {record.id for record in records}

    def is_covered(record: Any) -> bool:
        # sudo: the chain of parents may lead through one that the user cannot read; only its id is used
        above = record.sudo()[parent]
        return bool(above) and (above.id in ids or is_covered(above))

    return [record for record in records if not is_covered(record)]
