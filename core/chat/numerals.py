"""Finds the figures in a text, in any locale's spelling. Dates, times, codes and list markers are not figures."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from .vocabulary import Vocabulary, vocabulary_for

MAX_DIGITS = 30
REACH = 60  # characters on each side of a figure that can say what it is
PADDING = " *_`"  # Markdown's emphasis may stand between a figure and its currency
_SAME_AS = {"٫": ".", "٬": ",", "٪": "%", "％": "%", "−": "-", "–": "-", "’": "'"}
_SAME_AS |= dict.fromkeys("\u00a0\u202f\u2009\u200e\u200f\u061c", " ")
_DIGITS = re.compile(r"\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
# Scripts that put no space between a word and a number are left out.
_LETTER = "A-Za-zÀ-ÖØ-öø-ԯḀ-ỿ"
_CODE_BEFORE = re.compile(rf"(?:[{_LETTER}][-_]?|[#/.])$")
_CODE_AFTER = re.compile(rf"/\d|_?[{_LETTER}]")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\ud7af]")
_ROUGHLY = re.compile(
    r"(?:[~≈约約]|\b(?:about|around|roughly|approx\w*|nearly|almost|etwa|rund|ca|circa|ungefähr|environ|près de"
    r"|unos|cerca de|aprox\w*|ongeveer|около|حوالي|khoảng))\W{0,5}(?:[A-Z]{3} ?)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Numeral:
    """``readings`` has each value that the spelling can mean, with the step that it was rounded to."""

    written: str
    start: int
    readings: tuple[tuple[float, float], ...]
    is_percent: bool
    before: str
    after: str

    def equals(self, value: float) -> bool:
        """Whatever the sign."""
        return any(abs(abs(value) - meant) <= step / 2 + 1e-9 for meant, step in self.readings)


def numerals(text: str, names: Iterable[str] = ()) -> Iterator[Numeral]:
    """A number inside one of ``names`` is part of that name."""
    if not re.search(r"\d", text):
        return
    words, plain = vocabulary_for(text), _plain(text)
    searched = plain
    for name in sorted((name for name in map(_plain, names) if name in plain), key=len, reverse=True):
        searched = re.sub(rf"(?<![\d{_LETTER}]){re.escape(name)}(?![\d{_LETTER}]|[.,]\d)", _blank, searched)
    searched = _not_figures(words.months, words.years).sub(_blank, searched)
    for match in _DIGITS.finditer(searched):
        before, after = plain[max(0, match.start() - REACH) : match.start()], plain[match.end() : match.end() + REACH]
        gap = " " if after.startswith(" ") else ""
        suffix = word_at_start(after[len(gap) :], words.percent) or word_at_start(after[len(gap) :], words.scales)
        end = match.end() + (len(gap + suffix) if suffix else 0)
        after = plain[end : end + REACH]
        if _is_in_code(before, after, words):
            continue
        factor = words.scales.get(suffix) or words.scales.get(suffix.lower(), 1)
        readings = tuple(_readings(match[0], factor, is_rough=bool(_ROUGHLY.search(before))))
        # Turkish and Chinese put "per cent" first.
        is_percent = suffix.lower() in words.percent or bool(re.search(r"(?<![\d ])(%|百分之)$| (%|yüzde )$", before))
        yield Numeral(text[match.start() : end], match.start(), readings, is_percent, before, after)


def word_at_start(text: str, words: Container[str]) -> str:
    """The longest of ``words`` that the text begins with, as it is written there."""
    for end in range(min(len(text), REACH // 2), 0, -1):
        word, rest = text[:end], text[end : end + 1]
        if word in words or word.lower() in words:
            is_whole = not (word[-1].isalpha() and rest.isalpha()) or _UNSPACED.match(word[-1]) or _UNSPACED.match(rest)
            if is_whole:
                return word
    return ""


def symbol_at_end(text: str, symbols: Container[str]) -> str:
    for start in range(max(0, len(text) - 5), len(text)):
        is_whole = not re.fullmatch(f"[{_LETTER}]{{2}}", text[max(0, start - 1) : start + 1])
        if text[start:] in symbols and is_whole:
            return text[start:]
    return ""


def _is_in_code(before: str, after: str, words: Vocabulary) -> bool:
    """S00024 and 3rd hold no figure, but USD5000 and 5000kr do."""
    if _CODE_BEFORE.search(before) and not symbol_at_end(before.rstrip("-."), words.symbols):
        return True
    return bool(_CODE_AFTER.match(after)) and not word_at_start(after, words.symbols)


def _plain(text: str) -> str:
    """With Western digits and signs, and the same length."""
    digits = {character: str(unicodedata.decimal(character)) for character in set(text) if character.isdecimal()}
    return text.translate({ord(character): same for character, same in (digits | _SAME_AS).items()})


def _blank(match: re.Match[str]) -> str:
    return "\n" * len(match[0])


def _readings(digits: str, factor: float, is_rough: bool) -> Iterator[tuple[float, float]]:
    for whole, fraction in _splits(re.sub(r"[ ']", "", digits)[:MAX_DIGITS]):
        step = 10.0 ** -len(fraction)
        if is_rough and not fraction:
            step = 10.0 ** max(0, min(len(whole) - len(whole.rstrip("0")), len(whole) - 2))
        yield float(f"{whole}.{fraction}") * factor, step * factor


def _splits(digits: str) -> Iterator[tuple[str, str]]:
    """Where the decimals may start: "1.990" is a German 1990 or an English 1.99."""
    *groups, last = re.split(r"[.,]", digits)
    marks = re.findall(r"[.,]", digits)
    if not marks or (len(last) == 3 and len(set(marks)) == 1 and groups[0] != "0"):
        yield "".join([*groups, last]), ""
    if marks and marks.count(marks[-1]) == 1:
        yield "".join(groups), last


@lru_cache(maxsize=16)
def _not_figures(months: frozenset[str], year_words: frozenset[str]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(months, key=len, reverse=True)))
    month = rf"(?:{names}|tháng \d\d?)(?![\d{_LETTER}])\.?"
    years = "|".join(map(re.escape, year_words))
    day = r"(?<![\d.,])(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th|er|º|\.)?(?!\w|[.,]\d| ?%)"
    year = r"(?:19|20)\d\d(?![.,]?\d| ?(?:[$€£¥₹%]|(?-i:[A-Z]{3})\b))"
    then_year = rf"(?:[,،]? (?:de |{years})? ?{year})?"
    patterns = (
        r"^[ \t>]*\d{1,3}[.)](?=\s)",
        r"\b(?:https?://|mailto:)\S+|\]\([^)\s]*\)",
        r"(?<!\d)\d{4}-(?:0[1-9]|1[0-2]|Q[1-4])(?:-\d\d)?(?:T[\d:.]+)?(?!\d)",
        r"(?<![\d.,])\d{1,2}([./-])\d{1,2}\1(?:\d{4}|\d\d)(?!\d)",
        r"(?<!\d)\d{1,2}:\d\d(?::\d\d)?(?:[+-]\d\d:\d\d)?",
        r"(?<!\d)(?:\d{4} ?[年년]|\d\d? ?[月월](?: ?\d\d? ?[日号號일])?)",
        rf"(?:{day} ?- ?)?{day} (?:of |de )?{month}{then_year}",
        rf"\b{month}(?:,? (?:de |{years})? ?{year}| {day}(?:-{day})?{then_year})",
        r"(?:\btop|\bfirst|(?:\b(?:in|of|for) |^\W*)week) \d\d?(?![\d%]|[.,]\d| %)",
        r"\btháng \d\d?\b",
        rf"\b(?:in|for|since|during|until|quarter of|end of|Q[1-4]|FY|{years}) {year}",
        rf"\b(?:seit|für|en|em|nel|depuis|année|عام) {year}",
        rf"(?<![\d.,]){year} (?:{years}|году)\b",
    )
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)
