from collections import defaultdict
from itertools import product
from operator import itemgetter
from typing import Any

import pytz

from odoo.tools import get_lang

from ....core.flow import Json, ToolError
from ....core.schema import TO_MANY
from ....core.tools.arguments import AggregateArguments
from ....core.tools.grouping import (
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
from ...location.records.reader import Reader
from .rows import Rows

_COUNT_NAMES = (COUNT, "count", "count(*)", "__count:count", "__count:sum")


class Groups:
    """A grouped query. Amounts are always grouped by their currency too, so that no sum mixes two."""

    def __init__(self, rows: Rows, reader: Reader, arguments: AggregateArguments) -> None:
        self.rows = rows
        self.reader = reader
        schemas, model = rows.access.schema, rows.model
        wanted = [text for text in dict.fromkeys(arguments.measures) if text.strip().lower() not in _COUNT_NAMES]
        self.measures = [parse_measure(schemas, model, text) for text in wanted]
        self.asked = [parse_group(schemas, model, text) for text in dict.fromkeys(arguments.group_by)]
        amounts = [term for term in self.measures + self.asked if term.is_amount]
        self.currencies = list(dict.fromkeys(str(term.path.currency) for term in amounts))
        added = [name for name in self.currencies if name not in [term.spec for term in self.asked]]
        self.keys = self.asked + [parse_group(schemas, model, name) for name in added]
        self.specs = [*(term.spec for term in self.keys + self.measures), COUNT]
        self.order = [(self._column(name), descending) for name, descending in parse_order(arguments.order)]
        if len(set(self.specs)) < len(self.specs):
            raise ToolError("A group or measure is given twice.")

    def fetch(self, limit: int) -> list[Json]:
        computed = [term for term in self.keys + self.measures if not _is_stored(term)]
        tuples = self._from_python(computed[0])[:limit] if computed else self._from_database(limit)
        if not tuples and not self.asked:
            tuples = [(*[None] * (len(self.specs) - 1), 0)]
        return [self._show(values) for values in tuples]

    def notes(self, groups: list[Json]) -> list[str]:
        notes = []
        if any(len({str(group.get(name)) for group in groups}) > 1 for name in self.currencies):
            notes.append("The amounts are in several currencies. Report each apart; never add or rank them together.")
        if any(term.path.is_many for term in self.asked):
            notes.append("A record counts in each of its groups, so the groups do not add up to the total.")
        for field in (term.path.field for term in self.measures if term.suffix in ("sum", "avg")):
            if field.signed_twin in self.rows.model.fields:
                notes.append(f"{field.name} is positive for refunds too. For a net figure use {field.signed_twin}.")
        return notes

    def _column(self, name: str) -> int:
        terms = self.keys + self.measures
        if name.lower() in _COUNT_NAMES:
            return len(terms)
        exact = [index for index, term in enumerate(terms) if name in (term.key, term.spec)]
        found = exact or [index for index, term in enumerate(terms) if name == term.path.name]
        if len(found) != 1:
            raise ToolError(f"Cannot order by {name}. Use one of: {', '.join(self.specs)}.")
        return found[0]

    def _from_database(self, limit: int) -> list[tuple]:
        size = len(self.keys)
        order = [
            f"{self.specs[column]} {'desc' if descending else 'asc'} nulls last" for column, descending in self.order
        ]
        return self.rows.records._read_group(
            self.rows.domain, self.specs[:size], self.specs[size:], limit=limit, order=", ".join(order) or None
        )

    def _from_python(self, computed: Term) -> list[tuple]:
        records = self.rows.load(computed.path.name)
        columns = [
            [self._keys(holders, term) for holders in self.reader.reach(records, term.path)] for term in self.keys
        ]
        members = defaultdict(list)
        for record, *choices in zip(records, *columns, strict=True):
            for key in product(*choices):
                members[key].append(record)
        tuples = [
            (*key, *(_measure(group, term) for term in self.measures), len(group)) for key, group in members.items()
        ]
        order = self.order or [(column, False) for column in range(len(self.keys))]
        return sort_rows(tuples, [(lambda row, get=itemgetter(i): sortable(get(row)), down) for i, down in order])

    def _keys(self, holders: list, term: Term) -> list:
        values = [holder[term.path.field.name] for holder in holders if holder]
        if term.path.field.type in TO_MANY:
            values = [record for records in values for record in records]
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
                    term.key, term.path.field, value or 0 if term.suffix == "sum" else value
                )
        return {**group, COUNT: values[-1]}


def sortable(value: Any) -> Any:
    if not _is_set(value):
        return None
    if hasattr(value, "_ids"):
        return value.id
    return value.casefold() if isinstance(value, str) else value


def _is_set(value: Any) -> bool:
    return bool(value) or (value == 0 and value is not False)


def _is_stored(term: Term) -> bool:
    *links, field = term.path.steps
    return field.groupable and field.type != "one2many" and all(s.groupable and s.type == "many2one" for s in links)


def _measure(records: list, term: Term) -> Any:
    values = [record[term.path.name] for record in records]
    return FUNCTIONS[str(term.suffix)]([value for value in values if _is_set(value)])
