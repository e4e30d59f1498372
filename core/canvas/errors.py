from collections.abc import Iterable

from rapidfuzz import fuzz, process, utils

from ..text import shorten
from ..translator import TextError
from .secrets import scrub

MAX_CHOICES = 40


class N8nError(TextError):
    """Why a workflow, a catalogue or a call to n8n is refused."""

    def __str__(self) -> str:
        """For the model, which must not read a secret that the text quotes."""
        return scrub(str(self.text))


def choices(wrong: object, names: Iterable[object], limit: int = MAX_CHOICES) -> str:
    """The names as a list for an error message; of a long list, those nearest to ``wrong``."""
    known = list(dict.fromkeys(map(str, names)))
    if len(known) <= limit:
        return ", ".join(known) or "-"
    nearest = process.extract(shorten(wrong), known, scorer=fuzz.WRatio, processor=utils.default_process, limit=limit)
    return ", ".join(name for name, _score, _index in nearest) + ", …"
