"""Ranks node types for some words: by name first, then alias, operation and description."""

import math
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz

from ..flow import Json
from ..names import FILLERS, stem, tokens
from .node_type import NodeType

FILLER = frozenset(map(stem, FILLERS | {"into", "new", "node", "when"}))
MAX_WORDS = 12


def words(text: str) -> list[str]:
    return [stem(word) for word in tokens(text)]


def _pairs(found: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(word for word in found if word not in FILLER))


def operation_labels(node_type: NodeType) -> list[str]:
    wanted = ("resource", "operation", "event", "events", "mode")
    selectors = (prop for prop in node_type.describe()["properties"] if prop["name"] in wanted)
    options = (option for prop in selectors for option in prop.get("options", ()))
    return list(dict.fromkeys(str(option.get("action") or option.get("name", "")) for option in options))


@dataclass(frozen=True)
class Candidate:
    """``row`` is returned to the caller; the rest is what a search looks at."""

    row: Json
    name: tuple[str, ...]
    exact: frozenset[str]
    weights: dict[str, float]
    phrases: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, row: Json, aliases: str, operations: str) -> "Candidate":
        name, short_id = words(row["name"]), row["node_type"].rpartition(".")[2]
        weights = dict.fromkeys(words(operations), 2.0) | dict.fromkeys(words(row["description"]), 2.5)
        weights |= dict.fromkeys(words(aliases), 4.0)
        weights |= {found[0]: 5.5 for alias in aliases.splitlines() if len(found := words(alias)) == 1}
        weights |= dict.fromkeys([*name, *words(short_id)], 8.0)
        exact = {"".join(words(text)) for text in (row["name"], short_id, row["node_type"])}
        phrases = frozenset(pair for label in operations.splitlines() for pair in _pairs(words(label)))
        return cls(row, tuple(name), frozenset(exact), weights, phrases)

    def match(self, word: str) -> float:
        partial = 5.0 * any(part.startswith(word) for part in (*self.name, "".join(self.name)))
        return max(self.weights.get(word, 0.0), partial)

    def misspelt(self, word: str) -> float:
        return 4.0 * any(fuzz.ratio(word, part) >= 80 for part, weight in self.weights.items() if weight > 4)


def rank(candidates: list[Candidate], text: str) -> list[Json]:
    typed = words(text)[:MAX_WORDS]
    asked = [word for word in typed if word not in FILLER] or typed
    scores = [0.0] * len(candidates)
    for word in asked:
        found = [candidate.match(word) for candidate in candidates]
        found = found if any(found) else [candidate.misspelt(word) for candidate in candidates]
        rarity = math.log(2 + len(candidates) / (1 + sum(map(bool, found))))
        scores = [score + weight * rarity for score, weight in zip(scores, found, strict=True)]
    ranked = [(score * _fit(item, typed), item) for score, item in zip(scores, candidates, strict=True) if score]
    return [item.row for _score, item in sorted(ranked, key=lambda pair: (-pair[0], len(pair[1].name)))]


def _fit(candidate: Candidate, typed: list[str]) -> float:
    """Favours a name that the words cover wholly, and an operation that they spell."""
    covered = sum(part in typed for part in candidate.name) / max(len(candidate.name), 1)
    return 1 + covered / 2 + 0.8 * bool(_pairs(typed) & candidate.phrases) + ("".join(typed) in candidate.exact)
