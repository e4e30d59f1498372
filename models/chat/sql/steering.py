"""From a model's CREATE VIEW to the call that steers the open view."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from sqlglot import exp

from odoo.fields import Domain

from ....core.chat.sql import statement
from ....core.chat.sql.language import Period
from ....core.chat.sql.table import SCOPES
from ....core.flow import Json
from ....core.tools.grouping import COUNT
from ...location.records.domains import NESTING, parse_domain, to_list
from .calls import Call, Rows, spec_of
from .conditions import Conditions, NeedsAnalysis

TOOL = "odoo_view"
_CLAUSES = {"expressions", "from_", "where", "group", "order"}
_SHIFT = re.compile(r"([+-]?\d+) (d|m|y)(?:ay|onth|ear)s?")
_STARTS = {"start of month": "=1d", "start of year": "=1m =1d"}
# Odoo has no way to say "this quarter".
_CURRENT = {"day": "today", "week": "today =week_start", "month": "today =1d", "year": "today =1m =1d"}


def view_call(conditions: Conditions, select: exp.Expr, name: str) -> Call | None:
    """None for a query that is no view of the screen's rows, such as a top three. That is answered as a question."""
    screen, source = conditions.mentions.columns.screen, select.args.get("from_")
    if not conditions.env[f"ai.tool.{TOOL}"]._can_steer(screen):
        return None
    has_more = any(select.args[key] for key in select.args.keys() - _CLAUSES)
    if not source or has_more or not statement.reads_table(select) or SCOPES[source.this.name] == "selection":
        return None
    rows = Rows(conditions, [])
    try:
        arguments = rows.query(source.this.name, [conditions.domain(node) for node in statement.conjuncts(select)])
        # Any other name, such as "v", leaves the view's type alone.
        if name in conditions.env[f"ai.tool.{TOOL}"]._view_labels():
            arguments["view"] = name
        arguments |= _arrangement(rows, select, arguments.get("view") or screen.view_type, "view" in arguments)
    except NeedsAnalysis:
        return None
    del arguments["model"]
    days = dict(_relative_days(conditions, select))
    return Call(TOOL, arguments | {"domain": to_list(_moving(parse_domain(arguments["domain"]), days))})


def _arrangement(rows: Rows, select: exp.Expr, view_type: str | None, is_switch: bool) -> Json:
    groups, order = statement.terms_of(select, "group"), statement.terms_of(select, "order")
    measures = [output.unalias() for output in select.expressions if statement.is_aggregate(output.unalias())]
    if any(
        column.is_line for node in (*groups, *order, *measures) for column in statement.columns_in(node, rows.table)
    ):
        raise NeedsAnalysis
    arguments: Json = {}
    if groups:
        arguments["group_by"] = [spec_of(rows, node, is_group=True) for node in groups]
    figures = [spec_of(rows, node) for node in measures]
    if len(figures) == 1 and view_type in ("graph", "pivot") and (groups or is_switch):
        arguments["measure"] = figures[0]
    elif figures and not (figures == [COUNT] and (groups or is_switch)):
        raise NeedsAnalysis  # figures were asked for, which the view would not show
    # Groups come in their own order anyway.
    order = [term for term in order if term.this not in groups or term.args.get("desc")]
    if order:
        specs = (f"{spec_of(rows, term.this)} {'desc' if term.args.get('desc') else 'asc'}" for term in order)
        arguments["order"] = ", ".join(specs)
    return arguments


def _moving(domain: Domain, days: dict[str, str]) -> Domain:
    def move(condition: Any) -> Domain:
        value = condition.value
        if condition.operator in NESTING:
            value = _moving(value, days)
        elif isinstance(value, str) and condition.operator in ("<", "<=", ">", ">="):
            value = days.get(value, value)
        return Domain(condition.field_expr, condition.operator, value)

    return domain.map_conditions(move)


def _relative_days(conditions: Conditions, select: exp.Expr) -> Iterator[tuple[str, str]]:
    """The days that the question or the query counts from today, each with Odoo's way to say so."""
    for node in select.find_all(exp.Anonymous):
        start, *modifiers = [argument.name for argument in node.expressions] or [""]
        if node.name.lower() == "date" and start == "now" and all(steps := list(map(_step, modifiers))):
            yield str(conditions.value(node)), " ".join(["today", *steps])
    for period in conditions.mentions.periods:
        if period.unit in _CURRENT:
            first, following = _start(period, period.distance), _start(period, period.distance + 1)
            yield str(period.first - timedelta(1)), f"{first} -1d"
            yield str(period.last + timedelta(1)), following
            yield str(period.last), f"{following} -1d"
            yield str(period.first), first


def _step(modifier: str) -> str:
    shift = _SHIFT.fullmatch(modifier)
    return f"{int(shift[1]):+}{shift[2]}" if shift else _STARTS.get(modifier, "")


def _start(period: Period, distance: int) -> str:
    start = _CURRENT[period.unit]
    return f"{start} {distance:+}{period.unit[0]}" if distance else start
