"""What it costs to preview and apply a large proposal, beside the ORM doing the same."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

from odoo.fields import Command

from ...tests.shared_cases import user_env
from ._measure import report, report_ratio

LEADS = 500
LINES = 200
ORDERS = 50
PRODUCTS = 2000
ROUNDS = 3
MAX_SECONDS = 10
MAX_STATEMENTS = 10  # a record


def main(env: Any, args: list[str]) -> None:
    admin = user_env(env, "admin")
    admin.user.sudo().group_ids |= env.ref("ai_sam_base.group_sam_changes")
    parts = {"leads": _leads, "references": _references, "order": _new_order, "formula": _formula}
    for name in args or parts:
        parts[name](admin)


def propose_and_apply(env: Any, step: dict) -> None:
    result = env["ai.brain"].call_tool("odoo_change", {"steps": [step]})
    if "error" in result:
        raise RuntimeError(result["error"])
    env.invalidate_all()  # Apply is a request of its own
    env["ai.proposal"].browse(result["proposal"]).apply()


def cost(env: Any, work: Callable[..., object], *arguments: Any) -> tuple[float, float, float]:
    """Seconds of Odoo's CPU, seconds on the clock, and statements. The first round only fills the caches."""
    rounds = []
    for _round in range(1 + ROUNDS):
        with env.cr.savepoint() as start:
            env.invalidate_all()
            before = time.process_time(), time.perf_counter(), env.cr.sql_log_count
            work(*arguments)
            env.cr.flush()
            after = time.process_time(), time.perf_counter(), env.cr.sql_log_count
            start.rollback()
        rounds.append([end - begin for begin, end in zip(before, after, strict=True)])
    cpu, clock, statements = (median(column) for column in zip(*rounds[1:], strict=True))
    return cpu, clock, statements


def _leads(env: Any) -> None:
    customers = env["res.partner"].search([("is_company", "=", True), ("company_id", "=", False)]).ids
    leads = env["crm.lead"].create(
        [
            {"name": f"Lead {number}", "type": "opportunity", "partner_id": customers[number % len(customers)]}
            for number in range(LEADS)
        ]
    )
    changes = {
        "priority": "3",
        "expected_revenue": 4321,
        "stage_id": env.ref("crm.stage_lead2").id,
        "user_id": env.ref("base.user_demo").id,
    }
    for name, value in changes.items():
        step = {"op": "update", "model": "crm.lead", "ids": leads.ids, "values": {name: value}}
        cpu, _clock, statements = cost(env, propose_and_apply, env, step)
        report(f"{name} on {LEADS} leads: CPU", f"{cpu:.1f} s", f"at most {MAX_SECONDS} s", cpu <= MAX_SECONDS)
        each = statements / LEADS
        report("  statements a record", f"{each:.1f}", f"at most {MAX_STATEMENTS}", each <= MAX_STATEMENTS)
        cpu, _clock, statements = cost(env, leads.write, {name: value})
        report("  the ORM's write alone", f"{cpu:.1f} s, {statements / LEADS:.1f} statements a record")


def _references(env: Any) -> None:
    first = env.ref("sale.sale_order_1")
    orders = first.concat(*(first.copy() for _number in range(ORDERS - 1)))
    values = {"client_order_ref": "PO-7"}
    step = {"op": "update", "model": "sale.order", "ids": orders.ids, "values": values}
    ours, theirs = cost(env, propose_and_apply, env, step)[2], cost(env, orders.write, values)[2]
    report(f"A reference on {ORDERS} orders: statements", f"{ours:.0f} (the ORM's write: {theirs:.0f})")


def _new_order(env: Any) -> None:
    products = env["product.product"].create(
        [{"name": f"Part {number:03}", "list_price": 10 + number} for number in range(LINES)]
    )
    customer = env.ref("base.res_partner_12")
    lines = [{"product_id": product.id, "product_uom_qty": 2 + product.id % 7} for product in products]
    values = {"partner_id": customer.id, "order_line": list(map(Command.create, lines))}
    baseline = cost(env, lambda: env["sale.order"].create(dict(values)))[1]
    by_name = [{**line, "product_id": product.name} for line, product in zip(lines, products, strict=True)]
    for label, given in (("id", lines), ("name", by_name)):
        step = {"op": "create", "model": "sale.order", "values": {"partner_id": customer.id, "order_line": given}}
        ours = cost(env, propose_and_apply, env, step)[1]
        report_ratio(f"A new order of {LINES} lines, by {label} / create()", ours, baseline, at_most=5, unit="s")


def _formula(env: Any) -> None:
    values = [{"name": f"Screw {number}", "list_price": 10 + number} for number in range(PRODUCTS)]
    products = env["product.template"].with_context(tracking_disable=True).create(values).with_env(env)
    env.cr.flush()
    table = {"model": "product.template", "fields": ["list_price"], "domain": [["id", ">=", products[0].id]]}
    rows = {"tables": {"p": table}, "sql": "SELECT id, round(list_price * 1.05, 2) AS list_price FROM p"}

    def by_orm() -> None:
        for product in products:
            product.list_price = round(product.list_price * 1.05, 2)

    ours = cost(env, propose_and_apply, env, {"op": "update", "model": "product.template", "rows": rows})[1]
    report_ratio(f"A formula on {PRODUCTS:,} products / the ORM's writes", ours, cost(env, by_orm)[1], 5, "s")
