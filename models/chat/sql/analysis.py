"""Any other SELECT runs as an analysis. Conditions on links and choices stay the ORM's, and mean what they do there."""

from sqlglot import exp

from ....core.chat.sql import statement
from ....core.chat.sql.table import EVERY, SCOPES, Column
from ....core.tools.sql import syntax
from .calls import Call, Rows
from .conditions import Conditions


def analysis_call(conditions: Conditions, tree: exp.Expr, headings: list[str]) -> Call:
    tree, table = tree.copy(), conditions.table
    sources = [source for source in tree.find_all(exp.Table) if source.name in SCOPES]
    loaded = []
    if len(sources) == 1 and (select := sources[0].parent_select) and statement.reads_table(select):
        # The database then loads only the rows that count.
        pairs = [(node, conditions.attempt(node)) for node in statement.conjuncts(select)]
        loaded = [domain for _node, domain in pairs if domain is not None]
        kept = [node for node, domain in pairs if domain is None]
        select.set("where", exp.Where(this=exp.and_(*kept)) if kept else None)
    marked = []
    for test in statement.tests_in(tree):
        columns = statement.columns_in(test, table)
        is_plain = all(column.is_number and not column.is_line for column in columns)
        if not is_plain and (domain := conditions.attempt(test)) is not None:
            if domain not in marked:
                marked.append(domain)
            own_id = exp.column("id", (test.find(exp.Column) or exp.column("id")).table or None)
            test.replace(exp.paren(own_id.isin(query=f"SELECT id FROM matching_{marked.index(domain)}")))
        for column in columns:  # a test that stays SQL meets the user's labels, and the model wrote English ones
            labels = {label: column.field.selection[key] for key, label in column.choices.items()}
            for literal in test.find_all(exp.Literal):
                literal.set("this", labels.get(literal.name, literal.name))
    for node in [node for node in tree.find_all(exp.Column) if _is_size(node, table.columns.get(node.name))]:
        if isinstance(node.parent, exp.Anonymous) and node.parent.name.lower() == "count":
            node.parent.set("this", "sum")
        node.replace(exp.column(f"{node.name}_size", node.table or None))
    if tree.is_star and statement.reads_table(tree):
        tree.set("expressions", [exp.column(column.name) for column in table.main if not column.is_line])
    elif isinstance(tree, exp.Select) and not tree.is_star:
        named = zip(tree.expressions, headings, strict=False)
        tree.set("expressions", [exp.alias_(one.unalias(), name, quoted=True) for one, name in named])
    names = {node.name for node in tree.find_all(exp.Column)}
    used = [column for column in table.columns.values() if {column.name, f"{column.name}_size"} & names]
    rows, tables = Rows(conditions, used), {}
    fields = list(dict.fromkeys(map(rows.path, used)))
    outputs = ["id", *(output for column in used for output in _outputs(rows, column, names))]
    clauses = []
    for name in dict.fromkeys(source.name for source in sources):
        tables[f"{name}_rows"] = rows.query(name, loaded) | {"fields": fields}
        clauses.append(f"{name} AS (SELECT {', '.join(outputs)} FROM {name}_rows)")
    widest = next((name for name in (EVERY, "t") if f"{name}_rows" in tables), "ticked")
    tables |= {f"matching_{number}": rows.query(widest, [*loaded, one]) for number, one in enumerate(marked)}
    sql = syntax.write(tree)
    sql = f"WITH {', '.join(clauses)}, {sql[5:]}" if sql.startswith("WITH ") else f"WITH {', '.join(clauses)} {sql}"
    return Call("odoo_analyze", {"tables": tables, "sql": sql})


def _is_size(node: exp.Column, column: Column | None) -> bool:
    """A list that is counted, ranked or calculated with stands for its length."""
    is_shown = isinstance(node.parent, exp.Select | exp.Alias | exp.Group)
    return bool(column and column.is_list and not is_shown and statement.reads_table(node))


def _outputs(rows: Rows, column: Column, names: set[str]) -> list[str]:
    loaded = rows.path(column).replace(".", "__")
    value = f"`{loaded}`"
    if column.is_list:
        value = f"(SELECT group_concat(value, ', ') FROM json_each(`{loaded}__name`))"
    elif column.field.relation or (rows.on_lines and column is rows.table.name):
        value = f"`{loaded}__name`"
    elif column.choices:
        pairs = (map(exp.convert, pair) for pair in column.field.selection.items())
        cases = (f"WHEN {key.sql()} THEN {label.sql()}" for key, label in pairs)
        value = f"CASE {value} {' '.join(cases)} END"
    outputs = {column.name: value, f"{column.name}_size": f"json_array_length(`{loaded}`)"}
    return [f"{sql} AS `{name}`" for name, sql in outputs.items() if name in names]
