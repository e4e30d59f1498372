"""Whether the evidence is enough to answer, and otherwise which readings to offer."""

from dataclasses import dataclass
from enum import Enum, auto

from ...flow import Json

# How likely the model must have found its query. docs/benchmarks.md says on which questions these were set.
SURE = 0.5  # for an empty result; or for a guess or a calculation, with no second attempt
LIKELY = 0.25  # for any other query; or ahead of the other attempt; or for a calculation that both came to
POSSIBLE = 0.03  # if both came to it
MAX_OPTIONS = 3


class Doubt(Enum):
    WORD = auto()  # it rests on one word, so a second attempt that agrees lifts it
    UNBACKED = auto()
    UNUSED = auto()
    SCOPE = auto()
    EMPTY = auto()  # the result of a guess


@dataclass(frozen=True)
class Candidate:
    """A reading of the question, which has been run. ``option`` is what it takes to run and word it again."""

    option: Json
    result: str  # equal for two queries that give the same answer
    is_empty: bool
    is_guess: bool  # it has a column that the question does not name
    is_calculation: bool
    doubts: frozenset[Doubt]


@dataclass(frozen=True)
class Attempt:
    """One reply of the model: its query, unless that failed, and the server's other readings of it."""

    query: Candidate | None = None
    repair: Candidate | None = None
    rescoped: Candidate | None = None  # the query on all rows, or on the ticked ones
    confidence: float | None = None  # None where the model's server does not tell

    @property
    def clear(self) -> Candidate | None:
        """The query if no grave doubt is left. A repair that gives the same has cleared them, and reads better."""
        query, repair = self.query, self.repair
        if query and repair and repair.result == query.result and not query.is_empty:
            query = repair
        return query if query and query.doubts <= {Doubt.WORD} else None


def choose(attempts: list[Attempt]) -> Candidate | None:
    clear = [(1 if one.confidence is None else one.confidence, query) for one in attempts if (query := one.clear)]
    if not clear:
        return None
    confidence, query = max(clear, key=lambda pair: pair[0])
    agreeing = [likelihood for likelihood, other in clear if other.result == query.result]
    if len(agreeing) > 1:
        return query if confidence >= (LIKELY if query.is_calculation else POSSIBLE) else None
    lead = 2 * confidence - sum(likelihood for likelihood, _other in clear)
    is_risky = query.is_empty or (len(attempts) == 1 and (query.is_guess or query.is_calculation))
    return query if not query.doubts and lead >= (SURE if is_risky else LIKELY) else None


def options(attempts: list[Attempt]) -> list[Json]:
    """Those with rows and few doubts first, each with a result and words of its own."""
    likeliest = sorted(attempts, key=lambda attempt: -(attempt.confidence or 0))
    found = [one for attempt in likeliest for one in (attempt.query, attempt.rescoped, attempt.repair) if one]
    distinct: dict[str, Json] = {}
    for one in sorted(found, key=lambda one: (one.is_empty, Doubt.UNBACKED in one.doubts)):
        if all(one.option["label"] != other["label"] for other in distinct.values()):
            distinct.setdefault(one.result, one.option)
    return list(distinct.values())[:MAX_OPTIONS]
