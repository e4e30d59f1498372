"""Whether an answer in prose states an oracle's value. It looks for what must be there, not for what must not."""

import calendar
import re
from typing import Any

_NUMBER = re.compile(r"(?<![\w.,])\d[\d,]*(?:\.\d+)?(?![\w/])")
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"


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
    written = [index for index, word in enumerate(_WORDS.split()) if re.search(rf"\b{word}\b", text, re.IGNORECASE)]
    nothing = [0] if re.search(r"\b(no|none)\b", text, re.IGNORECASE) else []
    return [*(float(number.replace(",", "")) for number in _NUMBER.findall(text)), *written, *nothing]
