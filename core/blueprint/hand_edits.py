"""What the user changed by hand, so that a model that remembers the earlier state cannot put that back."""

from dataclasses import dataclass, field

from ..names import are_alike, fold
from .document import STEP_TEXTS, Blueprint, Pair

Place = tuple[str | Pair, str]  # a step's id or a link, and the name of one of its texts; for a section, no id


@dataclass
class HandEdits:
    """``deleted`` holds steps' names. ``written`` has each text as the user left it, and ``replaced`` what it was."""

    deleted: list[str] = field(default_factory=list)
    former_tasks: list[str] = field(default_factory=list)  # deleted or reworded
    written: dict[Place, str] = field(default_factory=dict)
    replaced: dict[Place, list[str]] = field(default_factory=dict)
    linked: set[Pair] = field(default_factory=set)
    unlinked: set[Pair] = field(default_factory=set)

    def add(self, before: Blueprint, after: Blueprint) -> None:
        ids = {step.id for step in after.steps}
        for step in before.steps:
            if step.id not in ids:
                self.deleted += [step.name, *self.replaced.pop((step.id, "name"), ())]
        tasks = {task.name for task in after.tasks}
        self.former_tasks += [task.name for task in before.tasks if task.name not in tasks]
        old = _texts(before)
        for place, text in _texts(after).items():
            if text != old.get(place, ""):
                self.written[place] = text
                self.replaced.setdefault(place, []).extend([old[place]] if place in old else [])
        self.linked |= after.links.keys() - before.links.keys()
        self.unlinked |= {(a, b) for a, b in before.links.keys() - after.links.keys() if a in ids and b in ids}

    def is_deleted(self, name: str) -> bool:
        return fold(name) in map(fold, self.deleted)

    def has_replaced(self, place: Place, text: str) -> bool:
        return fold(text) in map(fold, self.replaced.get(place, ()))

    def protects(self, place: Place, stored: str, proposed: str, message: str, is_resent: bool = False) -> bool:
        """Whether a proposed text is more likely the model's memory than the user's wish.

        It may be, if the user replaced that very text, or if the model had to send the step for another reason.
        With one of these doubts, the user's ``message`` must hold the text. With both, even that is not enough.
        """
        if self.written.get(place) != stored or proposed == stored:
            return False
        is_former = self.has_replaced(place, proposed)
        if is_former and is_resent:
            return True
        return (is_former or is_resent) and not _is_quoted(proposed, message)

    def bars_task(self, name: str, message: str) -> bool:
        return any(are_alike(name, former) for former in self.former_tasks) and not _is_quoted(name, message)


def _is_quoted(text: str, message: str) -> bool:
    return bool(text) and f" {fold(text)} " in f" {fold(message)} "


def _texts(blueprint: Blueprint) -> dict[Place, str]:
    texts: dict[Place, str] = {("", name): text for name, text in blueprint.sections.items()}
    texts["", "requirements"] = blueprint.requirements
    texts |= {(step.id, name): getattr(step, name) for step in blueprint.steps for name in STEP_TEXTS}
    return texts | {(pair, "label"): label for pair, label in blueprint.links.items()}
