"""A model's SQL as plain parts. It is never run: its parts become an ordinary tool call."""

import logging
import re
from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp

from ...flow import ToolError
from .table import NAME, Column, Table

# It warns of each statement that it only half understands, and those are refused here anyway.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

MAX_LENGTH = 2000
_START = re.compile(r"\b(SELECT\s|UPDATE\s+\w+\s+SET\s|INSERT\s+INTO\s|DELETE\s+FROM\s)|^\W*(?i:select\s.*\bfrom\b)")
_FUNCTIONS = {exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max", exp.Count: "count"}
_BUCKETS = {"%Y": "year", "%Y-%m": "month", "%m": "month", "%W": "week", "%Y-%W": "week", "%Y-%m-%d": "day"}
_WRAPPERS = (exp.Alias, exp.Paren, exp.Round, exp.Cast, exp.Coalesce, exp.Abs, exp.Lower, exp.Upper, exp.Trim)
_WRAPPERS_OF_DATES = (exp.TsOrDsToTimestamp, exp.TsOrDsToDate, exp.Date, exp.GroupConcat)
TOO_HARD = "use only plain columns, COUNT, SUM, AVG, MIN and MAX, with no arithmetic, join or subquery"


@dataclass(frozen=True)
class Term:
    """A column, or a measure if it has a ``function``. A count of rows has no column."""

    column: Column | None = None
    function: str | None = None
    bucket: str | None = None


ROW_COUNT = Term(function="count")


@dataclass
class Select:
    outputs: list[Term] = field(default_factory=list)
    conditions: list[exp.Expr] = field(default_factory=list)
    groups: list[Term] = field(default_factory=list)
    order: list[tuple[Term, bool]] = field(default_factory=list)
    limit: int | None = None

    @property
    def measures(self) -> list[Term]:
        terms = [*self.outputs, *(term for term, _descends in self.order)]
        return list(dict.fromkeys(term for term in terms if term.function))

    @property
    def columns(self) -> list[Column]:
        terms = [*self.outputs, *self.groups, *(term for term, _descends in self.order)]
        return list(dict.fromkeys(term.column for term in terms if term.column))


def parse(reply: str) -> exp.Expr | None:
    """None if the reply is prose."""
    if not (start := _START.search(reply)):
        return None
    sql = reply[start.start() :].lstrip("`\n ").partition("```")[0][:MAX_LENGTH]
    try:
        return sqlglot.parse(sql, read="sqlite", error_level=sqlglot.ErrorLevel.IMMEDIATE)[0]
    except Exception:  # noqa: BLE001 - on odd text sqlglot also raises Python's own errors
        raise ToolError("this is not valid SQL") from None


def read_select(tree: exp.Expr, table: Table) -> Select:
    if not isinstance(tree, exp.Select) or any(map(tree.args.get, ("joins", "having", "with_", "offset"))):
        raise ToolError(TOO_HARD)
    if any(isinstance(source.this, exp.Subquery) for source in tree.find_all(exp.From)):
        raise ToolError(TOO_HARD)
    select = Select(conditions=conjuncts(tree))
    select.outputs = [read_term(item, table) for item in tree.expressions]
    aliases = {item.alias.lower(): term for item, term in zip(tree.expressions, select.outputs, strict=True)}

    def refer(item: exp.Expr) -> Term:
        if item.is_int and 0 < item.to_py() <= len(select.outputs):
            return select.outputs[int(item.name) - 1]
        return (isinstance(item, exp.Column) and aliases.get(item.name.lower())) or read_term(item, table)

    if group := tree.args.get("group"):
        select.groups = [term for term in map(refer, group.expressions) if not term.function]
    if order := tree.args.get("order"):
        select.order = [(refer(item.this), bool(item.args.get("desc"))) for item in order.expressions]
    if (limit := tree.args.get("limit")) and limit.expression and limit.expression.is_int:
        select.limit = max(1, int(limit.expression.to_py()))
    _extreme_as_order(select, table)
    return select


def conjuncts(tree: exp.Expr) -> list[exp.Expr]:
    if not (where := tree.args.get("where")):
        return []
    condition = where.this.unnest()
    return list(condition.flatten()) if isinstance(condition, exp.And) else [condition]


def read_term(item: exp.Expr, table: Table) -> Term:
    while isinstance(item, _WRAPPERS + _WRAPPERS_OF_DATES) and isinstance(item.this, exp.Expr):
        item = item.this
    if item.is_star:
        return Term(table.columns[NAME])
    if isinstance(item, exp.Column):
        return Term(table.column(item.name))
    if type(item) in _FUNCTIONS:
        return _measure(item, table)
    bucket = {exp.Month: "month", exp.Year: "year"}.get(type(item))  # type: ignore[arg-type]
    if isinstance(item, exp.TimeToStr):
        bucket = _BUCKETS.get(item.text("format"))
    column = read_term(item.this, table).column if bucket else None
    if not column or not column.is_date:
        raise ToolError(TOO_HARD)
    return Term(column, bucket=bucket)


def _measure(item: exp.Expr, table: Table) -> Term:
    function, argument = _FUNCTIONS[type(item)], item.this  # type: ignore[index]
    if isinstance(argument, exp.Distinct) and function == "count" and len(argument.expressions) == 1:
        column = read_term(argument.expressions[0], table).column
        return ROW_COUNT if not column or column.name == NAME else Term(column, "count_distinct")
    if function == "count" and isinstance(argument, exp.Star | exp.Literal | exp.Column | None):
        return ROW_COUNT
    if function == "count" or argument is None:
        raise ToolError(TOO_HARD)
    inner = read_term(argument, table)
    if inner.function or not inner.column:
        raise ToolError(TOO_HARD)
    if not inner.column.is_number and not (inner.column.is_date and function in ("min", "max")):
        raise ToolError(f"{inner.column.name} is not a number")
    return Term(inner.column, function)


def _extreme_as_order(select: Select, table: Table) -> None:
    """``WHERE x = (SELECT MAX(x) …)`` is a ranking."""
    for condition in list(select.conditions):
        if isinstance(condition, exp.EQ) and (inner := condition.expression.find(exp.Max, exp.Min)):
            select.conditions.remove(condition)
            select.order, select.limit = [(read_term(condition.this, table), isinstance(inner, exp.Max))], 1
