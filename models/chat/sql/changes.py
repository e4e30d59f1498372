"""From a model's UPDATE or INSERT to a proposal. Nothing is mended: the preview shows just what the model wrote."""

from sqlglot import exp

from odoo.fields import Domain

from ....core.chat.sql import statement
from ....core.chat.sql.table import ME
from ....core.flow import Json, ToolError
from ...location.records.domains import to_list
from .calls import Call
from .conditions import Conditions, NeedsAnalysis

TOOL = "odoo_change"


def change_call(conditions: Conditions, tree: exp.Expr) -> Call:
    """With ticked rows, those are meant."""
    screen = conditions.mentions.columns.screen
    step: Json = {
        "model": screen.model,
        "scope": "selection" if screen.selected_ids or screen.all_selected else "screen",
    }
    if not isinstance(tree, exp.Update):
        return Call(TOOL, {"steps": [step | {"op": "note", "values": {"body": _note(tree)}}]})
    tree = statement.bind(tree, conditions.table)
    try:
        domain = Domain.AND(map(conditions.domain, statement.conjuncts(tree)))
        return Call(
            TOOL, {"steps": [step | {"op": "update", "domain": to_list(domain), "values": _values(tree, conditions)}]}
        )
    except NeedsAnalysis:
        raise ToolError("use only plain columns and values") from None


def _values(tree: exp.Expr, conditions: Conditions) -> Json:
    values: Json = {}
    for assignment in tree.expressions:
        if not isinstance(assignment, exp.EQ):
            raise ToolError("write SET column = value")
        column, value = conditions.subject(assignment.this), conditions.value(assignment.expression)
        if len(column.path.steps) > 1 or column.domain is not None:
            raise ToolError(f"{column.name} cannot be set")
        if value == ME and column.field.relation == "res.users":
            value = conditions.env.uid
        elif type(value) in (int, float) and not column.is_number and not column.is_flag:
            value = assignment.expression.sql()
        value = next((key for key, label in column.choices.items() if label == value), value)
        values[column.path.name] = False if value is None else [value] if column.is_list else value
    return values


def _note(tree: exp.Expr) -> str:
    target = tree.find(exp.Table)
    texts = [literal.name for literal in tree.find_all(exp.Literal) if literal.is_string]
    if not isinstance(tree, exp.Insert) or not target or target.name.lower() != "notes" or not texts:
        raise ToolError("only a column can be set, or a note added")
    return max(texts, key=len)
