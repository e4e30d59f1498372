"""What is sent to n8n's API, what a deployer should know first, and what comes back."""

import copy
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any
from urllib.parse import quote

from ..flow import Json
from ..text import shorten, storable
from .files import strings
from .node_type import BASE, LANGCHAIN, STICKY_NOTE, WEBHOOK, Catalogue, as_list, nested_properties
from .references import CODE_PARAMETERS
from .secrets import scrub
from .visibility import Scope, is_expression, lookup
from .workflow import Workflow, parameters_of, version_of

# n8n's API refuses any other key, though its own files hold more.
NODE_KEYS = {
    *("id", "name", "type", "typeVersion", "position", "parameters", "credentials", "webhookId", "disabled"),
    *("notes", "notesInFlow", "executeOnce", "alwaysOutputData", "retryOnFail", "maxTries", "waitBetweenTries"),
    *("continueOnFail", "onError"),
}
SETTING_KEYS = {
    *("executionOrder", "timezone", "errorWorkflow", "executionTimeout", "callerPolicy", "callerIds"),
    *("saveExecutionProgress", "saveManualExecutions", "saveDataErrorExecution", "saveDataSuccessExecution"),
    *("timeSavedMode", "timeSavedPerExecution", "redactionPolicy"),
}
RUNS_ANYTHING = re.compile(rf"({BASE}|{LANGCHAIN})\.(code|toolCode|function|functionItem|executeCommand|ssh)(Tool)?")
HOST = re.compile(r"\b[a-z][a-z0-9+]{1,15}://(?:[^\s/\\?#\"']{0,300}@)?([^\s/\\?#\"'<>`),]+)", re.IGNORECASE)
ADDRESS_KEY = re.compile(r"(url|uri|endpoint|host)$", re.IGNORECASE)


def api_body(workflow: Workflow, name: str, remote: Json | None = None) -> Json:
    """Credentials attached in n8n win, since that is where they are managed."""
    sent = Workflow(copy.deepcopy(workflow.data))
    for link in set(sent.links) - set(sent.joined_links):
        sent.disconnect(link)
    theirs = {
        (node.get(key), node.get("type")): node for node in (remote or {}).get("nodes", ()) for key in ("name", "id")
    }
    nodes = []
    for node in sent.nodes:
        twin = theirs.get((str(node.get("id")), node["type"])) or theirs.get((node["name"], node["type"]), {})
        node |= {"parameters": parameters_of(node), "typeVersion": version_of(node)}
        node |= {"position": node.get("position") or [0, 0], "credentials": _credentials(twin) or _credentials(node)}
        nodes.append({key: value for key, value in node.items() if key in NODE_KEYS and (value or key == "parameters")})
    settings = sent.data["settings"] if isinstance(sent.data.get("settings"), dict) else {}
    return {
        "name": name,
        "nodes": nodes,
        "connections": {source: kinds for source, kinds in sent.data["connections"].items() if source in sent.by_name},
        "settings": {key: value for key, value in settings.items() if key in SETTING_KEYS},
    }


def _credentials(node: Json) -> dict[str, Json]:
    """Old files name a credential with a bare string."""
    found = node["credentials"] if isinstance(node.get("credentials"), dict) else {}
    return {kind: value if isinstance(value, dict) else {"name": value} for kind, value in found.items()}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Review:
    """Lines for the deployer. ``computed`` are the nodes whose address is known only when they run."""

    code: list[str]
    hosts: list[str]
    computed: list[str]
    credentials: list[str]
    unknown: list[str]

    @classmethod
    def of(cls, body: Json, catalogue: Catalogue) -> "Review":
        steps = [node for node in body["nodes"] if node["type"] != STICKY_NOTE]
        hosts: dict[str, list[str]] = {}
        for node in steps:
            for host in sorted(set(_hosts(node["parameters"]))):
                hosts.setdefault(host, []).append(node["name"])
        return cls(
            code=[node["name"] for node in steps if _runs_code(node, catalogue)],
            hosts=[storable(f"{host} ({', '.join(names)})") for host, names in sorted(hosts.items())],
            computed=[node["name"] for node in steps if any(map(_is_computed, _addresses(node["parameters"])))],
            credentials=[
                storable(f"{value.get('name') or value.get('id')} [{kind}] ({node['name']})")
                for node in steps
                for kind, value in _credentials(node).items()
            ],
            unknown=[f"{node['name']} ({node['type']})" for node in steps if not catalogue(node["type"])],
        )


