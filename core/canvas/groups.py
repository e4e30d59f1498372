"""n8n's node groups. SAM does not draw them, but n8n refuses a workflow whose groups no longer fit its nodes."""

from ..flow import Json
from .node_type import STICKY_NOTE, Catalogue
from .workflow import Link, Workflow


def stored_groups(data: Json) -> list[Json]:
    groups = data.get("nodeGroups")
    if not isinstance(groups, list):
        return []
    return [group for group in groups if isinstance(group, dict) and isinstance(group.get("nodeIds"), list)]


def present_groups(workflow: Workflow) -> list[Json]:
    """Without the nodes that were removed. The stored groups keep those, so that an undo finds its place."""
    ids = [node.get("id") for node in workflow.nodes]
    groups = stored_groups(workflow.data)
    pruned = (group | {"nodeIds": [member for member in group["nodeIds"] if member in ids]} for group in groups)
    return [group for group in pruned if group["nodeIds"]]


def sorted_groups(workflow: Workflow, catalogue: Catalogue) -> tuple[list[Json], list[Json]]:
    """The groups that n8n accepts, and the others."""
    accepted: list[Json] = []
    refused: list[Json] = []
    claimed: set[tuple[str, str]] = set()
    for group in present_groups(workflow):
        claims = {("node", str(member)) for member in group["nodeIds"]}
        claims |= {(key, str(group.get(key))) for key in ("id", "name")}
        members = [node for node in workflow.nodes if node.get("id") in group["nodeIds"]]
        steps = {node["name"] for node in members if node["type"] != STICKY_NOTE}
        is_named = all(isinstance(group.get(key), str) for key in ("id", "name"))
        types = filter(None, (catalogue(node["type"]) for node in members))
        is_apart = not claims & claimed and not any(node_type.is_trigger for node_type in types)
        if is_named and is_apart and _is_one_section(steps, workflow.joined_links):
            accepted.append(group)
            claimed |= claims
        else:
            refused.append(group)
    return accepted, refused


def _is_one_section(steps: set[str], links: list[Link]) -> bool:
    """Connected, entered only at its one start and left only at its one end, with no AI part outside."""
    if not steps:
        return True
    inner = [link for link in links if link.from_node in steps and link.to_node in steps]
    crossing = [link for link in links if (link.from_node in steps) != (link.to_node in steps)]
    if any(link.type != "main" for link in crossing):
        return False
    flow = [(link.from_node, link.to_node) for link in inner if link.type == "main" and link.from_node != link.to_node]
    entries = {link.to_node for link in crossing} & steps
    exits = {link.from_node for link in crossing} & steps
    starts = steps - {target for _source, target in flow} or entries
    ends = steps - {source for source, _target in flow} or exits
    if len(entries) > 1 or len(exits) > 1 or entries - starts or exits - ends:
        return False
    if entries and exits - _reached(entries, flow):
        return False
    both_ways = [pair for a, b, *_ports in inner for pair in ((a, b), (b, a))]
    return _reached({min(steps)}, both_ways) == steps


def _reached(start: set[str], edges: list[tuple[str, str]]) -> set[str]:
    reached = set(start)
    while more := {target for source, target in edges if source in reached} - reached:
        reached |= more
    return reached
