from collections.abc import Sequence
from functools import partial
from typing import Any

from odoo import models
from odoo.tools import SQL

from ...core.flow import Json
from ...core.location.prompt import COUNT_LIMIT
from ...core.location.screen import DomainSpec, Screen
from .records.access import Access
from .records.read_only import LIVE_SECONDS, attempt, read_only

MAX_CATALOG_RECORDS = 12


class AiLocationCounts(models.AbstractModel):
    """How many rows a screen has, and what its domain's catalogues hold."""

    _name = "ai.location.counts"
    _description = "SAM Live Counts"

    def _survey(self, screen: Screen, domain: DomainSpec) -> list[Json]:
        """Counts the screen's rows, and returns the catalogues."""
        access = Access(self.env)
        names = [name for name in domain.catalog_models if access.schema(name)]
        heads = self._count_screen(screen, along=[attempt(self.env, partial(self._listing, name)) for name in names])
        found = [(name, rows) for name, rows in zip(names, heads, strict=True) if rows is not None]
        return list(filter(None, (attempt(self.env, partial(self._catalog, access, *pair)) for pair in found)))

    def _read_together(self, count: SQL | None, others: list[SQL | None]) -> list[Any]:
        """The statements' values in one round trip. If that fails, the count is taken for the cause."""

        def read(statements: list[SQL | None]) -> list[Any]:
            with read_only(self.env, LIVE_SECONDS, first=SQL("SELECT %s", SQL(", ").join(statements))):
                return list(self.env.cr.fetchone())

        statements = [count, *others]
        values = attempt(self.env, partial(read, statements)) if any(statements) else None
        if values is None and count and any(others):
            values = attempt(self.env, partial(read, [None, *others]))
        return values or [None] * len(statements)

    def _counting(self, model: str, domain: list, context: Json, limit: int) -> SQL | None:
        def write() -> SQL:
            query = self.env[model].with_context(**context)._search(domain, limit=limit + 1)
            return SQL("(SELECT COUNT(*) FROM (%s) found)", query.select(""))

        key = ("count", model, domain, context, limit)
        return attempt(self.env, partial(self.env["ai.location.memory"]._statement, key, write))

    def _count(self, model: str) -> tuple[int | None, bool | None]:
        return _capped(self._read_together(self._counting(model, [], {}, COUNT_LIMIT), [])[0], COUNT_LIMIT)

    def _count_screen(self, screen: Screen, limit: int = COUNT_LIMIT, along: Sequence[SQL | None] = ()) -> list[Any]:
        """Returns the values of the statements that go ``along``."""
        counting = None
        if screen.model and screen.search_domain is not None and not self.env[screen.model]._transient:
            counting = self._counting(screen.model, screen.search_domain, screen.view_context, limit)
        count, *values = self._read_together(counting, list(along))
        screen.record_count, screen.record_count_capped = _capped(count, limit)
        return values

    def _name_columns(self, model: str) -> tuple[str, ...]:
        return "id", *self.env["ai.schema"]._columns_behind(model, "display_name")

    def _listing(self, model: str) -> SQL:
        def write() -> SQL:
            query = self.env[model]._search([], limit=MAX_CATALOG_RECORDS + 1, order=self.env[model]._order)
            columns = SQL(", ").join(SQL.identifier(query.table, name) for name in self._name_columns(model))
            return SQL("to_json(ARRAY(%s))", query.select(SQL("json_build_array(%s)", columns)))

        return self.env["ai.location.memory"]._statement(("catalog", model), write)

    def _catalog(self, access: Access, model: str, rows: list[list]) -> Json:
        if len(rows) > MAX_CATALOG_RECORDS:
            count, capped = self._count(model)
            return {"model": model, "record_count": count, "record_count_capped": capped, "records": {}}
        records = self.env[model].browse(row[0] for row in rows)
        names = self.env["ai.location.memory"]._settled(
            ("names", model, rows),
            lambda: {str(record.id): access.name_of(record) for record in records},
            load=lambda: records.sudo().fetch(self._name_columns(model)),  # sudo: as a name is read
        )
        return {"model": model, "record_count": len(rows), "record_count_capped": False, "records": dict(names)}


def _capped(count: int | None, limit: int) -> tuple[int | None, bool | None]:
    return (None, None) if count is None else (min(count, limit), count > limit)
