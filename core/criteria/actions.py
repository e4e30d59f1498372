"""Turns what the model proposed into actions that are safe to apply."""

import uuid
from dataclasses import dataclass, field

from ..names import are_alike, covers, fold, stems
from .shapes import DESCRIPTION_LIMIT, NAME_LIMIT, Action, Answer, Criterion, Draft, Proposal, active


@dataclass(frozen=True)
class Batch:
    """``criteria`` is the list after the actions. With ``candidates``, a name was in doubt and nothing is done."""

    message: str
    actions: list[Action]
    criteria: list[Criterion]
    candidates: list[Criterion] = field(default_factory=list)


class AmbiguousReference(Exception):
    def __init__(self, candidates: list[Criterion]) -> None:
        self.candidates = candidates


def match_name(reference: str, criteria: list[Criterion]) -> list[Criterion]:
    """The criteria that have this name or, failing that, hold it as whole words. Active ones come first."""
    for fits in (
        lambda name: name == reference,
        lambda name: fold(name) == fold(reference),
        lambda name: bool(stems(reference)) and f" {fold(reference)} " in f" {fold(name)} ",
    ):
        if found := [criterion for criterion in criteria if fits(criterion.name)]:
            return active(found) or found
    return []


def near_names(reference: str, criteria: list[Criterion]) -> list[Criterion]:
    """What to ask about, and never to change: "Contact Management" is not "Contract Management"."""
    words = stems(reference)
    return [
        criterion
        for criterion in criteria
        if are_alike(criterion.name, reference)
        or covers(stems(criterion.name), words)
        or covers(words, stems(criterion.name))
    ]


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
        is_respelt = len(changes) == 1 and fold(reference) == fold(before.name)
        if draft.name == reference and not is_respelt:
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
        criteria = list(self.criteria.values())
        for reference in references:
            found = match_name(reference, criteria)
            # After an id that is wrong, the name may be the new one, so a part of a name proves nothing.
            if len(found) == 1 and (reference == references[0] or fold(reference) == fold(found[0].name)):
                return reference, found[0]
            if candidates := found or near_names(reference, criteria):
                raise AmbiguousReference(candidates)
        raise ValueError(f"no criterion has the id or name {references[0]!r}; use an id from the current criteria")
