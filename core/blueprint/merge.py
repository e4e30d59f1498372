"""A three-way merge of the blueprint that the model saw, the one stored now, and the model's answer.

The model may add, and fill in what is blank. What is there changes only if the answer names it as changed or removed.
"""

from dataclasses import dataclass

from ..names import are_alike, fold
from ..translator import Text, _lt
from .answer import NAME_LIMIT, Answer, StepDraft, TaskDraft, blanks
from .document import (
    CUT,
    REQUIREMENTS_LIMIT,
    SECTIONS,
    STEP_LIMIT,
    STEP_TEXTS,
    TASK_LIMIT,
    TEXT_LIMIT,
    Blueprint,
    Step,
    Task,
    is_shown_whole,
)
from .hand_edits import HandEdits, Place
from .identity import identify
from .links import Links, Wiring, keep_hand_edits, read_wiring, rewire, unmet
from .placement import overlaps, place_new_steps
from .wording import SECTION_TITLES

OPTIONAL = ("description", "system", "model", "data")  # the texts of a step that can be cleared


@dataclass(frozen=True)
class Merged:
    """``withheld`` names each part of the answer that was refused."""

    blueprint: Blueprint
    withheld: list[Text]


def check_answer(answer: Answer, base: Blueprint, edits: HandEdits) -> Answer:
    """Raise ValueError, worded for the model, if the answer cannot be merged."""
    steps = merge(base, base, answer, edits).blueprint.steps
    if len(steps) > max(STEP_LIMIT, len(base.steps)):
        raise ValueError(f"a blueprint has at most {STEP_LIMIT} steps")
    if any(not step.name for step in steps):
        raise ValueError("every new step needs a name")
    return answer


def merge(base: Blueprint, current: Blueprint, answer: Answer, edits: HandEdits, message: str = "") -> Merged:
    return _Merger(base, current, answer, edits, message).run()