def _runs_code(node: Json, catalogue: Catalogue) -> bool:
    node_type = catalogue(node["type"])
    properties = nested_properties(Scope.of(node_type, node).visible()) if node_type else ()
    editors = {prop.get("typeOptions", {}).get("editor") for prop in properties}
    has_code = set(node["parameters"]) & CODE_PARAMETERS - {"html", "code"}
    return bool(RUNS_ANYTHING.fullmatch(node["type"]) or has_code or editors & {"codeNodeEditor", "jsEditor"})


def _addresses(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _addresses(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _addresses(item, key)
    elif isinstance(value, str) and value and ADDRESS_KEY.search(key):
        yield value


def _hosts(parameters: Json) -> Iterator[str]:
    for text in strings(parameters):
        yield from (host.lower() for host in HOST.findall(text) if "{" not in host)
    for address in _addresses(parameters):
        if "://" not in address and not is_expression(address):
            yield shorten(address.partition("/")[0].rpartition("@")[2].lower())


def _is_computed(address: str) -> bool:
    return is_expression(address) and "{{" in address and not re.match(r"=\w+://[^/{]+/", address)


def webhooks(body: Json, workflow_id: str) -> list[Json]:
    """Where n8n listens for each Webhook node, below ``/webhook/``."""
    found = []
    for node in (node for node in body["nodes"] if node["type"] == WEBHOOK and not node.get("disabled")):
        given = node["parameters"]
        path = str(given.get("path", "")).strip("/")
        if "webhookId" not in node:
            path = f"{workflow_id}/{quote(node['name'].lower(), safe='')}/{path}"
        elif not path or ":" in path:
            path = f"{node['webhookId']}/{path}"
        methods = as_list(given.get("httpMethod") or ("POST" if given.get("multipleMethods") else "GET"))
        found.append(
            {"node": node["name"], "method": "POST" if "POST" in methods else str(methods[0]), "path": path.strip("/")}
        )
    return found


def read_execution(execution: Json) -> Json:
    """The status of a run and of each node. The items that passed through stay in n8n."""
    result = lookup(execution, "data.resultData") or {}
    return {
        "n8n_id": str(execution["id"]),
        "status": execution.get("status"),
        "mode": execution.get("mode"),
        "started_at": _moment(execution.get("startedAt")),
        "stopped_at": _moment(execution.get("stoppedAt")),
        "error": _error(result),
        "nodes": [_node_run(name, runs) for name, runs in (result.get("runData") or {}).items() if runs],
    }


def _node_run(name: str, runs: list[Json]) -> Json:
    outputs = (items for run in runs for slots in (run.get("data") or {}).values() for items in slots or ())
    error = next(filter(None, map(_error, runs)), None)
    return {
        "name": storable(name),
        "status": "error" if error else runs[-1].get("executionStatus", "success"),
        "item_count": sum(len(items or ()) for items in outputs),
        "duration": sum(run.get("executionTime") or 0 for run in runs),
        "error": error,
    }


def _error(holder: Json) -> str | None:
    parts = (lookup(holder, f"error.{key}") for key in ("message", "description"))
    return storable(shorten(scrub("\n".join(dict.fromkeys(str(part)[:4000] for part in parts if part))), 1000)) or None


def _moment(text: str | None) -> datetime | None:
    moment = datetime.fromisoformat(text.replace("Z", "+00:00")) if text else None
    return moment and moment.astimezone(timezone.utc).replace(tzinfo=None, microsecond=0)
