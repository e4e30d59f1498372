"""Walks a statement to learn what each value is. On the way it mends what SQLite would get wrong silently."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlglot import exp

from ...chat.numerals import numerals
from ...flow import ToolError
from ..kinds import Kind
from . import dates
from .meaning import (
    Aspect,
    Meaning,
    Origin,
    Risk,
    Type,
    added,
    averaged,
    constant,
    divided,
    flag,
    merged,
    multiplied,
    one_of,
)
from .syntax import quote, wrap

Columns = list[tuple[str, Meaning]]
ADDING = ("sum", "total", "avg", "median", "stddev")
_COUNTING = ("count", "json_array_length", "length", "row_number", "rank", "dense_rank", "ntile")
# The other arguments of these say how, and are no part of the value.
_OF_FIRST = ("round", "abs", "ceil", "ceiling", "floor", "trunc", "nullif", "first_value", "last_value", "nth_value")
_OF_FIRST_TEXT = ("lower", "upper", "trim", "ltrim", "rtrim", "substr", "substring", "group_concat", "string_agg")
_OPERATORS = {"eq": "=", "neq": "!=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">=", "in": "in"}


@dataclass(frozen=True)
class Addition:
    """A call that adds up values which may not belong together."""

    node: exp.Anonymous
    risk: Risk
    select: int


@dataclass(frozen=True)
class Test:
    """A column compared with constants. Without an operator, the form is not one that a domain has."""

    origin: Origin
    operator: str | None = None
    values: tuple[str, ...] = ()


@dataclass
class Scope:
    outer: "Scope | None" = None
    clauses: dict[str, Columns] = field(default_factory=dict)  # of WITH
    sources: dict[str, Columns] = field(default_factory=dict)
    aliases: Columns = field(default_factory=list)
    select: int = 0

    def find(self, table: str, name: str) -> Meaning | None:
        candidates = [self.sources.get(table, [])] if table else [*self.sources.values(), self.aliases]
        found = next((meaning for columns in candidates for key, meaning in columns if key == name), None)
        return found or (self.outer.find(table, name) if self.outer else None)


class Reader:
    def __init__(self, tables: dict[str, dict[str, Meaning]], now: datetime) -> None:
        self.tables = {name.lower(): (name, columns) for name, columns in tables.items()}
        self.dates = dates.Dates(now)
        self.additions: list[Addition] = []
        self.added: set[Origin] = set()
        self.averaged: set[Origin] = set()
        self.tests: list[Test] = []
        self.selects: dict[int, exp.Select] = {}
        self.starred: set[int] = set()  # those whose columns another SELECT takes with *

    def query(self, node: exp.Expr, outer: Scope, declare: Callable[[Columns], None] | None = None) -> Columns:
        """``declare`` gets the first part of a union, which is what a recursive second part reads."""
        scope = Scope(outer, dict(outer.clauses), select=id(node))
        for clause in getattr(node, "ctes", ()):
            self._clause(clause, scope)
        if isinstance(node, exp.Subquery):
            return self.query(node.this, scope)
        if isinstance(node, exp.Select):
            return self._select(node, scope)
        if isinstance(node, exp.Values):
            rows = [[self.value(cell, scope) for cell in list(row.expressions)] for row in node.expressions]
            return [(f"column{index}", one_of(cells)) for index, cells in enumerate(zip(*rows, strict=False), 1)]
        if not isinstance(node, exp.SetOperation):
            raise ToolError(f"Cannot read {quote(node)}. Write joins without brackets around them.")
        left = self.query(node.left, scope, declare)
        if declare:
            declare(left)
            scope.clauses = scope.clauses | outer.clauses
        right = self.query(node.right, scope)
        return [(name, one_of([first, second])) for (name, first), (_name, second) in zip(left, right, strict=False)]

    def _clause(self, clause: exp.CTE, scope: Scope) -> None:
        def declare(columns: Columns) -> None:
            names = [name.lower() for name in clause.alias_column_names] or [name for name, _meaning in columns]
            scope.clauses[clause.alias.lower()] = list(zip(names, (column[1] for column in columns), strict=False))

        declare(self.query(clause.this, scope, declare))

    def _select(self, node: exp.Select, scope: Scope) -> Columns:
        self.selects[scope.select] = node
        joins = node.args.get("joins") or []
        for holder in filter(None, [node.args.get("from_"), *joins]):
            alias = holder.this.alias_or_name
            scope.sources[alias.lower() or str(id(holder))] = [
                (name, _taken(meaning, scope.select, alias, bool(joins)))
                for name, meaning in self._source(holder.this, scope)
            ]
        columns: Columns = []
        for output in list(node.expressions):
            if output.is_star and not isinstance(output, exp.Subquery):
                table = output.text("table").lower()
                taken = [one for key, source in scope.sources.items() if table in ("", key) for one in source]
                self.starred |= {risk.inner.select for _name, one in taken for risk in one.risks if risk.inner}
                columns += taken
            else:
                columns.append((output.output_name.lower(), self.value(output, scope)))
        scope.aliases = columns
        rest = [join.args.get("on") for join in joins]
        rest += [node.args.get(key) for key in ("where", "group", "having", "order")] + (node.args.get("windows") or [])
        for term in node.args["order"].expressions if node.args.get("order") else ():
            if term.this.is_int:  # an output, by its place
                dates.check_order(term, [meaning for _name, meaning in columns[int(term.name) - 1 :][:1]])
        for clause in filter(None, rest):
            self.value(clause, scope)
        return columns

    def _source(self, node: exp.Expr, scope: Scope) -> Columns:
        if not isinstance(node, exp.Table):
            return self.query(node, Scope(scope.outer, scope.clauses))
        if isinstance(node.this, exp.Anonymous):  # json_each
            items = replace(self.value(node.this, scope), type=Type.UNKNOWN)
            return [("value", items), ("key", items)]
        if node.name.lower() in scope.clauses:
            return scope.clauses[node.name.lower()]
        table, columns = self.tables.get(node.name.lower(), ("", {}))
        bound = []
        for name, meaning in columns.items():
            origin = Origin(table, name, node.alias_or_name, scope.select)
            risks = frozenset(replace(risk, table=table) for risk in meaning.risks)
            bound.append((name.lower(), replace(meaning, origins=frozenset({origin}), risks=risks)))
        return bound

    def value(self, node: exp.Expr, scope: Scope) -> Meaning:
        match node:
            case exp.Column():
                return scope.find(node.table.lower(), node.name.lower()) or Meaning()
            case exp.Literal():
                return _literal(node)
            case exp.CurrentDate() | exp.CurrentTime() | exp.CurrentTimestamp():
                return self.dates.current(node)
            case exp.Query():
                return next((meaning for _name, meaning in self.query(node, scope)), Meaning())
            case exp.Anonymous():
                return self._function(node, scope)
            case exp.Cast():
                return self.dates.cast(node, self.value(node.this, scope))
            case exp.Case():
                return self._choice(node, scope)
            case exp.Add() | exp.Sub() | exp.Mul() | exp.Div() | exp.Mod():
                return self._arithmetic(node, scope)
            case exp.Between() | exp.In() | exp.EQ() | exp.NEQ() | exp.LT() | exp.LTE() | exp.GT() | exp.GTE():
                return self._comparison(node, scope)
        parts = {child.arg_key: self.value(child, scope) for child in list(node.iter_expressions())}
        if isinstance(node, exp.Like | exp.Glob):
            self.tests += [Test(origin) for origin in parts["this"].origins]
        if isinstance(node, exp.Ordered):
            dates.check_order(node, [parts["this"]])
        match node:
            case exp.Neg():
                return _with_own_sign(dates.as_number(node, parts["this"]))
            case exp.Alias() | exp.Paren() | exp.Window() | exp.Filter() | exp.Collate() | exp.Order():
                return parts.get("this", Meaning())
            case exp.Predicate() | exp.Connector() | exp.Not() | exp.Escape():
                return flag(list(parts.values()))
            case exp.DPipe():
                is_of_date = parts["this"].type in (Type.DATE, Type.DIGITS, Type.PERIOD) and not parts["this"].kind
                return merged(list(parts.values()), dates.type_of_joined(node.right) if is_of_date else Type.TEXT)
        return one_of(list(parts.values()))

    def _arithmetic(self, node: exp.Binary, scope: Scope) -> Meaning:
        left, right = self.value(node.left, scope), self.value(node.right, scope)
        if left.is_temporal or right.is_temporal:
            return self.dates.arithmetic(node, left, right)
        left, right = (_with_own_sign(dates.as_number(node, side)) for side in (left, right))
        if isinstance(node, exp.Div) and left.is_month and dates.is_part_of_year(node):
            return Meaning(Type.NUMBER, has_data=left.has_data, origins=left.origins)
        if isinstance(node, exp.Div):
            # SQLite would drop the fraction of two whole numbers.
            node.set("this", exp.Mul(this=node.left, expression=exp.Literal.number("1.0")))
            return divided(left, right)
        if isinstance(node, exp.Mul):
            return multiplied(left, right)
        return replace(added(left, right), is_month=left.is_month and not right.kind)

    def _comparison(self, node: exp.Expr, scope: Scope) -> Meaning:
        dates.unwrap_days(node)
        operands = sorted(node.iter_expressions(), key=lambda operand: operand.arg_key != "this")
        sides = [self._side(operand, scope) for operand in operands]
        (subject, meaning), others = sides[0], sides[1:]
        if not any(other.has_data for _node, other in others):
            is_negated = isinstance(node, exp.In) and isinstance(node.parent, exp.Not)
            whole = node.parent if is_negated and node.parent else node
            is_plain = isinstance(subject, exp.Column) and not whole.find_ancestor(exp.Not)
            is_plain = is_plain and all(isinstance(other, exp.Literal) for other, _meaning in others)
            operator = ("not in" if is_negated else _OPERATORS.get(node.key)) if is_plain else None
            self.tests += [Test(one, operator, tuple(other.name for other, _ in others)) for one in meaning.origins]
        is_by_size = not isinstance(node, exp.EQ | exp.NEQ | exp.In)
        if is_by_size or any(side.type == Type.NUMBER or side.is_temporal for _node, side in sides):
            dates.check_order(node, [side for _node, side in sides])
        self.dates.compare(sides)
        return flag([meaning for _node, meaning in sides])

    def _side(self, node: exp.Expr, scope: Scope) -> tuple[exp.Expr, Meaning]:
        """With what stands in the node's place once it is read."""
        parent, key, index = node.parent, str(node.arg_key), node.index
        meaning = self.value(node, scope)
        held = parent.args[key]  # type: ignore[union-attr]
        return held if index is None else held[index], meaning

    def _choice(self, node: exp.Expr, scope: Scope) -> Meaning:
        branches = node.args["ifs"]
        tests = [self._side(branch.this, scope) for branch in branches]
        if node.this:
            tests.insert(0, self._side(node.this, scope))
            self.tests += [Test(origin) for origin in tests[0][1].origins]
            self.dates.compare(tests)
        outcomes = [*(branch.args["true"] for branch in branches), node.args.get("default")]
        sides = [self._side(outcome, scope) for outcome in outcomes if outcome]
        return _either(sides, any(meaning.has_data for _node, meaning in tests))

    def _function(self, node: exp.Anonymous, scope: Scope) -> Meaning:
        name = node.name.lower()
        if name.startswith("sam_"):
            raise ToolError(f"The function {name}() is not available.")
        sides = [self._side(argument, scope) for argument in list(node.expressions)]
        parts = [meaning for _node, meaning in sides]
        has_rows = any(meaning.has_data for source in scope.sources.values() for _name, meaning in source)
        if name in dates.FUNCTIONS:
            return self.dates.function(node, parts)
        if name in _COUNTING:
            return Meaning(Type.NUMBER, Kind.COUNT, has_data=has_rows)
        if name in ("percent_rank", "cume_dist"):
            return Meaning(Type.NUMBER, Kind.SHARE, has_data=has_rows)
        if not parts:
            return Meaning()
        if name in ADDING:
            return self._addition(node, dates.as_number(node, parts[0]), scope, has_rows)
        if name in ("iif", "if"):
            return _either(sides[1:], parts[0].has_data)
        if name in ("min", "max"):
            dates.check_order(node, parts)
        if name == "instr":  # a place in a text is a number, whatever the text is
            return replace(merged(parts, Type.UNKNOWN), doubt="", is_unordered=False)
        if name in ("min", "max", "coalesce", "ifnull"):
            return _either(sides)
        if name in ("lag", "lead"):
            return _either(sides[::2])
        if name in ("substr", "substring") and parts[0].is_temporal:
            return replace(parts[0], type=dates.type_of_piece(node))
        if name in _OF_FIRST:
            return parts[0] if name == "nullif" or name.endswith("_value") else dates.as_number(node, parts[0])
        if name in _OF_FIRST_TEXT:
            return replace(parts[0], type=Type.TEXT)
        return merged(parts, Type.TEXT if name in ("printf", "format") else Type.UNKNOWN)

    def _addition(self, node: exp.Anonymous, values: Meaning, scope: Scope, has_rows: bool) -> Meaning:
        name = node.name.lower()
        if not values.has_data and name in ("sum", "total"):
            return Meaning(Type.NUMBER, Kind.COUNT, constants=values.constants - {1}, has_data=has_rows)
        if name in ("median", "stddev"):  # these need no weights
            values = values.without(Aspect.WEIGHT, Aspect.CHILDREN)
        elif name == "avg":
            values = values.without(Aspect.CHILDREN)
        whole = node.parent if isinstance(node.parent, exp.Filter) else node
        is_window = isinstance(whole.parent, exp.Window) and whole.arg_key == "this"
        if is_window or isinstance(node.expressions[0], exp.Distinct) or not _is_of_one_record(values):
            values = values.without(Aspect.REPEAT)
        self.additions += [Addition(node, risk, scope.select) for risk in values.risks]
        if name not in ("sum", "total"):  # an average has each of its terms less than once
            values = values.without(Aspect.REPEAT)
        if not is_window:
            totals = (replace(risk, select=scope.select, inner=risk, total=id(node)) for risk in values.risks)
            values = replace(values, risks=frozenset(totals))
        self.added |= values.origins
        if name in ("sum", "total"):
            return replace(values, is_flag=False)
        self.averaged |= values.origins
        return averaged(values)


