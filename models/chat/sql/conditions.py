"""A condition of the model's SQL as an Odoo domain."""

import re
from datetime import date, datetime

from sqlglot import exp

from odoo import fields
from odoo.fields import Domain
from odoo.tools import date_utils, escape_psql

from ....core.chat.sql.question import keys
from ....core.chat.sql.statement import reads_table
from ....core.chat.sql.table import ME, Column
from ....core.flow import ToolError
from ....core.tools.sql.dates import shift
from .mentions import Mentions
from .values import Mention

Value = str | float | bool | None
_OPERATORS = {"eq": "=", "is": "=", "neq": "!=", "gt": ">", "gte": ">=", "lt": "<", "lte": "<=", "like": "like"}
_PERIODS = ("%Y", "%Y-%m", "%Y-%m-%d")
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


class NeedsAnalysis(Exception):
    """SQL that no single search or aggregate expresses."""


class Conditions:
    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self.table, self.env = mentions, mentions.table, mentions.env

    def attempt(self, node: exp.Expr) -> Domain | None:
        try:
            return self.domain(node) if reads_table(node) else None
        except NeedsAnalysis:
            return None

    def domain(self, node: exp.Expr) -> Domain:
        node = node.unnest()
        if isinstance(node, exp.And | exp.Or):
            combine = Domain.AND if isinstance(node, exp.And) else Domain.OR
            return combine([self.domain(node.left), self.domain(node.right)])
        if isinstance(node, exp.Not):
            return ~self.domain(node.this)
        domain = self._test(node)
        return ~domain if node.args.get("negate") else domain

    def _test(self, node: exp.Expr) -> Domain:
        if isinstance(node, exp.Between):
            low, high = (self.value(node.args[end]) for end in ("low", "high"))
            return self._compare(node.this, ">=", low) & self._compare(node.this, "<=", high)
        if isinstance(node, exp.In) and node.expressions:
            return Domain.OR(self._compare(node.this, "=", self.value(item)) for item in node.expressions)
        if not (operator := _OPERATORS.get(node.key)):
            raise NeedsAnalysis
        if not node.this.find(exp.Column):
            return self._compare(node.expression, _MIRRORED.get(operator, operator), self.value(node.this))
        return self._compare(node.this, operator, self.value(node.expression))

    def value(self, node: exp.Expr) -> Value:
        node = node.unnest()
        if isinstance(node, exp.Null | exp.Boolean):
            return node.to_py()
        if node.is_number:
            number = float(node.to_py())
            return int(number) if number.is_integer() else number
        if node.is_string or isinstance(node, exp.Var):
            return node.name
        return self._moment(node)

    def _moment(self, node: exp.Expr) -> str:
        """Such as ``date('now', '-7 days')``, in the user's time zone."""
        now = fields.Datetime.context_timestamp(self.env["base"], fields.Datetime.now())
        if isinstance(node, exp.CurrentDate | exp.CurrentTimestamp):
            return str(now.date())
        name, arguments = node.name.lower(), list(node.expressions)
        if not isinstance(node, exp.Anonymous) or name not in ("date", "datetime", "strftime") or node.find(exp.Column):
            raise NeedsAnalysis
        pattern = arguments.pop(0).name if name == "strftime" and arguments else "%Y-%m-%d"
        start, *modifiers = [self.value(argument) for argument in arguments] or ["now"]
        moment = shift(f"{now:%Y-%m-%d %H:%M:%S}" if start == "now" else start, *modifiers)
        if not moment or pattern not in _PERIODS or re.search("hour|minute", str(modifiers)):
            raise NeedsAnalysis
        return datetime.fromisoformat(moment).strftime(pattern)

    def subject(self, node: exp.Expr) -> Column:
        """The column that is tested. Its day, month, year or letter case are the column too."""
        node = node.unnest()
        name, arguments = node.name.lower(), node.expressions
        is_period = name == "strftime" and len(arguments) == 2 and arguments[0].name in _PERIODS
        is_same = name in ("date", "lower", "upper") and len(arguments) == 1
        if isinstance(node, exp.Anonymous) and (is_period or is_same):
            return self.subject(arguments[-1])
        if not isinstance(node, exp.Column) or node.name not in self.table.columns:
            raise NeedsAnalysis
        return self.table.columns[node.name]

    def _compare(self, left: exp.Expr, operator: str, value: Value) -> Domain:
        column = self.subject(left)
        path = column.path.name
        if operator == "!=":
            return ~self._compare(left, "=", value)
        if column.is_flag:
            holds = Domain(path, "=", True) if column.domain is None else column.domain
            return holds if _holds_if_true(column, operator, value) else ~holds
        if (value is None or value == "") and operator == "=":
            return Domain(path, "=", 0 if column.is_number else False)
        if column.is_date:
            return _days(column, operator, value)
        if column.is_number and operator != "like":
            return Domain(path, operator, _number(value))
        if column.is_list and not isinstance(value, str) and (operator, value) in (("=", 0), (">", 0)):
            return Domain(path, "=" if operator == "=" else "!=", False)
        if operator not in ("=", "like") or (not isinstance(value, str) and column.field.type != "char"):
            raise NeedsAnalysis
        return self._text(column, str(value), operator == "like", ignores_case=isinstance(left, exp.Anonymous))

    def mention(self, column: Column, text: str) -> Mention | None:
        """The one that the model wrote out. It often has the value right and the column wrong."""
        text, quote = text.strip("%").lower(), self.mentions.question.quote
        # Keys are cut short, so two names may share them.
        spelt = [one for one in self.mentions.all if text == one.value.lower()]
        spelt += [one for one in self.mentions.all if keys(text) == keys(quote(one.span))]
        if own := next((one for one in spelt if one.column is column), None):
            return own
        # Only of a main column is it known that no row holds the text.
        elsewhere = (one for one in spelt if one in self.mentions.found or one.column.domain is not None)
        return next(elsewhere, None) if column.is_main and not _choices(column, text, is_part=False) else None

    def _text(self, column: Column, text: str, is_like: bool, ignores_case: bool) -> Domain:
        path, part, relation = column.path.name, text.strip("%"), column.field.relation
        is_pattern, is_anywhere = is_like and "%" in text, is_like and text == f"%{part}%"
        if choices := _choices(column, part, is_pattern):
            return Domain(path, "in", choices)
        if text.lower() == ME and relation in ("res.users", "hr.employee", "hr.employee.public"):
            return Domain(path if relation == "res.users" else f"{path}.user_id", "in", [self.env.uid])
        if (not is_pattern or (relation and is_anywhere)) and (mention := self.mention(column, text)):
            return mention.domain
        if is_anywhere:
            return Domain(path, "ilike", part)
        if is_pattern or ((is_like or ignores_case) and not relation):
            return Domain(path, "=ilike", text if is_like else escape_psql(text))
        return Domain(path, "=", text)


