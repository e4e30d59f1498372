"""Dates for SQLite, which has only text. Each common form is rewritten to what it means, or is an error."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from dateutil.parser import isoparse
from dateutil.relativedelta import relativedelta
from sqlglot import exp

from ...flow import ToolError
from ...text import shorten
from ..kinds import Kind
from .meaning import Meaning, Type, merged
from .syntax import call, quote, wrap

SHIFT = "sam_shift"
HELP = (
    "Dates work like this: d >= '2026-01-31', date(d), date('now', '-1 month', 'start of month'), d + 30, "
    "a - b (in days), strftime('%Y-%m', d)."
)
FUNCTIONS = ("date", "datetime", "time", "julianday", "unixepoch", "strftime")
_DAY = r"\d{4}-\d\d-\d\d"
_MOMENT = rf"{_DAY}[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?"
_STEP = re.compile(r"([+-]?) *(-?[\d.]+(?:e[+-]?\d+)?) +(second|minute|hour|day|week|month|quarter|year)s?")
_STARTS = {"day": {}, "month": {"day": 1}, "year": {"month": 1, "day": 1}}
# Those that every version of SQLite has. For any other it gives NULL.
_FORMAT_CODES = {"%Y": "2026", "%j": "031", "%w": "1", "%s": "1", "%J": "1", "%f": "1", "%%": "%"}
_FORMAT_CODES |= dict.fromkeys(("%m", "%d", "%H", "%M", "%S", "%W"), "01")


def type_of_text(text: str) -> Type:
    if re.fullmatch(_DAY, text):
        return Type.DATE
    return Type.DATETIME if re.fullmatch(_MOMENT, text) else Type.TEXT


def shift(value: object, *modifiers: object) -> str | None:
    """SQLite's modifiers, but a month before 31 March is in February, and what cannot be read is an error."""
    if value in (None, "") or None in modifiers:
        return None
    try:
        if type_of_text(str(value)) == Type.TEXT:
            raise ValueError(value)
        moment = isoparse(str(value))
        for modifier in modifiers:
            moment = _modified(moment, str(modifier).strip().lower())
    except (ValueError, OverflowError):
        written = ", ".join(repr(shorten(item, 40)) for item in (value, *modifiers))
        raise ToolError(f"Cannot make a date of {written}. {HELP}") from None
    return moment.replace(tzinfo=None).isoformat(" ", "seconds")


def _modified(moment: datetime, modifier: str) -> datetime:
    if step := _STEP.fullmatch(modifier):
        count = float(step[2]) * (-1 if step[1] == "-" else 1)
        if step[3] == "quarter":
            return moment + relativedelta(months=3 * count)
        return moment + relativedelta(**{f"{step[3]}s": count})
    if (period := modifier.removeprefix("start of ")) in _STARTS:
        return moment.replace(hour=0, minute=0, second=0, **_STARTS[period])  # type: ignore[arg-type]
    if period == "quarter":
        return moment.replace(month=moment.month - (moment.month - 1) % 3, day=1, hour=0, minute=0, second=0)
    if weekday := re.fullmatch(r"weekday ([0-6])", modifier):
        return moment + timedelta((int(weekday[1]) - moment.isoweekday()) % 7)
    if modifier == "localtime":  # every time is the user's already
        return moment
    raise ValueError(modifier)


