"""A question as words, in any language. Odoo's translations tell which of its English terms a word may stand for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from os.path import commonprefix

from ...names import FILLERS, stem, tokens
from .synonyms import SYNONYMS

Span = frozenset[int]  # places of words
Keys = tuple[str, ...]
Dictionary = Mapping[Keys, Sequence[str]]

MAX_LENGTH = 600
MAX_PHRASE_WORDS = 6
KEY_LENGTH = 7
MAX_ENDING_LENGTH = 2  # of what is left of an ending in a stem
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"  # Thai, Japanese and Chinese, in which each character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


@lru_cache(maxsize=8192)
def keys(text: str) -> Keys:
    """Words without their endings, which is most of what inflection changes."""
    words = ["".join(tokens(word)) for word in _WORD.findall(text)]
    return tuple(re.sub("y$", "i", stem(word))[:KEY_LENGTH] if word.isalpha() else word for word in words)


_SYNONYMS = {keys(word): term for term, words in SYNONYMS.items() for word in words.split(", ")}


def telling_keys(label: str) -> frozenset[str]:
    return frozenset(keys(label)) - frozenset(keys(" ".join([*sorted(FILLERS), "s"])))


def _are_alike(said: str, key: str) -> bool:
    """But for two letters that changed places."""
    return said == key or (len(key) > 4 and said[0] == key[0] and sorted(said) == sorted(key))


def _differ_by_an_ending(first: str, second: str) -> bool:
    both = [stem("".join(tokens(word))) for word in (first, second)]
    return max(map(len, both)) - len(commonprefix(both)) <= MAX_ENDING_LENGTH


class Question:
    def __init__(self, text: str, dictionaries: Sequence[Dictionary] = ()) -> None:
        self.text = " ".join(text.split())[:MAX_LENGTH]
        self.is_cut = len(" ".join(text.split())) > MAX_LENGTH
        self.words = list(_WORD.finditer(self.text))
        self.keys = keys(self.text)
        phrases = [(span, self.keys[min(span) : max(span) + 1]) for span in self.phrases()]
        phrases = [(span, said) for span, said in phrases if len(self.quote(span).encode()) > 2]
        self.glosses = [(span, term) for span, said in phrases for one in dictionaries for term in one.get(said, ())]
        phrases += [(span, keys(term)) for span, term in self.glosses]
        self.glosses += [(span, _SYNONYMS[said]) for span, said in phrases if said in _SYNONYMS]
        self.glosses.sort(key=lambda gloss: -len(gloss[0]))
        self._meanings = [(span, telling_keys(gloss)) for span, gloss in reversed(self.glosses)]

    def phrases(self, longest: int = MAX_PHRASE_WORDS) -> Iterator[Span]:
        """The longest first."""
        for size in range(longest, 0, -1):
            for start in range(len(self.words) - size + 1):
                yield frozenset(range(start, start + size))

    def find(self, term: str) -> Span:
        """The words that say the whole term, as it is or translated. One other word may stand among them."""
        wanted, found = keys(term), [span for span, gloss in self.glosses if keys(gloss) == keys(term)]
        for size in (len(wanted), len(wanted) + 1) if wanted else ():
            for start in range(len(self.keys) - size + 1):
                if set(wanted) <= set(self.keys[start : start + size]):
                    span = frozenset(place for place in range(start, start + size) if self.keys[place] in wanted)
                    found += [] if re.search("[,;?!] ", self.quote(span)) else [span]
        return max(found, key=len, default=frozenset())

    def only_resembles(self, span: Span, term: str) -> bool:
        """Whether a word shares no more than its key with one of the term, as "Bestandskunden" and "Bestand" do."""
        for place in span:
            twins = [word for word in _WORD.findall(term) if keys(word) == (self.keys[place],)]
            if twins and not any(_differ_by_an_ending(self.words[place][0], twin) for twin in twins):
                return True
        return False

    def sharing(self, term: str) -> dict[str, Span]:
        """The term's words that the question has, and where."""
        wanted = telling_keys(term)
        shared = {key: span for span, gloss in self._meanings if gloss <= wanted for key in gloss}
        own = [(key, place) for place, said in enumerate(self.keys) for key in wanted if _are_alike(said, key)]
        return shared | {key: frozenset({place}) for key, place in own}

    def between(self, start: int, end: int) -> Span:
        return frozenset(place for place, word in enumerate(self.words) if word.start() < end and start < word.end())

    def quote(self, span: Span) -> str:
        return self.text[self.words[min(span)].start() : self.words[max(span)].end()]

    def is_proper(self, span: Span) -> bool:
        """Whether it is written as names are: with a digit, or with a capital where no sentence starts."""
        word = self.words[min(span)]
        starts_sentence = not re.search(r"\w[^.?!]*$", self.text[: word.start()])
        has_capital = any(letter.isupper() for letter in word[0][starts_sentence:])
        return has_capital or any(letter.isdigit() for letter in word[0])

    def is_name(self, span: Span) -> bool:
        """One word in lower case is as likely to be just a word."""
        return len(span) > 1 or self.is_proper(span)
