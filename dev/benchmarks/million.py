"""The introspector's time and the tools' memory with 1,000,000 sales orders."""

import tracemalloc
from typing import Any

from odoo.tools import SQL

from ...tests.shared_cases import user_env
from ..process import say
from ._measure import medians, report, report_ratio, timed, uncached

ROWS = 1_000_000
# Past every limit of the tools, so that more rows must not take more memory.
REFERENCE_ROWS = 10_000
ROUNDS = 15
ORDERS = {"url": "/odoo/orders"}
KIB = 1024


def main(env: Any, args: list[str]) -> None:
    env["ir.config_parameter"].set_param("ai_sam_base.query_timeout", 120)  # a query cut short would prove nothing
    screens, calls = _screens(env), _calls(env)
    small = {label: _time(*screen) for label, screen in screens.items()}
    grow(env, REFERENCE_ROWS)
    reference = {label: _peak_memory(env, *call)[0] for label, call in calls.items()}
    say(f"Making {ROWS:,} sales orders")
    grow(env, ROWS)
    for label, screen in screens.items():
        (before, yardstick_before), (after, yardstick_after) = small[label], _time(*screen)
        report_ratio(f"introspect, {label}", after * yardstick_before / yardstick_after, before, at_most=3)
    for label, call in calls.items():
        peak, error = _peak_memory(env, *call)
        report_ratio(f"Memory, {label}", peak / KIB, reference[label] / KIB, at_most=1.5, unit="KiB")
        if error:
            report("", f"refused: {error}")


def _screens(env: Any) -> dict[str, tuple[Any, dict]]:
    admin, demo, order = user_env(env, "admin"), user_env(env, "demo"), env.ref("sale.sale_order_4")
    rare = [["client_order_ref", "=", "no such reference"]]
    return {
        "Sales Orders": (admin, ORDERS),
        "My Quotations, as demo": (demo, {"url": "/odoo/sales"}),
        "one order": (admin, {"url": f"/odoo/orders/{order.id}"}),
        "an unindexed filter that matches nothing": (admin, {**ORDERS, "search_domain": rare}),
    }


def _calls(env: Any) -> dict[str, tuple[str, dict]]:
    orders, customer = {"model": "sale.order"}, env.ref("sale.sale_order_4").partner_id
    return {
        "search for all rows": ("odoo_search", {**orders, "limit": ROWS}),
        "sum by customer": ("odoo_aggregate", {**orders, "group_by": ["partner_id"], "measures": ["amount_total:sum"]}),
        "a group for each row": ("odoo_aggregate", {**orders, "group_by": ["name"], "limit": ROWS}),
        "order by a computed field": ("odoo_search", {**orders, "order": "expected_date"}),
        "a customer's list of orders": (
            "odoo_read",
            {"model": "res.partner", "ids": customer.ids, "fields": ["sale_order_ids", "sale_order_ids.state"]},
        ),
    }


def _time(env: Any, context_data: dict) -> list[float]:
    """The two sizes cannot take turns, so each takes turns with fields_get(), which reads no row, as a yardstick."""
    ours = timed(env["ai.location.introspector"].introspect, context_data)
    return medians(ROUNDS, uncached(env, ours), uncached(env, timed(env["sale.order"].fields_get)))


def _peak_memory(env: Any, tool: str, arguments: dict) -> tuple[int, str | None]:
    brain = user_env(env, "admin")["ai.brain"]
    brain.call_tool(tool, arguments, ORDERS)  # fills the schema caches
    env.invalidate_all()
    tracemalloc.start()
    result = brain.call_tool(tool, arguments, ORDERS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak, result.get("error")


def grow(env: Any, rows: int) -> None:
    """Copies the demo orders in turn, so that states, customers and salespeople keep their shares."""
    fields = env["sale.order"]._fields.values()
    names = [field.name for field in fields if field.store and field.column_type and field.name not in ("id", "name")]
    columns = SQL(", ").join(map(SQL.identifier, names))
    [(present,)] = env.execute_query(SQL("SELECT count(*) FROM sale_order"))
    env.cr.execute("SET LOCAL session_replication_role = replica")  # copies need no check of their foreign keys
    env.cr.execute(
        SQL(
            """WITH originals AS MATERIALIZED (SELECT * FROM sale_order WHERE name NOT LIKE 'COPY%%')
               INSERT INTO sale_order (name, %(columns)s)
               SELECT 'COPY' || n || name, %(columns)s FROM generate_series(%(first)s, %(last)s) n, originals
               LIMIT %(missing)s""",
            columns=columns,
            first=present,
            last=rows,
            missing=rows - present,
        )
    )
    env.cr.commit()
    env.cr.execute("ANALYZE sale_order")
    env.cr.commit()
