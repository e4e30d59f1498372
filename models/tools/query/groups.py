import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from operator import itemgetter
from typing import Any

import pytz

from odoo.api import Environment
from odoo.tools import get_lang

from ....core.flow import Json, ToolError
from ....core.paths import Path
from ....core.schema import TO_MANY, FieldInfo
from ....core.tools import stated
from ....core.tools.arguments import AggregateArguments
from ....core.tools.deadline import checkpoint
from ....core.tools.grouping import (
    CONVERTED_SUM,
    COUNT,
    Term,
    bucket_label,
    bucket_start,
    parse_group,
    parse_measure,
    parse_order,
    sort_rows,
)
from ....core.tools.hints import COMPANY_CURRENCY
from ....core.tools.kinds import Figure, Kind
from ....core.tools.sql.meaning import Aspect
from ...location.records.properties import value_of
from ...location.records.reader import Reader
from .measures import Measures, is_set
from .pitfalls import Pitfalls
from .rows import Rows
from .sums import Sums

ADDING = ("sum", "avg", CONVERTED_SUM)
_COUNT_NAMES = (COUNT, "count", "count(*)", "__count:count", "__count:sum")


class Groups:
    """A grouped query. Amounts come apart by currency and quantities by unit, so that no sum mixes two."""

    def __init__(self, rows: Rows, reader: Reader, arguments: AggregateArguments) -> None:
        self.rows = rows
        self.reader = reader
        self.env = rows.records.env
        schemas, model = rows.access.schema, rows.model
        given = arguments.measures or [term.measure for term in rows.terms if term.measure]
        wanted = [text for text in dict.fromkeys(given) if text.strip().lower() not in _COUNT_NAMES]
        self.measures = [parse_measure(schemas, model, text) for text in wanted]
        self.asked = [parse_group(schemas, model, text) for text in dict.fromkeys(arguments.group_by)]
        self.is_total = not self.asked
        self.sums = Sums(rows)
        self.values = Measures(self.sums)
        self.measures = [self._corrected(term) for term in self.measures]
        self.currencies = list(dict.fromkeys(filter(None, map(self._currency_of, self.measures + self.asked))))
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
        add, env = self.rows.remarks.add, self.env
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
            if term.suffix == "sum" and term.path.field.hint.includes_children:
                add(f"{term.path.name} of a record covers those under it, so in a group these were not added again.")
        for term in self.asked:
            self._review_contacts(term, groups)
        added = [term.path.field for term in self.measures if term.suffix in ADDING]
        pitfalls = Pitfalls(self.rows, [term.path.name for term in self.asked if not term.suffix])
        pitfalls.review((term.path.field for term in self.measures), added)
        pitfalls.review_sums(added)

    def figures(self, groups: list[Json]) -> Iterator[Figure]:
        for group in groups:
            yield Figure(group[COUNT], Kind.COUNT)
            for term in self.asked + self.measures:
                if term.suffix in ("count", "count_distinct"):
                    yield Figure(group[term.key], Kind.COUNT)
                elif term.path.field.name != "name":
                    currency = group.get(term.currency_key or "")
                    for figure in stated.of_value(term.path.field, group[term.key], currency):
                        is_mean_count = term.suffix == "avg" and figure.kind == Kind.COUNT
                        yield replace(figure, kind=Kind.NUMBER) if is_mean_count else figure

    def _review_contacts(self, term: Term, groups: list[Json]) -> None:
        field = term.path.field
        if field.relation != "res.partner" or field.type != "many2one" or self.rows.model.name == "res.partner":
            return
        if field.name == "commercial_partner_id" or not self.rows.access.schema("res.partner"):
            return
        ids = [group[term.key][0] for group in groups if group[term.key]]
        partners = self.env["res.partner"].with_context(active_test=False)
        companies = partners._read_group([("id", "in", ids)], ["commercial_partner_id"], having=[("__count", ">", 1)])
        if companies:
            self.rows.remarks.add(
                f"A company is split among its contacts. For whole companies, group by {term.path.name}"
                ".commercial_partner_id.",
                self.env._("A company and its contacts are listed apart."),
            )

    def _corrected(self, term: Term) -> Term:
        """A measure whose plain sum would be wrong becomes the right one, or is refused."""
        field = term.path.field
        if term.suffix in ("sum", CONVERTED_SUM) and field.is_share:
            raise ToolError(f"{field.name} is a percentage, which cannot be added up. Use {field.name}:avg.")
        if term.suffix in ADDING and self.sums.has(field, Aspect.SIGN):
            term = self._with_signs(term)
        if term.suffix not in ("count", "count_distinct") and self.sums.has(field, Aspect.UNIT):
            term = self._in_one_unit(term)
        return term

    def _with_signs(self, term: Term) -> Term:
        field = term.path.field
        if any(key.path.name.endswith(("move_type", "payment_type")) for key in self.asked):
            return term
        twin = self.sums.twin(field, keeps_currency=term.suffix != CONVERTED_SUM)
        if not twin or f"{twin.name}:{term.suffix}" in [other.spec for other in self.measures]:
            raise ToolError(f"{term.key} would be wrong: {self.sums.advice(field, Aspect.SIGN)}")
        signed = replace(term, path=Path((replace(twin, label=field.label),)))
        if self.sums.is_all_bought():
            self.values.negated.add(signed.spec)
            note = f"{field.name} counts refunds as positive, so they were taken off."
            caution = self.env._("%s is a net figure here: refunds are taken off.", field.label)
        else:
            note = f"{field.name} counts refunds and bills as positive, so {twin.name} was used in its place."
            caution = self.env._("%s is a net figure here: money going out counts as negative.", field.label)
        self.rows.remarks.add(note, caution)
        return signed

    def _in_one_unit(self, term: Term) -> Term:
        """Ten units and five dozen are not fifteen: use the converted twin if there is one, or group by unit."""
        field = term.path.field
        twin = self.rows.model.fields.get(field.hint.in_product_unit or "")
        if twin and twin.name not in [other.path.name for other in self.measures]:
            self.rows.remarks.add(f"{field.name} is in several units, so it was converted to each product's unit.")
            return self._corrected(replace(term, path=Path((twin,))))
        unit = self.sums.unit(field)
        if unit and unit.name not in [key.path.name for key in self.asked]:
            self.asked.append(Term(unit.name, unit))
            self.rows.remarks.add(
                f"{field.name} comes apart for each {unit.name}, as its units differ. Never add them."
            )
        return term

    def _currency_of(self, term: Term) -> str | None:
        """The path of the currency that the term's groups must come apart by."""
        ratio = term.path.field.hint.ratio
        if ratio and term.suffix == "avg":
            if not set(ratio) <= self.rows.model.fields.keys():
                raise ToolError(f"Access refused: the average of {term.path.name} needs restricted fields.")
            return self.rows.model.fields[ratio[1]].currency_field
        return term.path.currency if term.is_amount else None

    def _is_stored(self, term: Term) -> bool:
        *links, field = term.path.steps
        if term.suffix == CONVERTED_SUM:
            currency = self.rows.model.fields[str(field.currency_field)]
            if not currency.groupable:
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
        specs = [re.sub(f":{CONVERTED_SUM}$", ":sum", spec) for spec in self.specs]
        keys, aggregates = specs[:size], specs[size:]
        mended = {size + index: self.values.by_group(term, keys) for index, term in enumerate(self.measures)}
        if all(values is None for values in mended.values()):
            order = ", ".join(f"{specs[column]} {'desc' if down else 'asc'} nulls last" for column, down in self.order)
            return self.rows.records._read_group(self.rows.domain, keys, aggregates, limit=limit, order=order or None)
        tuples = []
        for row in self.rows.records._read_group(self.rows.domain, keys, aggregates):
            own = {column: values[row[:size]] for column, values in mended.items() if values is not None}
            tuples.append(tuple(own.get(column, value) for column, value in enumerate(row)))
        return _sorted(tuples, self.order)[:limit]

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
            (*key, *(self.values.of_records(group, term) for term in self.measures), len(group))
            for key, group in members.items()
        ]
        for term in self.measures:
            if term.suffix == "avg":
                self.values.review_empty(term.path.field)
        return _sorted(tuples, self.order or [(column, False) for column in range(len(self.keys))])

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
        return list(dict.fromkeys(value if is_set(value) else False for value in values)) or [False]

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
            group[COMPANY_CURRENCY] = self.reader.link(self.env.company.currency_id)
        return {**group, COUNT: values[-1]}


def nouns_for(env: Environment, field: FieldInfo) -> str:
    """What its values are called. An invoice's "Partner" is an order's "Customer" or "Vendor"."""
    namesakes = (model._fields.get(field.name) for model in env.registry.values()) if field.relation else ()
    labels = {one.string for one in namesakes if one and one.comodel_name == field.relation}
    # English puts the noun last: three of "Invoice Status" are not three invoices.
    own = field.label.split()[-1] if (env.lang or "en").startswith("en") else field.label
    return " ".join([own, *sorted(label for label in labels if label and " " not in label)])


def sortable(value: Any) -> Any:
    if not is_set(value):
        return None
    if hasattr(value, "_ids"):
        return value.id
    return value.casefold() if isinstance(value, str) else value


def _sorted(tuples: list[tuple], order: list[tuple[int, bool]]) -> list[tuple]:
    return sort_rows(tuples, [(lambda row, get=itemgetter(i): sortable(get(row)), down) for i, down in order])
