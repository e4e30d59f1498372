"""The words that stand around numbers, mostly from Unicode's locale data: months, currencies and "per cent"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale
from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies, list_currencies
from babel.units import format_unit

# By the first word of a letter's Unicode name. A language costs a megabyte, so it is loaded once its script is seen.
LANGUAGES = {
    "LATIN": "en de fr es it nl pt pl cs ro hu sv da nb fi tr id vi",
    "CYRILLIC": "ru uk bg",
    "GREEK": "el",
    "ARABIC": "ar fa",
    "HEBREW": "he",
    "DEVANAGARI": "hi",
    "BENGALI": "bn",
    "THAI": "th",
    "CJK": "zh zh_Hant ja",
    "HANGUL": "ko",
}
# In more languages than these, short names of months would be everyday words of another.
_SHORT_MONTHS = ("en", "de", "fr", "es", "it", "nl", "pt")
_NO_MONTHS = {"out", "set", "ago", "mag", "gen", "des"}
# The versions of Babel that Odoo pins do not have these.
_SCALES = {
    1e3: "k thousand tsd tausend mille mil mila duizend tys ribu nghìn ngàn тыс тысяч тысячи ألف آلاف 千",
    1e4: "万 萬 만",
    1e5: "lakh lakhs लाख",
    1e6: "M mn mio mln million millions millionen millón millones milione milioni milhão milhões miljoen milyon juta "
    "triệu млн миллиона миллионов مليون ملايين 百万",
    1e7: "crore crores करोड़",
    1e8: "亿 億 억",
    1e9: "B bn md mrd mld billion milliard milliards milliarden miliardi miljard tỷ млрд مليار",
}
_WORLD_CURRENCIES = ("USD", "EUR", "GBP", "JPY", "CHF", "CNY")
_SAMPLE_COUNTS = (1, 2, 5, 11)  # they reach the plural forms of most languages


@dataclass(frozen=True)
class Vocabulary:
    """Words are in lower case. Symbols and codes keep their case."""

    months: frozenset[str]
    years: frozenset[str]
    percent: frozenset[str]
    scales: dict[str, float]
    symbols: dict[str, set[str]]  # with the codes that each can stand for
    currency_names: dict[str, set[str]]


def vocabulary_for(text: str) -> Vocabulary:
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in set(text) if letter.isalpha()}
    return _vocabulary(frozenset(scripts & LANGUAGES.keys() | {"LATIN"}))


@lru_cache(maxsize=16)
def _vocabulary(scripts: frozenset[str]) -> Vocabulary:
    locales = [Locale.parse(code) for script, codes in LANGUAGES.items() if script in scripts for code in codes.split()]
    symbols: dict[str, set[str]] = defaultdict(set, {code: {code} for code in list_currencies()})
    names: dict[str, set[str]] = defaultdict(set)
    for locale in locales:
        for symbol, code in _symbols(locale):
            symbols[symbol].add(code)
    for locale in locales:
        for code in (*_WORLD_CURRENCIES, *_own_currencies(locale)):
            for name in _currency_names(code, locale):
                names[name].add(code)
        # What the names of two dollars have in common is the language's word for any dollar.
        american, canadian = (set(re.findall(r"\w{5,}", " ".join(_currency_names(c, locale)))) for c in ("USD", "CAD"))
        for word in american & canadian:
            names[word] |= symbols["$"]
    return Vocabulary(
        months=frozenset(month for locale in locales for month in _months(locale)) - _NO_MONTHS,
        years=frozenset(word for locale in locales for word in _unit_words("duration-year", locale)),
        percent=frozenset(word for locale in locales for word in _unit_words("concentr-percent", locale))
        | {"%", "per cent", "pct"},
        scales={word: factor for factor, words in _SCALES.items() for word in words.split()},
        symbols=dict(symbols),
        currency_names=dict(names),
    )


def _months(locale: Locale) -> Iterator[str]:
    widths = ("wide", "abbreviated") if locale.language in _SHORT_MONTHS else ("wide",)
    for context in ("format", "stand-alone"):
        for width in widths:
            yield from (name.rstrip(".").lower() for name in locale.months[context][width].values())


def _unit_words(unit: str, locale: Locale) -> set[str]:
    texts = (format_unit(count, unit, "long", locale=locale) for count in _SAMPLE_COUNTS)
    return {re.sub(r"\d", "", text).strip().lower() for text in texts}


def _symbols(locale: Locale) -> Iterator[tuple[str, str]]:
    own = _own_currencies(locale)
    for code, symbol in locale.currency_symbols.items():
        signs = [character for character in symbol if unicodedata.category(character) == "Sc"]
        # Symbols of letters alone are words too, so only those in daily use count.
        if signs or code in own:
            yield from ((spelling, code) for spelling in (symbol.rstrip(".\u200f"), *signs))


def _own_currencies(locale: Locale) -> list[str]:
    territory = get_global("likely_subtags").get(locale.language, "").rpartition("_")[2]
    return get_territory_currencies(territory)


def _currency_names(code: str, locale: Locale) -> set[str]:
    return {get_currency_name(code, count, locale).lower() for count in (None, *_SAMPLE_COUNTS)} - {code.lower()}
