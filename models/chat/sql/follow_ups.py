"""Makes a follow-up, such as "and last month?", a whole question. A small model then needs no history."""

import re
from collections.abc import Callable

from ....core.chat.sql import english
from .mentions import Mention, Mentions

_SHAPES = (english.COUNT, english.AVERAGE, english.SUM, english.LIST)


def is_follow_up(text: str) -> bool:
    return bool(english.FOLLOW_UP.match(text) or english.POINTS_BACK.search(text))


def merged(earlier: str, text: str, read: Callable[[str], Mentions]) -> str:
    """What the follow-up names replaces its like in the earlier question, and the rest is added."""
    lead = english.FOLLOW_UP.match(text)
    new, old = read(text[lead.end() if lead else 0 :]), read(earlier)
    question, rest = old.question.text, new.question.text
    for mention in new.found:
        if twin := next((other for other in old.found if _are_alike(mention, other)), None):
            phrase = new.question.quote(mention.span)
            question, rest = question.replace(old.question.quote(twin.span), phrase), rest.replace(phrase, "")
    question, rest = question.rstrip("?.! "), rest.strip("?.!, ")
    if any(map(new.question.has, _SHAPES)):
        for cue in _SHAPES:
            question = cue.sub("", question)
        return " ".join(f"{rest} {question}".split())
    return f"{question} {re.sub(r'^(for|the|in)( ones?)?$', '', rest)}".strip()


def _are_alike(new: Mention, old: Mention) -> bool:
    if new.is_condition or old.is_condition:
        return bool((new.period and old.period) or new.fields & old.fields)
    return bool(new.column and old.column and new.column.is_number == old.column.is_number and not new.column.is_date)
