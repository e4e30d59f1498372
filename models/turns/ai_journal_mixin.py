from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, TypeVar

from odoo import fields, models, tools
from odoo.tools import SQL

from ...core.flow import Json

Rows = TypeVar("Rows", bound="AiJournalMixin")


class AiJournalMixin(models.AbstractModel):
    """For the rows that every turn reads and writes: one statement each time, where the ORM would take three to seven.

    What comes back fills the record cache, so the rows then read as usual. No access rule applies, and neither
    does an override of ``create`` or ``write``.
    """

    _name = "ai.journal.mixin"
    _description = "SAM Journal"

    # The one2many and many2many fields that come with a row.
    _loaded_lists: ClassVar[tuple[str, ...]] = ()

    def _load(self: Rows, condition: SQL) -> Rows:
        """Oldest first."""
        table = SQL.identifier(self._table)
        return self._fill(SQL("SELECT %s FROM %s WHERE %s ORDER BY id", self._columns(), table, condition))

    def _insert(self: Rows, values: Json) -> Rows:
        return self._fill(SQL("%s RETURNING %s", self._insertion([values]), self._columns()))

    def _append(self, rows: list[Json], replacing: SQL | None = None) -> None:
        """Insert rows that are not read back, in place of those for which ``replacing`` holds."""
        statement = self._insertion(rows)
        if replacing:
            table = SQL.identifier(self._table)
            statement = SQL("WITH replaced AS (DELETE FROM %s WHERE %s) %s", table, replacing, statement)
        self.env.cr.execute(statement)

    def _insertion(self, rows: list[Json]) -> SQL:
        self.env.flush_all()
        defaults = {name: field.default(self) for name, field in self._fields.items() if field.default and field.store}
        defaults |= {"create_uid": self.env.uid, "create_date": fields.Datetime.now()}
        blank = {name: None for row in rows for name in row}
        columns = [dict(self._as_columns(blank | defaults | row)) for row in rows]
        self._forget_inverses(blank | defaults)
        values = SQL(", ").join(tuple(row.values()) for row in columns)
        return SQL("INSERT INTO %s (%s) VALUES %s", SQL.identifier(self._table), SQL(", ".join(columns[0])), values)

    def _update(self: Rows, values: Json, condition: SQL) -> Rows:
        """This row, or none if ``condition`` does not hold for it. The row stays locked."""
        self.invalidate_recordset([*values, "write_uid", "write_date"])
        names, parameters = zip(*self._as_columns(values), strict=True)
        statement = SQL(
            "UPDATE %s SET (%s) = %s WHERE id = %s AND %s RETURNING %s",
            SQL.identifier(self._table),
            SQL(", ".join(names)),
            parameters,
            self.id,
            condition,
            self._columns(),
        )
        return self._fill(statement)

    def _as_columns(self, values: Json) -> Iterator[tuple[str, Any]]:
        for name, value in {**values, "write_uid": self.env.uid, "write_date": fields.Datetime.now()}.items():
            field = self._fields[name]
            yield f'"{field.name}"', field.convert_to_column_insert(value, self, values)

    def _forget_inverses(self, names: Iterable[str]) -> None:
        for name in names:
            for inverse in self.pool.field_inverses[self._fields[name]]:
                self.env[inverse.model_name].invalidate_model([inverse.name], flush=False)

    def _fill(self: Rows, statement: SQL) -> Rows:
        self.env.flush_all()
        # Not logged: a lost race for a unique index is no error.
        self.env.cr.execute(statement, log_exceptions=False)
        rows = self.env.cr.fetchall()
        # sudo: as the class says; callers name only rows of the user's own
        records = self.sudo().browse(row[0] for row in rows)
        for position, name in enumerate(self._loaded_fields(), 1):
            field, column = self._fields[name], [row[position] for row in rows]
            field._insert_cache(records, map(tuple, column) if name in self._loaded_lists else column)
        return records

    @tools.ormcache(cache="stable")
    def _loaded_fields(self) -> tuple[str, ...]:
        stored = [field for field in self._fields.values() if field.store and field.column_type and field.name != "id"]
        plain = [field.name for field in stored if not field.translate and not field.company_dependent]
        return *plain, *self._loaded_lists

    @tools.ormcache(cache="stable")
    def _columns(self) -> SQL:
        columns = [SQL.identifier(self._table, "id")]
        for name in self._loaded_fields():
            columns.append(self._list_column(name) if name in self._loaded_lists else SQL.identifier(self._table, name))
        return SQL(", ").join(columns)

    def _list_column(self, name: str) -> SQL:
        field: Any = self._fields[name]
        other = self.env[field.comodel_name]
        if field.type == "many2many":
            listed, table, link = field.column2, field.relation, field.column1
        else:
            listed, table, link = "id", other._table, field.inverse_name
        return SQL(
            "ARRAY(SELECT listed.%s FROM %s listed WHERE listed.%s = %s ORDER BY 1 %s)",
            *map(SQL.identifier, (listed, table, link)),
            SQL.identifier(self._table, "id"),
            {"id": SQL("ASC"), "id desc": SQL("DESC")}[other._order],
        )
