"""An n8n workflow document. It is edited in place, so keys that SAM does not know survive."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..files.limits import MEGABYTE, check_size
from ..flow import Json
from ..text import UNSTORABLE, shorten
from ..translator import Text, _lt
from .errors import N8nError, choices
from .files import check_depth, read_json, write_json

MAX_FILE = 10 * MEGABYTE
MAX_NODES = 1000
MAX_LINKS = 5000
MAX_PORTS = 256
MAX_COORDINATE = 10**7


class Link(NamedTuple):
    from_node: str
    to_node: str
    type: str = "main"
    from_output: int = 0
    to_input: int = 0


class Workflow:
    def __init__(self, data: Json | None = None) -> None:
        self.data = data or {"nodes": [], "connections": {}, "settings": {"executionOrder": "v1"}}

    @classmethod
    def parse(cls, content: bytes | str) -> "Workflow":
        """Pinned data is left behind here: it is a copy of real traffic, authorization headers included."""
        data = _unwrap(read_json(content, MAX_FILE))
        data.pop("pinData", None)
        data["connections"] = data.get("connections") or {}
        workflow = cls(data)
        workflow.check()
        return workflow

    def check(self) -> None:
        check_depth(self.data)
        if len(self.nodes) > MAX_NODES:
            raise N8nError(_lt("A workflow can have at most %(limit)s nodes.", limit=MAX_NODES))
        for number, node in enumerate(self.nodes, 1):
            if fault := _node_fault(node):
                raise N8nError(
                    _lt("Node %(number)s of the workflow is not valid: %(fault)s", number=number, fault=fault)
                )
        for name, count in Counter(node["name"] for node in self.nodes).most_common(1):
            if count > 1:
                raise N8nError(_lt('Several nodes are named "%(name)s". Names must differ.', name=shorten(name)))
        _check_connections(self.data["connections"])
        if len(self.links) > MAX_LINKS:
            raise N8nError(_lt("A workflow can have at most %(limit)s connections.", limit=MAX_LINKS))

    def dump(self) -> str:
        text = write_json(self.data)
        check_size(len(text), MAX_FILE)
        return text

    @property
    def nodes(self) -> list[Json]:
        return self.data["nodes"]

    @property
    def by_name(self) -> dict[str, Json]:
        return {node["name"]: node for node in self.nodes}

    def node(self, name: str) -> Json:
        """The node of that name. Case and edge spaces may differ if only one node fits."""
        nodes = self.by_name
        close = [other for other in nodes if other.strip().casefold() == name.strip().casefold()]
        if name in nodes or len(close) == 1:
            return nodes[name if name in nodes else close[0]]
        names = {"name": shorten(name), "names": choices(name, map(shorten, nodes), 12)}
        raise N8nError(_lt('No node is named "%(name)s". Nodes: %(names)s', **names))

    def _slots(self) -> Iterator[tuple[str, str, int, list[Json]]]:
        for source, kinds in self.data["connections"].items():
            for kind, slots in kinds.items():
                yield from ((source, kind, output, slot) for output, slot in enumerate(slots) if slot)

    def _ends(self) -> Iterator[tuple[Link, Json]]:
        """Each stored end, with the link that it stands for."""
        for source, kind, output, slot in self._slots():
            yield from ((Link(source, end["node"], kind, output, int(end.get("index", 0))), end) for end in slot)

    @property
    def links(self) -> list[Link]:
        return list(dict.fromkeys(link for link, _end in self._ends()))

    @property
    def joined_links(self) -> list[Link]:
        """The links whose two nodes exist; an imported file can hold others."""
        names = self.by_name
        return [link for link in self.links if link.from_node in names and link.to_node in names]

    @property
    def crossed_links(self) -> dict[Link, Any]:
        """The links whose end names another type than their start, each with that type. Only a file brings them."""
        return {link: end["type"] for link, end in self._ends() if (end.get("type") or link.type) != link.type}

    def complete_links(self) -> None:
        for link, end in self._ends():
            end |= {"type": end.get("type") or link.type, "index": link.to_input}

    def connect(self, link: Link) -> None:
        slots = self.data["connections"].setdefault(link.from_node, {}).setdefault(link.type, [])
        slots.extend([] for _index in range(len(slots), link.from_output + 1))
        end = {"node": link.to_node, "type": link.type, "index": link.to_input}
        slots[link.from_output] = [*(slots[link.from_output] or ()), end]

    def disconnect(self, link: Link) -> None:
        """An emptied slot stays, since a slot's place in the list is its output number."""
        kinds = self.data["connections"][link.from_node]
        slot = kinds[link.type][link.from_output]
        slot[:] = [end for end in slot if (end["node"], end.get("index", 0)) != (link.to_node, link.to_input)]
        if not any(kinds[link.type]):
            del kinds[link.type]
        if not kinds:
            del self.data["connections"][link.from_node]

    def remove(self, node: Json) -> None:
        for link in self.links:
            if node["name"] in (link.from_node, link.to_node):
                self.disconnect(link)
        self.data["connections"].pop(node["name"], None)
        self.nodes.remove(node)

    def rename(self, node: Json, new: str) -> None:
        old, node["name"] = node["name"], new
        for _source, _kind, _output, slot in self._slots():
            for end in slot:
                end["node"] = new if end["node"] == old else end["node"]
        kept = ((source, kinds) for source, kinds in self.data["connections"].items() if source != new)
        self.data["connections"] = {new if source == old else source: kinds for source, kinds in kept}


