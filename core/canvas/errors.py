from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rapidfuzz import fuzz, process, utils

from ..text import shorten

MAX_CHOICES = 40


@dataclass(frozen=True)
class Text:
    """A sentence that is translated where there is an environment; ``str()`` gives it in English."""

    source: str
    values: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.source % self.values if self.values else self.source


def _lt(source: str, /, **values: Any) -> Text:
    """Odoo's extractor collects the sentences passed to a function of this name."""
    return Text(source, values)


class N8nError(Exception):
    def __init__(self, text: Text) -> None:
        super().__init__(str(text))
        self.text = text


def choices(wrong: object, names: Iterable[object], limit: int = MAX_CHOICES) -> str:
    """The names as a list for an error message; of a long list, those nearest to ``wrong``."""
    known = list(dict.fromkeys(map(str, names)))
    if len(known) <= limit:
        return ", ".join(known) or "-"
    nearest = process.extract(shorten(wrong), known, scorer=fuzz.WRatio, processor=utils.default_process, limit=limit)
    return ", ".join(name for name, _score, _index in nearest) + ", …"
