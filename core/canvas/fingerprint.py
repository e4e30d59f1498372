"""A digest of what a workflow does, to tell whether an execution ran what the canvas shows.

Places, notes and credentials do not count, nor whether a default is written out, as n8n does for a run.
"""

import hashlib
import json
from typing import Any

from ..flow import Json
from .node_settings import settings_of
from .node_type import STICKY_NOTE, Catalogue, as_rows
from .visibility import Scope
from .workflow import Workflow, parameters_of, version_of


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def fingerprint(workflow: Workflow, catalogue: Catalogue) -> str:
    steps = {}
    for node in workflow.nodes:
        if node["type"] != STICKY_NOTE:
            node_type = catalogue(node["type"])
            parameters = _filled(Scope.of(node_type, node)) if node_type else parameters_of(node)
            settings = settings_of(node) | {"notes": ""}
            steps[node["name"]] = [node["type"], float(version_of(node)), settings, parameters]
    return digest([steps, sorted(workflow.joined_links)])


def _filled(scope: Scope, only: Json | None = None) -> Json:
    found = {}
    for prop in scope.visible():
        name = prop["name"]
        if prop["type"] != "hidden" and (only is None or name in only):
            found[name] = _value(scope, prop, scope.values.get(name))
    return {name: value for name, value in found.items() if value not in (None, "", [], {})}


def _value(scope: Scope, prop: Json, value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if prop["type"] == "collection":
        return _filled(scope.enter(prop.get("options", []), value), value)
    if prop["type"] != "fixedCollection":
        return {key: item for key, item in value.items() if not key.startswith(("__rl", "cachedResult"))}
    groups = {}
    for group in prop.get("options", ()):
        if rows := as_rows(value.get(group["name"])):
            groups[group["name"]] = [_filled(scope.enter(group.get("values", []), row)) for row in rows]
    return groups
