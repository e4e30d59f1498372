"""100 and 1,000 turns at once while somebody uses the ERP. With ``cold``, 100 with tools on cold caches."""

import multiprocessing
import os
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPException
from statistics import median
from typing import Any

from ...tests.chat_client import Browser, RpcError
from ...tests.real_servers import sql
from ...tests.scripted_model import ScriptedModel
from ..process import SetupError, show
from ._measure import ordinary_rpc, report, report_ratio
from ._sites import FILLER, MODEL_SECONDS, WITH_TOOLS, Asked, Site, ask_at_once, echo, site

FEW, MANY = 100, 1000
USERS = 250  # each may run four turns at once
CLEARING_SECONDS = 2
IDLE_SECONDS = 3
RPC_PAUSE_SECONDS = 0.05


@dataclass
class Probe:
    """Ordinary RPCs, one after another."""

    browser: Browser
    times: list[float] = field(default_factory=list)
    failures: int = 0

    def run(self, until: Callable[[], bool]) -> "Probe":
        while not until():
            try:
                self.times.append(ordinary_rpc(self.browser)())
            except (RpcError, OSError, HTTPException):
                self.failures += 1
            time.sleep(RPC_PAUSE_SECONDS)
        return self


@dataclass
class Burst:
    asked: list[Asked]
    idle: Probe
    busy: Probe
    model_requests: int
    full_pools: int


def main(env: Any, args: list[str]) -> None:
    with closing(ScriptedModel(echo)) as model, site(env, model, USERS) as running:
        if "cold" in args:
            results = [_with_tools(running, model, is_clearing) for is_clearing in (False, True)]
        else:
            ask_at_once(running.sellers[:1], 1)  # fills the shared caches
            ask_at_once(running.sellers, USERS)  # and each user's
            results = [_plain(running, model, turns) for turns in (FEW, MANY)]
    if not all(results):
        raise SetupError("A turn or an RPC was lost.")


def _plain(site: Site, model: ScriptedModel, turns: int) -> bool:
    show(f"  {turns:,} at once")
    burst = _burst(site, model, turns)
    if turns == FEW:
        seconds = [turn.seconds for turn in burst.asked]
        report_ratio("The median turn / the model", median(seconds), MODEL_SECONDS, 1.4, "s")
        report_ratio("The slowest turn / the model", max(seconds), MODEL_SECONDS, 1.4, "s")
    return _report(site, burst)


def _with_tools(site: Site, model: ScriptedModel, is_clearing: bool) -> bool:
    show(f"  {FEW} at once with two tool calls, {'while caches are cleared' if is_clearing else 'on cold caches'}")
    model.requests.clear()
    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(ask_at_once, site.sellers, FEW, WITH_TOOLS)
        while is_clearing and wait([asking], CLEARING_SECONDS).not_done:
            site.admin.call("ir.config_parameter", "set_param", "sam_benchmark", str(time.time()))
    is_complete = _report_turns(asking.result())
    # The rest is about the user.
    schemas = {request["messages"][0]["content"].partition("Seller ")[0] for request in model.requests}
    report("Different descriptions of the screen", str(len(schemas)), "one", len(schemas) == 1)
    [(lost,)] = sql(site.database, "SELECT count(*) FROM ai_turn WHERE error_code = 'interrupted'")
    report("Leases lost", str(lost), "none", not lost)
    return is_complete and not lost


def _burst(site: Site, model: ScriptedModel, turns: int) -> Burst:
    """The crowd and the probe each have a process, so that neither waits for the scripted model's threads."""
    model.requests.clear()
    logged = len(site.server.log.read_text())
    fork = multiprocessing.get_context("fork")
    is_over = fork.Event()
    # A real crowd would not be on the server's cores.
    with (
        ProcessPoolExecutor(1, fork, initializer=os.nice, initargs=(10,)) as crowd,
        ProcessPoolExecutor(1, fork, initializer=_over.append, initargs=(is_over.is_set,)) as bystander,
    ):
        idle = bystander.submit(_probe_idle, Probe(site.admin)).result()
        busy = bystander.submit(_probe_busy, Probe(site.admin))
        try:
            asked = crowd.submit(ask_at_once, site.sellers, turns).result()
        finally:
            is_over.set()
        idle = bystander.submit(_probe_idle, idle).result()
    full_pools = site.server.log.read_text()[logged:].count("PoolError: The Connection Pool Is Full")
    return Burst(asked, idle, busy.result(), len(model.requests), full_pools)


# In the probe's process: tells whether the burst is over. An event can only be inherited, not sent.
_over: list[Callable[[], bool]] = []


def _probe_busy(probe: Probe) -> Probe:
    return probe.run(_over[0])


def _probe_idle(probe: Probe) -> Probe:
    end = time.monotonic() + IDLE_SECONDS
    return probe.run(lambda: time.monotonic() > end)


def _report_turns(asked: list[Asked]) -> bool:
    endings = Counter(turn.attempts[-1].get("code") for turn in asked if not turn.is_answered)
    report("Turns answered", str(len(asked) - endings.total()), "all", not endings)
    for code, count in endings.items():
        report(f"{count} ended with", str(code))
    retries = Counter(attempt["code"] for turn in asked for attempt in turn.attempts[:-1])
    report("Retries", ", ".join(f"{count} {code}" for code, count in retries.items()) or "none")
    seconds = [turn.seconds for turn in asked]
    report("Seconds a turn, median and slowest", f"{median(seconds):.1f}, {max(seconds):.1f}")
    return not endings


def _report(site: Site, burst: Burst) -> bool:
    is_complete = _report_turns(burst.asked)
    answered = sum(turn.is_answered for turn in burst.asked)
    faults = _storage_faults(site, burst.asked) + abs(burst.model_requests - answered)
    report("Messages or model requests lost or doubled", str(faults), "none", not faults)
    report("Full connection pools in the log", str(burst.full_pools))
    failures, times = burst.busy.failures + burst.idle.failures, burst.busy.times
    report("RPCs failed", f"{failures} of {len(times) + failures}, slowest {max(times):.0f} ms", "none", not failures)
    report_ratio("Median RPC, busy / idle", median(times), median(burst.idle.times), at_most=1.6)
    return is_complete and not faults and not failures


def _storage_faults(site: Site, asked: list[Asked]) -> int:
    texts = [turn.text + ending for turn in asked for ending in ("", FILLER)]
    rows = sql(site.database, "SELECT content FROM ai_message WHERE content = ANY(%s)", texts)
    stored = Counter(content for (content,) in rows)
    expected = Counter(turn.text + ending for turn in asked if turn.is_answered for ending in ("", FILLER))
    return (stored - expected).total() + (expected - stored).total()
