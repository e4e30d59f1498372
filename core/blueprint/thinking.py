"""The steps shown while the model works. They are computed, and cost no model call."""

import re
from collections.abc import Iterable

from ..names import stems
from ..translator import Text, _lt
from .document import Blueprint
from .phases import APPROVAL

AMOUNT = re.compile(r"[$€£¥] ?\d(?:[\d,.]*\d)?k?|\b\d[\d,.]* ?(?:[$€£]|USD|EUR|GBP)")
PRODUCT_NAME = re.compile(
    r"\b(?i:from|in|into|to|on|via|with|use|using|and) ([A-Z]\w+(?: [A-Z]\w+)?)|\b([A-Z][a-z]+[A-Z]\w+)"
)


def mentioned_systems(message: str, known: Iterable[str]) -> list[str]:
    """Known systems, and words written like product names, in the order of the message."""
    found = {match.start(match.lastindex or 0): match[1] or match[2] for match in PRODUCT_NAME.finditer(message)}
    lowered = message.lower()
    for name in sorted(known, key=len):
        if name.lower() in lowered and (match := re.search(rf"\b{re.escape(name.lower())}\b", lowered)):
            found[match.start()] = name
    names = list(dict.fromkeys(name for _start, name in sorted(found.items())))
    return [name for name in names if not any(name != other and name in other for other in names)]


def systems_of(blueprint: Blueprint) -> list[str]:
    names = [*(step.system for step in blueprint.steps), *re.split(r"[,;\n]", blueprint.sections["systems"])]
    return list(dict.fromkeys(name.strip() for name in names if 1 < len(name.strip()) <= 30))


def thinking_steps(phase: str, message: str, blueprint: Blueprint, known: Iterable[str] = ()) -> list[Text]:
    stored = systems_of(blueprint)
    mentioned = mentioned_systems(message, [*known, *stored])
    subject = _subject(message) or _subject(" ".join(step.name for step in blueprint.steps))
    if phase == "discovery":
        return _discovery(subject, mentioned)
    if phase == "flow":
        return _flow(subject, list(dict.fromkeys(stored + mentioned)) if len(mentioned) < 2 else mentioned)
    if phase == "details":
        return _details(message, blueprint, mentioned)
    return [
        _lt("Walking through all %s steps", len(blueprint.steps)),
        _lt("Checking the hand-offs with %s", ", ".join(systems[:3]))
        if (systems := mentioned or stored)
        else _lt("Checking the hand-offs"),
        _lt("Looking for anything still open"),
    ]


def _discovery(subject: Text | None, systems: list[str]) -> list[Text]:
    return [
        _lt("Understanding how you handle %s", subject) if subject else _lt("Understanding your process and its goal"),
        _lt("Looking for the trigger in %s", systems[0]) if systems else _lt("Looking for what sets it off"),
        _lt("Working out what to ask about the outcome"),
    ]


def _flow(subject: Text | None, systems: list[str]) -> list[Text]:
    steps = [_lt("Setting up the trigger from %s", systems[0]) if systems else _lt("Setting up the trigger")]
    if len(systems) > 1:
        steps.append(_lt("Tracing the data from %(first)s to %(rest)s", first=systems[0], rest=", ".join(systems[1:4])))
    else:
        steps.append(_lt("Tracing the data between steps"))
    return [*steps, _lt("Drafting the steps for %s", subject) if subject else _lt("Drafting the steps")]


def _details(message: str, blueprint: Blueprint, systems: list[str]) -> list[Text]:
    if amount := AMOUNT.search(message):
        first = _lt("Analysing the approval threshold of %s", amount.group())
    elif APPROVAL.search(message):
        first = _lt("Analysing the approval rules")
    else:
        first = _lt("Checking what can go wrong")
    people = (
        _lt("Reviewing where people step in")
        if blueprint.has("human_touchpoints")
        else _lt("Finding where people step in")
    )
    last = (
        _lt("Fitting %s into the flow", ", ".join(systems[:3]))
        if systems
        else _lt("Tightening the %s steps", len(blueprint.steps))
    )
    return [first, people, last]


def _subject(text: str) -> Text | None:
    subjects = {
        "invoice bill": _lt("invoices"),
        "lead prospect": _lt("leads"),
        "expense receipt": _lt("expenses"),
        "order": _lt("orders"),
        "ticket complaint": _lt("tickets"),
        "onboarding hire": _lt("onboarding"),
        "contract": _lt("contracts"),
        "payment refund": _lt("payments"),
        "report": _lt("reports"),
        "approval": _lt("approvals"),
    }
    words = stems(text)
    return next((label for keywords, label in subjects.items() if stems(keywords) & words), None)
