"""A model's reply as a statement over the screen's table. Names are resolved here, and no meaning is changed."""

import logging
import re

import sqlglot
from sqlglot import exp

from ...flow import ToolError
from ...text import shorten
from ...tools.sql import syntax
from .question import keys
from .table import ME, SCOPES, Column, Table

# It warns of each statement that it only half understands, and those are refused here anyway.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

MAX_LENGTH = 2000
AGGREGATES = ("count", "sum", "total", "avg", "min", "max", "median", "stddev", "group_concat")
TESTS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Is, exp.Like, exp.In, exp.Between)
_QUERY = re.compile(r"\b(SELECT\s|WITH\s+\w+\s+AS\s*\()|^\W*(?i:select\s)")
_CHANGE = re.compile(r"^\W*(?:sql\s+)?(?=(UPDATE|INSERT|DELETE)\s)", re.IGNORECASE)
_VIEW = re.compile(r"^\W*(?:sql\s+)?CREATE\s+VIEW\s+\W?(\w+)", re.IGNORECASE)


def view_name(reply: str) -> str | None:
    """Of a reply that asks to steer the open view. ``parse`` gives its SELECT."""
    match = _VIEW.search(reply)
    return match[1].lower() if match else None


def is_change(reply: str) -> bool:
    return bool(_CHANGE.search(reply))


def parse(reply: str) -> exp.Expr:
    change = _CHANGE.search(reply)
    if not (start := change or _QUERY.search(reply)):
        raise ToolError("this is not SQL")
    sql = reply[start.end() if change else start.start() :].lstrip("`\n ").partition("```")[0][:MAX_LENGTH]
    try:
        return sqlglot.parse_one(sql, read="sqlite") if change else syntax.parse(sql.partition(";\n")[0])
    except Exception:  # noqa: BLE001 - on odd text sqlglot also raises Python's own errors
        raise ToolError("this is not valid SQL") from None


def bind(tree: exp.Expr, table: Table) -> exp.Expr:
    """Gives each table and column its exact name, and spells out what SQL lets one leave implied."""
    clauses = {clause.alias.lower() for clause in tree.find_all(exp.CTE)}
    for source in tree.find_all(exp.Table):
        if source.name.lower() in clauses | SCOPES.keys():
            source.set("this", exp.to_identifier(source.name.lower()))
        elif source.name and set(keys(source.name)) <= set(keys(table.title)):
            source.set("alias", source.args.get("alias") or exp.TableAlias(this=source.this))
            source.set("this", exp.to_identifier("t"))
        else:
            raise ToolError(f"there is no table {shorten(source.name, 40)}, only t")
    if clauses & SCOPES.keys():
        raise ToolError("give the WITH clause another name")
    for select in list(tree.find_all(exp.Select))[::-1]:
        _spell_out_aliases(select, table)
        for test in conjuncts(select):  # "total = MAX(total)"
            if isinstance(test.this, exp.Column) and is_aggregate(test.expression):
                test.set("expression", exp.select(test.expression).from_("t").subquery())
    for case in tree.find_all(exp.Case):  # "CASE status WHEN 'Done'" is a test too
        for branch in case.args["ifs"] if case.this else ():
            branch.set("this", case.this.eq(branch.this))
        case.set("this", None)
    aliases = {alias.alias.lower() for alias in tree.find_all(exp.Alias)}
    for node in list(tree.find_all(exp.Column)):
        if not node.is_star and (node.name.lower() not in aliases or reads_table(node)):
            _bind_column(node, table)
    for select in tree.find_all(exp.Select):
        _spell_out_groups(select, table)
    return tree


def with_counted_groups(tree: exp.Expr) -> exp.Expr | None:
    """For "SELECT * … GROUP BY", to which SQLite would give any one row of each group."""
    if not isinstance(tree, exp.Select) or not tree.is_star or not (groups := terms_of(tree, "group")):
        return None
    count = syntax.call("count", exp.Star())
    return tree.select(*(group.copy() for group in groups), count, append=False)


