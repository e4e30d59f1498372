"""100 turns at once on two workers behind nginx, with and without the proxy rule, while somebody uses the ERP."""

import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPException
from statistics import median
from typing import Any

import psutil

from ...tests.chat_client import PATIENCE_SECONDS, Browser, RpcError
from ...tests.real_servers import nginx
from ...tests.scripted_model import Answer, ScriptedModel, say
from ..process import SetupError, show
from ..setup import programs
from ..setup.servers import Server, odoo_server
from ._measure import browser_of, model_variables, ordinary_rpc, report, report_ratio

TURNS = 100
USERS = 20
TURN_SECONDS = 5
WORKERS = 2
IDLE_SECONDS = 3
RPC_PAUSE_SECONDS = 0.05
# One turn at a time would take minutes, so without the rule the clients give up sooner than the panel does.
PATIENCE_WITHOUT_RULE_SECONDS = 8
SCREEN = {"url": "/odoo/orders"}
FILLER = " and so on" * 20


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

    def run_idle(self) -> "Probe":
        end = time.monotonic() + IDLE_SECONDS
        return self.run(lambda: time.monotonic() > end)


@dataclass
class Burst:
    attempts: dict[str, list[dict]]  # by question
    seconds: list[float]
    idle: Probe
    busy: Probe

    def answered(self) -> list[str]:
        return [text for text, (*_, last) in self.attempts.items() if last.get("message") == text + FILLER]


def main(env: Any, args: list[str]) -> None:
    programs.require(programs.NGINX)
    users = _users(env)
    starts: list[float] = []

    def echo(request: Any) -> Answer:
        starts.append(time.monotonic())
        return say(request["messages"][-1]["content"] + FILLER, seconds=TURN_SECONDS)

    with (
        closing(ScriptedModel(echo)) as model,
        odoo_server(env.cr.dbname, WORKERS, ["--proxy-mode"], model_variables(model)) as server,
    ):
        sound = True
        for with_rule in (True, False):
            show(f"  {'With' if with_rule else 'Without'} the proxy rule")
            with nginx(server, with_rule) as url:
                browsers = [browser_of(user, url) for user in users]
                for browser in browsers:  # fills the caches of a server that has been up for a while
                    model.script(say("Ready."))
                    browser.ask(message="Ready?", context_data=SCREEN)
                starts.clear()
                patience = PATIENCE_SECONDS if with_rule else PATIENCE_WITHOUT_RULE_SECONDS
                cpu_before = _gevent_cpu_seconds(server)
                burst = _burst(browsers, browser_of(env.ref("base.user_admin"), url), patience)
            sound &= _report(env, burst, starts, with_rule)
            if with_rule:
                each = (_gevent_cpu_seconds(server) - cpu_before) / TURNS
                report("Processor time of the gevent process, a turn", f"{each * 1000:.0f} ms")
    if not sound:
        raise SetupError("A turn or an RPC was lost.")


def _users(env: Any) -> Any:
    groups = [env.ref("base.group_user").id, env.ref("sales_team.group_sale_salesman_all_leads").id]
    values = [{"name": f"Seller {n}", "login": f"seller{n}", "group_ids": groups} for n in range(USERS)]
    users = env["res.users"].with_context(no_reset_password=True).create(values)
    env.cr.commit()
    env.registry.signal_changes()
    return users


def _gevent_cpu_seconds(server: Server) -> float:
    [gevent] = [child for child in psutil.Process(server.pid).children() if "gevent" in child.cmdline()]
    return sum(gevent.cpu_times()[:2])


def _burst(browsers: list[Browser], bystander: Browser, patience: float) -> Burst:
    def ask(browser: Browser, text: str) -> tuple[list[dict], float]:
        started = time.monotonic()
        attempts = browser.ask(patience, message=text, key=text, context_data=SCREEN)
        return attempts, time.monotonic() - started

    texts = [uuid.uuid4().hex for _turn in range(TURNS)]
    idle = Probe(bystander).run_idle()
    with ThreadPoolExecutor(TURNS) as pool:
        turns = [pool.submit(ask, browsers[n % len(browsers)], text) for n, text in enumerate(texts)]
        busy = Probe(bystander).run(lambda: all(turn.done() for turn in turns))
    attempts, seconds = zip(*(turn.result() for turn in turns), strict=True)
    return Burst(dict(zip(texts, attempts, strict=True)), list(seconds), idle.run_idle(), busy)


def _report(env: Any, burst: Burst, starts: list[float], with_rule: bool) -> bool:
    answered = burst.answered()
    waiting = sum(attempts[-1].get("code") == "busy" for attempts in burst.attempts.values())
    complete = len(answered) == TURNS if with_rule else len(answered) + waiting == TURNS and bool(answered)
    report("Turns answered, and still told to wait", f"{len(answered)}, {waiting}", f"{TURNS} in all", complete)
    endings = (attempts[-1] for attempts in burst.attempts.values())
    for error, count in Counter(str(last) for last in endings if last.get("code", "busy") != "busy").items():
        report(f"{count} ended with", error)
    faults = _storage_faults(env, burst) + abs(len(starts) - len(answered))
    report("Messages or model requests lost or doubled", str(faults), "none", not faults)
    peak = max((sum(0 <= later - start < TURN_SECONDS for later in starts) for start in starts), default=0)
    report("Most turns at the model at once", str(peak))
    retries = Counter(attempt["code"] for attempts in burst.attempts.values() for attempt in attempts[:-1])
    report("Retries", ", ".join(f"{count} {code}" for code, count in retries.items()) or "none")
    if with_rule:
        report("Seconds a turn, median and slowest", f"{median(burst.seconds):.1f}, {max(burst.seconds):.1f}")
    failures, times = burst.busy.failures + burst.idle.failures, burst.busy.times
    report("RPCs failed", f"{failures} of {len(times) + failures}, slowest {max(times):.0f} ms", "none", not failures)
    report_ratio("Median RPC, busy / idle", median(times), median(burst.idle.times), at_most=3)
    return complete and not faults and not failures


def _storage_faults(env: Any, burst: Burst) -> int:
    env.cr.rollback()  # for a snapshot that has the servers' commits
    texts = [text + ending for text in burst.attempts for ending in ("", FILLER)]
    stored = Counter(env["ai.message"].search([("content", "in", texts)]).mapped("content"))
    expected = Counter(text + ending for text in burst.answered() for ending in ("", FILLER))
    return (stored - expected).total() + (expected - stored).total()
