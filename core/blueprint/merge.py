"""A three-way merge of the blueprint that the model saw, the one stored now, and the model's answer."""

from dataclasses import replace

from ..names import are_alike, fold
from . import intent
from .answer import NAME_LIMIT, Answer, StepDraft, TaskDraft
from .document import CUT, SECTIONS, STEP_LIMIT, STEP_TEXTS, TASK_LIMIT, Blueprint, Step, Task
from .identity import identify
from .links import keep_hand_edits, read_wiring, rewire
from .placement import overlaps, place_new_steps


def check_answer(answer: Answer, base: Blueprint, message: str) -> Answer:
    """Raise ValueError, worded for the model, if the answer cannot be merged."""
    merged = merge(base, base, answer, message)
    if len(merged.steps) > max(STEP_LIMIT, len(base.steps)):
        raise ValueError(f"a blueprint has at most {STEP_LIMIT} steps")
    if any(not step.name for step in merged.steps):
        raise ValueError("every new step needs a name")
    return answer


def merge(base: Blueprint, current: Blueprint, answer: Answer, message: str) -> Blueprint:
    proposal, may_change = answer.blueprint, intent.asks_change(message)
    seen = {step.id for step in base.steps}
    sent = _distinct(proposal.steps)
    ids = identify(sent, base.steps, seen | {step.id for step in current.steps}, may_change)
    drafts = dict(zip(ids, sent, strict=True))
    names = _names(base, drafts)

    omitted = seen - set(drafts)
    flagged = {names.get(name, "") for name in proposal.removed} & seen
    dropped = intent.droppable(message, base.steps, omitted if drafts else set(), flagged) - _edited(base, current)
    steps = _merge_steps(base, current, drafts, dropped)

    wiring = read_wiring(drafts, proposal.branches, names, set(drafts) - seen)
    wanted = rewire(base.links, wiring, omitted - dropped, dropped, may_change)
    sections = {
        name: current.sections[name] if base.has(name) or current.has(name) else getattr(proposal.sections, name)
        for name in SECTIONS
    }
    return place_new_steps(
        Blueprint(
            steps,
            keep_hand_edits(base.links, current.links, wanted, {step.id for step in steps}),
            _merge_tasks(base, current, proposal.tasks),
            sections,
            _pick(base.requirements, current.requirements, answer.requirementsText),
        )
    )


def _pick(seen: str, stored: str, proposed: str) -> str:
    return proposed if proposed and stored == seen and not proposed.endswith(CUT) else stored


def _distinct(drafts: list[StepDraft]) -> list[StepDraft]:
    return list({(draft.id, fold(draft.name or draft.description)): draft for draft in drafts}.values())


def _names(base: Blueprint, drafts: dict[str, StepDraft]) -> dict[str, str]:
    """What a link may call a step: its id, its name, or its number in an answer whose steps have no ids."""
    names = {step.name: step.id for step in base.steps} | {step.id: step.id for step in base.steps}
    names |= {str(number): key for number, (key, draft) in enumerate(drafts.items(), 1) if not draft.id}
    names |= {draft.name: key for key, draft in drafts.items() if draft.name}
    return names | {draft.id: key for key, draft in reversed(drafts.items()) if draft.id}


def _edited(base: Blueprint, current: Blueprint) -> set[str]:
    """The steps whose text or links the user changed while the model worked."""
    steps = set(current.unplaced().steps) - set(base.unplaced().steps)
    links = current.links.items() - base.links.items()
    return {step.id for step in steps} | {key for pair, _label in links for key in pair}


def _merge_steps(base: Blueprint, current: Blueprint, drafts: dict[str, StepDraft], dropped: set[str]) -> list[Step]:
    seen = {step.id: step for step in base.steps}
    steps = [
        _update(seen[step.id], step, drafts[step.id]) if step.id in drafts else step
        for step in current.steps
        if step.id not in dropped
    ]
    order = list(drafts)
    for number, key in enumerate(order):
        if key not in seen:
            places = {step.id: index for index, step in enumerate(steps)}
            after = (places[other] + 1 for other in reversed(order[:number]) if other in places)
            before = (places[other] for other in order[number:] if other in places)
            steps.insert(next(after, next(before, len(steps))), _create(key, drafts[key], steps))
    return steps


def _update(seen: Step, stored: Step, draft: StepDraft) -> Step:
    texts = {name: _pick(getattr(seen, name), getattr(stored, name), getattr(draft, name)) for name in STEP_TEXTS}
    return Step(id=stored.id, position=stored.position, **texts)


def _create(key: str, draft: StepDraft, others: list[Step]) -> Step:
    is_free = draft.position and not overlaps(draft.position, [step.position for step in others if step.position])
    blank = Step(key, draft.description[:NAME_LIMIT].strip(), "action" if others else "trigger")
    return replace(_update(blank, blank, draft), position=draft.position if is_free else None)


def _merge_tasks(base: Blueprint, current: Blueprint, drafts: list[TaskDraft]) -> list[Task]:
    """Only adds: a task is the user's to reword, tick or delete."""
    tasks = list(current.tasks)
    for draft in drafts:
        name = draft.name or draft.description[:NAME_LIMIT].strip()
        if name and len(tasks) < TASK_LIMIT and not any(are_alike(name, task.name) for task in base.tasks + tasks):
            tasks.append(Task(name, draft.description))
    return tasks
