"""Ways for a tool call to go wrong on a real server. The stall benchmark shares them."""

from contextlib import closing, contextmanager

import psycopg2

from odoo import sql_db

from ..real_servers import sql, wait_for

SLOW_READ = {"model": "res.lang", "fields": ["x_slow"], "limit": 1}
COMPUTE = """
for record in self:
    total = 0
    for number in range({rounds}):
        total += self.env["res.lang"].search_count([])
    record["x_slow"] = total % 1000
"""


def add_slow_field(admin, rounds=10**12):
    [model] = admin.call("ir.model", "search", [("model", "=", "res.lang")])
    field = {"model_id": model, "name": "x_slow", "field_description": "Slow", "ttype": "integer", "store": False}
    admin.call("ir.model.fields", "create", {**field, "compute": COMPUTE.format(rounds=rounds)})


@contextmanager
def locked(database, table):
    """Gives a function that unlocks it early."""
    with closing(psycopg2.connect(**sql_db.connection_info_for(database)[1])) as connection:
        connection.cursor().execute(f"LOCK TABLE {table}")
        yield connection.rollback


def cut_waiting_connections(database):
    query = """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
               WHERE datname = current_database() AND wait_event_type = 'Lock'"""
    wait_for(lambda: sql(database, query), "a connection to wait for a lock")
