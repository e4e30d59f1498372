"""A median by customer over 200,000 sales orders, beside a ``search_read`` of the same columns."""

from pathlib import Path
from typing import Any

from ...tests.shared_cases import user_env
from ..process import say
from ._measure import medians, report, report_ratio, timed, uncached
from .million import grow

ROWS = 200_000
ROUNDS = 3
COLUMNS = ["partner_id", "amount_total"]
ARGUMENTS = {
    "tables": {"orders": {"model": "sale.order", "fields": COLUMNS}},
    "sql": "SELECT partner_id__name, median(amount_total) FROM orders GROUP BY partner_id",
}
MAX_MEGABYTES = 200


def main(env: Any, args: list[str]) -> None:
    env["ir.config_parameter"].set_param("ai_sam_base.query_timeout", 120)  # a call cut short would prove nothing
    admin = user_env(env, "admin")

    def analyze() -> None:
        result = admin["ai.brain"].call_tool("odoo_analyze", ARGUMENTS)
        if "error" in result:
            raise RuntimeError(result["error"])

    analyze()  # fills the schema caches
    say(f"Making {ROWS:,} sales orders")
    grow(env, ROWS)
    # First, since a process's peak never falls, and search_read's is far higher.
    before = _megabytes("VmRSS")
    analyze()
    peak = _megabytes("VmHWM")
    figure = f"{peak - before:.0f} MB"
    report(
        "Memory that the call adds to the process", figure, f"under {MAX_MEGABYTES} MB", peak - before < MAX_MEGABYTES
    )
    plain = timed(admin["sale.order"].search_read, [], COLUMNS)
    ours, theirs = medians(ROUNDS, uncached(admin, timed(analyze)), uncached(admin, plain))
    report_ratio("odoo_analyze / search_read()", ours, theirs, at_most=1.5)


def _megabytes(name: str) -> float:
    lines = Path("/proc/self/status").read_text(encoding="ascii").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name)) / 1024
