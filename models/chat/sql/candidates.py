"""Runs a model's query and the server's other readings, and notes what each gives and what speaks against it."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from ....core.chat.sql import statement
from ....core.chat.sql.decision import Attempt, Candidate, Doubt
from ....core.chat.sql.table import EVERY
from ....core.flow import Json, ToolError, ToolResult
from ....core.llm.types import Reply
from ....core.text import to_json
from ....core.tools.sql import syntax
from ...tools.query.screen_filter import HIDES_ROWS
from . import steering
from .analysis import analysis_call
from .calls import Call, plain_call
from .conditions import Conditions, NeedsAnalysis
from .doubts import Doubts
from .reading import Reading

Run = Callable[[Call], ToolResult]


def attempt_of(conditions: Conditions, reply: Reply, earlier_sql: str, run: Run, may_steer: bool) -> Attempt:
    def candidate(tree: exp.Expr | None) -> Candidate | None:
        if not tree:
            return None
        try:
            doubts = Doubts(conditions, tree, earlier_sql)
            if view and (call := steering.view_call(conditions, tree, view)):
                return _view_candidate(doubts, view, call, run)
            if counted := statement.with_counted_groups(tree):
                doubts = Doubts(conditions, counted, earlier_sql)
            return _candidate(doubts, chart and chart[1], run)
        except ToolError:
            return None

    view = statement.view_name(reply.text) if may_steer else None
    chart = re.search(r"-- *(bar|line|pie)\b", reply.text)
    tree = statement.bind(statement.parse(reply.text), conditions.table)
    query, repair = candidate(tree), candidate(Doubts(conditions, tree, earlier_sql).repaired())
    rescoped = None
    if query and Doubt.SCOPE in query.doubts:
        rescoped = candidate(statement.on_table(tree, "t", EVERY))
    elif query and not view and conditions.mentions.columns.screen.selected_ids:
        # Nothing tells whether the model overlooked a word for "ticked", which each language has several of.
        rescoped = candidate(statement.on_table(tree, "t", "ticked"))
        if rescoped and rescoped.result != query.result:
            query, repair = _with_doubt(query, Doubt.SCOPE), repair and _with_doubt(repair, Doubt.SCOPE)
    return Attempt(query, repair, rescoped, math.exp(sum(reply.logprobs)) if reply.logprobs else None)


def _with_doubt(candidate: Candidate, doubt: Doubt) -> Candidate:
    return replace(candidate, doubts=candidate.doubts | {doubt})


def _candidate(doubts: Doubts, chart: str | None, run: Run) -> Candidate | None:
    tree, reading, found = doubts.tree, Reading(doubts.conditions), set(doubts.found)
    outputs = [output.unalias().unnest() for output in doubts.outputs]
    try:
        call = plain_call(doubts.conditions, tree, chart)
    except NeedsAnalysis:
        call = analysis_call(doubts.conditions, tree, [reading.term(output)[:60] for output in outputs])
    if (result := run(call)).failed:
        return None
    rows = _rows(call, result.data)
    is_empty = result.data.get("total") == 0 or all(value is None for row in rows for value in row)
    found |= {Doubt.EMPTY} if is_empty and (doubts.is_guess or doubts.has_a_guessed_test or _misses(doubts)) else set()
    found |= {Doubt.SCOPE} if HIDES_ROWS in to_json([result.data.get(key) for key in ("notes", "tables")]) else set()
    if outputs and (outputs[0].is_star or outputs[0].name == doubts.table.name.name) and not tree.find(exp.Group):
        rows = [row[:1] for row in rows]  # of a list, the answer is which rows
    option = {"label": reading.query(tree), "sql": syntax.write(tree), **call._asdict()}
    option["is_yes_or_no"] = len(outputs) == 1 and isinstance(outputs[0], exp.Predicate | exp.Not | exp.Connector)
    is_calculation = bool(tree.find(exp.Add, exp.Sub, exp.Mul, exp.Div))
    # Two long lists may start alike.
    size = (
        result.data.get("total")
        if result.data.get("truncated") and len(rows) > 1 and not tree.args.get("limit")
        else None
    )
    answer = to_json([size, *sorted(map(to_json, rows))])
    return Candidate(option, answer, is_empty, doubts.is_guess, is_calculation, frozenset(found))


def _misses(doubts: Doubts) -> bool:
    """Whether it picks the open record by a name, such as "this one", so that no row means that it missed."""
    table = doubts.table
    tested = [column for test in statement.tests_in(doubts.tree) for column in statement.columns_in(test, table)]
    return table.is_one_record and table.name in tested


def _view_candidate(doubts: Doubts, name: str, call: Call, run: Run) -> Candidate | None:
    """Its filter is judged as that of a question, by the rows that it leaves."""
    query = {key: value for key, value in call.arguments.items() if key in ("domain", "scope", "terms")}
    count = run(Call("odoo_aggregate", query | {"model": doubts.mentions.columns.model.name}))
    if count.failed or (result := run(call)).failed:
        return None
    is_empty, found = count.data["total"] == 0, set(doubts.found)
    if is_empty and (doubts.is_guess or doubts.has_a_guessed_test):
        found.add(Doubt.EMPTY)
    if HIDES_ROWS in to_json(count.data.get("notes")):
        found.add(Doubt.SCOPE)
    [part] = result.parts
    sql = f"CREATE VIEW {name} AS {syntax.write(doubts.tree)}"
    option = {"label": "; ".join(part["lines"]), "sql": sql, **call._asdict()}
    answer = to_json([count.data["total"], *(part[key] for key in ("group_by", "order", "measure", "view"))])
    return Candidate(option, answer, is_empty, doubts.is_guess, False, frozenset(found))


def _rows(call: Call, data: Json) -> list[list]:
    """A result's values, alike whichever tool gave them."""
    names = [name for key in ("group_by", "measures", "fields") for name in call.arguments.get(key, ())]
    rows = data.get("rows") or [list(map(row.get, names)) for row in data.get("groups") or data.get("records", ())]
    return [[value[-1] if isinstance(value, list) and value else value for value in row] for row in rows]
