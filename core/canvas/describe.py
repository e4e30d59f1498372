"""What the model reads about a node type and about a canvas, always in bounded size."""

import json
import re
from collections.abc import Iterable
from typing import Any

from ..flow import Json
from ..text import shorten
from .filters import COMPARISONS
from .issues import Facts, Issue, Survey, facts_of, list_ports
from .node_settings import unusual_settings
from .node_type import STICKY_NOTE, NodeType, nested_properties
from .secrets import CUT, masked, scrub
from .values import SHAPES, checked, is_open_choice, is_repeated
from .visibility import SELECTORS, Scope, other_conditions
from .workflow import parameters_of, version_of

MAX_RESULT = 9000  # characters of JSON
MAX_SUMMARY = 1500
MAX_ISSUES = 15
# From most to least: (levels of nesting, choices of an option, characters of help)
DETAIL = ((4, 40, 110), (4, 25, 0), (2, 15, 0), (1, 10, 0), (0, 8, 0))


def size(value: Any) -> int:
    return len(json.dumps(value))


def fitting(items: Iterable[Any], room: int) -> list[Any]:
    kept = []
    for item in items:
        if (room := room - size(item) - 2) < 0:
            break
        kept.append(item)
    return kept


def plain(html: object) -> str:
    return " ".join(re.sub(r"</?[a-z][^<>]*>", "", str(html or "")).split())


def describe_type(node_type: NodeType, selectors: Json, version: float | None = None) -> Json:
    node = {"type": node_type.id, "typeVersion": version or node_type.default_version, "parameters": selectors}
    node["parameters"] = checked(Scope.of(node_type, node), selectors, {})
    scope, facts = Scope.of(node_type, node), facts_of(node, lambda _id: node_type)
    head = {"node_type": node_type.id, "name": node_type.label, "version": scope.version, **_ports(facts)}
    head["credentials"] = list(facts.credentials)
    applicable = scope.applicable()
    for prop in (prop for prop in applicable if prop["name"] in SELECTORS and scope.shows(prop)):
        head[prop["name"]] = scope.values.get(prop["name"])
        head[f"{prop['name']}s"] = fitting((option.get("value") for option in prop.get("options", ())), 1500)
    kinds = {prop["type"] for prop in nested_properties(applicable)}
    head["shapes"] = {kind: shape for kind, shape in SHAPES.items() if kind in kinds}
    head |= {"filter_operators": COMPARISONS} if "filter" in kinds else {}
    if node_type.as_tool:
        head["as_agent_tool"] = node_type.as_tool.id
    wanted = [prop for prop in applicable if prop["name"] not in SELECTORS]
    for detail in DETAIL:
        parameters = _properties(scope, wanted, *detail)
        if size(head) + size(parameters) < MAX_RESULT - 100:
            break
    parameters = fitting(parameters, MAX_RESULT - 100 - size(head))
    return head | {"parameters": parameters, "truncated": detail[0] < DETAIL[0][0]}


def _ports(facts: Facts) -> Json:
    return {"inputs": list_ports(facts.inputs), "outputs": list_ports(facts.outputs)}


def _properties(scope: Scope, properties: list[Json], depth: int, count: int, room: int) -> list[Json]:
    return [_property(scope, prop, depth, count, room) for prop in properties if prop["type"] != "hidden"]


