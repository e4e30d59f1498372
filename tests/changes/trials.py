"""Two ways of doing one thing, each from the same rows and sequences, so that all they wrote can be compared."""

import re
from contextlib import contextmanager
from datetime import datetime, timedelta

from odoo.tools import SQL

# SAM logs in the chatter, and keeps its own records.
UNCOMPARED = re.compile(r"(ai|ir|bus)_|mail_(message|tracking|notification|mail|compose)")
STARTED = datetime.now()


class TrialMixin:
    @contextmanager
    def trial(self):
        """Yields what its work writes, by table, row and column. All of it is rolled back, sequences too."""
        cr, cells = self.env.cr, {}
        self.start_sequences, writes = self.sequences(), self.writes()
        with cr.savepoint() as start:
            try:
                yield cells
                cr.flush()
                tables = {table for table, _count in self.writes() - writes if not UNCOMPARED.match(table)}
                tables -= {model._table for model in self.registry.values() if model._transient}
                after = self.cells(tables)
            finally:
                start.rollback()
                cr.postcommit.clear()
                if cleared := self.registry.cache_invalidated:
                    self.registry.clear_cache(*cleared)
                    cleared.clear()
                self.rewind_sequences()
        before = self.cells(tables)
        cells |= {key: after.get(key) for key in differences(before, after)}

    def sequences(self):
        return set(self.env.execute_query(SQL("SELECT sequencename, last_value, start_value FROM pg_sequences")))

    def rewind_sequences(self, kept="bus_"):
        """Not the bus's, whose rows can be written from outside the trial."""
        for name, last, first in self.start_sequences - self.sequences():
            if not re.match(kept, name):
                self.env.cr.execute("SELECT setval(%s, %s, %s)", [name, last or first, last is not None])

    def writes(self):
        query = SQL("SELECT relname, n_tup_ins + n_tup_upd + n_tup_del FROM pg_stat_xact_user_tables")
        return set(self.env.execute_query(query))

    def cells(self, tables):
        """Not a random colour, nor an activity's copy of a name, whose wording depends on the context of the flush."""
        cells = {}
        for table in tables:
            query = SQL("SELECT to_jsonb(t) - 'write_date' - 'write_uid' FROM %s t", SQL.identifier(table))
            for (row,) in self.env.execute_query(query):
                key = str(row.get("id", row))
                cells |= {
                    (table, key, column): _timeless(value)
                    for column, value in row.items()
                    if value and column not in ("res_name", "color")
                }
        return cells


def differences(one, other):
    return {key for key in one | other if one.get(key) != other.get(key)}


def _timeless(value):
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+", value):
        moment = datetime.fromisoformat(value[:19])
        # A time that is counted from now differs by the seconds between the two ways.
        is_uneven = moment.second or moment.minute % 15
        return moment.date() if is_uneven or abs(moment - STARTED) < timedelta(hours=1) else value
    return value
