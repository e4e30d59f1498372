"""Writes a blueprint as operations for the tool ``canvas_edit``."""

import re
from itertools import count

from ..flow import Json
from ..text import shorten
from ..translator import Translator
from .document import Blueprint, Step
from .nodes import CORE, Choice, NodeFinder

NAME_LIMIT = 100  # characters; the canvas allows a few more, for a number
NEGATIVE = re.compile(r"^(?:no|not|false|else|otherwise|fail\w*|reject\w*|refus\w*|den\w+)\b|^$", re.IGNORECASE)


class WorkflowBuilder:
    def __init__(self, env: Translator, blueprint: Blueprint, finder: NodeFinder) -> None:
        self.env, self.blueprint, self.finder = env, blueprint, finder
        self.nodes: dict[str, Json] = {}
        self.connections: list[Json] = []
        self.notes: list[str] = []

    def operations(self) -> list[Json]:
        steps = self.blueprint.steps
        choices = {step.id: None if step.type == "decision" else self.finder.choose(step) for step in steps}
        entries = {step.id: self._add_step(step, choices[step.id]) for step in steps}
        starts = {step.id for step in steps if step.type == "trigger" and choices[step.id]}
        for step in steps:
            self._add_exits(step, entries, starts)
        if not starts:
            start = self._add(self.env._("Start by hand"), Choice(CORE + "manualTrigger"))
            targets = {target for _source, target in self.blueprint.links}
            for key in [step.id for step in steps if step.id not in targets] or [steps[0].id]:
                self._connect(start, entries[key])
        self._add_note()
        return [*self.nodes.values(), *self.connections, {"action": "tidy"}]

    def _exits(self, step: Step) -> list[tuple[str, list[str]]]:
        """The targets of each label, with "no" and the unlabelled last. Labels alone tell a choice from a fan-out."""
        groups: dict[str, list[str]] = {}
        for target in self.blueprint.successors(step.id):
            groups.setdefault(self.blueprint.links[step.id, target], []).append(target)
        if step.type == "decision" and list(groups) == [""]:
            return [("", [target]) for target in groups[""]]
        return sorted(groups.items(), key=lambda group: bool(NEGATIVE.search(group[0])))

    def _fork(self, step: Step) -> Choice:
        labels = [label or str(number) for number, (label, _targets) in enumerate(self._exits(step), 1)]
        if len(labels) <= 2:
            return Choice(CORE + "if")
        rules = [{"renameOutput": True, "outputKey": label} for label in labels]
        return Choice(CORE + "switch", {"rules": {"values": rules}})

    def _add_step(self, step: Step, choice: Choice | None) -> str:
        if step.type == "decision":
            return self._add(step.name, self._fork(step))
        if choice:
            name = self._add(step.name, choice)
        else:
            name = self._add(self.env._("Placeholder: %s", step.name), Choice(CORE + "noOp"))
        if details := " ".join(filter(None, (step.description, step.data, step.system and f"({step.system})"))):
            self.notes.append(f"- **{name}**: {shorten(' '.join(details.split()), 160)}")
        return name

    def _add_exits(self, step: Step, entries: dict[str, str], starts: set[str]) -> None:
        source, exits = entries[step.id], self._exits(step)
        labels = [label for label, _targets in exits if label]
        if labels and step.type != "decision":
            source = self._add(self.env._("%s: outcome", step.name), self._fork(step))
            self._connect(entries[step.id], source)
        if labels:
            self.notes.append(f"- **{source}**: " + self.env._("set the conditions for %s", " / ".join(labels)))
        for output, (_label, targets) in enumerate(exits):
            # A trigger has no input, so a loop back to one waits for its next run.
            for target in (target for target in targets if target not in starts):
                self._connect(source, entries[target], output)

    def _add_note(self) -> None:
        advice = self.env._("Fill in each node and replace the placeholders, which do nothing. SAM can help.")
        content = "\n".join([f"## {self.env._('From the blueprint')}", advice, *self.notes[:40]])
        size = {"width": 720, "height": 96 + 24 * len(self.notes[:40])}
        self._add(self.env._("What is left to do"), Choice(CORE + "stickyNote", {"content": content, **size}))

    def _add(self, title: str, choice: Choice) -> str:
        title = shorten(" ".join(title.split()), NAME_LIMIT)
        name = next(name for n in count(1) if (name := title if n == 1 else f"{title} {n}") not in self.nodes)
        self.nodes[name] = {
            "action": "add_node",
            "node_type": choice.node_type,
            "name": name,
            "parameters": choice.parameters,
        }
        return name

    def _connect(self, source: str, target: str, output: int = 0) -> None:
        self.connections.append(
            {"action": "add_connection", "from_node": source, "to_node": target, "from_output": output}
        )
