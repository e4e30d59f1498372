"""n8n stores a link by the number of its port. When an edit changes a node's ports, each link follows its meaning."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .issues import Facts
from .ports import Port, Side
from .rows import match_rows
from .visibility import lookup
from .workflow import Link, Workflow, is_number, parameters_of

Places = dict[int, int]


def new_places(old: list[Port], new: list[Port], rows: Places | None = None) -> Places:
    """The new number of each port that is still there. ``rows`` is given where the edit says which row went where."""
    old_rows, new_rows = ([port.row for port in ports if not port.role] for ports in (old, new))
    if None in old_rows or None in new_rows:
        places = {index: index for index in range(min(len(old_rows), len(new_rows)))}
    else:
        places = match_rows(old_rows, new_rows) if rows is None else rows
    roles = {port.role: index for index, port in enumerate(new) if port.role}
    return places | {index: roles[port.role] for index, port in enumerate(old) if port.role in roles}


@dataclass
class Rewiring:
    """One node, before and after an edit of its parameters or settings."""

    workflow: Workflow
    node: Json
    before: Facts
    after: Facts
    rows: Places | None = None

    def follow_links(self) -> tuple[list[Link], list[Text]]:
        """Returns the links that had to go, and a remark on each link that moved or went."""
        targets = {link: self._followed(link) for link in self.workflow.links if self.node["name"] in link[:2]}
        changed = {link: target for link, target in targets.items() if target != link}
        for link in changed:
            self.workflow.disconnect(link)
        for target in filter(None, changed.values()):
            self.workflow.connect(target)
        dropped = [link for link, target in changed.items() if not target]
        return dropped, [self._remark(link, target) for link, target in changed.items()]

    def _followed(self, link: Link) -> Link | None:
        output: int | None = link.from_output
        entry: int | None = link.to_input
        if link.from_node == self.node["name"]:
            output = self._place(self.before.outputs, self.after.outputs, link.type, link.from_output)
        if link.to_node == self.node["name"]:
            entry = self._place(self.before.inputs, self.after.inputs, link.type, link.to_input)
        if output is None or entry is None:
            return None
        return link._replace(from_output=output, to_input=entry)

    def _place(self, old: Side, new: Side, kind: str, index: int) -> int | None:
        if not old.has(kind, index):  # it was an issue already, and stays one
            return index
        if not (old.exact and new.exact):
            return index if new.has(kind, index) else None
        return new_places(old.of_type(kind), new.of_type(kind), self.rows).get(index)

    def _remark(self, link: Link, target: Link | None) -> Text:
        names = {"origin": shorten(link.from_node), "target": shorten(link.to_node)}
        if not target:
            return _lt('The link from "%(origin)s" to "%(target)s" was removed, as its port is gone.', **names)
        return _lt(
            'The link from "%(origin)s" to "%(target)s" followed its output, which is now number %(index)s.',
            index=target.from_output,
            **names,
        )

    def follow_fallback(self, old: Json) -> Iterator[Text]:
        """A Switch can send what no rule takes to the output of one rule, which it also names by number."""
        parameters = parameters_of(self.node)
        has_rules = any(port.row is not None for port in self.before.outputs.ports)
        if not has_rules or parameters.get("mode") == "expression":
            return
        for path in ("fallbackOutput", "options.fallbackOutput"):
            index = lookup(parameters, path)
            if not is_number(index) or index < 0 or index != lookup(old, path):
                continue
            holder = parameters["options"] if "." in path else parameters
            holder["fallbackOutput"] = self._place(self.before.outputs, self.after.outputs, "main", index)
            if holder["fallbackOutput"] is None:
                del holder["fallbackOutput"]
                yield _lt('"%(name)s" has no fallback any more, as that rule is gone.', name=self.node["name"])
