"""How much longer other people's answers take while one user's turns do heavy work or misbehave."""

import time
import uuid
from collections import Counter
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
from ...tests.scripted_model import Answer, ScriptedModel, as_server_sent, call, say, tool_call, tool_results
from ...tests.turns.stalls import SLOW_READ, add_slow_field, cut_waiting_connections, locked
from ..process import SetupError, show
from ._measure import report
from ._sites import Asked, Site, ask_at_once, echo, site

OTHERS = 5
CONTACTS = 100_000
FLOOD_CHUNKS = 1_000_000
PREVIEWS, ORDERS = 16, 500
HEAD_START_SECONDS = 0.3
AT_MOST_SECONDS = 2
STALL = "Stall"
COPY_CONTACTS = """
    INSERT INTO res_partner (name, complete_name, active, type, autopost_bills, group_rfq, group_on)
    SELECT 'Contact ' || md5(n::text), 'Contact ' || md5(n::text), true, 'contact', 'ask', 'default', 'default'
    FROM generate_series(1, %s) n
"""

# The others' turns, and how and after how long the stalling ones ended.
Outcome = tuple[list[Asked], Counter[str], float]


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
    "A field that queries without end": partial(call, "odoo_search", SLOW_READ),
    f"300 names among {CONTACTS:,} contacts": _many_names,
    "An analysis of them all": _analysis,
}


def main(env: Any, args: list[str]) -> None:
    waiting: list[Answer] = []

    def answer(request: Json) -> Answer:
        if not any(str(message["content"]).startswith(STALL) for message in request["messages"]):
            return echo(request)
        return waiting.pop() if waiting and not tool_results(request) else say("Over.")

    env.ref("base.user_admin").group_ids |= env.ref("ai_sam_base.group_sam_changes")
    [values] = env.ref("sale.sale_order_1").copy_data()
    orders = env["sale.order"].with_context(tracking_disable=True).create([dict(values) for _order in range(ORDERS)])
    step = {"op": "update", "model": "sale.order", "ids": orders.ids, "values": {"payment_term_id": "15 Days"}}
    env.cr.execute(COPY_CONTACTS, [CONTACTS])
    with closing(ScriptedModel(answer)) as model, site(env, model, OTHERS) as running:
        add_slow_field(running.admin)
        running.admin.send(message=STALL)  # fills the administrator's caches
        usual = median([_slowest(ask_at_once(running.sellers, OTHERS)) for _round in range(3)])
        show(f"  Seconds that the slowest of {OTHERS} other answers takes longer")
        waiting[:] = [call("odoo_change", {"steps": [step]}) for _preview in range(PREVIEWS)]
        _report(f"{PREVIEWS} previews of {ORDERS} orders", _beside(running, lambda: None, PREVIEWS), usual)
        [(proposals,)] = sql(running.database, "SELECT count(*) FROM ai_proposal WHERE name LIKE %s", f"%({ORDERS})")
        report("Previews made", str(proposals), "some", proposals > 0)
        for label, stall in STALLS.items():
            waiting[:] = [stall()]
            _report(label, _beside(running, lambda: None), usual)
            model.requests.clear()
        _report("A database connection cut in a tool", _beside_a_cut(running, waiting), usual)


def _beside(site: Site, disturb: Callable[[], object], turns: int = 1) -> Outcome:
    """The others keep asking for as long as a stalling turn runs."""

    def stall() -> tuple[Json, float]:
        return site.admin.send(message=STALL, key=uuid.uuid4().hex), time.monotonic()

    with ThreadPoolExecutor(turns + 1) as pool:
        started = time.monotonic()
        stalling = [pool.submit(stall) for _turn in range(turns)]
        time.sleep(HEAD_START_SECONDS)
        pool.submit(disturb)
        others = ask_at_once(site.sellers, OTHERS)
        while not all(turn.done() for turn in stalling):
            others += ask_at_once(site.sellers, OTHERS)
    endings, times = zip(*(turn.result() for turn in stalling), strict=True)
    return others, Counter(ending.get("code", "done") for ending in endings), max(times) - started


def _beside_a_cut(site: Site, waiting: list[Answer]) -> Outcome:
    waiting[:] = [call("odoo_search", {"model": "res.country", "fields": ["code"]})]
    with locked(site.database, "res_country") as unlock:
        return _beside(site, lambda: (cut_waiting_connections(site.database), unlock()))


def _slowest(others: list[Asked]) -> float:
    if failed := [turn.attempts[-1] for turn in others if not turn.is_answered]:
        raise SetupError(f"Another user's turn ended with {failed[0]}")
    return max(turn.seconds for turn in others)


def _report(label: str, outcome: Outcome, usual: float) -> None:
    others, endings, seconds = outcome
    delay, lost = max(turn.seconds for turn in others) - usual, sum(not turn.is_answered for turn in others)
    ended = ", ".join(f"{count} {code}" for code, count in endings.items())
    figure = f"{delay:.1f} s, {lost} lost; {ended} after {seconds:.1f} s"
    report(label, figure, f"at most {AT_MOST_SECONDS} s", delay <= AT_MOST_SECONDS and not lost)
