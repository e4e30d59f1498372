"""Runs a model's query and the server's repair of it, and notes what each gives and what speaks against it."""

from collections.abc import Callable

from sqlglot import exp

from ....core.chat.sql import statement
from ....core.chat.sql.decision import Attempt, Candidate, confidence_of
from ....core.flow import Json, ToolError, ToolResult
from ....core.llm.types import Reply
from ....core.text import to_json
from ....core.tools.sql import syntax
from ...tools.query.screen_filter import HIDES_ROWS
from .analysis import analysis_call
from .calls import Call, plain_call
from .conditions import Conditions, NeedsAnalysis
from .doubts import Doubts
from .reading import Reading

Run = Callable[[Call], ToolResult]


def attempt_of(conditions: Conditions, reply: Reply, earlier_sql: str | None, run: Run) -> Attempt:
    tree, chart = statement.bind(statement.parse(reply.text), conditions.table), statement.chart_of(reply.text)
    doubts = Doubts(conditions, tree, earlier_sql)
    repaired = doubts.repaired()
    repair = repaired and _candidate(conditions, Doubts(conditions, repaired, earlier_sql), chart, run)
    query = _candidate(conditions, doubts, chart, run)
    others = [_candidate(conditions, Doubts(conditions, other, earlier_sql), chart, run) for other in doubts.others(query and "hidden" in query.doubts)]
    return Attempt(query, repair, list(filter(None, others)), confidence_of(reply.tokens))


def _candidate(conditions: Conditions, doubts: Doubts, chart: str | None, run: Run) -> Candidate | None:
    tree, reading = doubts.tree, Reading(conditions)
    outputs = [output.unalias().unnest() for output in tree.selects]
    try:
        try:
            call = plain_call(conditions, tree, chart)
        except NeedsAnalysis:
            call = analysis_call(conditions, tree, [reading.term(output)[:60] for output in outputs])
        result = run(call)
        if result.failed:
            return None
        label = reading.query(tree)
    except ToolError:
        return None
    shown, is_empty = _shown(call, result.data, outputs)
    is_yes_or_no = len(outputs) == 1 and isinstance(outputs[0], exp.Predicate | exp.Not | exp.Connector)
    kinds = frozenset(doubt.kind for doubt in doubts.found)
    if HIDES_ROWS in to_json([result.data.get("notes"), result.data.get("tables")]):
        kinds |= {"hidden"}
    return Candidate(label, syntax.write(tree), call.tool, call.arguments, is_yes_or_no, to_json(shown), is_empty, kinds)


def _shown(call: Call, data: Json, outputs: list[exp.Expr]) -> tuple[list, bool]:
    """What of a result is the answer, and whether that is nothing. Of a list, it is which rows."""
    if "rows" in data:
        return data["rows"], not any(value is not None for row in data["rows"] for value in row)
    if "groups" in data:
        wanted = [*call.arguments["group_by"], *call.arguments["measures"]]
        return sorted(to_json([group.get(key) for key in wanted]) for group in data["groups"]), not data["total"]
    values = sorted(output.name for output in outputs if output.name != "name") if len(data["records"]) == 1 else []
    return [*sorted(record["id"] for record in data["records"]), *values], not data["total"]
