"""Stored values straight from a statement that the ORM builds, with the user's rules, and without its records."""

from collections.abc import Iterator, Sequence

from odoo import models
from odoo.fields import Domain
from odoo.tools import SQL, split_every

from ....core.schema import NUMERIC, TEMPORAL, FieldInfo

BATCH_SIZE = 5000
_PLAIN_TYPES = (*NUMERIC, *TEMPORAL, "boolean", "many2one", "selection", "char", "text")
# By these a model hides what its table holds, as the calendar does with the subject of a private event.
_GUARDS = ("fetch", "_fetch_query", "_check_access")


def is_column(records: models.BaseModel, field: FieldInfo) -> bool:
    """Whether the database has the value that a record would give."""
    if field.is_property or field.type not in _PLAIN_TYPES:
        return False
    own, plain = type(records), type(records.env["base"])
    if any(getattr(own, method) is not getattr(plain, method) for method in _GUARDS):
        return False
    return field.stored or bool(records._fields[field.name].related and field.groupable)


def read_columns(records: models.BaseModel, domain: Domain | list, fields: Sequence[FieldInfo]) -> list[tuple]:
    """Each row is an id and its values."""
    return records.env.execute_query(_statement(records, domain, fields))


def in_batches(records: models.BaseModel, domain: list, fields: Sequence[FieldInfo]) -> Iterator[Sequence[tuple]]:
    """The same rows through a cursor of the database, so that memory does not grow with them."""
    if not records._auto:  # a report may drop its temporary table at the next query, which an open cursor forbids
        yield from split_every(BATCH_SIZE, read_columns(records, domain, fields))
        return
    env = records.env
    # After an error, the end of the tool's savepoint closes it.
    env.execute_query(SQL("DECLARE sam_rows NO SCROLL CURSOR FOR %s", _statement(records, domain, fields)))
    while rows := env.execute_query(SQL("FETCH %s FROM sam_rows", BATCH_SIZE)):
        yield rows
    env.execute_query(SQL("CLOSE sam_rows"))


def _statement(records: models.BaseModel, domain: Domain | list, fields: Sequence[FieldInfo]) -> SQL:
    query = records._search(domain, order="id")  # in which SQLite stores rows several times faster
    columns = [SQL.identifier(query.table, "id")]
    for field in fields:
        column = records._field_to_sql(records._table, field.name, query)
        if field.type in ("float", "monetary"):
            column = SQL("(%s)::float8", column)
        # As on a record, an empty number is 0. Only a report leaves one empty on purpose.
        if field.type in NUMERIC and (records._auto or not field.stored):
            column = SQL("COALESCE(%s, 0)", column)
        columns.append(SQL("COALESCE(%s, FALSE)", column) if field.type == "boolean" else column)
    return query.select(*columns)
