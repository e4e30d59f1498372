"""Today's code and the release, each as a site with two workers behind nginx, and crowds that use them."""

import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psutil

from ...core.flow import Json
from ...tests.chat_client import PANEL_PATH, PLAIN_PATH, Browser
from ...tests.real_servers import CHAT_RULE, nginx, sql
from ...tests.scripted_model import Answer, ScriptedModel, call, say, tool_results
from ..setup import programs, release
from ..setup.servers import Server, odoo_server
from ._measure import model_variables

WORKERS = 2
USERS = 20
MODEL_SECONDS = 5
SCREEN = {"url": "/odoo/orders"}
FILLER = " and so on" * 20
WITH_TOOLS = "with tools"
CALLS = (
    ("odoo_search", {"model": "sale.order", "fields": ["name", "partner_id", "amount_total"], "limit": 5}),
    ("odoo_aggregate", {"model": "sale.order", "group_by": ["user_id"], "measures": ["amount_total:sum"]}),
)


@dataclass(frozen=True)
class Version:
    name: str
    database: str
    variables: dict[str, str]
    chat_path: str
    proxy_rule: str


@dataclass(frozen=True)
class Site:
    version: Version
    server: Server
    admin: Browser
    sellers: list[Browser]

    def gevent_seconds(self) -> float:
        [gevent] = [child for child in psutil.Process(self.server.pid).children() if "gevent" in child.cmdline()]
        return sum(gevent.cpu_times()[:2])


@dataclass(frozen=True)
class Asked:
    text: str
    attempts: list[Json]  # the last event of each
    seconds: float

    @property
    def is_answered(self) -> bool:
        return self.attempts[-1].get("message") == self.text + FILLER


@contextmanager
def versions(env: Any) -> Iterator[tuple[Version, Version]]:
    """Today's code with no proxy rule, and the release with the rule that it needs."""
    programs.require(programs.NGINX)
    env.cr.commit()
    with release.database() as database:
        released = {"ODOO_ADDONS_PATH": str(release.addons_path())}
        yield (
            Version("today", env.cr.dbname, {}, PANEL_PATH, ""),
            Version(release.COMMIT, database, released, PLAIN_PATH, CHAT_RULE),
        )


@contextmanager
def site(version: Version, model: ScriptedModel, options: Sequence[str] = (), users: int = USERS) -> Iterator[Site]:
    """Warm, as a server is that has been up for a while."""
    variables = version.variables | model_variables(model)
    with (
        odoo_server(version.database, WORKERS, ["--proxy-mode", *options], variables) as server,
        nginx(server, version.proxy_rule) as url,
    ):
        admin = Browser(url, chat_path=version.chat_path).log_in(version.database, "admin", "admin")
        # The limit is still checked, but the rounds must not reach it.
        admin.call("ir.config_parameter", "set_param", "ai_sam_base.turns_per_hour", 10_000)
        logins = _sellers(admin, users)
        sellers = [Browser(url, chat_path=version.chat_path).log_in(version.database, name, name) for name in logins]
        ask_at_once(sellers, users, WITH_TOOLS)
        sql(version.database, "ANALYZE")
        yield Site(version, server, admin, sellers)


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


def _sellers(admin: Browser, count: int) -> list[str]:
    logins = [f"seller{number}" for number in range(count)]
    known = {user["login"] for user in admin.call("res.users", "search_read", [], ["login"])}
    _model, group = admin.call("ir.model.data", "check_object_reference", "sales_team", "group_sale_salesman_all_leads")
    new = [
        {"name": name, "login": name, "password": name, "group_ids": [group]} for name in logins if name not in known
    ]
    admin.call("res.users", "create", new, context={"no_reset_password": True})
    return logins
