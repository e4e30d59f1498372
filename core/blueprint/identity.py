"""Decides which stored step each of the model's steps is. Models renumber, rename and abridge."""

import re
from collections.abc import Callable, Collection
from itertools import count

from ..names import covers, fold, stems
from .answer import Draft, StepDraft
from .document import Step
from .hand_edits import HandEdits


def fresh_id(taken: Collection[str]) -> str:
    return next(key for number in count(len(taken) + 1) if (key := f"s{number}") not in taken)


def identify(
    drafts: list[StepDraft], proposal: Draft, steps: list[Step], taken: set[str], edits: HandEdits
) -> list[str]:
    """An id for each draft: a stored step's, or one that is not ``taken``. A near name alone matches nothing."""
    found: dict[int, str] = {}

    def pair(is_same: Callable[[StepDraft, Step], bool]) -> None:
        for index, draft in enumerate(drafts):
            free = (step for step in steps if step.id not in found.values())
            if index not in found and (match := next((step for step in free if is_same(draft, step)), None)):
                found[index] = match.id

    pair(lambda draft, step: draft.id == step.id and fold(draft.name) in ("", fold(step.name)))
    pair(lambda draft, step: fold(draft.name) == fold(step.name))
    pair(lambda draft, step: edits.has_replaced((step.id, "name"), draft.name))
    # Ids mean what we mean by them only if the model has not counted afresh, as it does when it sends one new "s1".
    is_renumbered = any(drafts[index].id != key for index, key in found.items())
    starts_over = bool(drafts and steps) and not found and drafts[0].id == steps[0].id and len(drafts) < len(steps)

    def has_its_id(draft: StepDraft, step: Step) -> bool:
        if draft.id != step.id or step.id in proposal.removed:
            return False
        is_named = step.id in proposal.changed or f"{step.id}.name" in proposal.changed_fields
        return is_named or not (is_renumbered or starts_over) or _is_reworded(draft.name, step.name)

    pair(has_its_id)

    taken = set(taken)
    for index, draft in enumerate(drafts):
        if index not in found:
            is_usable = re.fullmatch(r"[\w.-]{1,64}", draft.id) and draft.id not in taken
            found[index] = draft.id if is_usable else fresh_id(taken)
            taken.add(found[index])
    return [found[index] for index in range(len(drafts))]


def _is_reworded(first: str, second: str) -> bool:
    return covers(stems(first), stems(second)) or covers(stems(second), stems(first))
