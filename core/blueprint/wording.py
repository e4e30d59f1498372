"""A blueprint in the user's words: what a turn changed, and the Markdown document."""

import re

from ..names import Translate
from .document import Blueprint, Step

SHAPES = {"trigger": '(["{}"])', "decision": '{{"{}"}}', "human": '[/"{}"/]', "exception": '[["{}"]]'}


def section_titles(_: Translate) -> dict[str, str]:
    return {
        "business_requirements": _("Business requirements"),
        "business_objectives": _("Business objectives"),
        "success_criteria": _("Success criteria"),
        "systems": _("Systems"),
        "exceptions": _("Exceptions"),
        "human_touchpoints": _("Human touchpoints"),
    }


def part_titles(_: Translate) -> dict[str, str]:
    parts = {
        "steps": _("Steps"),
        "objectives": _("Business objectives"),
        "data": _("Data"),
        "approvals": _("Approvals"),
    }
    return section_titles(_) | parts


def describe_changes(_: Translate, before: Blueprint, after: Blueprint) -> list[str]:
    old, new = ({step.id: step for step in blueprint.steps} for blueprint in (before, after))
    lines = [_("Added the step '%s'", step.name) for key, step in new.items() if key not in old]
    lines += [_("Updated the step '%s'", step.name) for key, step in new.items() if old.get(key, step) != step]
    lines += [_("Removed the step '%s'", step.name) for key, step in old.items() if key not in new]
    if before.links != after.links and old.keys() == new.keys():
        lines.append(_("Changed how the steps connect"))
    lines += [_("Added the task '%s'", task.name) for task in after.tasks if task not in before.tasks]
    titles = section_titles(_)
    lines += [
        _("Filled in: %s", titles[name]) for name, text in after.sections.items() if text != before.sections[name]
    ]
    if before.requirements != after.requirements:
        lines.append(_("Updated the requirements"))
    return lines


def to_markdown(_: Translate, name: str, blueprint: Blueprint) -> str:
    steps = [_step_item(_, number, step, blueprint) for number, step in enumerate(blueprint.steps, 1)]
    tasks = [
        f"- [{'x' if task.done else ' '}] " + ": ".join(_inline(text) for text in (task.name, task.description) if text)
        for task in blueprint.tasks
    ]
    chapters = [
        (_("Flow"), f"```mermaid\n{to_mermaid(blueprint)}\n```" if steps else ""),
        (_("Steps"), "\n".join(steps)),
        *((title, blueprint.sections[key]) for key, title in section_titles(_).items()),
        (_("Tasks"), "\n".join(tasks)),
        (_("Requirements"), blueprint.requirements),
    ]
    return "\n\n".join([f"# {_inline(name)}", *(f"## {title}\n\n{text}" for title, text in chapters if text)]) + "\n"


def to_mermaid(blueprint: Blueprint) -> str:
    # Our own ids could be Mermaid keywords, such as "end".
    ids = {step.id: f"n{number}" for number, step in enumerate(blueprint.steps, 1)}
    nodes = [ids[step.id] + SHAPES.get(step.type, '["{}"]').format(_label(step.name)) for step in blueprint.steps]
    edges = [
        f'{ids[a]} -->|"{_label(label)}"| {ids[b]}' if label else f"{ids[a]} --> {ids[b]}"
        for (a, b), label in blueprint.links.items()
    ]
    return "\n    ".join(["flowchart TD", *nodes, *edges])


def _step_item(_: Translate, number: int, step: Step, blueprint: Blueprint) -> str:
    names = {other.id: other.name for other in blueprint.steps}
    place = ", ".join(filter(None, (step.system, step.model)))
    notes = [step.description, step.data and _("Data: %s", step.data)]
    notes += [f"{label} → {names[b]}" for (a, b), label in blueprint.links.items() if a == step.id and label]
    head = f"{number}. **{_inline(step.name)}**" + (f" ({_inline(place)})" if place else "")
    return "\n".join([head, *(f"    - {_inline(note)}" for note in notes if note)])


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_<\[\]]", r"\\\g<0>", " ".join(text.split()))


def _label(text: str) -> str:
    return re.sub(r'["#&<>`|%]', lambda match: f"#{ord(match.group())};", " ".join(text.split()))