class _Merger:
    def __init__(self, base: Blueprint, current: Blueprint, answer: Answer, edits: HandEdits, message: str) -> None:
        self.base, self.current, self.answer, self.edits, self.message = base, current, answer, edits, message
        self.proposal = answer.blueprint
        self.seen = {step.id: step for step in base.steps}
        named = (entry.rpartition(".") for entry in self.proposal.changed_fields)
        self.asked = {(key, name) for step, _dot, name in named if (key := self._stored_id(step))}
        self.changed = {key for name in self.proposal.changed if (key := self._stored_id(name))}
        self.changed |= {key for key, _name in self.asked}
        self.linking: set[str] = set()  # the steps that the answer joins to a new one
        self.resent: set[str] = set()  # those, and others that it sends for the sake of one key
        self.withheld: list[Text] = []

    def run(self) -> Merged:
        drafts = self._drafts()
        names = _names(self.base, drafts)
        dropped = self._dropped()
        wiring = read_wiring(drafts, self.proposal.branches, names, drafts.keys() - self.seen.keys())
        self.linking = wiring.beside_new
        self.resent = self.linking | {key for key, name in self.asked if name in (*STEP_TEXTS, "nextStepIds")}
        steps = self._steps(drafts, dropped)
        self.resent |= {step.id for step in set(steps) - set(self.current.steps)}
        titles = {step.id: step.name for step in steps}

        wanted = rewire(self.base.links, wiring, self.changed, dropped, self.edits.unlinked)
        links = keep_hand_edits(self.base.links, self.current.links, wanted, titles)
        self.withheld += [
            _lt("what follows '%s'", titles[key]) for key in unmet(wiring, self.base.links, links, titles)
        ]
        for branch in self.proposal.branches:
            if branch.source not in names or branch.target not in names:
                self.withheld.append(_lt("the branch '%s', which joins no two steps", branch.label))
        links = self._with_hand_links(links, wiring, dropped)

        merged = Blueprint(steps, links, self._tasks(self.proposal.tasks), self._sections(), self._requirements())
        return Merged(place_new_steps(merged), self.withheld)

    def _with_hand_links(self, links: Links, wiring: Wiring, dropped: set[str]) -> Links:
        """A model that resends a step's exits from memory would undo what the user drew, removed or relabelled."""
        result = dict(links)
        for pair in sorted(self.current.links.keys() | links.keys()):
            source, target = pair
            if (source, "nextStepIds") in self.asked or dropped & set(pair):
                continue
            is_resent = source in self.resent
            if pair not in self.current.links:
                if is_resent and pair in self.edits.unlinked:
                    del result[pair]
            elif pair not in links:
                is_replaced = any((key, target) in links for key in wiring.new)
                if is_resent and pair in self.edits.linked and not is_replaced:
                    result[pair] = self.current.links[pair]
            elif pair in wiring.links and self._is_protected((pair, "label"), self.current.links[pair], links[pair]):
                result[pair] = self.current.links[pair]
        return result

    def _is_protected(self, place: Place, stored: str, proposed: str) -> bool:
        owner = place[0][0] if isinstance(place[0], tuple) else place[0]
        is_resent = owner in self.resent
        return place not in self.asked and self.edits.protects(place, stored, proposed, self.message, is_resent)

    def _stored_id(self, name: str) -> str | None:
        """By its id or its very name."""
        if name in self.seen:
            return name
        found = [step.id for step in self.base.steps if fold(step.name) == fold(name)]
        return found[0] if len(found) == 1 else None

    def _drafts(self) -> dict[str, StepDraft]:
        """By final id, without the steps that the user deleted."""
        sent = list(
            {(draft.id, fold(draft.name or draft.description)): draft for draft in self.proposal.steps}.values()
        )
        present = {fold(step.name) for step in self.base.steps}
        kept = []
        for draft in sent:
            is_gone = self.edits.is_deleted(draft.name) and fold(draft.name) not in present
            if is_gone and draft.id not in self.proposal.changed:
                self.withheld.append(_lt("the step '%s', which was deleted by hand", draft.name))
            else:
                kept.append(draft)
        taken = {step.id for step in self.base.steps + self.current.steps}
        return dict(zip(identify(kept, self.proposal, self.base.steps, taken, self.edits), kept, strict=True))

    def _dropped(self) -> set[str]:
        dropped, edited = set(), _edited(self.base, self.current)
        for name in filter(None, self.proposal.removed):
            key = self._stored_id(name)
            if not key:
                self.withheld.append(_lt("the removal of '%s', which is no step", name))
            elif key in edited:
                self.withheld.append(_lt("the removal of '%s', which was edited meanwhile", self.seen[key].name))
            else:
                dropped.add(key)
        return dropped

    def _steps(self, drafts: dict[str, StepDraft], dropped: set[str]) -> list[Step]:
        steps = [step for step in self.current.steps if step.id not in dropped]
        for index, step in enumerate(steps):
            if step.id in drafts:
                steps[index] = self._update(step, drafts[step.id], step.id in self.changed)
        for key in sorted((self.changed & drafts.keys()) - {step.id for step in self.current.steps}):
            self.withheld.append(_lt("the step '%s', which was deleted by hand", self.seen[key].name))
        order = list(drafts)
        for number, key in enumerate(order):
            if key not in self.seen:
                places = {step.id: index for index, step in enumerate(steps)}
                after = (places[other] + 1 for other in reversed(order[:number]) if other in places)
                before = (places[other] for other in order[number:] if other in places)
                steps.insert(next(after, next(before, len(steps))), _create(key, drafts[key], steps))
        return steps

    def _update(self, stored: Step, draft: StepDraft, is_named: bool) -> Step:
        seen = self.seen[stored.id]
        texts: dict[str, str | None] = {}
        for name in STEP_TEXTS:
            proposed = getattr(draft, name)
            text = _pick(getattr(seen, name), getattr(stored, name), proposed, is_named)
            if text and self._is_protected((stored.id, name), getattr(stored, name), text):
                text = getattr(stored, name)
            texts[name] = text
        for name in self._cleared(seen, draft) if is_named else ():
            if not self._is_protected((stored.id, name), getattr(stored, name), ""):
                texts[name] = _clear(getattr(seen, name), getattr(stored, name))
        if None in texts.values():
            self.withheld.append(_lt("a change to the step '%s'", stored.name))
        if not is_named and fold(draft.name) not in ("", fold(seen.name)):
            return stored  # It may be another step altogether.
        kept = {name: getattr(stored, name) if text is None else text for name, text in texts.items()}
        return Step(id=stored.id, position=stored.position, **kept)

    def _cleared(self, seen: Step, draft: StepDraft) -> list[str]:
        """Models also send a text empty to say nothing of it. So it must be named, or be the step's only change."""
        emptied = [name for name in OPTIONAL if name in blanks(draft) and getattr(seen, name)]
        is_reworded = any(getattr(draft, name) not in ("", getattr(seen, name)) for name in STEP_TEXTS)
        is_rewired = seen.id in self.linking or set(draft.next or ()) - set(self.base.successors(seen.id))
        if len(emptied) == 1 and not is_reworded and not is_rewired and not self.asked:
            return emptied
        return [name for name in emptied if (seen.id, name) in self.asked]

    def _sections(self) -> dict[str, str]:
        sections = dict(self.current.sections)
        for name in SECTIONS:
            is_named = name in self.proposal.changed_sections
            seen, stored = self.base.sections[name], sections[name]
            if is_named and name in blanks(self.proposal.sections):
                text = _clear(seen, stored)
            else:
                text = _pick(seen, stored, getattr(self.proposal.sections, name), is_named)
            if text is None:
                self.withheld.append(_lt("a change to the section '%s'", SECTION_TITLES[name]))
            elif not (text and self._is_protected(("", name), stored, text)):
                sections[name] = text
        return sections

    def _requirements(self) -> str:
        stored = self.current.requirements
        text = _pick(self.base.requirements, stored, self.answer.requirementsText, True, REQUIREMENTS_LIMIT)
        if text is None:
            self.withheld.append(_lt("a change to the requirements"))
            return stored
        return stored if self._is_protected(("", "requirements"), stored, text) else text

    def _tasks(self, drafts: list[TaskDraft]) -> list[Task]:
        """Only adds: a task is the user's to reword, tick or delete."""
        tasks = list(self.current.tasks)
        for draft in drafts:
            name = draft.name or draft.description[:NAME_LIMIT].strip()
            if not name or any(are_alike(name, task.name) for task in self.base.tasks + tasks):
                continue
            if self.edits.bars_task(name, self.message):
                continue
            if len(tasks) < TASK_LIMIT:
                tasks.append(Task(name, draft.description))
            else:
                self.withheld.append(_lt("the task '%s', for which there is no room", name))
        return tasks


