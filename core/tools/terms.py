"""The company's own words, and which of them a text names."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from ..chat.sql.question import Keys, keys


class Origin(IntEnum):
    """Where two terms for one model share a name, the first of these holds."""

    OWN = 1
    COMPANY = 2
    SAVED_FILTER = 3
    SHIPPED = 4


@dataclass(frozen=True)
class Meaning:
    """A term or a saved filter. ``domain`` is an expression, as Odoo stores it."""

    id: int
    origin: Origin
    names: tuple[str, ...]  # its name, and then its synonyms
    description: str = ""
    model: str | None = None
    domain: str = ""
    measure: str = ""
    user_ids: tuple[int, ...] = ()  # none where it is everyone's

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_applicable(self) -> bool:
        """Whether the server can apply it. Otherwise it is only words."""
        return bool(self.model and (self.domain or self.measure))

    @property
    def is_taught(self) -> bool:
        return self.origin in (Origin.OWN, Origin.COMPANY)

    @property
    def definition(self) -> dict[str, str | None]:
        """All of it that decides a query's result."""
        return {"model": self.model, "domain": self.domain, "measure": self.measure}

    def is_called(self, name: str) -> bool:
        return keys(name) in map(keys, self.names)


def named_in(text: str, meanings: Iterable[Meaning]) -> list[Meaning]:
    """Case, accents and endings do not matter."""
    said = tuple(key for word in text.split() for key in keys(word))
    words = set(said)

    def is_said(wanted: Keys) -> bool:
        if not wanted or not words.issuperset(wanted):
            return False
        return any(said[start : start + len(wanted)] == wanted for start in range(len(said)))

    return [meaning for meaning in meanings if any(is_said(keys(name)) for name in meaning.names)]
