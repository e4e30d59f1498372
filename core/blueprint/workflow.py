"""Writes a blueprint as edits of an empty canvas."""

from collections.abc import Callable
from itertools import count

from ..canvas.operations import Operation
from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt, join
from .document import TEXT_LIMIT, Blueprint, Step
from .forks import Fork, fork_of
from .nodes import CORE, Choice, NodeFinder

NAME_LIMIT = 100  # characters; the canvas allows a few more, for a number
NOTES_SHOWN = 40


class WorkflowBuilder:
    def __init__(self, blueprint: Blueprint, finder: NodeFinder, gettext: Callable[..., str]) -> None:
        self.blueprint, self.finder, self.gettext = blueprint, finder, gettext
        self.nodes: dict[str, Json] = {}
        self.connections: list[Json] = []
        self.warnings: list[Text] = []
        self.notes: list[Text] = []

    def operations(self) -> list[Operation]:
        steps = self.blueprint.steps
        choices = {step.id: None if step.type == "decision" else self.finder.choose(step) for step in steps}
        entries = {step.id: self._add_step(step, choices[step.id]) for step in steps}
        starts = {step.id for step in steps if step.type == "trigger" and choices[step.id]}
        for step in steps:
            self._add_exits(step, entries, starts)
        if not starts:
            start = self._add(_lt("Start by hand"), Choice(CORE + "manualTrigger"))
            targets = {target for _source, target in self.blueprint.links}
            for key in [step.id for step in steps if step.id not in targets] or [steps[0].id]:
                self._connect(start, entries[key])
        self._add_note()
        edits = [*self.nodes.values(), *self.connections, {"action": "tidy"}]
        return [Operation.model_validate(edit) for edit in edits]

    def _fork_node(self, fork: Fork) -> Choice:
        if fork.is_if:
            return Choice(CORE + "if")
        names = {step.id: step.name for step in self.blueprint.steps}
        rules = [{"renameOutput": True, "outputKey": label or names[targets[0]]} for label, targets in fork.exits]
        return Choice(CORE + "switch", {"rules": {"values": rules}})

    def _add_step(self, step: Step, choice: Choice | None) -> str:
        if step.type == "decision":
            return self._add(step.name, self._fork_node(fork_of(step, self.blueprint)))
        details = " ".join(filter(None, (step.description, step.data, step.system and f"({step.system})")))
        if not choice:
            name = self._add(_lt("Placeholder: %s", step.name), Choice(CORE + "noOp"))
        elif choice.is_guess:
            name = self._add(_lt("Guess: %s", step.name), choice)
            self.warnings.append(_item(name, _lt("check its operation")))
        else:
            name = self._add(step.name, choice)
        if choice and choice.is_disabled:
            # Whoever chooses the operation reads here what the step is for.
            self.nodes[name]["notes"] = shorten(f"{step.name}. {details}".strip(), TEXT_LIMIT)
            advice = _lt("switched off, as it may write. Choose its operation, then switch it on")
            self.warnings.append(_item(name, advice))
        if details:
            self.notes.append(_item(name, shorten(" ".join(details.split()), 160)))
        return name

    def _add_exits(self, step: Step, entries: dict[str, str], starts: set[str]) -> None:
        source, fork = entries[step.id], fork_of(step, self.blueprint)
        labels = [label for label, _targets in fork.exits if label]
        if labels and step.type != "decision":
            source = self._add(_lt("%s: outcome", step.name), self._fork_node(fork))
            self._connect(entries[step.id], source)
        if labels and fork.is_if:
            true, false = (label or "…" for label, _targets in fork.exits)
            advice = _lt(
                "set a condition that is true for '%(true)s' and false for '%(false)s'", true=true, false=false
            )
            self.warnings.append(_item(source, advice))
        elif labels:
            self.warnings.append(_item(source, _lt("set the conditions for %s", " / ".join(labels))))
        for output, (_label, targets) in enumerate(fork.exits):
            # A trigger has no input, so a loop back to one waits for its next run.
            for target in (target for target in targets if target not in starts):
                self._connect(source, entries[target], output)

    def _add_note(self) -> None:
        advice = _lt("Fill in each node and replace the placeholders, which do nothing. SAM can help.")
        items = (self.warnings + self.notes)[:NOTES_SHOWN]
        content = join("\n", [join("", ["## ", _lt("From the blueprint")]), advice, *items]).translate(self.gettext)
        parameters = {"content": content, "width": 720, "height": 96 + 24 * len(items)}
        self._add(_lt("What is left to do"), Choice(CORE + "stickyNote", parameters))

    def _add(self, title: Text | str, choice: Choice) -> str:
        if isinstance(title, Text):
            title = title.translate(self.gettext)
        title = shorten(" ".join(title.split()), NAME_LIMIT)
        name = next(name for n in count(1) if (name := title if n == 1 else f"{title} {n}") not in self.nodes)
        self.nodes[name] = {
            "action": "add_node",
            "node_type": choice.node_type,
            "name": name,
            "parameters": choice.parameters,
            "disabled": choice.is_disabled or None,
        }
        return name

    def _connect(self, source: str, target: str, output: int = 0) -> None:
        self.connections.append(
            {"action": "add_connection", "from_node": source, "to_node": target, "from_output": output}
        )


def _item(node: str, text: Text | str) -> Text:
    return join("", ["- **", node, "**: ", text])
