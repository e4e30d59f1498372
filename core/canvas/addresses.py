"""The addresses on which a workflow listens. n8n lets only one node of all its active workflows have each."""

import uuid
from collections.abc import Iterator
from urllib.parse import quote

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .groups import stored_groups
from .node_type import BASE, LANGCHAIN, WEBHOOK, as_list
from .typed import constant
from .visibility import is_expression, lookup
from .workflow import Workflow, parameters_of

# Triggers whose path is their whole address, and the methods that they take there.
OWN_PATH = {f"{BASE}.formTrigger": ["GET", "POST"], f"{LANGCHAIN}.mcpTrigger": ["GET", "POST", "DELETE"], WEBHOOK: []}


def _methods(node: Json) -> list[str]:
    given = parameters_of(node)
    default = ["GET", "POST"] if given.get("multipleMethods") else "GET"
    methods = as_list(constant(given.get("httpMethod")) or default)
    return OWN_PATH[node["type"]] or [str(constant(method)) for method in methods]


def _path(node: Json, workflow_id: str) -> str:
    given = parameters_of(node)
    path = str(constant(given.get("path") or lookup(given, "options.path")) or "").strip("/")
    if is_expression(path):
        return path
    if "webhookId" not in node:
        path = f"{workflow_id}/{quote(node['name'].lower(), safe='')}/{path}"
    elif not path or ":" in path:
        path = f"{node['webhookId']}/{path}"
    return path.strip("/")


def _listeners(nodes: list[Json]) -> list[Json]:
    return [node for node in nodes if node["type"] in OWN_PATH and not node.get("disabled")]


def webhooks(nodes: list[Json], workflow_id: str) -> list[Json]:
    """Where n8n listens for each Webhook node, below ``/webhook/``. ``method`` is the one for a test run."""
    found = []
    for node in _listeners(nodes):
        if node["type"] == WEBHOOK:
            methods = _methods(node)
            method = "POST" if "POST" in methods else methods[0]
            found.append({"node": node["name"], "method": method, "methods": methods, "path": _path(node, workflow_id)})
    return found


def addresses(nodes: list[Json]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each node's name with a method and path. n8n gives a webhookId to a node that comes without."""
    for node in _listeners(nodes):
        path = _path({"webhookId": uuid.uuid4(), **node}, "")
        if not is_expression(path):
            yield from ((node["name"], (method, path)) for method in _methods(node))


def address_problems(nodes: list[Json]) -> Iterator[tuple[str, Text]]:
    owners: dict[tuple[str, str], str] = {}
    for name, address in addresses(nodes):
        owner = owners.setdefault(address, name)
        if owner != name:
            yield name, _lt('"%(other)s" listens on the same path, with the same method.', other=shorten(owner))


def renew_identity(workflow: Workflow) -> None:
    """Makes a copy that can be active beside its original."""
    for key in ("id", "versionId", "staticData"):
        workflow.data.pop(key, None)
    new_ids = {}
    for node in workflow.nodes:
        if "id" in node:
            old, node["id"] = str(node["id"]), str(uuid.uuid4())
            new_ids[old] = node["id"]
        if "webhookId" in node or node["type"] in OWN_PATH:
            _renew_address(node)
    for group in stored_groups(workflow.data):
        group["nodeIds"] = [new_ids.get(str(old), old) for old in group["nodeIds"]]


def _renew_address(node: Json) -> None:
    old, new = node.get("webhookId"), str(uuid.uuid4())
    node["webhookId"] = new
    if node["type"] not in OWN_PATH:
        return
    for holder in (parameters_of(node), parameters_of(node).get("options")):
        path = lookup(holder, "path")
        if not isinstance(holder, dict) or not isinstance(path, str) or not path.strip("/"):
            continue
        if path == old:
            holder["path"] = new
        elif ":" not in path:  # one with a variable part lies below the webhookId
            holder["path"] = f"{path.rstrip('/')}-{new[:8]}"
