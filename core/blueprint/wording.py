"""A blueprint in the user's words: what a turn changed, and the Markdown document."""

import re

from ..translator import Translator
from .document import Blueprint, Step

SHAPES = {"trigger": '(["{}"])', "decision": '{{"{}"}}', "human": '[/"{}"/]', "exception": '[["{}"]]'}


def section_titles(env: Translator) -> dict[str, str]:
    return {
        "business_requirements": env._("Business requirements"),
        "business_objectives": env._("Business objectives"),
        "success_criteria": env._("Success criteria"),
        "systems": env._("Systems"),
        "exceptions": env._("Exceptions"),
        "human_touchpoints": env._("Human touchpoints"),
    }


def part_titles(env: Translator) -> dict[str, str]:
    parts = {
        "steps": env._("Steps"),
        "objectives": env._("Business objectives"),
        "data": env._("Data"),
        "approvals": env._("Approvals"),
    }
    return section_titles(env) | parts


def describe_changes(env: Translator, before: Blueprint, after: Blueprint) -> list[str]:
    old, new = ({step.id: step for step in blueprint.steps} for blueprint in (before, after))
    lines = [env._("Added the step '%s'", step.name) for key, step in new.items() if key not in old]
    lines += [env._("Updated the step '%s'", step.name) for key, step in new.items() if old.get(key, step) != step]
    lines += [env._("Removed the step '%s'", step.name) for key, step in old.items() if key not in new]
    if before.links != after.links and old.keys() == new.keys():
        lines.append(env._("Changed how the steps connect"))
    lines += [env._("Added the task '%s'", task.name) for task in after.tasks if task not in before.tasks]
    titles = section_titles(env)
    lines += [
        env._("Filled in: %s", titles[name]) for name, text in after.sections.items() if text != before.sections[name]
    ]
    if before.requirements != after.requirements:
        lines.append(env._("Updated the requirements"))
    return lines


def to_markdown(env: Translator, name: str, blueprint: Blueprint) -> str:
    steps = [_step_item(env, number, step, blueprint) for number, step in enumerate(blueprint.steps, 1)]
    tasks = [
        f"- [{'x' if task.done else ' '}] " + ": ".join(_inline(text) for text in (task.name, task.description) if text)
        for task in blueprint.tasks
    ]
    chapters = [
        (env._("Flow"), f"```mermaid\n{to_mermaid(blueprint)}\n```" if steps else ""),
        (env._("Steps"), "\n".join(steps)),
        *((title, blueprint.sections[key]) for key, title in section_titles(env).items()),
        (env._("Tasks"), "\n".join(tasks)),
        (env._("Requirements"), blueprint.requirements),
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


def _step_item(env: Translator, number: int, step: Step, blueprint: Blueprint) -> str:
    names = {other.id: other.name for other in blueprint.steps}
    place = ", ".join(filter(None, (step.system, step.model)))
    notes = [step.description, step.data and env._("Data: %s", step.data)]
    notes += [f"{label} → {names[b]}" for (a, b), label in blueprint.links.items() if a == step.id and label]
    head = f"{number}. **{_inline(step.name)}**" + (f" ({_inline(place)})" if place else "")
    return "\n".join([head, *(f"    - {_inline(note)}" for note in notes if note)])


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_<\[\]]", r"\\\g<0>", " ".join(text.split()))


def _label(text: str) -> str:
    return re.sub(r'["#&<>`|%]', lambda match: f"#{ord(match.group())};", " ".join(text.split()))
