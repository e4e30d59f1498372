"""From a model's UPDATE or INSERT to a proposal. No meaning is mended: the preview shows what the model wrote."""

from sqlglot import exp

from ....core.chat.sql import statement
from ....core.chat.sql.question import keys
from ....core.chat.sql.table import ME
from ....core.flow import Json, ToolError
from .calls import Call, Rows
from .conditions import Conditions, NeedsAnalysis
from .mentions import Mentions

TOOL = "odoo_change"


def change_call(conditions: Conditions, tree: exp.Expr) -> Call:
    """With ticked rows, those are meant."""
    screen = conditions.mentions.columns.screen
    source = "ticked" if screen.selected_ids or screen.all_selected else "t"
    if source == "ticked" and (where := tree.args.get("where")):
        others = [test for test in statement.conjuncts(tree) if not _is_among_ticked(test)]
        where.replace(exp.Where(this=exp.and_(*others)) if others else None)
    if _leaves_out(conditions.mentions, tree.sql()) or tree.find(exp.Limit, exp.From, exp.Select, exp.Join):
        raise ToolError("this may change other rows than were asked for")
    try:
        if isinstance(tree, exp.Update):
            step = {"op": "update", "values": _values(statement.bind(tree, conditions.table), conditions)}
        else:
            step = {"op": "note", "values": {"body": _note(tree)}}
        terms = [conditions.domain(node) for node in statement.conjuncts(tree)]
    except NeedsAnalysis:
        raise ToolError("use only plain columns and values") from None
    return Call(TOOL, {"steps": [Rows(conditions, []).arguments(source, terms) | step]})


def _is_among_ticked(test: exp.Expr) -> bool:
    """Such as "id IN (SELECT id FROM ticked)", which holds for every ticked row."""
    if not isinstance(test, exp.In) or not isinstance(test.this, exp.Column):
        return False
    rows = test.args.get("field") or test.args.get("query")
    all_ticked = ("ticked", "(select * from ticked)", f"(select {test.this.name.lower()} from ticked)")
    return rows is not None and rows.sql().lower() in all_ticked


def _leaves_out(mentions: Mentions, sql: str) -> bool:
    """Whether the question has a name that the statement has neither as a condition nor as a value."""
    names = [one for one in mentions.found if one.is_firm and one.value]
    written = set(keys(sql))
    used = {
        one.span
        for one in names
        for text in (one.value, mentions.question.quote(one.span))
        if set(keys(text)) <= written
    }
    return mentions.question.is_cut or mentions.has_unknown_term or any(one.span not in used for one in names)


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
