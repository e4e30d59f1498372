"""100 and 1,000 turns at once, beside the release, while somebody uses the ERP."""

import multiprocessing
import os
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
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
from ._sites import FILLER, MODEL_SECONDS, Asked, Site, ask_at_once, echo, site, versions

CROWDS = (100, 1000)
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

    @property
    def seconds(self) -> float:
        return median(turn.seconds for turn in self.asked)


def main(env: Any, args: list[str]) -> None:
    bursts: dict[int, list[Burst]] = {turns: [] for turns in CROWDS}
    is_sound = True
    with versions(env) as both, closing(ScriptedModel(echo)) as model:
        for version in both:
            with site(version, model) as running:
                for turns in CROWDS:
                    show(f"  {turns:,} at once: {version.name}, {'with' if version.proxy_rule else 'no'} proxy rule")
                    bursts[turns].append(_burst(running, model, turns))
                    is_sound &= _report(running, bursts[turns][-1]) or version is not both[0]
    few, many = (bursts[turns] for turns in CROWDS)
    report_ratio(f"{CROWDS[0]} at once: the median turn / the model", few[0].seconds, MODEL_SECONDS, 1.25, "s")
    report_ratio(f"{CROWDS[1]:,} at once: today / {both[1].name}", many[0].seconds, many[1].seconds, 0.5, "s")
    if not is_sound:
        raise SetupError("A turn or an RPC was lost.")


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


def _report(site: Site, burst: Burst) -> bool:
    answered = [turn for turn in burst.asked if turn.is_answered]
    is_complete = len(answered) == len(burst.asked)
    report("Turns answered", str(len(answered)), "all", is_complete)
    endings = Counter(turn.attempts[-1].get("code") for turn in burst.asked if not turn.is_answered)
    for code, count in endings.items():
        report(f"{count} ended with", str(code))
    faults = _storage_faults(site, burst.asked) + abs(burst.model_requests - len(answered))
    report("Messages or model requests lost or doubled", str(faults), "none", not faults)
    retries = Counter(attempt["code"] for turn in burst.asked for attempt in turn.attempts[:-1])
    report("Retries", ", ".join(f"{count} {code}" for code, count in retries.items()) or "none")
    report("Full connection pools in the log", str(burst.full_pools))
    slowest = max(turn.seconds for turn in burst.asked)
    report("Seconds a turn, median and slowest", f"{burst.seconds:.1f}, {slowest:.1f}")
    failures, times = burst.busy.failures + burst.idle.failures, burst.busy.times
    report("RPCs failed", f"{failures} of {len(times) + failures}, slowest {max(times):.0f} ms", "none", not failures)
    report_ratio("Median RPC, busy / idle", median(times), median(burst.idle.times), at_most=1.5)
    return is_complete and not faults and not failures


def _storage_faults(site: Site, asked: list[Asked]) -> int:
    texts = [turn.text + ending for turn in asked for ending in ("", FILLER)]
    rows = sql(site.version.database, "SELECT content FROM ai_message WHERE content = ANY(%s)", texts)
    stored = Counter(content for (content,) in rows)
    expected = Counter(turn.text + ending for turn in asked if turn.is_answered for ending in ("", FILLER))
    return (stored - expected).total() + (expected - stored).total()