def _number(value: Value) -> Value:
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        raise ToolError("compare a number with a number") from None


def _holds_if_true(column: Column, operator: str, value: Value) -> bool:
    truth = {"true": 1, "yes": 1, "1": 1, "false": 0, "no": 0, "0": 0, "none": 0}.get(str(value).lower())
    if truth is None or (operator, truth) not in (("=", 1), ("=", 0), (">", 0), ("<", 1)):
        raise ToolError(f"{column.name} is 0 or 1")
    return (operator, truth) in (("=", 1), (">", 0))


def _choices(column: Column, text: str, is_part: bool) -> list[str]:
    if is_part:
        return [key for key, label in column.choices.items() if text.lower() in label.lower()]
    found = [key for key, label in column.choices.items() if label.lower() == text.lower()]
    found = found or [key for key, label in column.choices.items() if keys(label) == keys(text)]
    return found or [key for key, label in column.field.selection.items() if keys(text) in (keys(key), keys(label))]


def _days(column: Column, operator: str, value: Value) -> Domain:
    """A year or a month stands for all its days."""
    path, text = column.path.name, re.sub(r"[-%]+$| (00:00:00|23:59:59)$", "", str(value))
    if column.field.type == "datetime":  # after a day's first second, or before its last, is within that day
        operator += "=" * ((operator, str(value)[-8:]) in ((">", "00:00:00"), ("<", "23:59:59")))
    if len(text) > len("2024-01-31"):
        raise NeedsAnalysis
    try:
        first = date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        raise ToolError(f"compare {column.name} with a date such as '2024-01-31'") from None
    last = date_utils.end_of(first, {4: "year", 7: "month"}.get(len(text), "day"))  # type: ignore[arg-type]
    if operator in ("=", "like"):
        return Domain(path, ">=", str(first)) & Domain(path, "<=", str(last))
    return Domain(path, operator, str(first if operator in ("<", ">=") else last))
