"""Whether the evidence is enough to answer, and otherwise which readings to offer."""

import math
from dataclasses import dataclass, field

from ...flow import Json

SURE = 0.5
LIKELY = 0.1
MAX_OPTIONS = 3
SLIGHT = frozenset({"weak", "column", "earlier"})  # doubts that rest on one word, and that a second attempt can lift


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

    @property
    def clear(self) -> Candidate | None:
        """The query if no grave doubt is left. There is none where the repair gives the same, and it reads better."""
        query, repair = self.query, self.repair
        if query and repair and repair.result == query.result and not query.is_empty:
            query = repair
        return query if query and not query.doubts - SLIGHT else None


def confidence_of(tokens: list[tuple[str, float]]) -> float | None:
    return math.exp(sum(logprob for _text, logprob in tokens)) if tokens else None


def choose(attempts: list[Attempt]) -> Candidate | None:
    """A query with nothing against it, that the model was sure of or came to twice."""
    clear = [(attempt, query) for attempt in attempts if (query := attempt.clear)]
    results = {query.result for _attempt, query in clear}
    if len(results) != 1:
        return None
    best, query = max(clear, key=lambda pair: pair[0].confidence or 0)
    is_confirmed = len(clear) > 1
    if best.confidence is None:
        return query if is_confirmed or not query.doubts else None
    return query if best.confidence >= (LIKELY if is_confirmed else SURE) and (is_confirmed or not query.doubts) else None


def options(attempts: list[Attempt]) -> list[Candidate]:
    """Those with the fewest doubts, each with a result of its own."""
    likeliest = sorted(attempts, key=lambda attempt: -(attempt.confidence or 0))
    found = [one for attempt in likeliest for one in (attempt.query, attempt.repair) if one]
    found.sort(key=lambda one: (one.is_empty, bool(one.doubts - SLIGHT)))
    distinct: dict[str, Candidate] = {}
    for one in (*found, *(other for attempt in likeliest for other in attempt.others)):
        if all(one.label != other.label for other in distinct.values()):
            distinct.setdefault(one.result, one)
    return list(distinct.values())[:MAX_OPTIONS]
