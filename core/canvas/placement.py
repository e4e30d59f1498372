"""Where nodes go. Steps run left to right, and an AI node's parts hang below it, as in n8n's editor."""

from collections import defaultdict
from graphlib import TopologicalSorter

from ..flow import Json
from ..graph.layout import Pair
from .frames import Box, Frames
from .issues import Facts, Survey
from .node_type import STICKY_NOTE
from .workflow import MAX_COORDINATE, Link, is_number, parameters_of

GRID = 16
NODE = 96
GAP = (128, 96)
PART_GAP = (64, 112)


def size_of(node: Json, facts: Facts) -> Pair:
    if node["type"] == STICKY_NOTE:
        width, height = (parameters_of(node).get(key) for key in ("width", "height"))
        return _length(width, 240), _length(height, 160)
    parts = sum(port.type != "main" for port in facts.inputs.ports)
    branches = max(len(facts.inputs.of_type("main")), len(facts.outputs.of_type("main")))
    return NODE if parts < 2 else max(224, 64 * parts), max(NODE, 32 * branches)


def _length(value: object, default: int) -> float:
    return value if isinstance(value, int | float) and is_number(value) and 0 < value < MAX_COORDINATE else default


def _snapped(x: float, y: float) -> list[int]:
    return [round(x / GRID) * GRID, round(y / GRID) * GRID]


class Placement:
    def __init__(self, survey: Survey) -> None:
        self.nodes = survey.workflow.by_name
        self.sizes = {name: size_of(node, survey.facts[name]) for name, node in self.nodes.items()}
        self.links = sorted(survey.links, key=lambda link: link.from_output)
        self.facts = survey.facts
        self.steps = [name for name, node in self.nodes.items() if node["type"] != STICKY_NOTE]

    def place_new(self) -> None:
        """Gives a place to each node without one, and moves no other."""
        waiting = [name for name, node in self.nodes.items() if not node.get("position")]
        if waiting and set(self.steps) <= set(waiting):
            self._arrange()
        while waiting := [name for name in waiting if not self.nodes[name].get("position")]:
            name, spot = self._beside_a_neighbour(set(waiting)) or (waiting[0], self._below_all())
            self.nodes[name]["position"] = self._free_spot(name, *spot)

    def tidy(self) -> None:
        """Lays everything out again. A note keeps the nodes that it frames, and those that frame none line up above."""
        arranged = self._arrange()
        left = 0.0
        for name in (name for name in self.nodes if name not in arranged):
            self.nodes[name]["position"] = _snapped(left, -self.sizes[name][1] - GAP[1])
            left += self.sizes[name][0] + 2 * GRID

    def _arrange(self) -> set[str]:
        """Returns the nodes and notes that it has placed."""
        owners = self._owners()
        parts = defaultdict(list)
        for part, owner in owners.items():
            parts[owner].append(part)
        order = list(TopologicalSorter({name: parts[name] for name in self.steps}).static_order())
        boxes: dict[str, Pair] = {}
        for name in order:
            below = [boxes[part] for part in parts[name]]
            width = sum(box[0] + PART_GAP[0] for box in below) - PART_GAP[0]
            height = max((box[1] + PART_GAP[1] for box in below), default=0)
            boxes[name] = max(width, self.sizes[name][0]), self.sizes[name][1] + height
        roots = sorted((name for name in self.steps if name not in owners), key=lambda n: not self.facts[n].is_trigger)
        edges = [(link.from_node, link.to_node) for link in self.links if link.type == "main"]
        placed = self._placed()
        notes = [name for name in placed if self.nodes[name]["type"] == STICKY_NOTE]
        frames = Frames({name: boxes[name] for name in roots}, placed, notes)
        corners = frames.arrange(edges, GAP)
        for name in (name for name in notes if name in corners):
            note = self.nodes[name]
            note["position"] = _snapped(*corners[name])
            if frames.sizes[name] != self.sizes[name]:
                width, height = map(round, frames.sizes[name])
                note["parameters"] = parameters_of(note) | {"width": width, "height": height}
        for name in reversed(order):
            left, top = corners[name]
            self.nodes[name]["position"] = _snapped(left + (boxes[name][0] - self.sizes[name][0]) / 2, top)
            for part in parts[name]:
                corners[part] = left, top + self.sizes[name][1] + PART_GAP[1]
                left += boxes[part][0] + PART_GAP[0]
        return set(corners)

    def _owners(self) -> dict[str, str]:
        """The one node that each part hangs below, in the order of its ports and without cycles."""
        in_flow = {name for link in self.links if link.type == "main" for name in link[:2]}
        owners: dict[str, str] = {}
        for link in sorted(self.links, key=self._port_order):
            above: str | None = link.to_node
            while above and above != link.from_node:
                above = owners.get(above)
            if not above and link.from_node not in in_flow and set(link[:2]) <= set(self.steps):
                owners.setdefault(link.from_node, link.to_node)
        return owners

    def _port_order(self, link: Link) -> int:
        kinds = [port.type for port in self.facts[link.to_node].inputs.ports]
        return [*kinds, link.type].index(link.type) + link.to_input

    def _beside_a_neighbour(self, waiting: set[str]) -> tuple[str, Pair] | None:
        touching = [link for link in self.links if (link.from_node in waiting) != (link.to_node in waiting)]
        if not touching:
            return None
        source, target, kind, *_ports = min(touching, key=lambda link: link.from_node in waiting)
        if target in waiting:
            x, y = self.nodes[source]["position"]
            return target, (x + self.sizes[source][0] + GAP[0], y)
        x, y = self.nodes[target]["position"]
        below = x, y + self.sizes[target][1] + PART_GAP[1]
        return source, (x - self.sizes[source][0] - GAP[0], y) if kind == "main" else below

    def _placed(self) -> dict[str, Box]:
        placed = {name: node["position"] for name, node in self.nodes.items() if node.get("position")}
        return {name: (*position, *self.sizes[name]) for name, position in placed.items()}

    def _boxes(self) -> list[Box]:
        return [box for name, box in self._placed().items() if self.nodes[name]["type"] != STICKY_NOTE]

    def _below_all(self) -> Pair:
        boxes = self._boxes()
        return min((box[0] for box in boxes), default=0), max((box[1] + box[3] + GAP[1] for box in boxes), default=0)

    def _free_spot(self, name: str, x: float, y: float) -> list[int]:
        """The first free place downwards or, for a part, to the right."""
        width, height = self.sizes[name]
        is_part = any(port.type != "main" for port in self.facts[name].outputs.ports)
        for left, top, wide, high in sorted(self._boxes(), key=lambda box: box[0 if is_part else 1]):
            if left - width - 2 * GRID < x < left + wide + 2 * GRID and top - height - 48 < y < top + high + 48:
                x, y = (left + wide + PART_GAP[0], y) if is_part else (x, top + high + GAP[1])
        return _snapped(x, y)
