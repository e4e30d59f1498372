"""A workflow in the two shapes that n8n takes: a file for its editor, and the stricter body for its API."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..flow import Json
from .groups import present_groups, sorted_groups, stored_groups
from .mappers import lacks_schema, with_schema
from .node_type import Catalogue
from .workflow import Workflow, parameters_of, version_of

MAX_NAME = 128

_TEXT = TypeAdapter(str, config=ConfigDict(coerce_numbers_to_str=True))
_FLAG = TypeAdapter(bool)
_NUMBER: TypeAdapter[Any] = TypeAdapter(int | float)
_SAVED: TypeAdapter[Any] = TypeAdapter(Literal["all", "none"])
# n8n's API refuses any other key or type, though its own files hold them.
NODE_KEYS: dict[str, TypeAdapter[Any]] = {
    **dict.fromkeys(("id", "webhookId", "notes", "onError"), _TEXT),
    **dict.fromkeys(("disabled", "notesInFlow", "executeOnce", "alwaysOutputData"), _FLAG),
    **dict.fromkeys(("retryOnFail", "continueOnFail"), _FLAG),
    **dict.fromkeys(("maxTries", "waitBetweenTries"), _NUMBER),
}
SETTING_KEYS: dict[str, TypeAdapter[Any]] = {
    **dict.fromkeys(("executionOrder", "timezone", "errorWorkflow", "callerPolicy", "callerIds"), _TEXT),
    **dict.fromkeys(("timeSavedMode", "redactionPolicy"), _TEXT),
    **dict.fromkeys(("saveExecutionProgress", "saveManualExecutions"), _FLAG),
    **dict.fromkeys(("saveDataErrorExecution", "saveDataSuccessExecution"), _SAVED),
    **dict.fromkeys(("executionTimeout", "timeSavedPerExecution"), _NUMBER),
}
# n8n keeps a setting that is left out, so one is removed by sending this. Most have no "DEFAULT" in its API.
UNSET: Json = {
    **dict.fromkeys(("timezone", "errorWorkflow"), "DEFAULT"),
    **dict.fromkeys(("saveDataErrorExecution", "saveDataSuccessExecution"), "all"),
    "saveExecutionProgress": False,
    "saveManualExecutions": True,
    "executionTimeout": -1,
    "executionOrder": "v0",
    "callerPolicy": "workflowsFromSameOwner",
    "callerIds": "",
    "redactionPolicy": "none",
    "timeSavedMode": "fixed",
    "timeSavedPerExecution": 0,
}


def own_settings(workflow: Workflow) -> Json:
    return _accepted(workflow.data.get("settings"), SETTING_KEYS)


def completed(workflow: Workflow) -> Workflow:
    """A copy with what n8n insists on and a hand-written file leaves out. A file that n8n accepts stays the same."""
    result = Workflow(copy.deepcopy(workflow.data))
    result.complete_links()
    seen = set()
    for node in (node for node in result.nodes if "id" in node):
        if node["id"] is None or (node["id"] and str(node["id"]) in seen):
            del node["id"]  # n8n gives it one
        else:
            node["id"] = str(node["id"])
            seen.add(node["id"])
    for parameters in map(parameters_of, result.nodes):
        parameters |= {name: with_schema(value) for name, value in parameters.items() if lacks_schema(value)}
    if stored_groups(result.data):
        result.data["nodeGroups"] = present_groups(result)
    return result


def api_body(
    workflow: Workflow, name: str, remote: Json | None, catalogue: Catalogue, former: Iterable[str] = ()
) -> Json:
    """Credentials attached in n8n win, since that is where they are managed. So do groups, unless the file has some.

    ``former`` names the settings that were sent last time. Others that n8n has were made there, and stay.
    """
    sent, remote = completed(workflow), remote or {}
    for link in set(sent.links) - set(sent.joined_links):
        sent.disconnect(link)
    theirs = {(node.get(key), node.get("type")): node for node in remote.get("nodes", ()) for key in ("name", "id")}
    ids = {node.get("id") for node in sent.nodes}
    for node in sent.nodes:
        twin = theirs.get((str(node.get("id")), node["type"])) or theirs.get((node["name"], node["type"]), {})
        node["credentials"] = credentials_of(twin) or credentials_of(node)
        # What n8n has made up for a node stays, or each deployment would give its webhook a new address.
        if not node.get("webhookId"):
            node["webhookId"] = twin.get("webhookId")
        if not node.get("id") and twin.get("id") not in ids:
            node["id"] = twin.get("id")
    body = {
        "name": name[:MAX_NAME],
        "nodes": [*map(_node, sent.nodes)],
        "connections": {source: kinds for source, kinds in sent.data["connections"].items() if source in sent.by_name},
        "settings": {key: UNSET[key] for key in former if remote} | own_settings(sent),
    }
    sent.data["nodeGroups"] = stored_groups(sent.data) or stored_groups(remote)
    if sent.data["nodeGroups"]:  # an n8n without groups refuses the key
        body["nodeGroups"] = _groups(sent, catalogue)
    return body


def _node(node: Json) -> Json:
    result = {"name": node["name"], "type": node["type"], "typeVersion": version_of(node)}
    result |= {"position": node.get("position") or [0, 0], "parameters": parameters_of(node)}
    if node["credentials"]:
        result["credentials"] = node["credentials"]
    return result | _accepted(node, NODE_KEYS)


def _accepted(given: Any, shapes: dict[str, TypeAdapter[Any]]) -> Json:
    """n8n's editor writes "DEFAULT" for a setting that is not set."""
    result = {}
    for key, value in given.items() if isinstance(given, dict) else ():
        if key in shapes and value not in ("DEFAULT", ""):
            with suppress(ValidationError):
                result[key] = shapes[key].validate_python(value)
    return result


def _groups(workflow: Workflow, catalogue: Catalogue) -> list[Json]:
    accepted, _refused = sorted_groups(workflow, catalogue)
    keys = ("id", "name", "nodeIds", "description")
    return [{key: group[key] for key in keys if group.get(key) is not None} for group in accepted]


def credentials_of(node: Json) -> dict[str, Json]:
    """Old files name a credential with a bare string."""
    found = node["credentials"] if isinstance(node.get("credentials"), dict) else {}
    return {kind: value if isinstance(value, dict) else {"name": value} for kind, value in found.items()}
