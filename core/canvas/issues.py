"""What is known about each node of a workflow, and what keeps the workflow from running."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .addresses import address_problems
from .errors import choices
from .filters import filter_problems
from .groups import sorted_groups
from .node_type import STICKY_NOTE, Catalogue, NodeType
from .parameter_issues import parameter_problems
from .ports import Side, sides
from .references import referenced
from .visibility import SELECTORS, Scope
from .workflow import Link, Workflow, parameters_of, version_of


@dataclass(frozen=True)
class Issue:
    """A "problem" can be mended on the canvas; a "note" is for n8n, or merely worth knowing."""

    node: str | None
    text: Text
    level: str = "problem"


@dataclass(frozen=True)
class Facts:
    """What follows from one node's type, version and parameters."""

    node_type: NodeType | None = None
    inputs: Side = Side()
    outputs: Side = Side()
    action: str = ""
    credentials: tuple[str, ...] = ()
    problems: tuple[Text, ...] = ()

    @property
    def is_trigger(self) -> bool:
        return bool(self.node_type and self.node_type.is_trigger)


def facts_of(node: Json, catalogue: Catalogue) -> Facts:
    node_type = catalogue(node["type"])
    if not node_type:
        return Facts()
    text = json.dumps({key: node.get(key) for key in ("parameters", "typeVersion", "onError")})
    return (_remembered if len(text) < 8000 else _facts)(node_type, text)


def _facts(node_type: NodeType, text: str) -> Facts:
    node = json.loads(text)
    scope = Scope.of(node_type, node).as_run()
    visible = scope.visible()
    action = (_option_label(prop, scope.values.get(prop["name"])) for prop in visible if prop["name"] in SELECTORS)
    wanted = node_type.describe(scope.version).get("credentials", ())
    credentials = [str(entry.get("name")) for entry in wanted if entry.get("required") and scope.shows(entry)]
    credentials += [str(scope.values.get(p["name"]) or "") for p in visible if p["type"] == "credentialsSelect"]
    problems = [*parameter_problems(scope), *filter_problems(scope)]
    if scope.version not in node_type.versions:
        versions = {"version": scope.version, "versions": choices("", node_type.versions)}
        problems = [_lt("Version %(version)s is not in the catalogue, which has %(versions)s.", **versions)]
    inputs, outputs = sides(node_type, node, scope)
    return Facts(
        node_type, inputs, outputs, ": ".join(filter(None, action)), tuple(filter(None, credentials)), (*problems,)
    )


# An edit changes few nodes, and the editor asks about all of them after each.
_remembered = lru_cache(maxsize=2048)(_facts)


def _option_label(prop: Json, value: Any) -> str:
    return next((str(option.get("name")) for option in prop.get("options", ()) if option.get("value") == value), "")


class Survey:
    def __init__(self, workflow: Workflow, catalogue: Catalogue) -> None:
        self.workflow, self.catalogue = workflow, catalogue
        self.facts = {node["name"]: facts_of(node, catalogue) for node in workflow.nodes}
        self.links = workflow.joined_links

    def issues(self) -> list[Issue]:
        """Problems first."""
        steps = [node for node in self.workflow.nodes if node["type"] != STICKY_NOTE and not node.get("disabled")]
        found = [*self._trigger_issues(steps), *self._link_issues(), *self._group_issues()]
        found += [Issue(name, text) for name, text in dict(address_problems(steps)).items()]
        arriving = Counter((link.to_node, link.type, link.to_input) for link in self.links)
        used = {link.to_node if link.type == "main" else link.from_node for link in self.links}
        for node in steps:
            problems = [*self.facts[node["name"]].problems, *self._wiring_problems(node, arriving, used)]
            found += [Issue(node["name"], text) for text in {str(text): text for text in problems}.values()]
            found += [Issue(node["name"], text, "note") for text in self._notes(node)]
        return sorted(found, key=lambda issue: issue.level == "note")

    def _trigger_issues(self, steps: list[Json]) -> Iterator[Issue]:
        facts = [self.facts[node["name"]] for node in steps]
        if facts and all(known.node_type and not known.is_trigger for known in facts):
            yield Issue(None, _lt("The workflow has no trigger, so nothing starts it."))

    def _group_issues(self) -> Iterator[Issue]:
        _accepted, refused = sorted_groups(self.workflow, self.catalogue)
        for group in refused:
            name = shorten(group.get("name"))
            yield Issue(None, _lt('n8n would refuse the group "%(name)s", so it is not deployed.', name=name), "note")

    def _link_issues(self) -> Iterator[Issue]:
        crossed = self.workflow.crossed_links
        for link in self.workflow.links:
            if link.from_node not in self.facts or link.to_node not in self.facts:
                names = {"origin": shorten(link.from_node), "target": shorten(link.to_node)}
                yield Issue(None, _lt('The link from "%(origin)s" to "%(target)s" lacks a node.', **names), "note")
            elif fault := port_fault(link, self.facts[link.from_node].outputs, self.facts[link.to_node].inputs):
                yield Issue(link.from_node, fault)
            elif link in crossed:
                ends = {"target": shorten(link.to_node), "start": link.type, "end": shorten(crossed[link])}
                yield Issue(
                    link.from_node,
                    _lt('The %(start)s link to "%(target)s" ends as "%(end)s". Remove it and draw it again.', **ends),
                )

    def _wiring_problems(self, node: Json, arriving: Counter[tuple[str, str, int]], used: set[str]) -> Iterator[Text]:
        facts = self.facts[node["name"]]
        if facts.node_type and not facts.is_trigger and node["name"] not in used:
            takes_items = facts.inputs.of_type("main")
            yield _lt("Nothing leads to this node.") if takes_items else _lt("No other node uses this one.")
        for index, port in facts.inputs.numbered():
            if port.required and port.type != "main" and not arriving[node["name"], port.type, index]:
                yield _lt("Its %(label)s input (%(type)s) needs a node.", label=port.label, type=port.type)
        for name in sorted(referenced(parameters_of(node)) - set(self.facts)):
            yield _lt('An expression refers to "%(name)s", which is not on the canvas.', name=shorten(name))

    def _notes(self, node: Json) -> Iterator[Text]:
        facts = self.facts[node["name"]]
        if not facts.node_type:
            kind = {"type": shorten(node["type"]), "version": version_of(node)}
            yield _lt("%(type)s %(version)s is not in the catalogue, so it is kept but not checked.", **kind)
        elif facts.credentials and not node.get("credentials"):
            yield _lt(
                "Needs a credential (%(names)s), which is attached in n8n.", names=shorten(", ".join(facts.credentials))
            )


def port_fault(link: Link, outputs: Side, inputs: Side) -> Text | None:
    if not outputs.has(link.type, link.from_output):
        where = {"node": link.from_node, "type": link.type, "index": link.from_output, "ports": list_ports(outputs)}
        return _lt('"%(node)s" has no %(type)s output %(index)s. Its outputs: %(ports)s', **where)
    if not inputs.has(link.type, link.to_input):
        where = {"node": link.to_node, "type": link.type, "index": link.to_input, "ports": list_ports(inputs)}
        return _lt('"%(node)s" has no %(type)s input %(index)s. Its inputs: %(ports)s', **where)
    return None


def list_ports(side: Side) -> str:
    named = (
        f"{port.type} {index}" + f" ({shorten(port.label, 40)})" * bool(port.label) for index, port in side.numbered()
    )
    return choices("", named)
