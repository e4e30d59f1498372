"""From a model's UPDATE or INSERT to a proposal. Nothing is mended: the preview shows just what the model wrote."""

from sqlglot import exp

from odoo.fields import Domain

from ....core.chat.sql.statement import conjuncts
from ....core.flow import Json, ToolError
from ...location.records.domains import to_list
from .calls import Call
from .conditions import Conditions
from .mentions import Mentions

TOOL = "odoo_change"
STATEMENTS = (exp.Update, exp.Insert, exp.Delete)


def change_call(mentions: Mentions, tree: exp.Expr) -> Call:
    """With ticked rows, those are meant."""
    screen, conditions = mentions.columns.screen, Conditions(mentions, exact=True)
    has_ticks = screen.selected_ids or screen.all_selected
    domain = Domain.AND(map(conditions.domain, conjuncts(tree)))
    step: Json = {"model": screen.model, "scope": "selection" if has_ticks else "screen", "domain": to_list(domain)}
    if isinstance(tree, exp.Update):
        step |= {"op": "update", "values": _values(tree, conditions)}
    else:
        step |= {"op": "note", "values": {"body": _note(tree)}}
    return Call(TOOL, {"steps": [step]})


def _values(tree: exp.Update, conditions: Conditions) -> Json:
    values: Json = {}
    for assignment in tree.expressions:
        if not isinstance(assignment, exp.EQ) or not isinstance(assignment.this, exp.Column):
            raise ToolError("write SET column = value")
        column = conditions.table.column(assignment.this.name)
        if column.lines or column in conditions.flags:
            raise ToolError(f"{column.name} cannot be set")
        value = conditions.value(assignment.expression)
        if isinstance(value, float) and not column.is_number:
            value = assignment.expression.sql()
        if isinstance(value, str) and column.field.type == "many2many":
            values[column.path] = [value]
        else:
            values[column.path] = False if value is None else value
    return values


def _note(tree: exp.Expr) -> str:
    target = tree.find(exp.Table)
    texts = [literal.name for literal in tree.find_all(exp.Literal) if literal.is_string]
    if not isinstance(tree, exp.Insert) or not target or target.name.lower() != "notes" or not texts:
        raise ToolError("only a column can be set, or a note added")
    return max(texts, key=len)