class Dates:
    """Rewrites nodes in place. ``now`` is in the user's time zone, as the loaded times are."""

    def __init__(self, now: datetime) -> None:
        self.now = now

    def current(self, node: exp.Expr) -> Meaning:
        if isinstance(node, exp.CurrentDate):
            node.replace(exp.Literal.string(f"{self.now:%Y-%m-%d}"))
            return Meaning(Type.DATE)
        if isinstance(node, exp.CurrentTime):
            node.replace(exp.Literal.string(f"{self.now:%H:%M:%S}"))
            return Meaning(Type.TEXT)
        node.replace(exp.Literal.string(f"{self.now:%Y-%m-%d %H:%M:%S}"))
        return Meaning(Type.DATETIME)

    def function(self, node: exp.Anonymous, parts: list[Meaning]) -> Meaning:
        name = node.name.lower()
        check_order(node, parts)
        first = int(name == "strftime")  # its format comes before the date
        if len(parts) < first:
            raise ToolError(f"strftime needs a format. {HELP}")
        if len(parts) == first:
            node.append("expressions", exp.Literal.string("now"))
            parts = [*parts, Meaning(Type.TEXT)]
        subject, meaning = self._literal(node.expressions[first], parts[first])
        modifiers = node.expressions[first + 1 :]
        if meaning.type == Type.NUMBER:  # a Julian day, or seconds since 1970
            is_epoch = bool(modifiers) and modifiers[0].name == "unixepoch"
            subject = call("datetime", subject, *modifiers[:is_epoch])
            modifiers = modifiers[is_epoch:]
        if modifiers or not (meaning.is_temporal or meaning.type == Type.NUMBER):
            subject = call(SHIFT, subject, *modifiers)
        node.set("expressions", [*node.expressions[:first], subject])
        result = Meaning(has_data=any(part.has_data for part in parts), origins=meaning.origins)
        if name in ("julianday", "unixepoch"):
            return replace(result, type=Type.NUMBER, kind=Kind.QUANTITY, has_either_sign=True)
        if name == "strftime":
            pattern = node.expressions[0]
            return replace(result, type=_type_of_format(pattern), is_month=pattern.name == "%m")
        return replace(result, type={"date": Type.DATE, "datetime": Type.DATETIME}.get(name, Type.TEXT))

    def cast(self, node: exp.Cast, meaning: Meaning) -> Meaning:
        if node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
            name = "date" if node.to.is_type("date") else "datetime"
            return self.function(node.replace(call(name, node.this)), [meaning])
        if node.to.is_type(*exp.DataType.TEXT_TYPES):
            return replace(meaning, type=Type.DIGITS) if meaning.type == Type.NUMBER else meaning
        return as_number(node, meaning)

    def arithmetic(self, node: exp.Binary, left: Meaning, right: Meaning) -> Meaning:
        """For an operation with a date on either side."""
        first, left = self._literal(node.left, left) if right.is_temporal else (node.left, left)
        second, right = self._literal(node.right, right) if right.is_temporal else (node.right, right)
        result = merged([left, right])
        if isinstance(node, exp.Sub) and left.is_temporal and right.is_temporal:
            node.replace(exp.paren(exp.Sub(this=call("julianday", first), expression=call("julianday", second))))
            return replace(result, kind=Kind.QUANTITY, has_either_sign=True)
        if isinstance(node, exp.Add) and right.is_temporal:
            first, second, left, right = second, first, right, left
        if not isinstance(node, exp.Add | exp.Sub) or not left.is_temporal or right.type != Type.NUMBER:
            raise ToolError(f"{quote(node)} has no meaning for a date. {HELP}")
        days = exp.paren(exp.Neg(this=exp.paren(second)) if isinstance(node, exp.Sub) else second)
        moved = call(SHIFT, first, exp.DPipe(this=days, expression=exp.Literal.string(" days")))
        node.replace(call("date", moved) if left.type == Type.DATE else moved)
        return Meaning(left.type, has_data=result.has_data, origins=result.origins)

    def compare(self, sides: Sequence[tuple[exp.Expr, Meaning]]) -> None:
        """The first side is compared with each of the others."""
        types = {meaning.type for _node, meaning in sides}
        has_dates = any(meaning.is_temporal and not node.is_string for node, meaning in sides)
        if has_dates or any(meaning.is_temporal for _node, meaning in sides) and Type.TEXT not in types:
            self._compare_dates([self._literal(node, meaning) for node, meaning in sides])
        elif Type.PERIOD in types:
            for node, meaning in sides:
                if meaning.type == Type.NUMBER or (node.is_string and re.fullmatch(r"\d{4}-\d", node.name)):
                    raise ToolError(f"{quote(node)} is compared with a period such as '2026-03'. {HELP}")
        elif Type.DIGITS in types:
            _compare_digits(sides)

    def _compare_dates(self, sides: Sequence[tuple[exp.Expr, Meaning]]) -> None:
        for node, meaning in sides:
            if not meaning.is_temporal and meaning.type != Type.UNKNOWN:
                raise ToolError(f"{quote(node)} is compared with a date, but is none. {HELP}")
        days = [node for node, meaning in sides if meaning.type == Type.DATE]
        times = [node for node, meaning in sides if meaning.type == Type.DATETIME]
        if not days or not times:
            return
        subject, meaning = sides[0]
        if meaning.type == Type.DATETIME and len(times) > 1:
            if not isinstance(subject.parent, exp.Between):
                raise ToolError(f"{quote(subject)} is compared with both days and times. Use date(…) and days.")
            if days[0].arg_key == "high":
                wrap(days[0], SHIFT, exp.Literal.string("+86399 seconds"))
        elif any(meaning.has_data for _node, meaning in sides if meaning.type == Type.DATETIME):
            # A day means the whole day.
            for node in times:
                _wrap_side(node, "substr", exp.Literal.number(1), exp.Literal.number(10))
        else:
            for node in days:
                _wrap_side(node, "datetime")

    def _literal(self, node: exp.Expr, meaning: Meaning) -> tuple[exp.Expr, Meaning]:
        """A text that stands for a date, in the one spelling that sorts with the loaded ones."""
        if meaning.type == Type.TEXT and _is_composed(node):
            return wrap(wrap(node, SHIFT), "date"), replace(meaning, type=Type.DATE)
        if not node.is_string or not node.name:
            return node, meaning
        words = {"now": f"{self.now:%Y-%m-%d %H:%M:%S}", "today": f"{self.now:%Y-%m-%d}"}
        text = words.get(node.name.strip().lower(), node.name.strip())
        type_, plain = type_of_text(text), str(shift(text or "' '"))
        if type_ == Type.DATETIME and isoparse(text).tzinfo:
            plain = f"{isoparse(text).astimezone(self.now.tzinfo):%Y-%m-%d %H:%M:%S}"
        return node.replace(exp.Literal.string(plain[:10] if type_ == Type.DATE else plain)), Meaning(type_)