def _bind_column(node: exp.Column, table: Table) -> None:
    if node.name.lower() in (ME, "current_user") or (node.name.lower() == "id" and "id" not in table.columns):
        node.replace(exp.var(ME) if node.name.lower() != "id" else exp.column(table.name.name, node.table or None))
        return
    try:
        column = table.column(node.name)
    except ToolError:
        if not node.this.args.get("quoted") or not isinstance(node.parent, TESTS) or node.arg_key == "this":
            raise
        node.replace(exp.Literal.string(node.name))  # as SQLite reads a "text" that is no column
        return
    node.set("this", exp.to_identifier(column.name))
    is_condition = isinstance(node.parent, exp.Where | exp.Connector | exp.Not | exp.If) and node.arg_key != "true"
    if not isinstance(node.parent, TESTS) and (is_condition or column.domain is not None):
        is_set = exp.EQ(this=node.copy(), expression=exp.true())
        node.replace(exp.paren(is_set if column.is_flag else exp.not_(node.copy().is_(exp.null()))))


def _spell_out_aliases(select: exp.Select, table: Table) -> None:
    outputs = select.expressions
    aliases = {output.alias.lower(): output.this for output in outputs if isinstance(output, exp.Alias)}
    for clause in filter(None, map(select.args.get, ("where", "group", "having", "order"))):
        for node in list(clause.find_all(exp.Column, exp.Literal)):
            if node.parent_select is not select:
                continue
            is_term = isinstance(node.parent, exp.Group | exp.Ordered)
            if node.is_int and is_term and 0 < int(node.name) <= len(outputs):
                node.replace(outputs[int(node.name) - 1].unalias().copy())
            elif isinstance(node, exp.Column) and node.name.lower() in aliases:
                is_of_groups = clause.key in ("having", "order") and not is_aggregate(node.find_ancestor(exp.Anonymous))
                if is_of_groups or node.name.lower() not in table.columns:
                    node.replace(aliases[node.name.lower()].copy())


def _spell_out_groups(select: exp.Select, table: Table) -> None:
    """Beside a sum, SQLite takes a plain column from any row. And a figure for each group needs the group's name."""
    terms = [*select.expressions, *terms_of(select, "order")]
    nodes = [node for term in terms for node in term.walk(prune=lambda one: isinstance(one, exp.Query | exp.Window))]
    functions, groups = [node.name.lower() for node in nodes if is_aggregate(node)], terms_of(select, "group")
    shown = [output.unalias() for output in select.expressions]
    bare = [output for output in shown if isinstance(output, exp.Column) and output not in groups]
    if bare and (functions or groups) and functions not in (["min"], ["max"]) and reads_table(select):
        if groups and exp.column(table.name.name) not in groups:
            raise ToolError(f"{bare[0].name} is not in GROUP BY")
        select.group_by(*(column.copy() for column in bare), copy=False)
    elif functions and not groups and not bare and not select.args.get("offset"):
        select.set("order", None)  # one figure has no order and no top, so its reading must not claim them
        select.set("limit", None)
    if select.parent is None:
        select.set("expressions", [*(group.copy() for group in groups if group not in shown), *select.expressions])


def on_table(tree: exp.Expr, old: str, new: str) -> exp.Expr:
    return tree.transform(
        lambda node: exp.to_identifier(new) if node.key == "identifier" and node.name == old else node
    )


def terms_of(select: exp.Expr, clause: str) -> list[exp.Expr]:
    return list(select.args[clause].expressions) if select.args.get(clause) else []


def conjuncts(select: exp.Expr) -> list[exp.Expr]:
    if not (where := select.args.get("where")):
        return []
    condition = where.this.unnest()
    return list(condition.flatten()) if isinstance(condition, exp.And) else [condition]


def is_aggregate(node: exp.Expr | None) -> bool:
    if not isinstance(node, exp.Anonymous) or node.name.lower() not in AGGREGATES:
        return False
    return len(node.expressions) == 1 or node.name.lower() in ("count", "group_concat")


def reads_table(node: exp.Expr) -> bool:
    """Whether the node's SELECT reads the screen's rows, and not the result of another."""
    select = node if isinstance(node, exp.Select) else node.parent_select
    holders = [select.args.get("from_"), *(select.args.get("joins") or ())] if select else []
    sources = [holder and holder.this for holder in holders]
    return all(isinstance(source, exp.Table) and source.name in SCOPES for source in sources)


def columns_in(node: exp.Expr, table: Table) -> list[Column]:
    found = (table.columns.get(column.name) for column in node.find_all(exp.Column))
    return list(dict.fromkeys(filter(None, found)))


def tests_in(tree: exp.Expr) -> list[exp.Expr]:
    return list(tree.find_all(*TESTS, bfs=False))
