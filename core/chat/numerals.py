"""Finds the figures in a text, in any locale's spelling. Dates, times, codes and list markers are not figures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from babel.dates import get_month_names

MONTH_LOCALES = ("en", "de", "fr", "es", "it", "nl", "pt")
MAX_DIGITS = 30
_SCALES = {
    **dict.fromkeys(("k", "thousand", "tsd", "tausend", "mille"), 1e3),
    **dict.fromkeys(("M", "mn", "mio", "million", "millions", "millionen", "millones"), 1e6),
    **dict.fromkeys(("B", "bn", "md", "mrd", "billion", "milliard", "milliards", "milliarden"), 1e9),
}
_SCALE = "|".join(word if word.isupper() else f"(?i:{word})" for word in _SCALES)
_SPACES = " \u00a0\u202f\u2009"
_FIGURE = re.compile(
    rf"(?<![\w#/.,])(?<![^\W\d]-)(?P<digits>\d{{1,3}}(?:[{_SPACES}'’]\d{{3}}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)"
    rf"(?:[{_SPACES}]?(?P<scale>(?:{_SCALE})\b|%))?(?![\d/]|[.,]\d|(?![A-Z]{{3}}\b)\w)"
)
_CURRENCY = rf"[{_SPACES}]?(?:[$€£¥₹%]|(?-i:[A-Z]{{3}})\b)"
_ROUGHLY = re.compile(
    r"(?:[~≈]|\b(?:about|around|roughly|approx\w*|nearly|almost|etwa|rund|ca|circa|ungefähr|environ|près de))\W{0,5}$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Numeral:
    """``readings`` has each value that the spelling can mean, with the step that it was rounded to."""

    written: str
    start: int
    readings: tuple[tuple[float, float], ...]

    def equals(self, value: float) -> bool:
        return any(abs(abs(value) - meant) <= step / 2 + 1e-9 for meant, step in self.readings)


def numerals(text: str, names: Iterable[str] = ()) -> Iterator[Numeral]:
    """A number inside one of ``names`` is part of that name."""
    if not re.search(r"\b\d", text):  # what follows tries every month's name at every letter
        return
    for name in sorted(names, key=len, reverse=True):
        if name in text:
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", _blank, text)
    text = _not_figures().sub(_blank, text)
    for match in _FIGURE.finditer(text):
        is_rough = bool(_ROUGHLY.search(text[max(0, match.start() - 20) : match.start()]))
        yield Numeral(match[0], match.start(), tuple(_readings(match["digits"], match["scale"] or "", is_rough)))


def _blank(match: re.Match[str]) -> str:
    return "\n" * len(match[0])


def _readings(digits: str, scale: str, is_rough: bool) -> Iterator[tuple[float, float]]:
    factors = [_SCALES.get(scale) or _SCALES.get(scale.lower(), 1)]
    if scale == "%":
        factors.append(0.01)
    for whole, fraction in _splits(re.sub(rf"[{_SPACES}'’]", "", digits)[:MAX_DIGITS]):
        step = 10.0 ** -len(fraction)
        if is_rough and not fraction:
            step = 10.0 ** max(0, min(len(whole) - len(whole.rstrip("0")), len(whole) - 2))
        for factor in factors:
            yield float(f"{whole}.{fraction}") * factor, step * factor


def _splits(digits: str) -> Iterator[tuple[str, str]]:
    """Where the decimals may start: "1.990" is a German 1990 or an English 1.99."""
    *groups, last = re.split(r"[.,]", digits)
    marks = re.findall(r"[.,]", digits)
    if not marks or (len(last) == 3 and len(set(marks)) == 1 and groups[0] != "0"):
        yield "".join([*groups, last]), ""
    if marks and marks.count(marks[-1]) == 1:
        yield "".join(groups), last


@cache
def _not_figures() -> re.Pattern[str]:
    names = {
        name.rstrip(".")
        for locale in MONTH_LOCALES
        for width in ("wide", "abbreviated")
        for name in get_month_names(width, locale=locale).values()
    }
    # These short names are also everyday words that follow a count.
    month = rf"(?:{'|'.join(sorted(names - {'out', 'set', 'ago', 'mag', 'gen', 'des'}))})\b\.?"
    day = r"(?<![\d.,])(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th|er|\.)?(?!\w|[.,]\d)"
    year = rf"(?:19|20)\d\d(?![.,]?\d|{_CURRENCY})"
    patterns = (
        r"^[ \t>]*\d{1,3}[.)](?=\s)",
        r"\b(?:https?://|mailto:)\S+|\]\([^)\s]*\)",
        r"\b\d{4}-(?:0[1-9]|1[0-2]|Q[1-4])(?:-\d\d)?(?:T[\d:.]+)?\b",
        r"\b\d{1,2}([./-])\d{1,2}\1(?:\d{4}|\d\d)\b",
        r"\b\d{1,2}:\d\d(?::\d\d)?(?:[+-]\d\d:\d\d)?",
        rf"{day} (?:of |de )?{month}(?:,? (?:de )?{year})?",
        rf"\b{month} (?:{year}|{day}(?:,? {year})?)",
        rf"\b(?:in|for|since|during|until|year|quarter of|end of|Q[1-4]|FY|jahr|seit|für|en|depuis|année) {year}",
    )
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)
