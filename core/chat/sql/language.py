"""What libraries know of a question's language: which it is, its numbers and its days."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import babel
from dateparser.languages import default_loader
from langdetect import DetectorFactory, LangDetectException
from langdetect.detector_factory import PROFILES_DIRECTORY
from num2words import num2words

from ...tools.grouping import LENGTHS, bucket_start
from ..numerals import numerals
from .question import Keys, Question, Span, keys

ENGLISH = "en"
MAX_SPELT_NUMBER = 20
_ODOO_CODES = {"zh-cn": "zh_CN", "zh-tw": "zh_TW", "pt": "pt_BR", "es": "es_419", "no": "nb"}


class Number(NamedTuple):
    span: Span
    values: frozenset[float]  # "1.990" has two
    is_firm: bool  # "one" is an article or a pronoun as often as a number


class Period(NamedTuple):
    span: Span
    first: date
    last: date
    unit: str
    distance: int  # from the current one, in units

    @property
    def bounds(self) -> set[str]:
        """The days with which a query may mark it off."""
        return {str(day) for day in (self.first - timedelta(1), self.first, self.last, self.last + timedelta(1))}


def language_of(text: str) -> str:
    """A guess, which only decides where to look words up."""
    detector = _detectors().create()
    detector.append(text)
    with suppress(LangDetectException):  # no letters
        code = detector.detect()
        return _ODOO_CODES.get(code, code)
    return ENGLISH


@cache
def _detectors() -> DetectorFactory:
    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory


def numbers(question: Question, languages: list[str]) -> Iterator[Number]:
    for numeral in numerals(question.text):
        span = question.between(numeral.start, numeral.start + len(numeral.written))
        yield Number(span, frozenset(value for value, _step in numeral.readings), is_firm=True)
    spelt = {word: value for language in languages for word, value in _number_words(language).items()}
    for place, word in enumerate(question.words):
        is_year_or_rank = word[0].isdecimal()  # in which ``numerals`` sees no figure
        if value := int(word[0]) if is_year_or_rank else spelt.get(word[0].lower()):
            yield Number(frozenset({place}), frozenset({value}), is_firm=False)


@cache
def _number_words(language: str) -> dict[str, int]:
    with suppress(NotImplementedError):  # a language that it lacks
        return {num2words(number, lang=language): number for number in range(1, MAX_SPELT_NUMBER + 1)}
    return {}


def periods(question: Question, languages: list[str], today: date, week_start: int) -> Iterator[Period]:
    """Whole days, weeks, months and years that are named from today: "yesterday", "le mois dernier"."""
    terms = {term: meaning for language in languages for term, meaning in _relative_terms(language).items()}
    taken: set[int] = set()
    for span in question.phrases(4):
        spellings = [
            question.keys[min(span) : max(span) + 1],
            *(keys(term) for at, term in question.glosses if at == span),
        ]
        meaning = next(filter(None, map(terms.get, spellings)), None)
        if meaning and not span & taken:
            unit, distance = meaning
            first = bucket_start(today, unit, week_start) + LENGTHS[unit] * distance
            taken |= span
            yield Period(span, first, first + LENGTHS[unit] - timedelta(1), unit, distance)


@cache
def _relative_terms(language: str) -> dict[Keys, tuple[str, int]]:
    """Only dateparser's terms. Its search would find a date in "may" and in "second"."""
    terms = {keys(f"{word} quarter"): ("quarter", step) for step, word in enumerate(("last", "this", "next"), -1)}
    for meaning, spellings in _date_words(language).get("relative-type", {}).items():
        if match := re.fullmatch(r"(in )?(\d) (day|week|month|year)( ago)?", meaning):
            distance = int(match[2]) if match[1] else -int(match[2])
            terms |= dict.fromkeys(map(keys, spellings), (match[3], distance))
    return terms


def _date_words(language: str) -> Mapping[str, Any]:
    """dateparser lacks some languages, and some kinds of words in others."""
    with suppress(ValueError):
        return default_loader.get_locale(language[:2]).info
    return {}


def lengths_of_time(question: Question, languages: list[str]) -> Iterator[tuple[int, str]]:
    """As a number and a unit: "30 days", "les deux dernières semaines"."""
    units = {word: unit for language in languages for word, unit in _unit_words(language).items()}
    for number in numbers(question, languages):
        following = question.keys[max(number.span, default=0) + 1 :][:2]
        if unit := next((units[word,] for word in following if (word,) in units), None):
            yield from ((int(value), unit) for value in number.values)


def units_of_time(question: Question, languages: list[str]) -> set[str]:
    """Those that it names: "the past week", "im laufenden Monat". Not "week 41", which is one week's name."""
    units = {word: unit for language in languages for word, unit in _unit_words(language).items()}
    pairs = pairwise([*question.keys, ""])
    return {units[word,] for word, following in pairs if (word,) in units and not following.isdecimal()}


@cache
def _unit_words(language: str) -> dict[Keys, str]:
    words = {**_date_words(language), "quarter": ["quarter"]}
    return {keys(word): unit for unit in LENGTHS for word in words.get(unit, ()) if len(word) > 2}


def months(question: Question, languages: list[str]) -> dict[int, Span]:
    """Those that the question may name. "May" need not be one."""
    places = {word[0].lower(): frozenset({place}) for place, word in enumerate(question.words)}
    found: dict[int, Span] = {}
    for language in languages:
        with suppress(babel.UnknownLocaleError):
            for names in map(babel.Locale.parse(language[:2]).months["format"].get, ("wide", "abbreviated")):
                spellings = {month: name.lower().rstrip(".") for month, name in names.items()}
                found |= {month: places[name] for month, name in spellings.items() if name in places}
    return found
