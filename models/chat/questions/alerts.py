"""Which rows of a saved query are new since its owner last heard of it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from psycopg2.errors import QueryCanceled

from odoo.exceptions import UserError
from odoo.fields import Domain

from ....core.flow import Part, ToolResult
from ....core.parts import Cell
from ....core.tools.arguments import MAX_ROWS, AggregateArguments
from ...location.records.domains import parse_domain, to_list
from ...location.records.read_only import read_only
from .saved_query import SavedQuery, TooSlowError, table_in

MAX_RECORDS = 100_000
MAX_GROUPS = 5000


@dataclass(frozen=True)
class News:
    keys: list  # of all the rows that match now
    count: int  # of the new ones
    parts: list[Part]  # a table of the first new ones, if there are any, and the source of all


class Alert:
    """It watches all the rows that match, so a page or a top ten does not limit it."""

    def __init__(self, query: SavedQuery, seconds: float | None = None) -> None:
        self.query, self.env = query, query.env
        self.seconds = seconds or self.env["ai.toolbox"]._timeout()

    def news(self, seen: list) -> News:
        query = self.query
        if query.tool == "odoo_search" or (query.tool == "odoo_aggregate" and not self._group_by()):
            return self._of_records(set(seen))
        return self._of_table(set(seen))

    def _of_records(self, seen: set) -> News:
        source = self._search(limit=0).source
        assert source
        records = self.env[source["model"]].with_context(**source["context"])
        try:
            with read_only(self.env, self.seconds, [records._name]):
                ids = records.search(Domain(source["domain"], internal=True), order="id", limit=MAX_RECORDS + 1).ids
        except QueryCanceled:
            raise TooSlowError(self.env, self.seconds) from None
        if len(ids) > MAX_RECORDS:
            raise self._too_many(MAX_RECORDS)
        if not (new := [id_ for id_ in ids if id_ not in seen]):
            return News(ids, 0, [source])
        domain = parse_domain(self.query.arguments.get("domain")) & Domain("id", "in", new[-MAX_ROWS:])
        shown = self._search(limit=MAX_ROWS, domain=to_list(domain))
        return News(ids, len(new), [*shown.parts, source])

    def _search(self, **arguments: object) -> ToolResult:
        """The records behind a total are watched as those of a list are."""
        query = self.query
        if query.tool == "odoo_aggregate":
            dropped = ("group_by", "measures", "order", "chart")
            kept = {key: value for key, value in query.arguments.items() if key not in dropped}
            query = SavedQuery(self.env, "odoo_search", kept, query.location)
        return query.call(self.seconds, max_rows=None, offset=0, show=True, **arguments)

    def _of_table(self, seen: set) -> News:
        whole = {"limit": MAX_GROUPS, "chart": None} if self.query.tool == "odoo_aggregate" else {}
        result = self.query.call(self.seconds, MAX_GROUPS, **whole)
        parts = self.query.parts(result)
        sources = [part for part in parts if part["type"] == "source"]
        if not (table := table_in(parts)):
            return News([], 0, sources)
        if table["is_cut"]:
            raise self._too_many(MAX_GROUPS)
        rows = dict(zip(_keys(table["rows"], self._naming_columns(table)), table["rows"], strict=True))
        new = [row for key, row in rows.items() if key not in seen]
        shown = [{**table, "rows": new[:MAX_ROWS], "totals": []}] if new else []
        return News(sorted(rows), len(new), [*shown, *sources])

    def _group_by(self) -> list[str]:
        return AggregateArguments.model_validate(self.query.arguments).group_by

    def _naming_columns(self, table: Part) -> Sequence[int]:
        """Not those of figures: a row stays the same while they change."""
        if self.query.tool == "odoo_aggregate":
            return range(len(set(self._group_by())))
        return [place for place, column in enumerate(table["columns"]) if not column["is_number"]]

    def _too_many(self, limit: int) -> UserError:
        return UserError(self.env._("An alert watches at most %s rows. Narrow its question.", limit))


def _keys(rows: list[list[Cell]], naming: Sequence[int]) -> list[str]:
    """A row is known by its cells in the ``naming`` columns. It is hashed, so that no business data is stored."""
    keys, met = [], Counter[str]()
    for row in rows:
        name = repr([row[place].get("url") or row[place]["text"] for place in naming])
        met[name] += 1
        keys.append(hashlib.sha256(f"{name}{met[name]}".encode()).hexdigest()[:16])
    return keys
