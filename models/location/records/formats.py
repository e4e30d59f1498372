"""The formatter of values: tables, cards and prompts all word a value through it."""

from datetime import date, datetime
from typing import Any

from odoo.api import Environment
from odoo.tools import format_date, format_time, formatLang

from ....core.schema import NUMERIC, TEMPORAL, FieldInfo

# For a card: 03/01 would hide a model's mix-up of day and month.
NAMED_MONTH = "medium"
# For a model, which would mix them up.
ISO_DATE = "yyyy-MM-dd"


class Formats:
    """In the user's language. Without a ``date_format``, dates are as in Odoo's lists."""

    def __init__(self, env: Environment, date_format: str | None = None) -> None:
        self.env = env
        self.date_format = date_format

    def text(self, field: FieldInfo, value: Any, currency_id: int | None = None, period: str | None = None) -> str:
        """``value`` is as the data tools give it: a link is its id and name, and a time is in the user's zone."""
        if field.type == "properties" and isinstance(value, dict):
            return "; ".join(f"{label}: {_names(item)}" for label, item in value.items())
        if isinstance(value, dict):
            return " ".join(str(item[1] if isinstance(item, list) else item) for item in value.values() if item)
        if isinstance(value, list):
            if field.relation and is_link(value):
                return value[1] or ""
            return "; ".join(self.text(field, item, period=period) for item in value if item is not None) or "—"
        if isinstance(value, bool):
            return self.env._("Yes") if value else self.env._("No")
        if field.type in NUMERIC and isinstance(value, int | float):
            number = self.amount(value, currency_id) if currency_id else self._number(value)
            return f"{number}%" if field.is_share else number
        if field.type in TEMPORAL and value[:1].isdigit():
            return self._moment(value, period)
        return field.selection.get(value, str(value))

    def amount(self, value: float, currency_id: int) -> str:
        return formatLang(self.env, value, currency_obj=self.env["res.currency"].browse(currency_id))

    def day(self, day: date | str) -> str:
        return format_date(self.env, day, date_format=self.date_format or False)

    def _number(self, value: float) -> str:
        decimals = len(f"{value:.4f}".rstrip("0").partition(".")[2])
        return formatLang(self.env, value, digits=decimals if abs(value) < 1 else min(decimals, 2))

    def _moment(self, value: str, period: str | None) -> str:
        if period == "month":
            return format_date(self.env, date.fromisoformat(f"{value}-01"), date_format="LLLL y")
        if period in ("quarter", "year"):
            return value
        day = self.day(date.fromisoformat(value[:10]))
        if " " not in value:
            return day
        # Odoo's screens take the clock from the language's locale, as "short" does.
        clock = "HH:mm" if self.date_format == ISO_DATE else "short"
        return f"{day} {format_time(self.env, datetime.fromisoformat(value).time(), time_format=clock)}"


def is_link(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and type(value[0]) is int


def _names(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    return str(value[1]) if is_link(value) else ", ".join(map(_names, value))
