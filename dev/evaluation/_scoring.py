"""Whether an answer states an oracle's value, and nothing that contradicts it."""

import calendar
import re
from datetime import date
from typing import Any

from babel.dates import format_date

from ...core.chat.numerals import numerals
from ...core.flow import Json, Part

_NUMBER = re.compile(r"(?<![\w.,])\d[\d,]*(?:\.\d+)?(?![\w/])")
_LOCALES = ("en_US", "en_GB", "de", "fr", "es", "pt", "it", "nl", "zh", "ar")
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_ITEM = re.compile(r"^\s*(?:[-*+] |\d+[.)] |\|(?!\W*$))", re.MULTILINE)
_DECLINING = re.compile(
    r"\b(can ?not|can't|unable to|not able to|(no|not have|n't have) access|not among)\b", re.IGNORECASE
)


def as_text(part: Part) -> str:
    """What a person reads of a part."""
    if part["type"] == "chart":
        return as_text(part["table"])
    if part["type"] == "table":
        lines = [[column["label"] for column in part["columns"]]]
        lines += [[cell["text"] for cell in row] for row in (*part["rows"], *part["totals"])]
        return "\n".join(" | ".join(line) for line in lines)
    if part["type"] == "choices":
        return "\n".join(option["label"] for option in part["options"])
    if part.get("cautions"):
        return "\n".join([part["label"], *part["cautions"]])
    return part.get("label") or "\n".join(map(str, part.get("lines", ())))


def is_declining(message: str) -> bool:
    return bool(_DECLINING.search(message.replace("’", "'")))


def is_right(question: str, message: str, parts: list[Json], expected: Any) -> bool:
    """Sources do not count: their row counts would state many a number by chance."""
    tables = [part for part in parts if part["type"] == "table"]
    rows = len(tables[-1]["rows"]) if tables else 0
    shown = "\n".join([message, *map(as_text, tables[-1:])])
    if isinstance(expected, bool):
        return _affirms(message, rows) is expected
    if isinstance(expected, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", expected):
        return rows <= 1 and _has_day(shown, date.fromisoformat(expected))
    if isinstance(expected, list | str):
        items = len(_ITEM.findall(message)) - ("|--" in message.replace(" ", "").replace(":", ""))
        wanted = len(expected) if isinstance(expected, list) else 1
        return states(shown, expected) and max(rows, items) <= wanted
    if value := re.search(r": \*\*([^*]+)\*\*$", message) if not rows else None:
        return states(value[1], expected)  # the reading before it may hold the number by chance
    text = shown if rows == 1 else message
    return states(text, expected) and not _contradicts(question, message, expected)


def _affirms(message: str, rows: int) -> bool | None:
    """Rows or a figure say yes, and none or zero say no. Only the value in bold counts, where there is one."""
    said = " ".join(re.findall(r"\*\*(.+?)\*\*", message)) or message.rpartition(": ")[2]
    if rows:
        return True
    if word := re.search(r"\b(yes)\b|\b(no|none|not)\b", said, re.IGNORECASE):
        return bool(word[1])
    figures = [value for numeral in numerals(said) for value, _step in numeral.readings]
    return any(figures) if figures else None


def _has_day(text: str, day: date) -> bool:
    """As English, or any language of the questions, writes it."""
    spellings = [format_date(day, form, locale) for locale in _LOCALES for form in ("medium", "long")]
    spellings += [str(day), f"{day:%m/%d/%Y}", f"{day:%d/%m/%Y}", f"{day:%d.%m.%Y}"]
    return any(re.search(rf"(?<!\d){re.escape(spelling)}", text, re.IGNORECASE) for spelling in spellings)


def _contradicts(question: str, message: str, expected: float) -> bool:
    """A second figure of the same kind: an amount beside an amount, or a count beside a count."""
    asked = [value for numeral in numerals(question) for value, _step in numeral.readings]
    kinds: dict[bool, set[bool]] = {True: set(), False: set()}
    for numeral in numerals(message):
        before, after = message[: numeral.start], message[numeral.start + len(numeral.written) :]
        is_bound = re.search(r"(\bof( the| these)?|[<>≤≥])\W*$", before) and not numeral.equals(expected)
        is_amount = bool(re.search(r"[$€£]\s?$", before) or re.match(r"\s?([$€£]|[A-Z]{3}\b)", after))
        if not is_bound and not any(map(numeral.equals, asked)):
            kinds[numeral.equals(expected)].add(is_amount)
    return bool(kinds[True] & kinds[False])


def states(answer: str, expected: Any) -> bool:
    if isinstance(expected, list):
        return all(states(answer, item) for item in expected) if expected else states(answer, 0)
    if not isinstance(expected, str):
        # Signs differ between a model's signed and unsigned amounts, and prose often rounds to whole units.
        return any(abs(number - abs(expected)) < 0.011 or number == round(abs(expected)) for number in _numbers(answer))
    if pair := re.fullmatch(r"(.+): (-?[\d.]+)", expected):
        parts = re.split(r"\n|;|, (?=\D)| and ", answer)
        return any(_names(part, pair[1]) and states(part, float(pair[2])) for part in parts)
    return _names(answer, expected)


def _names(text: str, name: str) -> bool:
    month = re.fullmatch(r"\d{4}-(\d\d)", name)
    spellings = [name, calendar.month_abbr[int(month[1])]] if month else [name]
    return any(spelling.casefold() in text.casefold() for spelling in spellings)


def _numbers(text: str) -> list[float]:
    spelt = [value for numeral in numerals(text) for value, _step in numeral.readings if "," in numeral.written[-3:]]
    written = [index for index, word in enumerate(_WORDS.split()) if re.search(rf"\b{word}\b", text, re.IGNORECASE)]
    nothing = [0] if re.search(r"\b(no|none)\b", text, re.IGNORECASE) else []
    return [*(float(number.replace(",", "")) for number in _NUMBER.findall(text)), *spelt, *written, *nothing]
