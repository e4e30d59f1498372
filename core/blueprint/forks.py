"""Decides which output of an n8n node each branch leaves from."""

import re
from dataclasses import dataclass

from ..names import fold
from .document import Blueprint, Step
from .links import conditions_of

YES = ("yes", "true", "ja", "oui", "si", "sim")
NO = ("no", "false", "else", "otherwise", "nein", "non", "nee", "nao")
NEGATION = re.compile(r"(?:not |no |non |non|in|un|im|dis)(.{4,})")

Exit = tuple[str, list[str]]  # a label, and the steps that it leads to


@dataclass(frozen=True)
class Fork:
    """An If has its true exit first. A Switch names each output, so it serves where the truth of a label is unclear."""

    exits: list[Exit]
    is_if: bool


def fork_of(step: Step, blueprint: Blueprint) -> Fork:
    groups: dict[str, list[str]] = {}
    for target in blueprint.successors(step.id):
        for condition in conditions_of(blueprint.links[step.id, target]):
            groups.setdefault(condition, []).append(target)
    if not any(groups):  # Labels alone tell a choice from a fan-out.
        if step.type != "decision":
            return Fork(list(groups.items()), is_if=False)
        targets = groups.get("", [])
        return Fork([("", [target]) for target in targets], is_if=len(targets) < 2)
    truths = {label: _truth(label, step.name, list(groups)) for label in groups}
    known = [truth for truth in truths.values() if truth is not None]
    if len(groups) > 2 or not known or len(set(known)) < len(known):
        return Fork(sorted(groups.items(), key=lambda group: not group[0] or fold(group[0]) in NO), is_if=False)
    # A label that says nothing itself takes the side that the other leaves.
    sides = {(not known[0] if truths[label] is None else truths[label]): (label, groups[label]) for label in groups}
    return Fork([sides.get(True, ("", [])), sides.get(False, ("", []))], is_if=True)


def _truth(label: str, question: str, labels: list[str]) -> bool | None:
    """Whether a label answers the step's question with yes or with no, if its words tell."""
    label, question = fold(label), f" {fold(question)}"
    if not label:
        return None
    if label in YES + NO:
        return label in YES
    if question.endswith(f" {label}"):
        return not question.endswith(f" not {label}")
    denied = NEGATION.fullmatch(label)
    if denied and question.endswith(f" {denied[1]}") and not question.endswith(f" not {denied[1]}"):
        return False
    asks_for_other = any(other and question.endswith(f" {fold(other)}") for other in labels)
    if denied and denied[1] in map(fold, labels) and not asks_for_other and label not in question:
        return False
    return None
