"""The steps shown while the model works. They are computed, and cost no model call."""

import re
from collections.abc import Iterable

from ..names import stems
from ..translator import Translator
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


def thinking_steps(
    env: Translator, phase: str, message: str, blueprint: Blueprint, known: Iterable[str] = ()
) -> list[str]:
    stored = systems_of(blueprint)
    mentioned = mentioned_systems(message, [*known, *stored])
    subject = _subject(env, message) or _subject(env, " ".join(step.name for step in blueprint.steps))
    if phase == "discovery":
        return _discovery(env, subject, mentioned)
    if phase == "flow":
        return _flow(env, subject, list(dict.fromkeys(stored + mentioned)) if len(mentioned) < 2 else mentioned)
    if phase == "details":
        return _details(env, message, blueprint, mentioned)
    return [
        env._("Walking through all %s steps", len(blueprint.steps)),
        env._("Checking the hand-offs with %s", ", ".join(systems[:3]))
        if (systems := mentioned or stored)
        else env._("Checking the hand-offs"),
        env._("Looking for anything still open"),
    ]


def _discovery(env: Translator, subject: str | None, systems: list[str]) -> list[str]:
    return [
        env._("Understanding how you handle %s", subject)
        if subject
        else env._("Understanding your process and its goal"),
        env._("Looking for the trigger in %s", systems[0]) if systems else env._("Looking for what sets it off"),
        env._("Working out what to ask about the outcome"),
    ]


def _flow(env: Translator, subject: str | None, systems: list[str]) -> list[str]:
    steps = [env._("Setting up the trigger from %s", systems[0]) if systems else env._("Setting up the trigger")]
    if len(systems) > 1:
        steps.append(
            env._("Tracing the data from %(first)s to %(rest)s", first=systems[0], rest=", ".join(systems[1:4]))
        )
    else:
        steps.append(env._("Tracing the data between steps"))
    return [*steps, env._("Drafting the steps for %s", subject) if subject else env._("Drafting the steps")]


def _details(env: Translator, message: str, blueprint: Blueprint, systems: list[str]) -> list[str]:
    if amount := AMOUNT.search(message):
        first = env._("Analysing the approval threshold of %s", amount.group())
    elif APPROVAL.search(message):
        first = env._("Analysing the approval rules")
    else:
        first = env._("Checking what can go wrong")
    people = (
        env._("Reviewing where people step in")
        if blueprint.has("human_touchpoints")
        else env._("Finding where people step in")
    )
    last = (
        env._("Fitting %s into the flow", ", ".join(systems[:3]))
        if systems
        else env._("Tightening the %s steps", len(blueprint.steps))
    )
    return [first, people, last]


def _subject(env: Translator, text: str) -> str | None:
    subjects = {
        "invoice bill": env._("invoices"),
        "lead prospect": env._("leads"),
        "expense receipt": env._("expenses"),
        "order": env._("orders"),
        "ticket complaint": env._("tickets"),
        "onboarding hire": env._("onboarding"),
        "contract": env._("contracts"),
        "payment refund": env._("payments"),
        "report": env._("reports"),
        "approval": env._("approvals"),
    }
    words = stems(text)
    return next((label for keywords, label in subjects.items() if stems(keywords) & words), None)
