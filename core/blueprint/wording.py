"""A blueprint in the user's words: what a turn changed, and the Markdown document."""

import re

from ..chat.markdown import literal
from ..translator import Text, _lt, join
from .document import Blueprint, Step

SHAPES = {"trigger": '(["{}"])', "decision": '{{"{}"}}', "human": '[/"{}"/]', "exception": '[["{}"]]'}
SECTION_TITLES = {
    "business_requirements": _lt("Business requirements"),
    "business_objectives": _lt("Business objectives"),
    "success_criteria": _lt("Success criteria"),
    "systems": _lt("Systems"),
    "exceptions": _lt("Exceptions"),
    "human_touchpoints": _lt("Human touchpoints"),
}
STEP_TITLES = {
    "type": _lt("Type"),
    "description": _lt("Description"),
    "system": _lt("System"),
    "model": _lt("Odoo Model"),
    "data": _lt("Data"),
}
PART_TITLES = SECTION_TITLES | {
    "steps": _lt("Steps"),
    "objectives": _lt("Business objectives"),
    "data": _lt("Data"),
    "approvals": _lt("Approvals"),
}


def describe_changes(before: Blueprint, after: Blueprint) -> list[Text]:
    old, new = ({step.id: step for step in blueprint.steps} for blueprint in (before, after))
    lines = [_lt("Added the step '%s'", step.name) for key, step in new.items() if key not in old]
    for key, step in new.items():
        lines += _step_changes(old.get(key, step), step)
    lines += [_lt("Removed the step '%s'", step.name) for key, step in old.items() if key not in new]
    if _is_rewired(before, after, old.keys() ^ new.keys()):
        lines.append(_lt("Changed how the steps connect"))
    for pair, label in after.links.items():
        former = before.links.get(pair, label)
        if label != former and label:
            lines.append(_lt("Set the condition '%s'", label))
        elif label != former:
            lines.append(_lt("Cleared the condition '%s'", former))
    lines += [_lt("Added the task '%s'", task.name) for task in after.tasks if task not in before.tasks]
    for name, text in after.sections.items():
        if before.has(name) and not text:
            lines.append(_lt("Cleared: %s", SECTION_TITLES[name]))
        elif text != before.sections[name] and before.has(name):
            lines.append(_lt("Updated: %s", SECTION_TITLES[name]))
        elif text != before.sections[name]:
            lines.append(_lt("Filled in: %s", SECTION_TITLES[name]))
    if before.requirements != after.requirements:
        lines.append(_lt("Updated the requirements"))
    return lines


def _is_rewired(before: Blueprint, after: Blueprint, added_or_removed: set[str]) -> bool:
    """Other than by putting a step between two, or by joining the neighbours of one that went."""
    differing = before.links.keys() ^ after.links.keys()
    beside = {a for a, b in differing if b in added_or_removed}
    return any(a not in beside and not added_or_removed & {a, b} for a, b in differing)


def _step_changes(old: Step, new: Step) -> list[Text]:
    lines = []
    if old.name != new.name:
        lines.append(_lt("Renamed the step '%(old)s' to '%(new)s'", old=old.name, new=new.name))
    for name, title in STEP_TITLES.items():
        if getattr(old, name) == getattr(new, name):
            continue
        if getattr(new, name):
            lines.append(_lt("Updated in the step '%(step)s': %(part)s", step=new.name, part=title))
        else:
            lines.append(_lt("Cleared in the step '%(step)s': %(part)s", step=new.name, part=title))
    return lines


def to_markdown(name: str, blueprint: Blueprint) -> Text:
    steps = [_step_item(number, step, blueprint) for number, step in enumerate(blueprint.steps, 1)]
    tasks = [
        f"- [{'x' if task.done else ' '}] " + ": ".join(literal(text) for text in (task.name, task.description) if text)
        for task in blueprint.tasks
    ]
    chapters: list[tuple[Text, Text | str]] = [
        (_lt("Flow"), f"```mermaid\n{to_mermaid(blueprint)}\n```" if steps else ""),
        (_lt("Steps"), join("\n", steps) if steps else ""),
        *((title, blueprint.sections[key]) for key, title in SECTION_TITLES.items()),
        (_lt("Tasks"), "\n".join(tasks)),
        (_lt("Requirements"), blueprint.requirements),
    ]
    parts = [join("", ["\n## ", title, "\n\n", text, "\n"]) for title, text in chapters if text]
    return join("", [f"# {literal(name)}\n", *parts])


def to_mermaid(blueprint: Blueprint) -> str:
    # Our own ids could be Mermaid keywords, such as "end".
    ids = {step.id: f"n{number}" for number, step in enumerate(blueprint.steps, 1)}
    nodes = [ids[step.id] + SHAPES.get(step.type, '["{}"]').format(_label(step.name)) for step in blueprint.steps]
    edges = [
        f'{ids[a]} -->|"{_label(label)}"| {ids[b]}' if label else f"{ids[a]} --> {ids[b]}"
        for (a, b), label in blueprint.links.items()
    ]
    return "\n    ".join(["flowchart TD", *nodes, *edges])


def _step_item(number: int, step: Step, blueprint: Blueprint) -> Text:
    names = {other.id: other.name for other in blueprint.steps}
    place = ", ".join(filter(None, (step.system, step.model)))
    notes = [literal(step.description), step.data and _lt("Data: %s", literal(step.data))]
    notes += [literal(f"{label} → {names[b]}") for (a, b), label in blueprint.links.items() if a == step.id and label]
    head = f"{number}. **{literal(step.name)}**" + (f" ({literal(place)})" if place else "")
    return join("\n    - ", [head, *filter(None, notes)])


def _label(text: str) -> str:
    return re.sub(r'["#&<>`|%]', lambda match: f"#{ord(match.group())};", " ".join(text.split()))
