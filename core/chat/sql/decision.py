"""Whether the evidence is enough to answer, and otherwise which readings to offer."""

import math
from dataclasses import dataclass, field

from ...flow import Json

SURE = 0.5
LIKELY = 0.1
MAX_OPTIONS = 3


@dataclass(frozen=True)
class Candidate:
    """A reading of the question, which has been run."""

    label: str
    sql: str
    tool: str
    arguments: Json
    is_yes_or_no: bool
    result: str  # equal for two queries that would show the same
    is_empty: bool
    doubts: frozenset[str]

    def as_json(self) -> Json:
        return {key: getattr(self, key) for key in ("label", "sql", "tool", "arguments", "is_yes_or_no")}


@dataclass(frozen=True)
class Attempt:
    """One reply of the model: its query, unless that failed, and the server's other readings of it."""

    query: Candidate | None = None
    repair: Candidate | None = None
    others: list[Candidate] = field(default_factory=list)
    confidence: float | None = None  # None where the model's server does not tell


def confidence_of(tokens: list[tuple[str, float]]) -> float | None:
    return math.exp(sum(logprob for _text, logprob in tokens)) if tokens else None


def choose(attempts: list[Attempt]) -> Candidate | None:
    last = attempts[-1]
    if last.query and not last.query.doubts and (last.confidence or 1) >= SURE:
        return last.query
    return None


def options(attempts: list[Attempt]) -> list[Candidate]:
    found = [one for attempt in attempts for one in (attempt.query, attempt.repair, *attempt.others) if one]
    return found[:MAX_OPTIONS]
