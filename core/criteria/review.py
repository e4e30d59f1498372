"""Finds criteria that repeat or contradict each other, and what a category still lacks."""

import re
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from ..names import are_alike, covers, fold, stems
from .shapes import Criterion, active

NEGATION = re.compile(r"\b(?:no|not|non|never|without|cannot|avoid)\b")
MODALS = stems("must should shall will does do can require required use used")
ALTERNATIVES = re.compile(r"\b(?:or|either|hybrid|both|optional)\b")
EXCLUSIVE = re.compile(r"\b(?:only|exclusively|solely|entirely|fully|must)\b")
OPPOSITES = [
    (re.compile(first), re.compile(second))
    for first, second in [
        (r"\b(?:cloud|saas)\b", r"\b(?:on prem\w*|self hosted)\b"),
        (r"\bopen source\b", r"\b(?:proprietary|closed source)\b"),
        (r"\bsingle tenant\b", r"\bmulti tenant\b"),
        (r"\bperpetual licen[cs]\w+", r"\bsubscription\b"),
        (r"\bfixed price\b", r"\b(?:time and materials|usage based|pay as you go)\b"),
    ]
]
GENERIC_WORDS = stems("support compliance management system capability capabilities requirements")


@dataclass(frozen=True)
class Clash:
    """``rating`` is one criterion entered twice with a different importance or type."""

    kind: Literal["duplicate", "rating", "opposite"]
    first: Criterion
    second: Criterion


@dataclass(frozen=True)
class _Reading:
    """What a criterion says, read once for all its pairs. ``sides`` holds the ends of OPPOSITES that it takes."""

    criterion: Criterion
    claims: set[frozenset[str]]
    denials: set[frozenset[str]]
    sides: set[tuple[int, bool]]
    is_exclusive: bool


def find_clashes(criteria: list[Criterion]) -> list[Clash]:
    return [clash for pair in combinations(map(_read, active(criteria)), 2) if (clash := _compare(*pair))]


def new_clashes(before: list[Criterion], after: list[Criterion]) -> list[Clash]:
    known = {(clash.first.id, clash.second.id) for clash in find_clashes(before)}
    return [clash for clash in find_clashes(after) if (clash.first.id, clash.second.id) not in known]


def is_covered(name: str, criteria: list[Criterion]) -> bool:
    """Whether a template's criterion is there already. An archived one counts: the user has turned it down."""
    words = stems(name) - GENERIC_WORDS
    return any(are_alike(name, other.name) or covers(stems(other.name), words) for other in criteria)


def fits_category(keywords: str, text: str) -> bool:
    words = stems(text)
    return any(stems(keyword) and stems(keyword) <= words for keyword in keywords.split(","))


def _compare(one: _Reading, other: _Reading) -> Clash | None:
    first, second = one.criterion, other.criterion
    if _contradict(one, other) or _contradict(other, one):
        return Clash("opposite", first, second)
    if are_alike(first.name, second.name):
        same = (first.importance, first.type) == (second.importance, second.type)
        return Clash("duplicate" if same else "rating", first, second)
    if len(stems(first.description)) > 4 and fold(first.description) == fold(second.description):
        return Clash("duplicate", first, second)
    return None


def _contradict(one: _Reading, other: _Reading) -> bool:
    opposed = any((index, not side) in other.sides for index, side in one.sides)
    return bool(one.denials & other.claims) or (opposed and one.is_exclusive)


def _read(criterion: Criterion) -> _Reading:
    claims: set[frozenset[str]] = set()
    denials: set[frozenset[str]] = set()
    for text in (fold(criterion.name), fold(criterion.description)):
        if words := stems(NEGATION.sub("", text)) - MODALS:
            (denials if NEGATION.search(text) else claims).add(words)
    text = fold(f"{criterion.name} {criterion.description}")
    found = [(bool(a.search(text)), bool(b.search(text))) for a, b in OPPOSITES]
    is_hedged = ALTERNATIVES.search(text) or NEGATION.search(text)
    sides = {(index, a) for index, (a, b) in enumerate(found) if a != b and not is_hedged}
    return _Reading(criterion, claims, denials, sides, bool(EXCLUSIVE.search(text)))
