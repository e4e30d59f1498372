"""Turns what the model proposed into actions that are safe to apply."""

import uuid
from dataclasses import dataclass, field

from ..names import are_alike, covers, fold, stems
from .shapes import DESCRIPTION_LIMIT, NAME_LIMIT, Action, Answer, Criterion, Draft, Proposal, active

PADDING = stems("one criterion criteria")


@dataclass(frozen=True)
class Batch:
    """``criteria`` is the list after the actions. With ``candidates``, a name was ambiguous and nothing is done."""

    message: str
    actions: list[Action]
    criteria: list[Criterion]
    candidates: list[Criterion] = field(default_factory=list)


class AmbiguousReference(Exception):
    def __init__(self, candidates: list[Criterion]) -> None:
        self.candidates = candidates


def match_name(reference: str, criteria: list[Criterion]) -> list[Criterion]:
    """The criteria that a name fits best, active ones first. A near miss never competes with an exact name."""
    words = stems(reference) - PADDING
    for fits in (
        lambda name: fold(name) == fold(reference),
        lambda name: are_alike(name, reference) or covers(stems(name), words),
        lambda name: len(reference) > 3 and f" {fold(reference)}" in f" {fold(name)}",
        lambda name: len(stems(name)) > 1 and covers(words, stems(name)),
    ):
        if found := [criterion for criterion in criteria if fits(criterion.name)]:
            return active(found) or found
    return []


def check_answer(answer: Answer, criteria: list[Criterion]) -> Batch:
    """Raise ValueError, worded for the model, if any proposal cannot be carried out."""
    message = answer.message.strip()
    if not message and not answer.actions:
        raise ValueError("message is empty")
    ledger = _Ledger(criteria)
    try:
        for proposal in answer.actions:
            ledger.add(proposal)
    except AmbiguousReference as ambiguity:
        return Batch(message, [], criteria, ambiguity.candidates)
    message = message or "\n".join(f"- {action.summary}" for action in ledger.actions)
    return Batch(message, ledger.actions, list(ledger.criteria.values()))


class _Ledger:
    """Plays the proposals in order, so that each sees the effect of those before it."""

    def __init__(self, criteria: list[Criterion]) -> None:
        self.criteria = {criterion.id: criterion for criterion in criteria}
        self.actions: list[Action] = []
        self.minted: dict[str, str] = {}
        self.deleted: set[str] = set()

    def add(self, proposal: Proposal) -> None:
        summary = " ".join(proposal.summary.split())
        draft = proposal.criterion or Draft()
        if not summary:
            raise ValueError("Each action must have a summary")
        if len(draft.name or "") > NAME_LIMIT or len(draft.description or "") > DESCRIPTION_LIMIT:
            raise ValueError(f"a name has at most {NAME_LIMIT} characters and a description {DESCRIPTION_LIMIT}")
        if proposal.type == "create":
            self._record(Action("create", None, self._create(draft), summary))
            return
        reference, before = self._find(proposal.criterion_id, draft)
        if proposal.type == "update":
            self._record(Action("update", before, self._update(before, draft, reference), summary))
        elif before.id not in self.deleted:
            self.deleted.add(before.id)
            self._record(Action("delete", before, before.model_copy(update={"isArchived": True}), summary))

    def _record(self, action: Action) -> None:
        self.actions.append(action)
        self.criteria[action.after.id] = action.after

    def _create(self, draft: Draft) -> Criterion:
        if not draft.name:
            raise ValueError("create action must include criterion with a name")
        criterion = Criterion(
            id=str(uuid.uuid4()),
            name=draft.name,
            description=draft.description or "",
            importance=draft.importance or "medium",
            type=draft.type or "feature",
        )
        if draft.id and draft.id not in self.criteria:
            self.minted[draft.id] = criterion.id
        return criterion

    def _update(self, before: Criterion, draft: Draft, reference: str) -> Criterion:
        if before.id in self.deleted:
            raise ValueError(f"{before.name!r} is deleted and then updated; do only one")
        changes = draft.model_dump(exclude_none=True, exclude={"id"})
        if not changes:
            raise ValueError("update action must include criterion with the fields to change")
        if draft.name and fold(draft.name) == fold(reference):
            del changes["name"]  # A loose name that found the criterion does not rename it.
        return before.model_copy(update=changes)

    def _find(self, criterion_id: str | None, draft: Draft) -> tuple[str, Criterion]:
        """The criterion that an action is about, and the reference that found it."""
        references = [text for text in ((criterion_id or "").strip(), draft.id, draft.name) if text]
        if not references:
            raise ValueError("an update or delete action must include criterion_id")
        for reference in (criterion_id, *references):
            if reference and (criterion := self.criteria.get(self.minted.get(reference, reference))):
                return reference, criterion
        for reference in references:
            found = match_name(reference, list(self.criteria.values()))
            if len(found) > 1:
                raise AmbiguousReference(found)
            if found:
                return reference, found[0]
        raise ValueError(f"no criterion has the id or name {references[0]!r}; use an id from the current criteria")