def _property(scope: Scope, prop: Json, depth: int, count: int, room: int) -> Json:
    found = {"name": prop["name"], "type": prop["type"], "required": prop.get("required"), "list": is_repeated(prop)}
    found |= other_conditions(prop)
    found["modes"] = [mode["name"] for mode in prop.get("modes", ())]
    found["help"] = room and shorten(plain(prop.get("description")), room)
    options = prop.get("options", [])

    def members(properties: list[Json]) -> list[Any]:
        inner = scope.enter(properties, {}).applicable()
        return _properties(scope, inner, depth - 1, count, room // 2) if depth else [item["name"] for item in inner]

    if prop["type"] == "collection":
        found["keys"] = members(options)
    elif prop["type"] == "fixedCollection":
        found["keys"] = {group["name"]: members(group.get("values", [])) for group in options}
    elif prop["type"] in ("options", "multiOptions"):
        more = ["…"] * (len(options) > count or is_open_choice(prop))
        found["options"] = [*(option.get("value") for option in options[:count]), *more]
    default = prop.get("default")
    shown = default not in ("", None, [], {}) and prop["type"] not in SHAPES and size(default) < 80
    return {key: value for key, value in found.items() if value} | ({"default": default} if shown else {})


def describe_issues(issues: list[Issue]) -> list[Json]:
    found = ({"node": issue.node, "level": issue.level, "issue": scrub(str(issue.text))} for issue in issues)
    return fitting(found, MAX_RESULT // 4)[:MAX_ISSUES]


def _node(survey: Survey, node: Json) -> Json:
    facts = survey.facts[node["name"]]
    found = {"name": node["name"], "node_type": node["type"], "version": version_of(node)}
    flags = {"action": facts.action, "is_trigger": facts.is_trigger}
    found |= {"position": node.get("position")} | {key: value for key, value in flags.items() if value}
    for key, value in unusual_settings(node).items():
        found[key] = value if isinstance(value, int) else shorten(scrub(str(value)[:MAX_RESULT]), 300)
    return found


def _parameters(survey: Survey, node: Json) -> Json:
    node_type = survey.facts[node["name"]].node_type
    return masked(parameters_of(node), node_type.password_names if node_type else frozenset())


def describe_node(survey: Survey, node: Json) -> Json:
    name = node["name"]
    parameters = _parameters(survey, node)
    for key in sorted(parameters, key=lambda key: -size(parameters[key]))[:50]:
        if size(parameters) > MAX_RESULT - 1500:
            parameters[key] = CUT
    found = _node(survey, node) | _ports(survey.facts[name]) | {"has_credentials": bool(node.get("credentials"))}
    found["parameters"] = dict(fitting(parameters.items(), MAX_RESULT))
    return {
        "nodes": [found],
        "connections": fitting((link._asdict() for link in survey.links if name in link[:2]), MAX_RESULT // 6),
        "issues": describe_issues([issue for issue in survey.issues() if issue.node == name]),
    }


def describe_canvas(survey: Survey, offset: int) -> Json:
    """A page of nodes with the links that leave them. A small canvas comes with its parameters."""
    issues, nodes = survey.issues(), survey.workflow.nodes
    result: Json = {"node_count": len(nodes), "issue_count": len(issues), "issues": describe_issues(issues)}
    rows = (
        (_node(survey, node), [link._asdict() for link in survey.links if link.from_node == node["name"]][:20])
        for node in nodes[offset:]
    )
    page = fitting(rows, MAX_RESULT - size(result))
    result |= {"nodes": [row for row, _links in page], "connections": [link for _row, links in page for link in links]}
    if offset + len(page) < len(nodes):
        return result | {"truncated": True, "next_offset": offset + max(len(page), 1)}
    pairs = zip(result["nodes"], nodes[offset:], strict=True)
    detailed = result | {"nodes": [row | {"parameters": _parameters(survey, node)} for row, node in pairs]}
    return detailed if size(detailed) <= MAX_RESULT else result


def summarise(survey: Survey) -> str:
    steps = [node for node in survey.workflow.nodes if node["type"] != STICKY_NOTE]
    if not steps:
        return "The canvas is empty."
    problems = sum(issue.level == "problem" for issue in survey.issues())
    lines = fitting((_line(survey, node) for node in steps), MAX_SUMMARY)
    more = [f"… and {len(steps) - len(lines)} more: use canvas_read."] * (len(lines) < len(steps))
    return "\n".join([f"{len(steps)} nodes, {len(survey.links)} connections, {problems} problems:", *lines, *more])


def _line(survey: Survey, node: Json) -> str:
    targets = [_quoted(link.to_node) for link in survey.links if link.from_node == node["name"]]
    return f"- {_quoted(node['name'])} ({shorten(node['type'])})" + (
        f" -> {shorten(', '.join(targets), 160)}" * bool(targets)
    )


def _quoted(name: str) -> str:
    return json.dumps(shorten(name), ensure_ascii=False)
