"""How much longer other people's answers take while one turn misbehaves, beside the release."""

import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from hashlib import md5
from itertools import chain, islice, repeat
from statistics import median
from typing import Any

from ...core.flow import Json
from ...tests.llm.streams import raw_chunk
from ...tests.real_servers import sql
from ...tests.scripted_model import Answer, ScriptedModel, as_server_sent, call, say, tool_call
from ...tests.turns.stalls import SLOW_READ, add_slow_field, cut_waiting_connections, locked
from ..process import SetupError, show
from ._measure import report
from ._sites import Asked, Site, ask_at_once, echo, site, versions

OTHERS = 5
CONTACTS = 100_000
COMPUTE_ROUNDS = 700_000_000  # about half a minute
FLOOD_CHUNKS = 1_000_000  # an end, because the release would read on until the turn's deadline
HEAD_START_SECONDS = 0.3
AT_MOST_SECONDS = 1
STALL = "Stall"
COPY_CONTACTS = """
    INSERT INTO res_partner (name, complete_name, active, type, autopost_bills, group_rfq, group_on)
    SELECT 'Contact ' || md5(n::text), 'Contact ' || md5(n::text), true, 'contact', 'ask', 'default', 'default'
    FROM generate_series(1, %s) n
"""


def _flood() -> Answer:
    block = as_server_sent(raw_chunk({})) * 1000
    return Answer(events=chain([raw_chunk({"content": "So"})], islice(repeat(block), FLOOD_CHUNKS // 1000)))


def _many_calls() -> Answer:
    calls = (tool_call("odoo_search", {"model": "res.lang"}) for _call in range(5000))
    chunks = [raw_chunk({"tool_calls": [{**one, "index": index}]}) for index, one in enumerate(calls)]
    return Answer(events=[b"".join(map(as_server_sent, chunks)), raw_chunk({}, "tool_calls"), b"data: [DONE]\n\n"])


def _many_names() -> Answer:
    names = [f"Contact {md5(str(number).encode()).hexdigest()}" for number in range(1, 301)]
    return call("odoo_search", {"model": "sale.order", "domain": [["partner_id", "in", names]]})


def _analysis() -> Answer:
    tables = {"contacts": {"model": "res.partner", "fields": ["name"]}}
    return call("odoo_analyze", {"tables": tables, "sql": "SELECT median(length(name)) FROM contacts"})


STALLS: dict[str, Callable[[], Answer]] = {
    "An endless fast stream": _flood,
    "5,000 tool calls in one reply": _many_calls,
    "A tool that computes for half a minute": partial(call, "odoo_search", SLOW_READ),
    f"300 names among {CONTACTS:,} contacts": _many_names,
    "An analysis of them all (not in the release)": _analysis,
}


def main(env: Any, args: list[str]) -> None:
    waiting: list[Answer] = []

    def answer(request: Json) -> Answer:
        if not any(message["content"] == STALL for message in request["messages"]):
            return echo(request)
        return waiting.pop() if waiting else say("Over.")

    with versions(env) as both, closing(ScriptedModel(answer)) as model:
        for version in both:
            show(f"  {version.name}: seconds that the slowest of {OTHERS} other answers takes longer")
            sql(version.database, COPY_CONTACTS, CONTACTS)
            with site(version, model, users=OTHERS) as running:
                add_slow_field(running.admin, COMPUTE_ROUNDS)
                usual = median([_slowest(ask_at_once(running.sellers, OTHERS)) for _round in range(3)])
                running.admin.send(message=STALL)  # fills the administrator's caches
                for label, stall in STALLS.items():
                    waiting[:] = [stall()]
                    _report(label, _beside(running, lambda: None), usual)
                    model.requests.clear()
                _report("A database connection cut in a tool", _beside_a_cut(running, waiting), usual)


def _beside(site: Site, disturb: Callable[[], object]) -> tuple[list[Asked], Json, float]:
    """The others' turns, and how and when the stalling one ended."""
    with ThreadPoolExecutor(2) as pool:
        started = time.monotonic()
        stalling = pool.submit(lambda: (site.admin.send(message=STALL, key=uuid.uuid4().hex), time.monotonic()))
        time.sleep(HEAD_START_SECONDS)
        pool.submit(disturb)
        others = ask_at_once(site.sellers, OTHERS)
    ending, ended = stalling.result()
    return others, ending, ended - started


def _beside_a_cut(site: Site, waiting: list[Answer]) -> tuple[list[Asked], Json, float]:
    waiting[:] = [call("odoo_search", {"model": "res.country", "fields": ["code"]})]
    with locked(site.version.database, "res_country") as unlock:
        return _beside(site, lambda: (cut_waiting_connections(site.version.database), unlock()))


def _slowest(others: list[Asked]) -> float:
    if failed := [turn.attempts[-1] for turn in others if not turn.is_answered]:
        raise SetupError(f"Another user's turn ended with {failed[0]}")
    return max(turn.seconds for turn in others)


def _report(label: str, outcome: tuple[list[Asked], Json, float], usual: float) -> None:
    others, ending, seconds = outcome
    delay, lost = max(turn.seconds for turn in others) - usual, sum(not turn.is_answered for turn in others)
    figure = f"{delay:.1f} s, {lost} lost; it ended {ending.get('code', 'done')} after {seconds:.1f} s"
    report(label, figure, f"at most {AT_MOST_SECONDS} s", delay <= AT_MOST_SECONDS and not lost)
