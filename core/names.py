"""Loose comparison of short names, as people and models write them."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache

from rapidfuzz import fuzz

FILLERS = frozenset(
    {"a", "an", "the", "of", "for", "to", "in", "on", "and", "or", "with", "by", "my", "our", "is", "be", "it", "from"}
)
WORD = r"[^\W_]+[+#]*"
SIGN = "[<=>≤≥%$€£¥]"
ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|(?<=\w{4})als?|ed|es|e|(?<!s)s)$")


def _plain(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char)).casefold()


def tokens(text: str) -> list[str]:
    """The words of a text, without case or accents. "C++" and "C#" stay distinct."""
    return re.findall(WORD, _plain(text))


@lru_cache(maxsize=1024)
def fold(text: str) -> str:
    """Equal for two spellings of one name. Signs count: "Price < 10k" is not "Price > 10k"."""
    return " ".join(re.findall(f"{WORD}|{SIGN}", _plain(text))) or text.strip()


def stem(word: str) -> str:
    return ENDING.sub("", word)


@lru_cache(maxsize=1024)
def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, cut so that "approval" meets "approves"."""
    return frozenset(stem(word) for word in tokens(text) if word not in FILLERS)


def _is_same_word(first: str, second: str) -> bool:
    """Whether two words differ by a slip at most. Numbers and short words must be exact: ISO 9001 is not ISO 9002."""
    if first == second:
        return True
    return (first + second).isalpha() and first[0] == second[0] and fuzz.ratio(first, second) >= 80


def covers(whole: Set[str], part: Set[str]) -> bool:
    return bool(part) and all(any(_is_same_word(word, other) for other in whole) for word in part)


def are_alike(first: str, second: str) -> bool:
    """Whether two names are the same but for case, spacing, word order, endings and slips."""
    if fold(first).replace(" ", "") == fold(second).replace(" ", ""):
        return True
    if re.findall(SIGN, fold(first)) != re.findall(SIGN, fold(second)):
        return False
    return covers(stems(first), stems(second)) and covers(stems(second), stems(first))
