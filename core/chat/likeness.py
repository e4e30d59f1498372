"""Whether two questions ask the same. Any word may change what is asked, so few are ignored."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from rapidfuzz import fuzz

from ..flow import Json
from ..names import fold

ME = "$me"  # in a stored query, the id of whoever asks
NEAR = 70  # of 100


@dataclass(frozen=True)
class Verified:
    """A query that an administrator has verified, and where it answers which questions."""

    questions: tuple[str, ...]
    tool: str
    arguments: Json
    is_for_anywhere: bool
    model: str | None  # of the screen on which it was asked
    record_id: int | None
    terms: list[Json]  # what those that it names meant when it was verified

    def holds_on(self, model: str | None, record_id: int | None) -> bool:
        if self.is_for_anywhere:
            return True
        # A query of the rows on screen follows the open record, and one that names a record does not.
        is_same_record = bool(record_id) == bool(self.record_id) if self.uses_screen else record_id == self.record_id
        return model == self.model and is_same_record

    @property
    def uses_screen(self) -> bool:
        return any(query.get("scope", "all") != "all" for query in queries_in(self.arguments))

    def call_for(self, user_id: int) -> Json:
        return with_user(self.arguments, user_id)


def queries_in(arguments: Json) -> list[Json]:
    """The parts of a call that each choose rows of one model."""
    tables = arguments.get("tables")
    queries = tables.values() if isinstance(tables, dict) else [arguments]
    return [query for query in queries if isinstance(query, dict) and query.get("model")]


def is_same(first: str, second: str, ignored: Collection[str]) -> bool:
    """But for case, accents, punctuation, plurals and the ``ignored`` words."""
    return _words(first, ignored) == _words(second, ignored)


def nearness(first: str, second: str, ignored: Collection[str]) -> float:
    return fuzz.token_sort_ratio(*(" ".join(_words(text, ignored)) for text in (first, second)))


def _words(text: str, ignored: Collection[str]) -> list[str]:
    words = [word for word in fold(text).split() if word not in ignored]
    return [word.removesuffix("s") if len(word) > 3 else word for word in words]


def with_user(value: Any, user_id: int) -> Any:
    if isinstance(value, dict):
        return {key: with_user(item, user_id) for key, item in value.items()}
    if isinstance(value, list):
        return [with_user(item, user_id) for item in value]
    return user_id if value == ME else value
