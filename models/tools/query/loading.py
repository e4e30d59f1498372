"""Rows of the ORM as a table of a workspace, a batch at a time so that memory does not grow with them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from odoo import models
from odoo.fields import Domain

from ....core.flow import ToolError
from ....core.paths import Path
from ....core.schema import NUMERIC, TEMPORAL, TO_MANY, FieldInfo
from ....core.text import to_json
from ....core.tools.deadline import checkpoint
from ....core.tools.grouping import check_has_value
from ....core.tools.hints import COMPANY_CURRENCY
from ....core.tools.kinds import Kind, kind_of
from ....core.tools.sql.meaning import Aspect, Meaning, Risk, Type
from ....core.tools.workspace import Value, Workspace
from ...location.records.properties import value_of
from ...location.records.reader import Reader
from .measures import number_of
from .rows import Rows
from .stored import in_batches, is_column, read_columns
from .sums import aspects_of

NAME = "__name"
_SQL_TYPES = {
    **dict.fromkeys(("integer", "boolean", "many2one", "many2one_reference"), "INTEGER"),
    **dict.fromkeys(("float", "monetary"), "REAL"),
}
_UNLOADABLE = ("binary", "properties", "properties_definition")


@dataclass(frozen=True)
class Column:
    path: Path
    holds_names: bool = False

    @property
    def sql_type(self) -> str:
        return "TEXT" if self.holds_names else _SQL_TYPES.get(self.path.field.type, "TEXT")


class Loader:
    """One table. The names of a link are read only if the SQL ``may_read`` them: they cost more than the rest."""

    def __init__(self, rows: Rows, reader: Reader, fields: Sequence[str], may_read: Callable[[str], bool]) -> None:
        self.rows = rows
        self.reader = reader
        self.size = 0
        self.has_gaps = False  # a path leads through a record that the user cannot read
        self.paths = reader.paths(rows.model, fields)
        if "display_name" in fields and "display_name" in rows.model.fields:
            self.paths.append(Path((rows.model.fields["display_name"],)))
        self.columns = {_column_name(path): Column(path) for path in self.paths}
        for path in self.paths:
            _check(path)
            if path.field.relation:
                self.columns.setdefault(_column_name(path) + NAME, Column(path, holds_names=True))
        self.currencies: dict[str, dict[int, int]] = {}  # by column, each record's
        self.owners: dict[str, dict[int, int]] = {}  # by the path of a linked amount, the record that each row links to
        self._may_read = may_read
        self._names: dict[str, dict[int, str | None]] = defaultdict(dict)  # by model and id

    def load(self, workspace: Workspace, name: str) -> None:
        types = {key: column.sql_type for key, column in self.columns.items()}
        workspace.create(name, {"id": "INTEGER PRIMARY KEY", **types})
        records = self.rows.records.with_context(prefetch_fields=False)
        own = {path.steps[0].name: path.steps[0] for path in self.paths}
        direct = [field for field in own.values() if is_column(records, field)]
        others = [field for field in own.values() if field not in direct]
        for rows in in_batches(records, self.rows.domain, direct):
            ids, *columns = zip(*rows, strict=True)
            first: dict[str, Sequence] = {field.name: values for field, values in zip(direct, columns, strict=True)}
            if others:
                batch = records.browse(ids)
                batch.fetch([field.name for field in others if field.stored])
                first |= {field.name: _values(batch, field) for field in others}
            filled = self._columns_of(ids, first)
            workspace.insert(name, zip(ids, *filled.values(), strict=True), ["id", *filled])
            self.size += len(ids)
            records.env.invalidate_all()
            checkpoint()

    def _columns_of(self, ids: Sequence[int], first: dict[str, Sequence]) -> dict[str, Sequence[Value]]:
        """``first`` has the values of each path's first field."""
        raw = {path.name: self._follow(first[path.steps[0].name], path.steps) for path in self.paths}
        for path in self.paths:
            if path.field.relation == "res.currency" and not path.is_many:
                pairs = compress(zip(ids, raw[path.name], strict=True), raw[path.name])
                self.currencies.setdefault(_column_name(path), {}).update(pairs)
            if path.field.type == "monetary" and len(path.steps) > 1:
                links = zip(ids, self._follow(first[path.steps[0].name], path.steps[:-1]), strict=True)
                self.owners.setdefault(path.name, {}).update(links)
        wanted = {key: one for key, one in self.columns.items() if not one.holds_names or self._may_read(key)}
        return {key: self._convert(key, column, raw[column.path.name]) for key, column in wanted.items()}

    def currencies_of(self, path: Path) -> list[str]:
        """The codes of those that the loaded amounts are in."""
        env = self.rows.records.env
        if path.currency_key == COMPANY_CURRENCY:
            return [env.company.currency_id.name]
        ids = set(self.currencies.get(str(path.currency).replace(".", "__"), {}).values())
        return [self.reader.link(currency)[1] for currency in env["res.currency"].browse(sorted(ids))]

    def meanings(self) -> dict[str, Meaning]:
        meanings = {key: self._meaning(key, column) for key, column in self.columns.items()}
        return {"id": Meaning(Type.NUMBER, has_data=True), **meanings}

    def _meaning(self, key: str, column: Column) -> Meaning:
        path, field = column.path, column.path.field
        if field.type == "boolean":
            return Meaning(Type.NUMBER, Kind.COUNT, has_data=True, is_flag=True)
        if field.type in TEMPORAL:
            return Meaning(Type[field.type.upper()], has_data=True)
        if field.type not in NUMERIC:
            is_prose = field.type in ("char", "text", "html") and not field.name.endswith("name")
            return Meaning(Type.TEXT if column.sql_type == "TEXT" else Type.NUMBER, has_data=True, is_prose=is_prose)
        aspects = aspects_of(field) if len(path.steps) == 1 else []
        aspects += [Aspect.CURRENCY] if path.currency else []
        aspects += [Aspect.REPEAT] if field.type == "monetary" else []
        words = field.name.split("_")
        # A document's rate leads only to the currency of its own company.
        has_one_currency = len(self.rows.records.env.companies.currency_id) == 1
        return Meaning(
            Type.NUMBER,
            kind_of(field),
            hundreds=int(field.is_share),
            currencies=frozenset(self.currencies_of(path) if path.currency_key else ()),
            has_data=True,
            risks=frozenset(Risk("", key, aspect, may_repeat=len(path.steps) > 1) for aspect in aspects),
            has_either_sign=field.hint.is_ledger,
            is_rate="factor" in words or ("rate" in words and has_one_currency),
        )

    def _follow(self, values: Sequence, steps: Sequence[FieldInfo]) -> Sequence:
        """From the values of the first step to those at the end of the steps, with ids for links."""
        checkpoint()
        if len(steps) == 1:
            return values
        access, step = self.reader.access, steps[1]
        env = self.rows.records.with_context(prefetch_fields=False).env
        targets = env[str(steps[0].relation)].browse(set(filter(None, values)))
        if is_column(targets, step):
            domain = Domain("id", "in", targets.ids) & access.open_documents(targets._name)
            found = dict(read_columns(targets.with_context(active_test=False), domain, [step]))
        else:
            readable = access.readable(targets)
            found = dict(zip(readable.ids, _values(readable, step), strict=True))
        self.has_gaps |= len(found) < len(targets)
        by_id = dict(zip(found, self._follow(list(found.values()), steps[1:]), strict=True))
        return [by_id.get(value) for value in values]

    def _convert(self, key: str, column: Column, values: Sequence) -> Sequence[Value]:
        field = column.path.field
        if column.holds_names:
            return self._names_of(field, values)
        if field.type in TO_MANY:
            return [to_json(value or []) for value in values]
        if field.is_fraction:
            return [self.reader.show(key, field, value) for value in values]
        if field.type in _SQL_TYPES or field.type == "selection":
            return values
        if field.type == "datetime":
            zone = self.rows.records.env.tz
            return [str(zone.fromutc(value.replace(tzinfo=zone)))[:19] if value else None for value in values]
        if field.type == "date":
            return [str(value) if value else None for value in values]
        return [self.reader.show(key, field, value) for value in values]

    def _names_of(self, field: FieldInfo, values: Sequence) -> Sequence[Value]:
        is_list, names = field.type in TO_MANY, self._names[str(field.relation)]
        ids = {id_ for value in values for id_ in value or ()} if is_list else set(filter(None, values))
        records = self.rows.records.env[str(field.relation)].with_context(prefetch_fields=False)
        for record in records.browse(ids - names.keys()):
            names[record.id] = self.reader.link(record)[1]
            checkpoint()
        if is_list:
            return [to_json([names[id_] for id_ in value or ()]) for value in values]
        return list(map(names.get, values))


