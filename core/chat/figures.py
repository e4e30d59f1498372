"""Checks each figure of an answer against the values that the conversation holds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..flow import Json, Part
from .numerals import numerals

# What a result says about itself, and what identifies a record, is no evidence.
_NO_EVIDENCE = re.compile(r"(.*[_.])?ids?|error|notes|cut|labels|(next_)?offset|revision|proposal|url")
_NAMES = ("display_name", "name")


@dataclass
class Evidence:
    """Values that an answer may state, the names that it may quote, and the query that they came from."""

    figures: list[float] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    source: Part | None = None

    @classmethod
    def of(cls, data: Any) -> "Evidence":
        evidence = cls()
        evidence._collect("", data)
        return cls(sorted(set(evidence.figures)), sorted(set(evidence.names)))

    def _collect(self, key: str, value: Any) -> None:
        if _is_link(value):
            self._name(value[1])
        elif key == "labels" and isinstance(value, dict):
            for labels in value.values():
                self.names += filter(_is_worded, labels.values() if isinstance(labels, dict) else ())
        elif isinstance(value, list | tuple) and key != "notes":
            self.figures.append(len(value))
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
            self.figures += values_in(value)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            self.figures.append(value)

    def _name(self, name: str | None) -> None:
        if name and re.search(r"\d", name):
            # A product is also called by its name without the code before it.
            self.names += {name, re.sub(r"^\[.*?\] ", "", name)}


@dataclass(frozen=True)
class Verdict:
    """The figures of a text as they are written. Each supported one has its source, if a query gave it."""

    unverified: list[str] = field(default_factory=list)
    supported: dict[str, Part | None] = field(default_factory=dict)

    def as_json(self) -> Json:
        return {"unverified": self.unverified, "supported": self.supported}


def values_in(text: str) -> Iterator[float]:
    for numeral in numerals(text):
        yield from (value for value, _step in numeral.readings)


def check(answer: str, evidence: Iterable[Evidence]) -> Verdict:
    """The first evidence that holds a figure is its source."""
    evidence, verdict = list(evidence), Verdict()
    for numeral in numerals(answer, {name for item in evidence for name in item.names}):
        backing = next((item for item in evidence if any(map(numeral.equals, item.figures))), None)
        if backing:
            verdict.supported[numeral.written] = backing.source
        elif numeral.written not in verdict.unverified:
            verdict.unverified.append(numeral.written)
    return verdict


def _is_link(value: Any) -> bool:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return False
    return type(value[0]) is int and isinstance(value[1], str | None)


def _is_worded(label: Any) -> bool:
    return isinstance(label, str) and bool(re.search(r"\d", label)) and not label.isdigit()
