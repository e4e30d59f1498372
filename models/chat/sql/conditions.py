"""A model's SQL conditions as domains. Each value must be one that the data or the question holds."""

import re
import sqlite3
from contextlib import closing
from datetime import date

from rapidfuzz import fuzz, process, utils
from sqlglot import exp

from odoo import fields
from odoo.fields import Domain
from odoo.tools import date_utils, escape_psql

from ....core.chat.sql.statement import TOO_HARD, read_term
from ....core.chat.sql.table import NAME, Column
from ....core.flow import ToolError
from ....core.text import shorten
from .mentions import Mentions

Value = str | float | bool | None
_OPERATORS = {exp.EQ: "=", exp.NEQ: "!=", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<=", exp.Is: "="}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_DATE_FUNCTIONS = re.compile(r"(?:DATE|DATETIME|STRFTIME|CURRENT_DATE|CURRENT_TIMESTAMP|'[^']{0,30}'|[(), ]){1,30}")


class Unknown(ToolError):
    """No row that the user can see holds a text."""

    def __init__(self, text: str) -> None:
        super().__init__(f"no row has the value '{shorten(text, 60)}'")
        self.text = text


class Conditions:
    """With ``exact``, a text selects only what is called exactly so."""

    def __init__(self, mentions: Mentions, exact: bool = False) -> None:
        self.table = mentions.table
        self.flags = mentions.flags
        self.records = mentions.columns.records
        self.exact = exact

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
        if isinstance(node, exp.Column):
            return self._compare(node, "=", True)
        if isinstance(node, exp.Between):
            low, high = (self.value(node.args[end]) for end in ("low", "high"))
            return self._compare(node.this, ">=", low) & self._compare(node.this, "<=", high)
        if isinstance(node, exp.In) and node.expressions:
            return Domain.OR(self._compare(node.this, "=", self.value(item)) for item in node.expressions)
        if isinstance(node, exp.Like | exp.ILike):
            return self._compare(node.this, "like", self.value(node.expression))
        if not (operator := _OPERATORS.get(type(node))):  # type: ignore[arg-type]
            raise ToolError(TOO_HARD)
        if not node.this.find(exp.Column):
            return self._compare(node.expression, _MIRRORED.get(operator, operator), self.value(node.this))
        return self._compare(node.this, operator, self.value(node.expression))

    def value(self, node: exp.Expr) -> Value:
        node = node.unnest()
        if isinstance(node, exp.Null):
            return None
        if isinstance(node, exp.Boolean):
            return bool(node.this)
        if node.is_number:
            return float(node.sql())
        if node.is_string or (isinstance(node, exp.Column) and node.this.args.get("quoted")):
            return node.name
        sql = node.sql("sqlite")
        if not _DATE_FUNCTIONS.fullmatch(sql):
            raise ToolError(TOO_HARD)
        today = f"'{fields.Date.context_today(self.records)}'"
        with closing(sqlite3.connect(":memory:")) as calendar:
            try:
                day = calendar.execute("SELECT " + re.sub(r"'now'|CURRENT_\w+", today, sql)).fetchone()[0]
            except sqlite3.Error:
                day = None
        return str(day).removesuffix(" 00:00:00")

    def _compare(self, left: exp.Expr, operator: str, value: Value) -> Domain:
        term = read_term(left, self.table)
        if term.function or not (column := term.column):
            raise ToolError(TOO_HARD)
        if operator == "!=":
            return ~self._compare(left, "=", value)
        if column in self.flags or column.field.type == "boolean":
            holds = self.flags.get(column, Domain(column.path, "=", True))
            is_true = str(value).lower() in ("true", "yes", "1", "1.0")
            return holds if is_true == (operator != "<") or operator == ">" else ~holds
        if value in (None, "") and operator == "=":
            return Domain(column.path, "=", 0 if column.is_number else False)
        if column.is_date:
            return self._days(column, operator, value)
        if column.is_number and operator != "like":
            return Domain(column.path, operator, plain_number(value))
        if operator not in ("=", "like") or not isinstance(value, str):
            raise ToolError(f"compare {column.name} with a text, by = or LIKE")
        return self._text(column, value.strip("% "), is_part=operator == "like")

    def _days(self, column: Column, operator: str, value: Value) -> Domain:
        """A year or a month stands for all its days."""
        text = str(int(value) if isinstance(value, float) and value < 10_000 else value).rstrip("%-")[:10]
        try:
            first = date.fromisoformat(f"{text}-01-01"[:10])
        except ValueError:
            raise ToolError(f"compare {column.name} with a date such as '2024-01-31'") from None
        last = date_utils.end_of(first, {4: "year", 7: "month"}.get(len(text), "day"))  # type: ignore[arg-type]
        if operator in ("=", "like"):
            return Domain(column.path, ">=", str(first)) & Domain(column.path, "<=", str(last))
        return Domain(column.path, operator, str(first if operator in ("<", ">=") else last))

    def _text(self, column: Column, text: str, is_part: bool) -> Domain:
        if self.exact:
            return Domain(column.path, "ilike" if is_part else "=", text)
        # A model often has the value right and the column wrong.
        for tried in dict.fromkeys([column, *self.table.offered(), self.table.columns[NAME]]):
            if domain := self._holding(tried, text, is_part):
                return domain
        raise Unknown(text)

    def _holding(self, column: Column, text: str, is_part: bool) -> Domain | None:
        info = column.field
        if info.selection:
            best = process.extractOne(
                text, info.selection, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=85
            )
            key = best[2] if best else text.lower()
            return Domain(column.path, "in", [key]) if key in info.selection else None
        if not info.searchable or not (info.relation or info.type == "char"):
            return None
        choices = [Domain(column.path, "ilike", escape_psql(text))]
        if not is_part and not info.relation:
            choices.insert(0, Domain(column.path, "=", text))
        return next((domain for domain in choices if self.records.search_count(domain, limit=1)), None)


def plain_number(value: Value) -> Value:
    """Without the ".0" that the reading of a query would show."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
