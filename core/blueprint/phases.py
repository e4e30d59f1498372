"""How far the interview has come, and what it has yet to learn."""

import re

from .document import Blueprint

GAPS = ("systems", "data", "exceptions", "approvals", "human_touchpoints")
APPROVAL = re.compile(r"approv|sign[- ]?off|signs off|authori[sz]", re.IGNORECASE)
DATA = re.compile(r"\b(?:fields?|data|columns?|details)\b", re.IGNORECASE)


def determine_phase(blueprint: Blueprint, user_messages: int) -> str:
    """``user_messages`` includes the message that is being answered."""
    steps = len(blueprint.steps)
    if user_messages <= 2 and steps == 0:
        return "discovery"
    if steps < 3 or (steps < 7 and not blueprint.has("business_objectives")):
        return "flow"
    if not blueprint.has("exceptions") or not blueprint.has("human_touchpoints"):
        return "details"
    return "validation"


def open_gaps(blueprint: Blueprint) -> list[str]:
    """The topics that the blueprint says nothing about, the most important first."""
    steps = blueprint.steps
    prose = [blueprint.requirements, *blueprint.sections.values(), *(f"{s.name} {s.description}" for s in steps)]
    known = {
        "systems": blueprint.has("systems") or any(step.system for step in steps),
        "data": any(step.data for step in steps) or any(map(DATA.search, prose)),
        "exceptions": blueprint.has("exceptions"),
        "approvals": blueprint.has("human_touchpoints") or any(map(APPROVAL.search, prose)),
        "human_touchpoints": blueprint.has("human_touchpoints"),
    }
    return [gap for gap in GAPS if not known[gap]]


def missing_parts(blueprint: Blueprint) -> list[str]:
    basics = {"steps": len(blueprint.steps) >= 3, "objectives": blueprint.has("business_objectives")}
    return [part for part, known in basics.items() if not known] + open_gaps(blueprint)


def progress(blueprint: Blueprint) -> int:
    """The share of the parts that are known, in percent."""
    return round(100 * (1 - len(missing_parts(blueprint)) / (len(GAPS) + 2)))
