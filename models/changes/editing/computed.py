"""The ``rows`` of a step: an analysis gives each record its values, so that the model retypes none."""

import json
from contextlib import suppress
from typing import Any

from odoo import api

from ....core.changes.arguments import MAX_RECORDS, Step
from ....core.flow import Json, ToolError
from ....core.schema import TO_MANY
from ....core.tools.context import ToolContext
from ...location.records.read_only import read_only, time_limit
from .gate import Gate, PlainError

DECIMALS = 10  # what lies beyond is the noise of floating point


def computed_rows(gate: Gate, step: Step, context: ToolContext) -> tuple[list[Json], list[str]]:
    """Each row by column, and what the user should know of the data behind them."""
    env: api.Environment = gate.env
    tool, seconds = env["ai.tool.odoo_analyze"], env["ai.toolbox"]._timeout()
    with read_only(env, seconds, tool._models_in(step.rows)), time_limit(env, seconds):
        analysis = tool._select(step.rows, context, MAX_RECORDS)
    selection = analysis.selection
    if selection.is_cut:
        raise ToolError(f"The SQL gives more than {MAX_RECORDS} rows, which is the most that one proposal changes.")
    if not selection.rows:
        raise PlainError(env._("The calculation gives no rows, so there is nothing to change."))
    if len(set(selection.columns)) < len(selection.columns):
        raise ToolError("Two columns have the same name. Name each after its field, with AS.")
    if ("id" in selection.columns) == (step.op == "create"):
        raise ToolError("Select a column id to pick existing records, and none to create.")
    if step.op != "create":
        _check_ids(analysis, step.model)
    fields = gate.fields_of(step.model)
    lists = {name for name in selection.columns if name in fields and fields[name].type in TO_MANY}
    rows = []
    for row in selection.rows:
        values = {name: _plain(value, name in lists) for name, value in zip(selection.columns, row, strict=True)}
        # A new record keeps its default where the row has nothing.
        rows.append({name: value for name, value in values.items() if value is not None or step.op != "create"})
    sources = [sheet.source for sheet in analysis.sheets.values()]
    cautions = [caution for source in sources for caution in source.get("cautions", ())]
    return rows, cautions + [caution for table in analysis.tables.values() for caution in table.rows.remarks.cautions]


def _check_ids(analysis: Any, model: str) -> None:
    """The id of a product's template is also the id of some other product."""
    selection = analysis.selection
    position = selection.columns.index("id")
    for origin in analysis.statement.meanings(selection.columns)[position].origins:
        if table := analysis.tables.get(origin.table):
            column = table.loader.columns.get(origin.column)
            found = column.path.field.relation if column and origin.column != "id" else table.rows.model.name
            if found != model:
                raise ToolError(f"The column id holds ids of {found or origin.column}, not of {model}.")
    ids = [row[position] for row in selection.rows]
    if not all(type(id_) is int for id_ in ids) or len(set(ids)) < len(ids):
        raise ToolError("Each row needs an id of its own. A join may have repeated a record, or found none.")


def _plain(value: Any, is_list: bool) -> Any:
    if isinstance(value, float):
        return round(value, DECIMALS)
    if is_list and isinstance(value, str):
        with suppress(ValueError):  # an analysis holds a list as JSON, and anything else is one name
            return json.loads(value) if value.startswith("[") else value
    return value
