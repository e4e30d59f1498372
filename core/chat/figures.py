"""Finds figures that a model wrote without having been given them."""

import re
from collections.abc import Iterable

_LIST_MARKER = re.compile(r"^\s*\d+[.)]\s", re.MULTILINE)
# Either convention for separators: "1,990.50" and "1.990,5" are the same figure.
_FIGURE = re.compile(r"(\d+(?:[.,'\u00a0\u202f]\d{3}(?!\d))*)(?:[.,](\d+))?")


def has_new_figures(answer: str, given: Iterable[str]) -> bool:
    written = _figures(_LIST_MARKER.sub("", answer))
    return bool(written and written.difference(*map(_figures, given)))


def _figures(text: str) -> set[tuple[str, str]]:
    return {(re.sub(r"\D", "", whole).lstrip("0"), part.rstrip("0")) for whole, part in _FIGURE.findall(text)}
