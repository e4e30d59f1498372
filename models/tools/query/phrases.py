"""Quotes, moments and lists of words, as the user's language writes them."""

from datetime import datetime

from odoo import fields
from odoo.api import Environment
from odoo.tools import format_date

from ....core.translator import Text


def quoted(env: Environment, text: str) -> str:
    return env._("“%(text)s”", text=text)


def moment_text(env: Environment, utc: str) -> str:
    local = fields.Datetime.context_timestamp(env["base"], datetime.fromisoformat(utc))
    return f"{format_date(env, local.date())} {local:%H:%M}"


def in_both_languages(env: Environment, words: Text) -> str:
    """Words to look for in a question, which may be in English whatever the user's language."""
    return f"{words}, {words.translate(env._)}"
