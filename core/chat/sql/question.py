"""A question as words, and which of them are accounted for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...names import FILLERS, fold, stem, tokens
from ..numerals import numerals
from . import english

MAX_LENGTH = 600
NEGATION_REACH = 3  # words

Span = frozenset[int]


@dataclass(frozen=True)
class Word:
    text: str
    key: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _root(word: str) -> str:
    """Beyond the stem, so that "companies" meets "company" and "tagged" meets "tags"."""
    return re.sub(r"(?<=\w\w)([^\W\d])\1$", r"\1", re.sub(r"(?<=\w{3})y$", "i", stem(word)))


_SAME = {_root(word): _root(other) for word, other in english.SAME.items()}


@lru_cache(maxsize=8192)
def keys(text: str) -> tuple[str, ...]:
    """The words of a label or a name, without a code before it or a remark after it."""
    bare = re.sub(r"^\[.*?\]|\(.*?\)", "", text)
    return tuple(_SAME.get(root, root) for root in map(_root, tokens(bare)))


def _is_plain(word: str) -> bool:
    return fold(word) in english.PLAIN or bool(english.NEGATION.fullmatch(word))


class Question:
    def __init__(self, text: str) -> None:
        text = " ".join(text[:MAX_LENGTH].replace("’", "'").split())
        self.text = re.sub(r"\b(do|does|did|is|are|was|were|has|have)n'?t\b", r"\1 not", text, flags=re.IGNORECASE)
        found = re.finditer(r"[^\W_]+", self.text)
        self.words = [Word(match[0], "".join(keys(match[0])), match.start()) for match in found]
        is_strange = len(self.words) > 3 and not any(_is_plain(word.text) for word in self.words)
        self.is_english = not is_strange and not self.has(english.IS_FOREIGN)
        self.taken: set[int] = set()

    def has(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.text))

    def has_free(self, cue: re.Pattern[str]) -> bool:
        return any(not span & self.taken for span in self.spans(cue))

    def spans(self, cue: re.Pattern[str]) -> list[Span]:
        return [self.between(*match.span()) for match in cue.finditer(self.text)]

    def between(self, start: int, end: int) -> Span:
        return frozenset(index for index, word in enumerate(self.words) if start < word.end and word.start < end)

    def find(self, label: str) -> Span:
        """Where a label's words stand, in their order and at most one other word apart."""
        wanted = keys(label)
        for first in range(len(self.words) if wanted else 0):
            found = [first] if self.words[first].key == wanted[0] else []
            for key in wanted[1:] if found else ():
                following = range(found[-1] + 1, min(found[-1] + 3, len(self.words)))
                index = next((index for index in following if self.words[index].key == key), None)
                if index is None and key not in FILLERS:
                    break
                found += [] if index is None else [index]
            else:
                if found:
                    return frozenset(found)
        return frozenset()

    def sharing(self, text: str) -> Span:
        """The words that are also in ``text``, but for those that say nothing."""
        return frozenset(index for index in self.telling() if self.words[index].key in keys(text))

    def telling(self) -> list[int]:
        return [index for index, word in enumerate(self.words) if not _is_plain(word.text)]

    def unexplained(self) -> list[str]:
        free = [self.words[index].text for index in self.telling() if index not in self.taken]
        return [text for text in free if not text[0].isdigit() and text.lower() not in english.NUMBERS]

    def negation_of(self, span: Span) -> Span:
        for index in reversed(range(max(0, min(span) - NEGATION_REACH), min(span))):
            word = self.words[index]
            gap = self.text[word.end : self.words[min(span)].start]
            if index in self.taken or re.search(r"[,;.?]|\b(and|but)\b", gap):
                break
            if english.NEGATION.fullmatch(word.text):
                return frozenset([index])
        return frozenset()

    def is_merely_included(self, span: Span) -> bool:
        before = self.text[: self.words[min(span)].start]
        after = self.text[self.words[max(span)].end :]
        return bool(english.INCLUDED.match(after) or re.search(r"\binclud\w+ (the )?$", before, re.IGNORECASE))

    def is_predicate(self, span: Span) -> bool:
        """As in "which are still quotations", where the word does not just name the rows."""
        return min(span) > 0 and self.words[min(span) - 1].text.lower() in ("are", "is", "still", "only")

    def is_owner(self, span: Span) -> bool:
        """As in "Marc's manager" and "the manager of Marc"."""
        before, after = self.text[: self.words[min(span)].start], self.text[self.words[max(span)].end :]
        return after.startswith("'s") or before.endswith(" of ")

    def numbers(self) -> dict[Span, list[float]]:
        """The numbers that no name or period has taken, each with what it can mean."""
        found = {
            self.between(numeral.start, numeral.start + len(numeral.written)): [value for value, _ in numeral.readings]
            for numeral in numerals(self.text)
        }
        for index, word in enumerate(self.words):
            if number := english.NUMBERS.get(word.text.lower()):
                found[frozenset([index])] = [number]
        return {span: values for span, values in found.items() if not span & self.taken}

    def quote(self, span: Iterable[int]) -> str:
        chosen: Sequence[int] = sorted(span)
        return self.text[self.words[chosen[0]].start : self.words[chosen[-1]].end]
