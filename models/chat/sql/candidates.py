"""A reading of the question: its query, its words, what it gives, and what speaks against it."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from ....core.flow import ToolError, ToolResult
from ....core.text import to_json
from ....core.tools.sql import syntax
from .analysis import analysis_call
from .calls import Call, plain_call
from .conditions import Conditions, NeedsAnalysis
from .doubts import Doubt, Doubts
from .reading import Reading


@dataclass
class Candidate:
    sql: str
    call: Call
    reading: str
    result: str  # equal for two queries that would show the user the same
    is_empty: bool
    doubts: list[Doubt]
    is_yes_or_no: bool


def candidates(conditions: Conditions, tree: exp.Expr, chart: str | None, run: Callable[[Call], ToolResult]) -> list[Candidate | str]:
    """The query as it is, and its repair if it leaves doubts. A text is an error."""
    found: list[Candidate | str] = []
    doubts = Doubts(conditions, tree)
    repaired = doubts.repaired()
    for one in (doubts, *([Doubts(conditions, repaired)] if repaired else [])):
        try:
            found.append(_candidate(conditions, one, chart, run))
        except ToolError as error:
            found.append(str(error))
    return found


def _candidate(conditions: Conditions, doubts: Doubts, chart: str | None, run: Callable[[Call], ToolResult]) -> Candidate:
    tree, reading = doubts.tree, Reading(conditions)
    outputs = [output.unalias().unnest() for output in tree.selects]
    try:
        call = plain_call(conditions, tree, chart)
    except NeedsAnalysis:
        call = analysis_call(conditions, tree, [reading.term(output)[:60] for output in outputs])
    result = run(call)
    if result.failed:
        raise ToolError(result.data["error"])
    data = result.data
    if "rows" in data:
        shown, is_empty = data["rows"], not any(value is not None for row in data["rows"] for value in row)
    elif "groups" in data:
        wanted = [*call.arguments["group_by"], *call.arguments["measures"]]
        shown, is_empty = sorted(to_json([group.get(key) for key in wanted]) for group in data["groups"]), not data["total"]
    else:
        values = sorted(output.name for output in outputs if output.name != "name") if len(data["records"]) == 1 else []
        shown, is_empty = [*sorted(record["id"] for record in data["records"]), *values], not data["total"]
    is_yes_or_no = len(outputs) == 1 and isinstance(outputs[0], exp.Predicate | exp.Not | exp.Connector)
    return Candidate(syntax.write(tree), call, reading.query(tree), to_json(shown), is_empty, doubts.found, is_yes_or_no)