def as_number(node: exp.Expr, meaning: Meaning) -> Meaning:
    """SQLite would read '2026-03-05' as 2026, and '1 200,50' as 1."""
    if meaning.doubt:
        raise ToolError(f"Cannot compute {quote(node)}. {meaning.doubt}")
    if meaning.is_temporal or meaning.type == Type.PERIOD:
        raise ToolError(f"{quote(node)} takes a date for a number. Use julianday(…) for one. {HELP}")
    if meaning.type == Type.DIGITS:
        return replace(meaning, type=Type.NUMBER, kind=meaning.kind or Kind.NUMBER)
    return replace(meaning, type=Type.NUMBER)


def check_order(node: exp.Expr, meanings: Sequence[Meaning]) -> None:
    for meaning in meanings:
        if meaning.is_unordered:
            raise ToolError(f"Cannot compute {quote(node)}. {meaning.doubt}")


def unwrap_days(comparison: exp.Expr) -> None:
    """``julianday(a) <= julianday(b)`` compares two dates, and a day in it is a whole day too."""
    sides = list(comparison.iter_expressions())
    names = {
        side.name.lower() if isinstance(side, exp.Anonymous) and len(side.expressions) == 1 else "" for side in sides
    }
    if names in ({"julianday"}, {"unixepoch"}):
        for side in sides:
            side.replace(side.expressions[0])


def is_part_of_year(division: exp.Div) -> bool:
    """Whether it has the form of ``(month + 2) / 3``, which is a quarter only in whole numbers."""
    return isinstance(division.left.unnest(), exp.Add | exp.Sub) and division.right.name in ("3", "6")


def type_of_piece(node: exp.Anonymous) -> Type:
    """Of ``substr`` on a date."""
    bounds = [argument.name for argument in node.expressions[1:]]
    if bounds == ["1", "10"]:
        return Type.DATE
    return Type.DIGITS if bounds[1:] in (["2"], ["4"]) else Type.PERIOD


def type_of_joined(last: exp.Expr) -> Type:
    """Of a date's parts with a text after them, as in ``strftime('%Y', d) || '-12-31'``."""
    if last.is_string and re.search(r" \d\d:\d\d:\d\d$", last.name):
        return Type.DATETIME
    return Type.DATE if last.is_string and re.search(r"-\d\d$", last.name) else Type.TEXT


def _type_of_format(node: exp.Expr) -> Type:
    if not node.is_string:
        return Type.UNKNOWN
    if unknown := set(re.findall("%.?", node.name)) - _FORMAT_CODES.keys():
        raise ToolError(
            f"strftime has no {min(unknown)} here. It has %Y %m %d %H %M %S %j %w %W. "
            "A quarter is (strftime('%m', d) + 2) / 3."
        )
    sample = re.sub("%.", lambda code: _FORMAT_CODES[code[0]], node.name)
    if sample.isdigit():
        return Type.DIGITS
    is_sortable = node.name.startswith("%Y") and "T" not in sample and len(sample) in (10, 19)
    return type_of_text(sample) if is_sortable and type_of_text(sample) != Type.TEXT else Type.PERIOD


def _compare_digits(sides: Sequence[tuple[exp.Expr, Meaning]]) -> None:
    """As numbers, so that '03' equals both 3 and '3'."""
    texts = [node for node, meaning in sides if meaning.type not in (Type.NUMBER, Type.DIGITS)]
    if all(node.is_string and node.name.isdigit() for node in texts):
        for node, meaning in sides:
            if meaning.type != Type.NUMBER:
                _wrap_side(node, "round")


def _is_composed(node: exp.Expr) -> bool:
    """Whether the SQL puts a day together from its parts."""
    node = node.unnest()
    is_call = isinstance(node, exp.Anonymous) and node.name.lower() in ("printf", "format", "concat")
    has_time = any(":" in text.name and type_of_text(text.name) == Type.TEXT for text in node.find_all(exp.Literal))
    return (is_call or isinstance(node, exp.DPipe)) and not has_time


def _wrap_side(node: exp.Expr, name: str, *more: exp.Expr) -> None:
    if not isinstance(node, exp.Subquery) or not isinstance(node.parent, exp.In):
        wrap(node, name, *more)
    elif isinstance(node.this, exp.Select):
        wrap(node.this.expressions[0].unalias(), name, *more)
    else:
        raise ToolError("The two sides of IN differ in type. Give both the same, as with date(…).")