def parameters_of(node: Json) -> Json:
    return node.get("parameters") or {}


def version_of(node: Json) -> float:
    return node.get("typeVersion") or 1


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_position(value: Any) -> bool:
    numbers = isinstance(value, list) and len(value) == 2 and all(map(is_number, value))
    return numbers and all(abs(part) < MAX_COORDINATE for part in value)


def is_name(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= 500 and not UNSTORABLE.search(value)


def _unwrap(data: Any) -> Json:
    """n8n's command line exports a list, and its template library wraps the workflow in an object."""
    if isinstance(data, list) and data and all(isinstance(item, dict) and "nodes" in item for item in data):
        if len(data) > 1:
            raise N8nError(_lt("The file holds %(count)s workflows. Export them one to a file.", count=len(data)))
        data = data[0]
    while isinstance(data, dict) and isinstance(data.get("workflow"), dict) and "connections" not in data:
        data = data["workflow"]
    if not isinstance(data, dict) or not isinstance(data.get("nodes"), list):
        raise N8nError(_lt('This is not an n8n workflow: it has no list of "nodes".'))
    return data


def _node_fault(node: Any) -> Text | None:
    if not isinstance(node, dict) or not is_name(node.get("name")) or not is_name(node.get("type")):
        return _lt('it needs a "name" and a "type".')
    if not isinstance(parameters_of(node), dict):
        return _lt('its "parameters" must be an object.')
    if not is_number(version_of(node)) or not 0 < version_of(node) < MAX_COORDINATE:
        return _lt('its "typeVersion" must be a number.')
    if node.get("position") is not None and not is_position(node["position"]):
        return _lt('its "position" must be two numbers.')
    return None


def _check_connections(connections: Any) -> None:
    if not isinstance(connections, dict):
        raise N8nError(_lt('This is not an n8n workflow: "connections" must be an object.'))
    for source, kinds in connections.items():
        if not isinstance(kinds, dict) or not all(map(_is_output, kinds.items())):
            raise N8nError(_lt('The connections of "%(name)s" are not in n8n\'s format.', name=shorten(source)))


def _is_output(item: tuple[str, Any]) -> bool:
    kind, slots = item
    if not re.fullmatch(r"\w{1,64}", kind) or not isinstance(slots, list) or len(slots) > MAX_PORTS:
        return False
    return all(slot is None or (isinstance(slot, list) and all(map(_is_end, slot))) for slot in slots)


def _is_end(end: Any) -> bool:
    if not isinstance(end, dict) or not is_name(end.get("node")):
        return False
    return end.get("index", 0) in range(MAX_PORTS)
