"""SAM against mcp-server-odoo, through the official client: describing a screen, and ten everyday tasks."""

import os
import tempfile
from contextlib import ExitStack
from functools import partial
from statistics import median
from typing import Any, NamedTuple

from ...core.flow import Json
from ...core.text import to_json
from ...tests.mcp.common import ROUTE, make_key
from ...tests.mcp.official_client import OfficialClient, official_client
from ..process import SetupError
from ..setup.instance import without
from ..setup.mcp_tools import CLIENT_2
from ..setup.servers import odoo_server
from ..setup.venvs import tool_venv
from ._mcp_tasks import Call, Task, tasks
from ._measure import medians, report, report_ratio
from ._questions import Description, Question, coverage, gpt2_tokens, questions, sam_description

PEER = "mcp-server-odoo==0.9.0"
ROUNDS = 7


class Clients(NamedTuple):
    ours: OfficialClient
    theirs: OfficialClient


def main(env: Any, args: list[str]) -> None:
    asked, jobs, database = questions(env), tasks(env), env.cr.dbname
    logins = {question.env.user.login for question in asked} | {task.login for task in jobs}
    keys = {user.login: make_key(user) for user in env["res.users"].search([("login", "in", logins)])}
    env.cr.commit()
    connect = partial(official_client, tool_venv(CLIENT_2) / "python")
    with odoo_server(database) as server, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        clients = {}
        for login, key in keys.items():
            # Both are told the database, as SAM's ready settings do.
            headers = {"Authorization": f"Bearer {key}", "X-Odoo-Database": database}
            ours = stack.enter_context(connect({"url": server.url + ROUTE, "headers": headers}))
            clients[login] = Clients(ours, stack.enter_context(connect(_peer(server.url, database, folder, login))))
        _compare_screens(asked, clients)
        _compare_tasks(jobs, clients)


def _peer(url: str, database: str, folder: str, login: str) -> Json:
    """How to start it. ``folder`` is an empty one, because it would read a .env file."""
    # The demo users' passwords are their logins.
    settings = {"ODOO_URL": url, "ODOO_DB": database, "ODOO_USER": login, "ODOO_PASSWORD": login, "ODOO_YOLO": "read"}
    variables = without(os.environ, ("ODOO_", "PYTHONPATH", "PG")) | settings | {"ODOO_MCP_LOG_LEVEL": "ERROR"}
    return {"command": str(tool_venv(PEER) / "mcp-server-odoo"), "env": variables, "cwd": folder}


def _compare_screens(asked: list[Question], clients: dict[str, Clients]) -> None:
    def by_peer(question: Question) -> Description:
        client = clients[question.env.user.login].theirs
        answer = _call(client, ("get_fields", {"model": question.model}))["structuredContent"]
        return Description(to_json(answer), {question.model: [field["name"] for field in answer["fields"]]})

    def by_odoo(question: Question) -> Description:
        fields = question.env[question.model].fields_get()
        return Description(to_json(fields), {question.model: fields})

    for name, describe in {"SAM": sam_description, PEER: by_peer, "fields_get()": by_odoo}.items():
        found = coverage(asked, list(map(describe, asked)))
        report(name, f"{median(found.tokens):,.0f} tokens, {found.own:.1%} of own fields, {found.overall:.1%} of all")


def _compare_tasks(jobs: list[Task], clients: dict[str, Clients]) -> None:
    # For each task: SAM's look and query, then the peer's.
    texts, times = [], []
    for task in jobs:
        ours, theirs = clients[task.login]
        calls = [(ours, call) for call in task.ours] + [(theirs, call) for call in task.theirs]
        texts.append([_text(task, *call) for call in calls])
        times.append(medians(ROUNDS, *(partial(_time, *call) for call in calls)))
    tokens = [sum(gpt2_tokens(list(column))) for column in zip(*texts, strict=True)]
    milliseconds = [sum(column) for column in zip(*times, strict=True)]
    lists = gpt2_tokens([_introduction(client) for client in clients[jobs[0].login]])
    report("Tokens of the instructions and the list of tools", "{:,} / {:,}".format(*lists))
    report_ratio(f"Tokens of {len(jobs)} tasks, all answered rightly", sum(tokens[:2]), sum(tokens[2:]), 0.5, "tokens")
    report("  of the queries alone", f"{tokens[1]:,} / {tokens[3]:,}")
    report_ratio("Time of the calls", sum(milliseconds[:2]), sum(milliseconds[2:]), 0.6)
    report("  of the queries alone", f"{milliseconds[1]:.0f} / {milliseconds[3]:.0f} ms")


def _introduction(client: OfficialClient) -> str:
    """What a model is given, which leaves out the schemas of results."""
    tools = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in client.tools()]
    return (client.hello["instructions"] or "") + to_json(tools)


def _text(task: Task, client: OfficialClient, call: Call) -> str:
    """As compact JSON, which takes fewer tokens than the indented text that the peer also sends."""
    result = _call(client, call)["structuredContent"]
    if call in (task.ours[-1], task.theirs[-1]) and not task.is_answered_by(result):
        raise SetupError(f"{task.name}: {call} gave {result}, not {task.expected}")
    return to_json([*call, result])


def _time(client: OfficialClient, call: Call) -> float:
    return _call(client, call)["milliseconds"]


def _call(client: OfficialClient, call: Call) -> Json:
    result = client.call(*call)
    if result["isError"]:
        raise SetupError(f"{call} failed: {result['content']}")
    return result
