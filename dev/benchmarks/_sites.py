"""A site with two workers behind nginx, and crowds that use it."""

import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ...core.flow import Json
from ...tests.chat_client import Browser
from ...tests.real_servers import nginx, sql
from ...tests.scripted_model import Answer, ScriptedModel, call, say, tool_results
from ..setup import programs
from ..setup.servers import Server, odoo_server
from ._measure import browser_of, model_variables

WORKERS = 2
MODEL_SECONDS = 5
SCREEN = {"url": "/odoo/orders"}
FILLER = " and so on" * 20
WITH_TOOLS = "with tools"
CALLS = (
    ("odoo_search", {"model": "sale.order", "fields": ["name", "partner_id", "amount_total"], "limit": 5}),
    ("odoo_aggregate", {"model": "sale.order", "group_by": ["user_id"], "measures": ["amount_total:sum"]}),
)


@dataclass(frozen=True)
class Site:
    database: str
    server: Server
    admin: Browser
    sellers: list[Browser]


@dataclass(frozen=True)
class Asked:
    text: str
    attempts: list[Json]  # the last event of each
    seconds: float

    @property
    def is_answered(self) -> bool:
        return self.attempts[-1].get("message") == self.text + FILLER


@contextmanager
def site(env: Any, model: ScriptedModel, users: int) -> Iterator[Site]:
    """Just started, so its caches are cold."""
    programs.require(programs.NGINX)
    group = env.ref("sales_team.group_sale_salesman_all_leads")
    new = [{"name": f"Seller {number}", "login": f"seller{number}", "group_ids": group.ids} for number in range(users)]
    sellers = env["res.users"].with_context(no_reset_password=True).create(new)
    env.cr.commit()
    database = env.cr.dbname
    sql(database, "ANALYZE")
    with odoo_server(database, WORKERS, ["--proxy-mode"], model_variables(model)) as server, nginx(server) as url:
        admin, *others = (browser_of(user, url) for user in env.ref("base.user_admin") + sellers)
        env.cr.commit()
        yield Site(database, server, admin, others)


def echo(request: Json) -> Answer:
    """Repeats the question, word by word over ``MODEL_SECONDS``. First it calls two tools, if the question asks."""
    asked = [message for message in request["messages"] if message["role"] == "user"][-1]
    question = asked["content"].splitlines()[0]
    results = tool_results(request)
    if errors := [result["error"] for result in results if "error" in result]:
        return say(errors[0])
    if WITH_TOOLS in question and len(results) < len(CALLS):
        return call(*CALLS[len(results)])
    return say(question + FILLER, seconds=MODEL_SECONDS)


def ask(browser: Browser, wish: str = "") -> Asked:
    key = uuid.uuid4().hex
    text, started = f"Turn {wish} q{key}", time.monotonic()
    attempts = browser.ask(message=text, key=key, context_data=SCREEN)
    return Asked(text, attempts, time.monotonic() - started)


def ask_at_once(browsers: list[Browser], turns: int, wish: str = "") -> list[Asked]:
    with ThreadPoolExecutor(turns) as pool:
        asking = [pool.submit(ask, browsers[number % len(browsers)], wish) for number in range(turns)]
    return [future.result() for future in asking]