def _taken(meaning: Meaning, select: int, alias: str, is_joined: bool) -> Meaning:
    """A source's column, as the SELECT that reads it sees it."""
    risks = set()
    for risk in meaning.risks:
        inner, may_repeat = risk if risk.select else None, risk.may_repeat or is_joined
        risks.add(replace(risk, select=select, alias=alias, inner=inner, total=0, may_repeat=may_repeat))
    return replace(meaning, risks=frozenset(risks))


def _with_own_sign(meaning: Meaning) -> Meaning:
    """Once the SQL calculates with a balance, as in ``-sum(balance)`` for a profit, its sign is meant."""
    return replace(meaning, has_either_sign=False) if meaning.is_amount else meaning


def _is_of_one_record(values: Meaning) -> bool:
    """A product's price times a line's quantity is the line's value, however often the product comes."""
    records = {(origin.select, origin.alias, origin.column.rpartition("__")[0]) for origin in values.origins}
    return len(records) == 1 and len({risk.alias for risk in values.risks}) == 1


def _literal(node: exp.Literal) -> Meaning:
    if not node.is_string:
        return constant(float(node.name))
    if not node.name:  # it stands for NULL, of any type
        return Meaning()
    text = re.sub(r"%[-+ ,0-9.]*[a-z]", "", node.name)  # printf's
    written = frozenset(value for numeral in numerals(text) for value, _step in numeral.readings)
    return Meaning(dates.type_of_text(node.name), constants=written)


def _either(sides: list[tuple[exp.Expr, Meaning]], is_chosen_by_data: bool = False) -> Meaning:
    result = one_of([meaning for _node, meaning in sides], is_chosen_by_data)
    for node, meaning in sides if result.type == Type.DATETIME else ():
        if meaning.type == Type.DATE:
            wrap(node, "datetime")
    return result
