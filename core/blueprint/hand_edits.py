"""What the user took out by hand, so that a model that still remembers it cannot put it back."""

from dataclasses import dataclass, field

from ..names import fold
from .document import Blueprint, Pair


@dataclass
class HandEdits:
    """``deleted`` holds steps' names, and ``renamed`` gives the step that an earlier name belongs to."""

    deleted: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    unlinked: set[Pair] = field(default_factory=set)

    def add(self, before: Blueprint, after: Blueprint) -> None:
        names = {step.id: step.name for step in after.steps}
        for step in before.steps:
            if step.id not in names:
                self.deleted += [step.name, *(name for name, key in self.renamed.items() if key == step.id)]
                self.renamed = {name: key for name, key in self.renamed.items() if key != step.id}
            elif step.name != names[step.id]:
                self.renamed[step.name] = step.id
        self.unlinked |= {(a, b) for a, b in before.links.keys() - after.links.keys() if a in names and b in names}

    def is_deleted(self, name: str) -> bool:
        return fold(name) in map(fold, self.deleted)

    def was_called(self, step_id: str, name: str) -> bool:
        return any(key == step_id and fold(old) == fold(name) for old, key in self.renamed.items())
