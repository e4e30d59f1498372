"""Group-by, measure and order terms, and the arithmetic for fields that the database cannot compute."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from ..flow import ToolError
from ..paths import Path, resolve
from ..schema import NUMERIC, TEMPORAL, ModelInfo, Schemas
from ..text import shorten
from .hints import COMPANY_CURRENCY

COUNT = "__count"
CONVERTED_SUM = "sum_currency"
BUCKETS = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%Y-%m", "quarter": "%Y-Q{}", "year": "%Y"}
LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
FUNCTIONS: dict[str, Callable[[list], Any]] = {
    "sum": math.fsum,
    "avg": lambda values: math.fsum(values) / len(values) if values else None,
    "min": lambda values: min(values, default=None),
    "max": lambda values: max(values, default=None),
    "count": len,
    "count_distinct": lambda values: len(set(values)),
}
_UNGROUPABLE = ("binary", "html", "json", "properties", "properties_definition")


@dataclass(frozen=True)
class Term:
    """``key`` is the caller's own string, under which the result comes back; ``spec`` is the ORM's."""

    key: str
    path: Path
    suffix: str | None = None

    @property
    def spec(self) -> str:
        return f"{self.path.name}:{self.suffix}" if self.suffix else self.path.name

    @property
    def is_amount(self) -> bool:
        """In the currency of its record."""
        return self.currency_key not in (None, COMPANY_CURRENCY)

    @property
    def currency_key(self) -> str | None:
        if self.suffix in ("count", "count_distinct"):
            return None
        return COMPANY_CURRENCY if self.suffix == CONVERTED_SUM else self.path.currency_key


def check_has_value(path: Path) -> None:
    for step in path.steps:
        if not step.has_value:
            way = step.hint.note or "Query the model that stores it."
            if step.hint.context_key:
                way = 'Test it with "=" in a condition of its own, to count stock there.'
            raise ToolError(f"{step.name} holds no value: it only sets the context of a view. {way}")


def parse_group(schemas: Schemas, model: ModelInfo, text: str) -> Term:
    name, _colon, bucket = text.partition(":")
    path, bucket = resolve(schemas, model, name), bucket.strip().lower()
    check_has_value(path)
    if path.field.type in _UNGROUPABLE:
        raise ToolError(f"Cannot group by {name}, a {path.field.type} field.")
    if bucket and (path.field.type not in TEMPORAL or bucket not in BUCKETS):
        raise ToolError(f"Cannot group by {shorten(text, 80)}: only dates take a period, one of {', '.join(BUCKETS)}.")
    return Term(text, path, (bucket or "month") if path.field.type in TEMPORAL else None)


def parse_measure(schemas: Schemas, model: ModelInfo, text: str) -> Term:
    call = re.fullmatch(r"\s*(\w+)\(([\w.]+)\)\s*", text)
    name, _colon, function = (f"{call[2]}:{call[1]}" if call else text).partition(":")
    path = resolve(schemas, model, name)
    function = function.strip().lower() or path.field.aggregator or "sum"
    if len(path.steps) > 1 or path.is_many:
        raise ToolError(
            f"Measures take the model's own fields. For {name}, aggregate {path.steps[0].relation} instead."
        )
    allowed = [*FUNCTIONS] if path.field.type in NUMERIC else ["count", "count_distinct"]
    allowed += ["min", "max"] if path.field.type in TEMPORAL else []
    allowed += [CONVERTED_SUM] if path.currency else []
    if function == CONVERTED_SUM and path.currency_key == COMPANY_CURRENCY:
        function = "sum"
    if function not in allowed or path.field.type in _UNGROUPABLE:
        raise ToolError(
            f"Cannot compute {shorten(text, 80)}. {name} takes: {', '.join(allowed)}; {COUNT} counts rows. "
            "For more, use odoo_analyze."
        )
    return Term(text, path, function)


def parse_order(text: str) -> list[tuple[str, bool]]:
    """Pairs of a term and whether it descends."""
    terms = []
    for part in filter(str.strip, text.split(",")):
        match = re.fullmatch(r"\s*(-?)([\w.:()]+)(?:\s+(asc|desc))?(?:\s+nulls\s+last)?\s*", part, re.IGNORECASE)
        if not match:
            raise ToolError(f'Cannot read the order {shorten(text, 80)!r}. Write it like "amount_total desc, name".')
        terms.append((match[2], bool(match[1]) or (match[3] or "").lower() == "desc"))
    return terms


def sort_rows(rows: list, keys: Sequence[tuple[Callable[[Any], Any], bool]]) -> list:
    """Empty values go last in either direction, so that they never top a ranking."""
    for key, descending in reversed(keys):
        pairs = [(key(row), row) for row in rows]
        filled = sorted((pair for pair in pairs if pair[0] is not None), key=lambda pair: pair[0], reverse=descending)
        rows = [row for _value, row in filled] + [row for value, row in pairs if value is None]
    return rows


def bucket_start(day: date, bucket: str, week_start: int) -> date:
    """``week_start`` is 1 for Monday to 7 for Sunday."""
    day = day.date() if isinstance(day, datetime) else day
    if bucket in ("day", "week"):
        return day - timedelta((day.isoweekday() - week_start) % 7 if bucket == "week" else 0)
    months = {"month": 1, "quarter": 3, "year": 12}[bucket]
    return date(day.year, (day.month - 1) // months * months + 1, 1)


def bucket_label(start: date, bucket: str) -> str:
    return start.strftime(BUCKETS[bucket]).format((start.month + 2) // 3)


def start_of(label: str, bucket: str) -> date:
    """The inverse of ``bucket_label``."""
    year, _dash, rest = label.partition("-")
    if bucket == "year":
        return date(int(year), 1, 1)
    if bucket == "quarter":
        return date(int(year), int(rest[1]) * 3 - 2, 1)
    month, _dash, day = rest.partition("-")
    return date(int(year), int(month), int(day or 1))


def labels_between(start: date, end: date, bucket: str, limit: int) -> list[str]:
    """Every period from the one that begins on ``start``. None at all if there are more than ``limit``."""
    labels: list[str] = []
    while start <= end:
        if len(labels) == limit:
            return []
        labels.append(bucket_label(start, bucket))
        start += LENGTHS[bucket]
    return labels
