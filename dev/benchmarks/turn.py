"""What one turn costs the gevent process, in processor time and in SQL statements, beside the release."""

import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from statistics import median
from typing import Any

from ...tests.scripted_model import ScriptedModel
from ..process import SetupError
from ._measure import report_ratio
from ._sites import WITH_TOOLS, Site, ask_at_once, echo, site, versions

KINDS = {"A plain turn": "", "A turn with two tool calls": WITH_TOOLS}
USERS = 10
AT_ONCE = 40  # fewer than Odoo has connections, so that no request fails
ROUNDS = 5
AT_MOST = 0.5
SQL_LOG = ("--log-handler=odoo.sql_db:DEBUG",)
# Odoo logs what it sends in one go as one query.
STATEMENT = re.compile(r" ms\] query: |; (?=SELECT |SET |SAVEPOINT |RELEASE )")


def main(env: Any, args: list[str]) -> None:
    with versions(env) as both, closing(ScriptedModel(echo)) as model:
        for options, measure, unit, rounds in (
            ((), _milliseconds, "ms", ROUNDS),
            (SQL_LOG, _statements, "statements", 3),
        ):
            with ExitStack() as stack:
                sites = [stack.enter_context(site(version, model, options, USERS)) for version in both]
                for label, wish in KINDS.items():
                    _compare(label, sites, partial(measure, wish=wish), unit, rounds)


def _compare(label: str, sites: list[Site], measure: Callable[[Site], float], unit: str, rounds: int) -> None:
    table = [list(map(measure, sites)) for _round in range(rounds)]
    ours, released = map(median, zip(*table, strict=True))
    report_ratio(f"{label}, today / {sites[1].version.name}", ours, released, AT_MOST, unit)


def _milliseconds(site: Site, wish: str) -> float:
    before = site.gevent_seconds()
    _ask(site, AT_ONCE, wish)
    return (site.gevent_seconds() - before) * 1000 / AT_ONCE


def _statements(site: Site, wish: str) -> float:
    before = len(STATEMENT.findall(site.server.log.read_text()))
    _ask(site, USERS, wish)
    return (len(STATEMENT.findall(site.server.log.read_text())) - before) / USERS


def _ask(site: Site, turns: int, wish: str) -> None:
    for asked in ask_at_once(site.sellers, turns, wish):
        if not asked.is_answered:
            raise SetupError(f"A turn of {site.version.name} ended with {asked.attempts[-1]}")
