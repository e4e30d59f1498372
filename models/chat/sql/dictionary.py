"""Odoo's translations read backwards. Its files have every language, whether or not that is installed."""

from functools import lru_cache

import polib

from odoo.tools import groupby
from odoo.tools.translate import get_po_paths

from ....core.chat.sql.question import Dictionary, keys
from ....core.tools.deadline import checkpoint

MAX_TERM_LENGTH = 40


@lru_cache(maxsize=256)
def dictionary(module: str, language: str) -> Dictionary:
    entries = []
    for path in () if language.startswith("en") else get_po_paths(module, language):
        checkpoint()
        entries += [entry for entry in polib.pofile(path) if len(entry.msgid) <= MAX_TERM_LENGTH and entry.msgstr]
    return {said: [entry.msgid for entry in same] for said, same in groupby(entries, lambda entry: keys(entry.msgstr))}
