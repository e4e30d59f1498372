"""Checks each figure of an answer against the values that the conversation holds."""

import math
import re
from collections.abc import Iterable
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
    def of(cls, data: Any) -> "Evidence":
        """For data of any shape, whose numbers are therefore of no known kind."""
        evidence = cls()
        evidence._collect("", data)
        return cls(list(dict.fromkeys(evidence.figures)), sorted(set(evidence.names)))

    def source_of(self, figure: Figure) -> Part | None:
        """The source of a ranking opens the rows that were shown, but a count is of all the rows."""
        if self.source and "whole" in self.source and figure.kind == Kind.COUNT:
            return {**self.source, **self.source["whole"]}
        return self.source

    def _collect(self, key: str, value: Any) -> None:
        if _is_link(value):
            self._name(value[1])
        elif key == "labels" and isinstance(value, dict):
            for labels in value.values():
                self.names += filter(_is_worded, labels.values() if isinstance(labels, dict) else ())
        elif isinstance(value, list | tuple) and key != "notes":
            for item in value:
                self._collect(key, item)
        elif isinstance(value, dict) and key != "cut":
            for name, item in value.items():
                self._collect(str(name), item)
        elif not _NO_EVIDENCE.fullmatch(key):
            self._value(key, value)

    def _value(self, key: str, value: Any) -> None:
        if isinstance(value, str) and (key in _NAMES or key.endswith(":year")):
            self._name(value)
        elif isinstance(value, str):
            self.figures += figures_in(value)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            self.figures.append(Figure(value))

    def _name(self, name: str | None) -> None:
        if name and re.search(r"\d", name):
            # A product is also called by its name without the code before it.
            self.names += {name, re.sub(r"^\[.*?\] ", "", name)}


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
    if figure.kind in (Kind.SHARE, Kind.BARE):
        forms += [value / 100, 1 + value / 100, 1 - value / 100, 100 + value, 100 - value]
    return any(math.isclose(form, constant, rel_tol=1e-6) for form in forms)


def _is_link(value: Any) -> bool:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return False
    return type(value[0]) is int and isinstance(value[1], str | None)


def _is_worded(label: Any) -> bool:
    return isinstance(label, str) and bool(re.search(r"\d", label)) and not label.isdigit()