def _values(records: models.BaseModel, field: FieldInfo) -> list:
    """Through the ORM, for what is no plain column. What is empty is None, as in the database."""
    checkpoint()
    values = _read(records, field)
    if field.type == "many2one_reference":
        return [value or None for value in values]
    return values if field.type == "boolean" else [None if value is False else value for value in values]


def _read(records: models.BaseModel, field: FieldInfo) -> list:
    if field.is_property:
        return [_as_ids(value_of(record, field), field) for record in records]
    if field.type == "many2one" and field.stored:
        # read() would test the record rules again, row by row in Python.
        return [record[field.name].id for record in records]
    if field.type == "many2one" or field.type in (*TO_MANY, "reference"):
        return [row[field.name] for row in records.read([field.name], load="")]
    if field.type in NUMERIC and not records._auto:
        return [number_of(record, field) for record in records]
    return records.mapped(field.name)


def _column_name(path: Path) -> str:
    return path.name.replace(".", "__")


def _as_ids(value: Any, field: FieldInfo) -> Any:
    if field.relation:
        return value.ids if field.type in TO_MANY else value.id
    return to_json(value) if isinstance(value, list) else value


def _check(path: Path) -> None:
    check_has_value(path)
    if lists := [step for step in path.steps[:-1] if step.type in TO_MANY]:
        raise ToolError(f"{path.name} goes through a list. Load {lists[0].relation} as another table, and join it.")
    if path.field.type in _UNLOADABLE:
        raise ToolError(f"{path.name} is a {path.field.type} field, which cannot be a column.")
