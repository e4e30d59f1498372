from dataclasses import replace

from ..graph.layout import layered
from .document import Blueprint, Point

WIDTH, HEIGHT = 176, 80  # pixels, as the diagram draws a step
GAP_X, GAP_Y = 96, 72


def tidy(blueprint: Blueprint) -> Blueprint:
    corners = layered({step.id: (WIDTH, HEIGHT) for step in blueprint.steps}, blueprint.links, (GAP_X, GAP_Y))
    points = {key: (round(x), round(y)) for key, (x, y) in corners.items()}
    return replace(blueprint, steps=[replace(step, position=points[step.id]) for step in blueprint.steps])


def place_new_steps(blueprint: Blueprint) -> Blueprint:
    """Give each step without a position a free spot beside its neighbours. No other step moves."""
    points = {step.id: step.position for step in blueprint.steps if step.position}
    if not points:
        return tidy(blueprint)
    for step in blueprint.steps:
        if step.id not in points:
            points[step.id] = _free_spot(_wish(step.id, blueprint, points), list(points.values()))
    return replace(blueprint, steps=[replace(step, position=points[step.id]) for step in blueprint.steps])


def placed_like(blueprint: Blueprint, current: Blueprint) -> Blueprint:
    """An earlier blueprint in today's layout. A step that comes back has its old spot, if that is free."""
    points = {step.id: step.position for step in current.steps}
    taken = [point for step in blueprint.steps if (point := points.get(step.id))]
    for step in blueprint.steps:
        if step.id not in points and step.position and not overlaps(step.position, taken):
            points[step.id] = step.position
    steps = [replace(step, position=points.get(step.id)) for step in blueprint.steps]
    return place_new_steps(replace(blueprint, steps=steps))


def overlaps(point: Point, taken: list[Point], margin: int = 0) -> bool:
    return any(abs(point[0] - x) < WIDTH + margin and abs(point[1] - y) < HEIGHT + margin for x, y in taken)


def _free_spot(wish: Point, taken: list[Point]) -> Point:
    x, y = wish
    while overlaps((x, y), taken, margin=GAP_Y):
        y += HEIGHT + GAP_Y
    return x, y


def _wish(key: str, blueprint: Blueprint, points: dict[str, Point]) -> Point:
    if before := [points[a] for a, b in blueprint.links if b == key and a in points]:
        return max(before)[0] + WIDTH + GAP_X, max(before)[1]
    if after := [points[b] for b in blueprint.successors(key) if b in points]:
        return min(after)[0] - WIDTH - GAP_X, min(after)[1]
    return min(points.values())
