"""The figures that rows of a result state, each with the kind that its field gives it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..chat.claims import figures_in
from ..flow import Json, ToolError
from ..paths import Path, resolve
from ..schema import NUMERIC, TO_MANY, FieldInfo, ModelInfo, Schemas
from .kinds import Figure, Kind, kind_of
from .sql.meaning import Meaning
from .sql.reading import Test

_TEXTS = ("char", "text", "html")


def of_records(schemas: Schemas, model: ModelInfo, rows: list[Json], cut: Json) -> Iterator[Figure]:
    """``cut`` has the paths whose lists are not whole."""
    for name in dict.fromkeys(name for row in rows for name in row if name not in ("id", "display_name")):
        try:
            path = resolve(schemas, model, name)
        except ToolError:  # no field: the attachments, or the company's currency
            continue
        for row in rows:
            yield from _of_path(schemas, path, row, cut)


def of_value(field: FieldInfo, value: Any, currency: Any = None) -> Iterator[Figure]:
    """``currency`` is a link, as results give it."""
    if isinstance(value, dict):
        for item in value.values():
            yield from of_value(FieldInfo(field.name, "char" if isinstance(item, str) else "float", ""), item)
    elif isinstance(value, str) and field.type in _TEXTS:
        yield from figures_in(value)
    elif field.type in NUMERIC and type(value) in (int, float) and field.name != "id":
        is_named = isinstance(currency, list) and currency[1]
        for signed in (value, -value) if field.hint.is_ledger else (value,):
            yield Figure(signed, kind_of(field), (currency[1],) if is_named else ())


def of_analysis(rows: list[list], meanings: list[Meaning], tests: list[Test]) -> Iterator[Figure]:
    chosen = {value for test in tests if test.operator in ("=", "in") for value in test.values}
    for row in rows:
        for value, meaning in zip(row, meanings, strict=True):
            # The currency that the row names, or else those that the SQL picks.
            codes = meaning.currencies
            currencies = tuple(sorted(codes.intersection(row) or codes & chosen or codes))
            if isinstance(value, int | float):
                yield from meaning.figures(value, currencies)
            elif value and meaning.kind:  # a number that the SQL formatted
                yield from (one for text in figures_in(value) for one in meaning.figures(text.value, currencies))
            elif value and meaning.is_prose:
                constants = tuple(meaning.constants)
                yield from (replace(figure, constants=constants) for figure in figures_in(value))


def names_in(rows: list[list], meanings: list[Meaning]) -> list[str]:
    """Of an analysis: the lead "Quote for 25 desks", or the bracket "31-60" that its SQL sorts rows into."""
    columns = [index for index, one in enumerate(meanings) if one.has_data and not (one.kind or one.is_prose)]
    texts = {row[index] for row in rows for index in columns if isinstance(row[index], str)}
    return sorted(text for text in texts if re.search(r"\d", text) and re.search(r"[^\d.,]", text))


def _of_path(schemas: Schemas, path: Path, row: Json, cut: Json) -> Iterator[Figure]:
    field, value, currency = path.field, row.get(path.name), row.get(path.currency_key or "")
    if Path(path.steps[:-1]).is_many:
        for index, item in enumerate(value or ()):
            is_listed = path.currency and currency and index < len(currency)
            yield from of_value(field, item, currency[index] if is_listed else currency)  # type: ignore[index]
    elif field.type in TO_MANY and isinstance(value, list):
        lines = schemas(str(field.relation))
        if path.name not in cut and field.type == "one2many" and field.relation != "mail.message":
            yield Figure(len(value), Kind.COUNT, of=f"{field.label} {lines.label if lines else ''}")
        if lines:
            yield from of_records(schemas, lines, [line for line in value if isinstance(line, dict)], cut)
    elif path.name != "name":
        yield from of_value(field, value, currency)
