"""Reports and analyses on 300,000 journal items, 200,000 orders, 50,000 contacts and 20,000 products."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from ...tests.shared_cases import user_env
from ..process import say
from ._company import STEP, grow
from ._measure import report, report_ratio

ROUNDS = 3
MAX_SECONDS = 2
MAX_MEGABYTES = 300
COLUMNS = ["product_id", "price_subtotal"]
MEDIAN = {
    "tables": {"lines": {"model": "sale.order.line", "fields": COLUMNS}},
    "sql": "SELECT product_id__name, median(price_subtotal) FROM lines GROUP BY product_id",
}
OTHERS: dict[str, tuple[str, dict]] = {
    "Contacts by amount due": ("odoo_search", {"model": "res.partner", "order": "credit desc", "fields": ["credit"]}),
    "Products with most stock": ("odoo_search", {"model": "product.product", "order": "qty_available desc"}),
    "Orders with their customers' names": (
        "odoo_analyze",
        {
            "tables": {"orders": {"model": "sale.order", "fields": ["name", "partner_id", "amount_total"]}},
            "sql": "SELECT name, partner_id__name, amount_total FROM orders ORDER BY 3 DESC LIMIT 5",
        },
    ),
}


def main(env: Any, args: list[str]) -> None:
    env["ir.config_parameter"].set_param("ai_sam_base.query_timeout", 120)  # a call cut short would prove nothing
    say("Making the rows")
    grow(env)
    measure(env)


def measure(env: Any) -> None:
    admin = user_env(env, "admin")
    env.cr.execute("SET max_parallel_workers_per_gather = 0")  # their time would not be counted

    def call(tool: str, arguments: dict) -> None:
        result = admin["ai.brain"].call_tool(tool, arguments)
        if "error" in result:
            raise RuntimeError(result["error"])

    # First, since a process's peak never falls.
    before = _megabytes("VmRSS")
    ours = _cpu_seconds(env, partial(call, "odoo_analyze", MEDIAN))
    added = _megabytes("VmHWM") - before
    report("Memory that the median adds", f"{added:.0f} MB", f"under {MAX_MEGABYTES} MB", added < MAX_MEGABYTES)
    for key in sorted(set(admin["ai.sam.report"]._keys()) - {"today"}):  # the suite of questions has that one
        arguments: dict = {"report": key}
        if key == "partner_statement":
            arguments["partner"] = STEP + env.ref("base.res_partner_2").id
        for label, dates in (("today", {}), ("a year ago", {"date_to": "today -1y"})):
            seconds = _cpu_seconds(env, partial(call, "odoo_report", arguments | dates))
            report(f"{key}, {label}", f"{seconds:.2f} s", f"at most {MAX_SECONDS} s", seconds <= MAX_SECONDS)
    for label, (tool, arguments) in OTHERS.items():
        report(label, f"{_cpu_seconds(env, partial(call, tool, arguments), rounds=1):.2f} s")
    theirs = _cpu_seconds(env, partial(admin["sale.order.line"].search_read, [], COLUMNS), rounds=1)
    report_ratio("The median / search_read()", ours, theirs, at_most=0.33, unit="s")


def _cpu_seconds(env: Any, work: Callable[[], object], rounds: int = ROUNDS) -> float:
    """Of this process and of its PostgreSQL backend, with an empty record cache."""
    env.cr.execute("SELECT pg_backend_pid()")
    status = Path(f"/proc/{env.cr.fetchone()[0]}/stat")

    def used() -> float:
        user, system = status.read_text(encoding="ascii").rpartition(")")[2].split()[11:13]
        return time.process_time() + (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    samples = []
    for _round in range(rounds):
        env.invalidate_all()
        started = used()
        work()
        samples.append(used() - started)
    return median(samples)


def _megabytes(name: str) -> float:
    lines = Path("/proc/self/status").read_text(encoding="ascii").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name)) / 1024
