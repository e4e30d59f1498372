"""Odoo's translations read backwards. Its files have every language, whether or not that is installed."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import polib

from odoo.tools.translate import get_po_paths

from ....core.chat.sql.question import MAX_PHRASE_WORDS, Dictionary, Keys, keys
from ....core.tools.deadline import checkpoint

MAX_TERM_LENGTH = 40


@lru_cache(maxsize=32)
def dictionary(modules: Iterable[str], languages: Iterable[str]) -> Dictionary:
    merged: dict[Keys, list[str]] = defaultdict(list)
    for path in (path for language in languages for module in modules for path in get_po_paths(module, language)):
        for phrase, term in _read(path):
            if term not in merged[phrase]:
                merged[phrase].append(term)
    return dict(merged)


@lru_cache(maxsize=256)
def _read(path: str) -> list[tuple[Keys, str]]:
    checkpoint()
    entries = (entry for entry in polib.pofile(path) if len(entry.msgid) <= MAX_TERM_LENGTH and "<" not in entry.msgid)
    pairs = ((keys(entry.msgstr), entry.msgid) for entry in entries)
    return [(phrase, term) for phrase, term in pairs if 0 < len(phrase) <= MAX_PHRASE_WORDS]
