"""An edit as what it replaced, node by node, so that undoing it spares later work on other nodes."""

from typing import Any

from pydantic import BaseModel

from ..flow import Json
from ..translator import _lt
from .errors import N8nError
from .workflow import Workflow


class NodeStep(BaseModel):
    name: str
    index: int
    before: Json | None
    after: Json | None


class LinkStep(BaseModel):
    source: str
    before: Json | None
    after: Json | None


class Difference(BaseModel):
    nodes: list[NodeStep]
    connections: list[LinkStep]

    @classmethod
    def between(cls, before: Workflow, after: Workflow) -> "Difference":
        old, new = before.by_name, after.by_name
        sources, targets = before.data["connections"], after.data["connections"]
        return cls(
            nodes=[
                NodeStep(name=name, index=index, before=old.get(name), after=new.get(name))
                for index, name in enumerate(old | new)
                if old.get(name) != new.get(name)
            ],
            connections=[
                LinkStep(source=name, before=sources.get(name), after=targets.get(name))
                for name in sources | targets
                if sources.get(name) != targets.get(name)
            ],
        )

    def revert(self, workflow: Workflow) -> None:
        dangling = set(workflow.links) - set(workflow.joined_links)
        current, connections = workflow.by_name, workflow.data["connections"]
        for step in self.nodes:
            _expect(step.name, _unplaced(current.get(step.name)) == _unplaced(step.after))
        touched = {step.name for step in self.nodes}
        workflow.nodes[:] = [node for node in workflow.nodes if node["name"] not in touched]
        for step in self.nodes:
            if step.before:
                workflow.nodes.insert(step.index, _restored(step.before, step.after, current.get(step.name)))
        for change in self.connections:
            _expect(change.source, connections.get(change.source) == change.after)
            connections[change.source] = change.before
        workflow.data["connections"] = {source: kinds for source, kinds in connections.items() if kinds is not None}
        workflow.check()
        for link in set(workflow.links) - set(workflow.joined_links) - dangling:
            _expect(link.from_node, False)


def _unplaced(node: Json | None) -> Json | None:
    return node and {**node, "position": None}


def _restored(before: Json, after: Json | None, current: Any) -> Json:
    """A node that the edit did not move stays where the user has dragged it since."""
    moved = not after or before.get("position") != after.get("position")
    return before if moved else {**before, "position": current.get("position")}


def _expect(name: str, unchanged: bool) -> None:
    if not unchanged:
        raise N8nError(_lt('"%(name)s" has changed since, so undoing this would overwrite a later edit.', name=name))
