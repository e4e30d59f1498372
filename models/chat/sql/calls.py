"""From a model's SELECT to the call of a data tool, so that the tool's checks, limits and sources all apply."""

from typing import Any, NamedTuple

from sqlglot import exp

from odoo.fields import Domain

from ....core.chat.sql import statement
from ....core.chat.sql.table import SCOPES, Column
from ....core.flow import Json, ToolError
from ....core.tools.arguments import MAX_ROWS
from ....core.tools.grouping import COUNT
from ...location.records.domains import paths, to_list
from .conditions import Conditions, NeedsAnalysis

_CLAUSES = {"expressions", "from_", "where", "group", "order", "limit", "distinct"}
_BUCKETS = {"%Y": "year", "%Y-%m": "month", "%Y-%W": "week", "%Y-%m-%d": "day"}


class Call(NamedTuple):
    tool: str
    arguments: Json


class Rows:
    """The screen's rows, or their lines if the query needs a value of each."""

    def __init__(self, conditions: Conditions, used: list[Column]) -> None:
        self.columns, self.table, self.used = conditions.mentions.columns, conditions.table, used
        self.mentions = conditions.mentions
        self.on_lines = any(column.is_line for column in used)

    def path(self, column: Column) -> str:
        if not self.on_lines:
            return column.path.name
        if column.is_line:
            return column.field.name
        return self.columns.link_back if column is self.table.name else f"{self.columns.link_back}.{column.path.name}"

    def arguments(self, source: str, terms: list[Domain]) -> Json:
        model = self._line_model() if self.on_lines else self.columns.model.name
        return {"model": model, "scope": SCOPES[source], "domain": to_list(self._domain(source, terms))}

    def query(self, source: str, tests: list[Domain]) -> Json:
        """As ``arguments``, but the company's terms go by their names, which the source then gives."""
        measured = [term for column, term in self.mentions.measures.items() if column in self.used]
        if self.on_lines:
            return self.arguments(source, [*tests, *(term.domain for term in measured)])
        named = [term for term in self.mentions.terms if any(test is term.domain for test in tests)]
        rest = [test for test in tests if not any(test is term.domain for term in named)]
        names = [term.meaning.name for term in (*named, *measured)]
        return self.arguments(source, rest) | ({"terms": names} if names else {})

    def _line_model(self) -> str:
        return str(self.columns.model.fields[str(self.columns.lines)].relation)

    def _domain(self, source: str, terms: list[Domain]) -> Domain:
        lines = str(self.columns.lines)
        if not self.on_lines:
            # "Three chairs" is about one line, while "a chair and a lamp" is about two.
            of_lines = [term for term in terms if all(path.startswith(f"{lines}.") for path in paths(term))]
            products = [term for term in of_lines if set(paths(term)) == {f"{lines}.product_id"}]
            joint = [term for term in of_lines if term not in products]
            joint += products if joint and len(products) == 1 else []
            rest = Domain.AND(term for term in terms if term not in joint)
            return rest & Domain(lines, "any", self._on_lines(joint)) if joint else rest
        domain = self._on_lines(terms)
        if any(column.field.name == "product_id" for column in self.used) and "product_id" not in paths(domain):
            domain &= Domain("product_id", "!=", False)
        if SCOPES[source] == "all":
            domain &= self.columns.records._fields[lines].get_comodel_domain(self.columns.records)
        return domain

    def _on_lines(self, terms: list[Domain]) -> Domain:
        def moved(test: Any) -> Domain:
            first, _dot, rest = test.field_expr.partition(".")
            if first == self.columns.lines and rest:
                return Domain(rest, test.operator, test.value)
            return Domain(self.columns.link_back, "any", test)

        # Sections and notes are lines too, with no quantity and no amount.
        kinds = self.columns.access.require(self._line_model()).fields.get("display_type")
        texts = [key for key in kinds.selection if key.startswith("line_")] if kinds else []
        domain = Domain.AND(terms).map_conditions(moved)
        return domain & Domain("display_type", "not in", texts) if texts else domain


