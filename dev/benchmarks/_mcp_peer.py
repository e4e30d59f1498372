"""Ten everyday tasks through SAM's MCP server and through the peer, with the official client on both."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any

from ...core.flow import Json
from ...core.text import to_json
from ...tests.mcp.common import ROUTE, make_key
from ...tests.mcp.official_client import OfficialClient, official_client
from ..process import SetupError
from ..setup.mcp_tools import CLIENT_2
from ..setup.venvs import tool_venv
from ._mcp_tasks import Call, Task, tasks
from ._measure import medians, report, report_ratio
from ._questions import gpt2_tokens

ROUNDS = 7
AT_MOST = 0.5

Clients = tuple[OfficialClient, OfficialClient]  # SAM's, then the peer's


def prepare(env: Any) -> tuple[list[Task], dict[str, str]]:
    """The tasks, and a key for each login. Commit before the server starts."""
    # The limit is still checked, but the rounds must not reach it.
    env["ir.config_parameter"].set_param("ai_sam_base.turns_per_hour", 10_000)
    asked = tasks(env)
    users = env["res.users"].search([("login", "in", [task.login for task in asked])])
    return asked, {user.login: make_key(user) for user in users}


def compare(
    asked: list[Task], keys: Mapping[str, str], url: str, database: str, peer_of: Callable[[str], Json]
) -> None:
    python = tool_venv(CLIENT_2) / "python"
    with ExitStack() as stack:
        clients: dict[str, Clients] = {}
        for login, key in keys.items():
            # Both are told the database, as SAM's ready settings do.
            sam = {"url": url + ROUTE, "headers": {"Authorization": f"Bearer {key}", "X-Odoo-Database": database}}
            ours, theirs = (stack.enter_context(official_client(python, target)) for target in (sam, peer_of(login)))
            clients[login] = ours, theirs
        lists = gpt2_tokens([_introduction(client) for client in clients[asked[0].login]])
        # For each task: SAM's look and query, then the peer's.
        texts = [_texts(task, clients[task.login]) for task in asked]
        times = [medians(ROUNDS, *_samples(task, clients[task.login])) for task in asked]
    tokens = [sum(gpt2_tokens(list(column))) for column in zip(*texts, strict=True)]
    milliseconds = [sum(column) for column in zip(*times, strict=True)]
    calls = sum(len(task.ours) for task in asked), sum(len(task.theirs) for task in asked)
    report(f"{len(asked)} tasks over MCP, all answered rightly by both: calls", "{} / {}".format(*calls))
    report("Tokens of the instructions and the list of tools", _ratio(*lists))
    report_ratio("Tokens of the calls and results", sum(tokens[:2]), sum(tokens[2:]), AT_MOST, "tokens")
    report("  of the queries alone", _ratio(tokens[1], tokens[3]))
    report("  with the list of tools once", _ratio(lists[0] + sum(tokens[:2]), lists[1] + sum(tokens[2:])))
    report_ratio("Time of the calls", sum(milliseconds[:2]), sum(milliseconds[2:]), AT_MOST)
    report("  of the queries alone", _ratio(milliseconds[1], milliseconds[3]))


def _calls(task: Task, clients: Clients) -> list[tuple[OfficialClient, Call]]:
    return [(clients[0], call) for call in task.ours] + [(clients[1], call) for call in task.theirs]


def _introduction(client: OfficialClient) -> str:
    """What a model is given, which leaves out the schemas of results."""
    tools = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in client.tools()]
    return (client.hello["instructions"] or "") + to_json(tools)


def _texts(task: Task, clients: Clients) -> list[str]:
    """Results as compact JSON, which takes fewer tokens than the indented text that the peer also sends."""
    texts = []
    for client, call in _calls(task, clients):
        result = _call(client, call)["structuredContent"]
        if call in (task.ours[-1], task.theirs[-1]) and not task.is_answered_by(result):
            raise SetupError(f"{task.name}: {call} gave {result}, not {task.expected}")
        texts.append(to_json([*call, result]))
    return texts


def _samples(task: Task, clients: Clients) -> list[Callable[[], float]]:
    return [partial(_time, client, call) for client, call in _calls(task, clients)]


def _time(client: OfficialClient, call: Call) -> float:
    return _call(client, call)["milliseconds"]


def _call(client: OfficialClient, call: Call) -> Json:
    result = client.call(*call)
    if result["isError"]:
        raise SetupError(f"{call} failed: {result['content']}")
    return result


def _ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f}x ({ours:,.0f} / {theirs:,.0f})"
