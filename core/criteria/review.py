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


def find_clashes(criteria: list[Criterion]) -> list[Clash]:
    return [clash for pair in combinations(active(criteria), 2) if (clash := _compare(*pair))]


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


def _compare(first: Criterion, second: Criterion) -> Clash | None:
    if _contradict(first, second) or _contradict(second, first):
        return Clash("opposite", first, second)
    if are_alike(first.name, second.name):
        same = (first.importance, first.type) == (second.importance, second.type)
        return Clash("duplicate" if same else "rating", first, second)
    if len(stems(first.description)) > 4 and fold(first.description) == fold(second.description):
        return Clash("duplicate", first, second)
    return None


def _contradict(first: Criterion, second: Criterion) -> bool:
    if _negates(first.name, second.name) or _negates(first.description, second.description):
        return True
    one, other = (fold(f"{criterion.name} {criterion.description}") for criterion in (first, second))
    if not EXCLUSIVE.search(f"{one} {other}") or any(_is_hedged(text) for text in (one, other)):
        return False
    return any(a.search(one) and b.search(other) and not b.search(one) and not a.search(other) for a, b in OPPOSITES)


def _is_hedged(text: str) -> bool:
    return bool(ALTERNATIVES.search(text) or NEGATION.search(text))


def _negates(denial: str, claim: str) -> bool:
    denial, claim = fold(denial), fold(claim)
    if not NEGATION.search(denial) or NEGATION.search(claim):
        return False
    words = stems(claim) - MODALS
    return bool(words) and stems(NEGATION.sub("", denial)) - MODALS == words
