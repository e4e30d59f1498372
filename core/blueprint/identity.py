"""Decides which stored step each of the model's steps is. Models renumber, rename and abridge."""

import re
from collections.abc import Callable, Collection
from itertools import count

from ..names import are_alike, covers, fold, stems
from .answer import StepDraft
from .document import Step


def fresh_id(taken: Collection[str]) -> str:
    return next(key for number in count(len(taken) + 1) if (key := f"s{number}") not in taken)


def identify(drafts: list[StepDraft], steps: list[Step], taken: set[str], may_rename: bool) -> list[str]:
    """An id for each draft: a stored step's, or one that is not ``taken``."""
    found: dict[int, str] = {}

    def pair(is_same: Callable[[StepDraft, Step], bool]) -> None:
        for index, draft in enumerate(drafts):
            free = (step for step in steps if step.id not in found.values())
            if index not in found and (match := next((step for step in free if is_same(draft, step)), None)):
                found[index] = match.id

    pair(lambda draft, step: draft.id == step.id and fold(draft.name) in ("", fold(step.name)))
    pair(lambda draft, step: fold(draft.name) == fold(step.name))
    pair(lambda draft, step: are_alike(draft.name, step.name))
    # Ids mean what we mean by them only if the model has not counted afresh, as it does when it sends one new "s1".
    renumbered = any(drafts[index].id != key for index, key in found.items())
    complete = {step.id for step in steps} <= {draft.id for draft in drafts}
    trusted = not renumbered and (may_rename or complete)
    pair(lambda draft, step: draft.id == step.id and (trusted or _is_reworded(draft.name, step.name)))

    taken = set(taken)
    for index, draft in enumerate(drafts):
        if index not in found:
            found[index] = (
                draft.id if re.fullmatch(r"[\w.-]{1,64}", draft.id) and draft.id not in taken else fresh_id(taken)
            )
            taken.add(found[index])
    return [found[index] for index in range(len(drafts))]


def _is_reworded(first: str, second: str) -> bool:
    return covers(stems(first), stems(second)) or covers(stems(second), stems(first))