def _pick(seen: str, stored: str, proposed: str, is_named: bool, limit: int = TEXT_LIMIT) -> str | None:
    """The text to store, or None if the model's is refused."""
    if not proposed or proposed in (seen, stored):
        return stored
    if not is_named and (fold(proposed) == fold(seen) or proposed.endswith(CUT)):
        return stored
    may_replace = not seen.strip() or (is_named and is_shown_whole(seen, limit))
    return proposed if may_replace and stored == seen else None


def _clear(seen: str, stored: str) -> str | None:
    """None if the user has rewritten the text while the model worked."""
    return "" if stored in (seen, "") else None


def _names(base: Blueprint, drafts: dict[str, StepDraft]) -> dict[str, str]:
    """What a link may call a step: its id, its name, or its number in an answer whose steps have no ids."""
    names = {step.name: step.id for step in base.steps} | {step.id: step.id for step in base.steps}
    names |= {str(number): key for number, (key, draft) in enumerate(drafts.items(), 1) if not draft.id}
    names |= {draft.name: key for key, draft in drafts.items() if draft.name}
    return names | {draft.id: key for key, draft in reversed(drafts.items()) if draft.id}


def _edited(base: Blueprint, current: Blueprint) -> set[str]:
    """The steps that have a text or a link in ``current`` that they lack in ``base``."""
    steps = set(current.unplaced().steps) - set(base.unplaced().steps)
    links = current.links.items() - base.links.items()
    return {step.id for step in steps} | {key for pair, _label in links for key in pair}


def _create(key: str, draft: StepDraft, others: list[Step]) -> Step:
    is_free = draft.position and not overlaps(draft.position, [step.position for step in others if step.position])
    texts = {name: getattr(draft, name) for name in STEP_TEXTS}
    texts["name"] = draft.name or draft.description[:NAME_LIMIT].strip()
    texts["type"] = draft.type or ("action" if others else "trigger")
    return Step(id=key, position=draft.position if is_free else None, **texts)