def plain_call(conditions: Conditions, select: exp.Expr, chart: str | None) -> Call:
    """A search or an aggregate, which take any number of rows. Raises NeedsAnalysis."""
    table, source = conditions.table, select.args.get("from_")
    has_more = any(select.args[key] for key in select.args.keys() - _CLAUSES)
    if not source or has_more or not statement.reads_table(select):
        raise NeedsAnalysis
    terms = [conditions.domain(node) for node in statement.conjuncts(select)]
    outputs = [output.unalias().unnest() for output in select.expressions]
    order = [(term.this.unnest(), bool(term.args.get("desc"))) for term in statement.terms_of(select, "order")]
    limit = select.args["limit"].expression if select.args.get("limit") else exp.Literal.number(MAX_ROWS)
    if not limit or not limit.is_int or int(limit.to_py()) < 1:
        raise NeedsAnalysis
    groups, size = statement.terms_of(select, "group"), min(int(limit.to_py()), MAX_ROWS)
    functions = [output for output in outputs if statement.is_aggregate(output)]
    if len(functions) == 1 and functions[0].name.lower() in ("min", "max") and not groups and not order:
        # The same figure, with the row that has it.
        extreme = functions[0].expressions[0]
        outputs = [extreme if output is functions[0] else output for output in outputs]
        order, size, functions = [(extreme, functions[0].name.lower() == "max")], 1, []
    if select.is_star:
        outputs = [exp.column(column.name) for column in table.main if not column.is_line]
    nodes = [*outputs, *groups, *(node for node, _descends in order)]
    used = [column for node in nodes for column in statement.columns_in(node, table)]
    tested = [column for node in statement.conjuncts(select) for column in statement.columns_in(node, table)]
    # On one record, only its lines are worth counting.
    rows = Rows(conditions, used or (tested if table.is_one_record else []))
    arguments = rows.query(source.this.name, terms) | {"limit": size}
    if order:
        specs = (f"{spec_of(rows, node, node in groups)} {'desc' if down else 'asc'}" for node, down in order)
        arguments["order"] = ", ".join(specs)
    links = [exp.column(column.name) for column in rows.used if column.field.type in ("many2one", "selection")]
    is_one = table.is_one_record and not rows.on_lines and SCOPES[source.this.name] == "screen"
    # "Which customers" wants each of them once.
    wants_each_once = select.args.get("distinct") or all(node in links for node in outputs)
    if wants_each_once and not (groups or order or is_one):
        groups = [output for output in outputs if output not in functions]
    elif select.args.get("distinct") and not functions and not is_one:
        raise NeedsAnalysis
    if groups or any(map(statement.is_aggregate, nodes)):
        measures = [node for node in nodes if node not in groups]
        if not all(map(statement.is_aggregate, measures)):
            raise NeedsAnalysis
        arguments["group_by"] = list(dict.fromkeys(spec_of(rows, node, is_group=True) for node in groups))
        arguments["measures"] = list(dict.fromkeys(spec_of(rows, node) for node in measures))
        return Call("odoo_aggregate", arguments | ({"chart": chart} if chart and groups else {}))
    if not all(isinstance(node, exp.Column) for node in nodes):
        raise NeedsAnalysis
    shown = [*rows.used, *(column for column in tested if not (column.is_line or column.is_flag or is_one))]
    arguments["fields"] = list(dict.fromkeys(map(rows.path, shown)))
    # One record's values are a sentence, not a table.
    return Call("odoo_search", arguments | {"show": not is_one})


def spec_of(rows: Rows, node: exp.Expr, is_group: bool = False) -> str:
    """As the tools write a field, a period of it, or a measure."""
    node = node.unnest()
    if isinstance(node, exp.Column) and node.name in rows.table.columns:
        column = rows.table.columns[node.name]
        if column.is_list and isinstance(node.parent, exp.Ordered):
            raise NeedsAnalysis
        return rows.path(column) + ":day" * (column.is_date and is_group)
    name, arguments = node.name.lower(), node.expressions
    if not isinstance(node, exp.Anonymous) or not arguments:
        raise NeedsAnalysis
    if name == "count" and (arguments[0].is_star or isinstance(arguments[0], exp.Literal)):
        return COUNT
    is_distinct = isinstance(arguments[-1], exp.Distinct) and len(arguments[-1].expressions) == 1
    subject = arguments[-1].expressions[0] if is_distinct else arguments[-1]
    if not isinstance(subject, exp.Column) or subject.is_star or (column := rows.table.columns[subject.name]).is_list:
        raise NeedsAnalysis
    if name == "strftime" and column.is_date and arguments[0].name in _BUCKETS:
        return f"{rows.path(column)}:{_BUCKETS[arguments[0].name]}"
    if name == "count" and column is rows.table.name and not rows.on_lines and not is_distinct:
        return COUNT
    if name in ("sum", "avg") and not column.is_number and not column.is_flag:
        raise ToolError(f"{column.name} is not a number")
    is_measure = name in ("sum", "avg", "min", "max") and (column.is_number or column.is_date) and not is_distinct
    if not (is_measure or name == "count") or len(arguments) > 1 or "." in rows.path(column):
        raise NeedsAnalysis
    return f"{rows.path(column)}:{name}{'_distinct' * is_distinct}"
