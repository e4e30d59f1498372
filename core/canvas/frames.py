"""A layout in which each sticky note goes on framing its nodes: they are laid out inside it, and it moves as one."""

from collections import defaultdict

from ..graph.layout import Pair, layered

Box = tuple[float, ...]  # left, top, width, height
MARGIN = 64
MAX_HEADING = 480  # of the room for a note's text, above its nodes
MAX_NESTING = 8


def _holds(outer: Box, inner: Box) -> bool:
    x, y = inner[0] + inner[2] / 2, inner[1] + inner[3] / 2
    return outer[0] <= x <= outer[0] + outer[2] and outer[1] <= y <= outer[1] + outer[3]


def _area(box: Box) -> float:
    return box[2] * box[3]


class Frames:
    """``steps`` has the room that each step needs, and ``placed`` where the steps and ``notes`` are now."""

    def __init__(self, steps: dict[str, Pair], placed: dict[str, Box], notes: list[str]) -> None:
        self.placed = placed
        self.sizes = steps | {name: (placed[name][2], placed[name][3]) for name in notes}
        self.paths: dict[str, list[str]] = {}  # from the outermost frame to the step or note itself
        larger: list[str] = []
        for name in sorted(notes, key=lambda name: -_area(placed[name])):
            self._enclose(name, larger)
            larger.append(name)
        for name in steps:
            self._enclose(name, larger)
        in_use = {self.paths[name][0] for name in steps}
        self.children: dict[str | None, list[str]] = defaultdict(list)
        for name in self.sizes:
            *frames, _own = path = self.paths[name]
            if path[0] in in_use:
                self.children[frames[-1] if frames else None].append(name)

    def _enclose(self, name: str, notes: list[str]) -> None:
        """``notes`` are ordered from large to small."""
        around = [note for note in notes if name in self.placed and _holds(self.placed[note], self.placed[name])]
        frames = self.paths[around[-1]] if around else []
        self.paths[name] = [*frames[:MAX_NESTING], name]

    def arrange(self, edges: list[tuple[str, str]], gap: Pair, frame: str | None = None) -> dict[str, Pair]:
        """The corner of everything inside ``frame``, measured from its own. Each frame gets its new size."""
        members = self.children[frame]
        inside = {name: self.arrange(edges, gap, name) for name in members if self.children.get(name)}
        depth = len(self.paths[frame]) if frame else 0
        member_of = {name: path[depth] for name, path in self.paths.items() if len(path) > depth}
        links = [(member_of[a], member_of[b]) for a, b in edges if a in member_of and b in member_of]
        corners = layered({name: self.sizes[name] for name in members}, links, gap, align_tops=True)
        if frame:
            corners = self._framed(frame, corners)
        for name, nested in inside.items():
            left, top = corners[name]
            corners |= {other: (left + x, top + y) for other, (x, y) in nested.items()}
        return corners

    def _framed(self, frame: str, corners: dict[str, Pair]) -> dict[str, Pair]:
        heading = min(self.placed[name][1] for name in corners) - self.placed[frame][1]
        heading = min(max(heading, MARGIN), MAX_HEADING)
        corners = {name: (x + MARGIN, y + heading) for name, (x, y) in corners.items()}
        right = max(x + self.sizes[name][0] for name, (x, _y) in corners.items())
        bottom = max(y + self.sizes[name][1] for name, (_x, y) in corners.items())
        # A narrower note would need more room for its text.
        self.sizes[frame] = max(right + MARGIN, min(self.sizes[frame][0], MAX_HEADING)), bottom + MARGIN
        return corners
