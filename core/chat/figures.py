"""Checks each figure of an answer against the values that the conversation holds."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..flow import Json, Part
from ..tools.kinds import Figure, Kind
from .claims import Claim, Glossary, claims, figures_in

# What a result says about itself, and what identifies a record, is no evidence.
_NO_EVIDENCE = re.compile(r"(.*[_.])?ids?|error|notes|cut|labels|(next_)?offset|revision|proposal|url")
_NAMES = ("display_name", "name")


@dataclass
class Evidence:
    """Values that an answer may state, the names that it may quote, and the query that they came from."""

    figures: list[Figure] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    source: Part | None = None

    @classmethod
    def of(cls, data: Any, figures: Iterable[Figure] | None = None) -> "Evidence":
        """Without ``figures``, every number in the data is one, of no known kind."""
        values = list(_values("", data))
        names = {spelling for key, value in values if _is_name(key, value) for spelling in _spellings(value)}
        if figures is None:
            figures = (figure for key, value in values if not _is_name(key, value) for figure in _figures(value))
        return cls(list(dict.fromkeys(figures)), sorted(names))

    def source_of(self, figure: Figure) -> Part | None:
        """The source of a ranking opens the rows that were shown, but a count is of all the rows."""
        if self.source and "whole" in self.source and figure.kind == Kind.COUNT:
            return {**self.source, **self.source["whole"]}
        return self.source


@dataclass(frozen=True)
class Verdict:
    """The figures of a text as they are written. Each supported one has its source, if a query gave it.

    In "15 orders of $15", one 15 can be right and the other wrong. ``spared`` has the places of such right ones,
    counted from the end of the text.
    """

    unverified: list[str] = field(default_factory=list)
    supported: dict[str, Part | None] = field(default_factory=dict)
    spared: list[int] = field(default_factory=list)

    def as_json(self) -> Json:
        return {"unverified": self.unverified, "supported": self.supported, "spared": self.spared}


def check(answer: str, evidence: Iterable[Evidence], glossary: Glossary | None = None) -> Verdict:
    """The first evidence that holds a figure is its source."""
    evidence, verdict = list(evidence), Verdict()
    figures = _grounded(evidence)
    passed: list[Claim] = []
    for claim in claims(answer, glossary or Glossary(), {name for item in evidence for name in item.names}):
        written = claim.numeral.written
        if backing := next((pair for pair in figures if claim.is_met_by(pair[1])), None):
            verdict.supported.setdefault(written, backing[0].source_of(backing[1]))
            passed.append(claim)
        elif written not in verdict.unverified:
            verdict.unverified.append(written)
    verdict.spared.extend(c.numeral.start - len(answer) for c in passed if c.numeral.written in verdict.unverified)
    return verdict


def _grounded(evidence: list[Evidence]) -> list[tuple[Evidence, Figure]]:
    """Without the figures that rest on a constant which neither the user nor the data gave."""
    pairs = [(item, figure) for item in evidence for figure in item.figures]
    given = [figure for _item, figure in pairs if not figure.constants]
    constants = {constant for _item, figure in pairs for constant in figure.constants}
    known = {constant for constant in constants if any(_gives(figure, constant) for figure in given)}
    return [(item, figure) for item, figure in pairs if known.issuperset(figure.constants)]


def _gives(figure: Figure, constant: float) -> bool:
    """Whoever says 21% also says 0.21, 1.21, 0.79 and 121."""
    value = abs(figure.value)
    forms = [value]
    if figure.kind in (Kind.SHARE, Kind.BARE, Kind.UNKNOWN):
        forms += [value / 100, 1 + value / 100, 1 - value / 100, 100 + value, 100 - value]
    return any(math.isclose(form, constant, rel_tol=1e-6) for form in forms)


def _values(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Each plain value that can be evidence, with its key."""
    if _is_link(value):
        yield "name", value[1] or ""
    elif key == "labels" and isinstance(value, dict):
        for labels in value.values():
            yield from (("name", label) for label in _worded(labels))
    elif isinstance(value, list | tuple) and key != "notes":
        for item in value:
            yield from _values(key, item)
    elif isinstance(value, dict) and key != "cut":
        for name, item in value.items():
            yield from _values(str(name), item)
    elif not _NO_EVIDENCE.fullmatch(key):
        yield key, value


def _is_name(key: str, value: Any) -> bool:
    return isinstance(value, str) and (key in _NAMES or key.endswith(":year"))


def _spellings(name: str) -> set[str]:
    """A product is also called by its name without the code before it. Only a name with a digit matters."""
    return {name, name.lower(), re.sub(r"^\[.*?\] ", "", name)} if re.search(r"\d", name) else set()


def _figures(value: Any) -> Iterator[Figure]:
    if isinstance(value, str):
        yield from figures_in(value, Kind.UNKNOWN)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield Figure(value)


def _is_link(value: Any) -> bool:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return False
    return type(value[0]) is int and isinstance(value[1], str | None)


def _worded(labels: Any) -> list[str]:
    texts = labels.values() if isinstance(labels, dict) else ()
    return [text for text in texts if isinstance(text, str) and not text.isdigit()]
