"""A left-to-right layered drawing of any directed graph, cycles and loose nodes included."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from statistics import fmean
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Pair = tuple[float, float]
Edge = tuple[int, int]

MAX_LANE_SPAN = 12  # columns; a longer edge gets no lane of its own, which keeps the work linear


def layered(
    sizes: Mapping[Key, Pair],
    edges: Iterable[tuple[Key, Key]],
    gap: Pair = (96, 48),
    align_tops: bool = False,
) -> dict[Key, Pair]:
    """The top left corner of each node, from its (width, height). No two nodes overlap.

    Branches keep the order of their edges, and unconnected parts are stacked in the order of ``sizes``.
    """
    keys = list(sizes)
    number = {key: index for index, key in enumerate(keys)}
    links = dict.fromkeys((number[a], number[b]) for a, b in edges if a in number and b in number and a != b)
    successors = _neighbours(links)
    places: dict[Key, Pair] = {}
    top = 0.0
    for part in _parts(len(keys), links):
        corners = _Drawing({node: sizes[keys[node]] for node in part}, successors, gap, align_tops).corners()
        shift = top - min(y for _x, y in corners.values())
        places |= {keys[node]: (x, y + shift) for node, (x, y) in corners.items()}
        top = max(places[keys[node]][1] + sizes[keys[node]][1] for node in part) + gap[1]
    return places


def _neighbours(edges: Iterable[Edge]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for source, target in edges:
        found[source].append(target)
    return found


def _parts(count: int, edges: Iterable[Edge]) -> list[list[int]]:
    around = _neighbours(pair for a, b in edges for pair in ((a, b), (b, a)))
    seen: set[int] = set()
    return [sorted(_finish_order(node, around, seen)) for node in range(count) if node not in seen]


def _finish_order(root: int, successors: dict[int, list[int]], seen: set[int]) -> list[int]:
    """Depth first without recursion, since a chain can be longer than Python's stack."""
    seen.add(root)
    order, stack = [], [(root, iter(successors[root]))]
    while stack:
        node, rest = stack[-1]
        child = next((other for other in rest if other not in seen), None)
        if child is None:
            order.append(node)
            stack.pop()
        else:
            seen.add(child)
            stack.append((child, iter(successors[child])))
    return order


class _Drawing:
    """One connected part. An edge that skips columns passes through lanes: empty nodes with negative numbers."""

    def __init__(self, sizes: dict[int, Pair], successors: dict[int, list[int]], gap: Pair, align_tops: bool) -> None:
        self.sizes, self.gap, self.align_tops = dict(sizes), gap, align_tops
        forward = self._forward_edges(successors)
        self.column = self._columns(forward)
        self.edges = [step for edge in forward for step in self._through_lanes(edge)]

    def _forward_edges(self, successors: dict[int, list[int]]) -> list[Edge]:
        """Every edge but those that close a cycle, sources first."""
        targets = {target for node in self.sizes for target in successors[node]}
        seen: set[int] = set()
        roots = sorted(self.sizes, key=lambda node: node in targets)
        order = [node for root in roots if root not in seen for node in _finish_order(root, successors, seen)]
        rank = {node: index for index, node in enumerate(order)}
        return [(a, b) for a in reversed(order) for b in successors[a] if rank[a] > rank[b]]

    def _columns(self, edges: list[Edge]) -> dict[int, int]:
        column = dict.fromkeys(self.sizes, 0)
        for source, target in edges:
            column[target] = max(column[target], column[source] + 1)
        for source, targets in _neighbours(edges).items():
            if column[source] == 0:
                column[source] = min(column[target] for target in targets) - 1
        return column

    def _through_lanes(self, edge: Edge) -> list[Edge]:
        skipped = range(self.column[edge[0]] + 1, self.column[edge[1]])
        path = [edge[0]]
        for column in skipped if len(skipped) <= MAX_LANE_SPAN else ():
            lane = -len(self.sizes)
            self.sizes[lane], self.column[lane] = (0, self.sizes[edge[0]][1] / 2), column
            path.append(lane)
        return list(zip(path, [*path[1:], edge[1]], strict=True))

    def corners(self) -> dict[int, Pair]:
        before = _neighbours((b, a) for a, b in self.edges)
        arrival = {target: index for index, (_source, target) in enumerate(self.edges)}
        columns = _neighbours((column, node) for node, column in self.column.items())
        level: dict[int, float] = {}
        corners: dict[int, Pair] = {}
        left = 0.0
        for _index, nodes in sorted(columns.items()):
            floor = max(level.values(), default=0.0)
            wish = {node: fmean(level[other] for other in before[node]) if before[node] else floor for node in nodes}
            nodes.sort(key=lambda node: (wish[node], arrival.get(node, len(self.edges) + node)))
            level |= self._spread(nodes, wish)
            corners |= {node: (left, level[node] - self._anchor(node)) for node in nodes if node >= 0}
            left += max(self.sizes[node][0] for node in nodes) + self.gap[0]
        return corners

    def _anchor(self, node: int) -> float:
        return 0 if self.align_tops else self.sizes[node][1] / 2

    def _spread(self, nodes: list[int], wish: dict[int, float]) -> dict[int, float]:
        """The levels nearest to the wishes at which nothing overlaps (pool adjacent violators)."""
        offsets, top = [], 0.0
        for node in nodes:
            offsets.append(top + self._anchor(node))
            top += self.sizes[node][1] + self.gap[1]
        pools: list[list[float]] = []
        for node, offset in zip(nodes, offsets, strict=True):
            pools.append([wish[node] - offset])
            while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
                pools[-2:] = [pools[-2] + pools[-1]]
        shifts = [shift for pool in pools for shift in [fmean(pool)] * len(pool)]
        return {node: shift + offset for node, shift, offset in zip(nodes, shifts, offsets, strict=True)}
