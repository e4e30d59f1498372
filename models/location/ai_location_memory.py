from collections.abc import Callable
from contextvars import ContextVar
from datetime import date
from typing import Any, TypeVar

from odoo import models, tools
from odoo.tools import SQL
from odoo.tools.lru import LRU

from ..ai_cached_mixin import METADATA_CACHE
from .records.read_only import LIVE_SECONDS, read_only

T = TypeVar("T")

SIZE = 4096
MAX_KEY_LENGTH = 4000

_has_read_the_clock: ContextVar[bool] = ContextVar("sam_clock", default=False)


class AiLocationMemory(models.AbstractModel):
    """Keeps what follows from configuration alone, such as the SQL for a screen's count: the ORM takes longer to
    write that than PostgreSQL to run it. Work that reads a record or the clock is done anew each time.
    """

    _name = "ai.location.memory"
    _description = "SAM Screen Memory"

    @tools.ormcache(cache=METADATA_CACHE)
    def _entries(self) -> LRU:
        """Dropped when rights, rules, views or companies change. One entry there, so as not to crowd out others."""
        return LRU(SIZE)

    def _settled(self, key: tuple, work: Callable[[], T], load: Callable[[], object] = tuple) -> T:
        """For this user and context. ``key`` counts by its ``repr``.

        ``load`` fetches those values that ``work`` reads and ``key`` stands for.
        """
        env, entries = self.env, self._entries()
        text = repr((env.uid, env.su, env.context, key))
        if (kept := entries.get(text)) is not None:
            return kept
        paths = self._company_paths(tuple(env.companies.ids))
        token = _has_read_the_clock.set(False)
        try:
            with read_only(env, LIVE_SECONDS):
                # With an empty record cache, whatever reads a record has to ask the database, and that shows.
                env.cr.clear()
                env.companies._fields["parent_path"]._insert_cache(env.companies, paths)
                load()
                statements = env.cr.sql_log_count
                result = work()
                is_settled = env.cr.sql_log_count == statements and not _has_read_the_clock.get()
        finally:
            _has_read_the_clock.reset(token)
        if is_settled and len(text) <= MAX_KEY_LENGTH:
            entries[text] = result
        return result

    @tools.ormcache("ids")
    def _company_paths(self, ids: tuple[int, ...]) -> list[str]:
        """Many rules go by the tree of companies, in which Odoo lets none move."""
        # sudo: as rules read it
        return self.env["res.company"].sudo().browse(ids).mapped("parent_path")

    def _note_clock(self) -> None:
        _has_read_the_clock.set(True)

    def _statement(self, key: tuple, write: Callable[[], SQL]) -> SQL:
        def work() -> SQL:
            statement = write()
            if _holds_a_date(statement.params):  # it may stand for "today"
                self._note_clock()
            return statement

        return self._settled(key, work)


def _holds_a_date(value: Any) -> bool:
    return any(map(_holds_a_date, value)) if isinstance(value, list | tuple) else isinstance(value, date)
