"""A model's SQL as text: the habits of SQLite that would give a wrong figure silently, and the numbers it wrote."""

import re
from collections.abc import Iterator
from datetime import datetime

_PIECE = re.compile(
    r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|/|\bcurrent_(?:date|timestamp)\b""",
    re.DOTALL | re.IGNORECASE,
)
TRUE_DIVISION = "*1.0/"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_CONSTANT = re.compile(rf"(?<![\w.])(?:-\s*)?{_NUMBER}(?:[\s)]*[-+*/][\s(]*{_NUMBER})*(?!\w)", re.IGNORECASE)
# Where a constant only tests, scales, rounds or counts off what the rows hold.
_BEFORE_HELPER = re.compile(
    r"(?:[=<>*/%]|\b(?:limit|offset|between|and|like|when|by)|\bin\s*\([^()]*)[\s(]*$", re.IGNORECASE
)
_AFTER_HELPER = re.compile(r"\s*[=<>*/]")
_SMALL_ARGUMENT = re.compile(r",\s*\d\s*\)")
_LOOK_BEHIND = 200


def prepare(sql: str, now: datetime) -> str:
    """Division keeps its fraction, a misspelt "column" is an error and not a text, and now is the user's now."""
    moments = {
        "'now'": f"'{now:%Y-%m-%d %H:%M:%S}'",
        "current_timestamp": f"'{now:%Y-%m-%d %H:%M:%S}'",
        "current_date": f"'{now:%Y-%m-%d}'",
        "'localtime'": "'+0 days'",
    }

    def rewrite(match: re.Match[str]) -> str:
        piece = match[0]
        if piece == "/":
            return TRUE_DIVISION
        if piece.startswith(("--", "/*")):
            return " "
        if piece.startswith('"'):
            return "`{}`".format(piece[1:-1].replace('""', '"').replace("`", "``"))
        return moments.get(piece.lower(), piece)

    return _PIECE.sub(rewrite, sql).strip()


def written_texts(sql: str) -> Iterator[str]:
    """The quoted texts that may reach the result."""
    for match in _PIECE.finditer(sql):
        if match[0].startswith("'") and not _is_helper(sql, match):
            yield match[0][1:-1]


def written_numbers(sql: str) -> Iterator[str]:
    """Each number, or sum of numbers, that may reach the result, as an expression of its own."""
    bare = _PIECE.sub(lambda match: match[0] if match[0] == "/" else "''", sql)
    for match in _CONSTANT.finditer(bare):
        if not _is_helper(bare, match):
            yield _balanced(match[0])


def _is_helper(sql: str, match: re.Match[str]) -> bool:
    before = sql[max(0, match.start() - _LOOK_BEHIND) : match.start()]
    if before.rstrip().endswith(("*", "/")) and re.search(r"\d[\s)]*[-+]", match[0]):
        return False  # a factor, and then a term of its own
    if _BEFORE_HELPER.search(before) or _AFTER_HELPER.match(sql, match.end()):
        return True
    return bool(_SMALL_ARGUMENT.match(before.rstrip()[-1:] + sql[match.start() : match.end() + 3]))


def _balanced(expression: str) -> str:
    depth = lowest = 0
    for character in expression:
        depth += {"(": 1, ")": -1}.get(character, 0)
        lowest = min(lowest, depth)
    return "(" * -lowest + expression + ")" * (depth - lowest)
