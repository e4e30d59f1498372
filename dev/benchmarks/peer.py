"""SAM against mcp-server-odoo: describing a screen (``screens``), and everyday tasks over MCP (``tasks``)."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import median
from typing import Any

from ...core.text import to_json
from ..process import SetupError, spawn
from ..setup.instance import without
from ..setup.servers import odoo_server
from ..setup.venvs import tool_venv
from . import _mcp_peer
from ._measure import browser_of, medians, report, timed
from ._questions import Description, Question, coverage, questions, sam_description, screens

PEER = "mcp-server-odoo==0.9.0"
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "sam-bench", "version": "1"}}
ROUNDS = 7
RUNS = 3


class Peer:
    """A bare MCP client over standard input and output, so that no client library adds to the peer's time."""

    def __init__(self, process: Any) -> None:
        self._process = process
        self._last_id = 0
        self._request("initialize", HELLO)
        self._send(method="notifications/initialized")

    def get_fields(self, model: str) -> dict[str, Any]:
        return self._request("tools/call", {"name": "get_fields", "arguments": {"model": model}})

    def describe(self, model: str) -> Description:
        """Its answer as compact JSON, which takes fewer tokens than the indented text that it also sends."""
        answer = self.get_fields(model)["structuredContent"]
        return Description(to_json(answer), {model: [field["name"] for field in answer["fields"]]})

    def _request(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        replies = (reply for reply in map(json.loads, self._process.stdout) if reply.get("id") == self._last_id)
        reply: dict[str, Any] = next(replies, {})
        if "result" not in reply or reply["result"].get("isError"):
            raise SetupError(f"{PEER} failed on {method}: {reply or 'it exited'}")
        return reply["result"]

    def _send(self, **message: Any) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self._process.stdin.flush()


def main(env: Any, args: list[str]) -> None:
    parts = {"screens": _compare_screens, "tasks": _compare_tasks}
    if unknown := set(args) - set(parts):
        raise SetupError(f"There is no part {unknown.pop()!r}. Choose from: {', '.join(parts)}.")
    for name in args or parts:
        parts[name](env)


def _compare_tasks(env: Any) -> None:
    asked, keys = _mcp_peer.prepare(env)
    env.cr.commit()
    with odoo_server(env.cr.dbname) as server, tempfile.TemporaryDirectory() as folder:
        _mcp_peer.compare(asked, keys, server.url, env.cr.dbname, partial(_launch, server.url, env.cr.dbname, folder))


def _compare_screens(env: Any) -> None:
    asked = questions(env)
    env.cr.commit()
    with odoo_server(env.cr.dbname) as server, ExitStack() as stack:
        users = {question.env.user for question in asked}
        peers = {user: stack.enter_context(_peer(server.url, env.cr.dbname, user.login)) for user in users}
        runs = [
            [_times(screen, server.url, peers[screen.env.user]) for screen in screens(asked)] for _run in range(RUNS)
        ]
        theirs = [peers[question.env.user].describe(question.model) for question in asked]
    times = [row for run in runs for row in run]
    ours, peer, dump, empty = map(median, zip(*times, strict=True))
    speeds = sorted(median(row[1] / row[0] for row in run) for run in runs)
    figure = f"{median(speeds):.2f}x ({peer:.1f} / {ours:.1f} ms), from {speeds[0]:.2f} to {speeds[-1]:.2f}"
    report(f"Peer's get_fields / introspect over RPC, {RUNS} runs", figure, "at least 5x", median(speeds) >= 5)
    report("Peer's get_fields / an RPC that does nothing", f"{peer / empty:.2f}x ({peer:.1f} / {empty:.1f} ms)")
    speed = median(row[2] / row[0] for row in times)
    report("fields_get() / introspect, both over RPC", f"{speed:.2f}x ({dump:.1f} / {ours:.1f} ms)")
    contenders = {"SAM": list(map(sam_description, asked)), PEER: theirs, "fields_get()": list(map(_dump, asked))}
    for name, descriptions in contenders.items():
        found = coverage(asked, descriptions)
        report(name, f"{median(found.tokens):,.0f} tokens, {found.own:.1%} of own fields, {found.overall:.1%} of all")


def _times(screen: Question, url: str, peer: Peer) -> list[float]:
    call = browser_of(screen.env.user, url).call
    ours = timed(call, "ai.location.introspector", "introspect", {"url": screen.url})
    empty = timed(call, "ai.location.introspector", "resolve_action_to_model", None)
    return medians(ROUNDS, ours, timed(peer.get_fields, screen.model), timed(call, screen.model, "fields_get"), empty)


def _dump(question: Question) -> Description:
    fields = question.env[question.model].fields_get()
    return Description(to_json(fields), {question.model: fields})


def _launch(url: str, database: str, folder: str, login: str) -> dict[str, Any]:
    """How to start the peer. ``folder`` is an empty one, because it would read a .env file."""
    # The demo users' passwords are their logins.
    settings = {"ODOO_URL": url, "ODOO_DB": database, "ODOO_USER": login, "ODOO_PASSWORD": login, "ODOO_YOLO": "read"}
    variables = without(os.environ, ("ODOO_", "PYTHONPATH", "PG")) | settings | {"ODOO_MCP_LOG_LEVEL": "ERROR"}
    return {"command": str(tool_venv(PEER) / "mcp-server-odoo"), "env": variables, "cwd": folder}


@contextmanager
def _peer(url: str, database: str, login: str) -> Iterator[Peer]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        launch = _launch(url, database, folder, login)
        with spawn([launch["command"]], env=launch["env"], cwd=folder, **pipes) as process:
            yield Peer(process)
            process.communicate()
