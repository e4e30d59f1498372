"""A model's SELECT, made ready for a workspace."""

from datetime import datetime

from sqlglot import exp

from ...flow import ToolError
from . import dates
from .meaning import Meaning, Origin
from .reading import ADDING, Reader, Scope
from .syntax import call, parse, write

IDS = "sam_ids"
_AGGREGATES = (*ADDING, "count", "group_concat", "string_agg")
_TOO_DEEP = "The SQL is nested too deeply."


class Statement:
    def __init__(self, sql: str, now: datetime) -> None:
        try:
            self._tree = parse(sql)
        except RecursionError:
            raise ToolError(_TOO_DEEP) from None
        if foreign := self._tree.find(exp.Interval, exp.Extract):
            raise ToolError(f"SQLite has no {foreign.key.upper()}. {dates.HELP}")
        self._now = now
        self._names = {identifier.name.lower() for identifier in self._tree.find_all(exp.Identifier)}
        self._has_star = any(not isinstance(star.parent, exp.Anonymous) for star in self._tree.find_all(exp.Star))
        self.traced: str | None = None  # the table whose ids a last, added column gives for each row
        self.order: list[tuple[str, bool]] = []  # its columns that the rows are sorted by, and whether they descend

    @property
    def lists_all_rows(self) -> bool:
        """Whether the result is all the rows that pass a test, so that their number is a count and no mere size."""
        select = self._tree
        if not isinstance(select, exp.Select) or select.find(exp.Limit, exp.Union):
            return False
        if select.args.get("group"):
            return bool(select.args.get("having"))
        is_chosen = select.args.get("where") or select.args.get("distinct")
        return bool(is_chosen) and not any(map(_is_aggregate, select.expressions))

    @property
    def only_group(self) -> Origin | None:
        """The column that the result has one row for each value of."""
        select = self._tree
        if not isinstance(select, exp.Select) or not select.args.get("group") or select.find(exp.Limit):
            return None
        keys = [meaning for _name, meaning in self.outputs if not meaning.kind and meaning.origins]
        if len(select.args["group"].expressions) > 1 or len(keys) != 1 or len(keys[0].origins) > 1:
            return None
        return next(iter(keys[0].origins))

    def names(self, column: str) -> bool:
        return column.lower() in self._names

    def may_read(self, column: str) -> bool:
        return self._has_star or self.names(column)

    def bind(self, tables: dict[str, dict[str, Meaning]]) -> None:
        self.reading = Reader(tables, self._now)
        try:
            self._name_outputs()
            self.outputs = self.reading.query(self._tree, Scope())
        except RecursionError:
            raise ToolError(_TOO_DEEP) from None

    def meanings(self, columns: list[str]) -> list[Meaning]:
        """Of the result's columns. A join with USING has fewer than its star stands for."""
        if len(columns) == len(self.outputs):
            return [meaning for _name, meaning in self.outputs]
        by_name = dict(reversed(self.outputs))
        return [by_name.get(name.lower(), Meaning()) for name in columns]

    def trace(self, tables: set[str]) -> None:
        """Asks for the records behind each row of the result, if it comes straight from one of these tables."""
        select = self._tree
        source = select.args.get("from_") and select.args["from_"].this
        if not isinstance(select, exp.Select) or not isinstance(source, exp.Table) or select.args.get("distinct"):
            return
        names = {name.lower(): name for name in tables}
        if source.name.lower() not in names.keys() - {clause.alias.lower() for clause in select.ctes}:
            return
        is_grouped = select.args.get("group") or any(map(_is_aggregate, select.expressions))
        if is_grouped and not any(map(select.args.get, ("where", "having", "joins", "limit", "offset"))):
            return  # all the table's rows are behind it
        self.traced = names[source.name.lower()]
        own_id = exp.column("id", source.alias_or_name, quoted=True)
        select.append("expressions", call(IDS, own_id) if is_grouped else own_id)
        for term in select.args["order"].expressions if select.args.get("order") and not is_grouped else ():
            key = _output_for(term.this, select)
            if not isinstance(key, exp.Column) or key.table not in ("", source.alias_or_name):
                break
            self.order.append((key.name, bool(term.args.get("desc"))))

    def sql(self) -> str:
        try:
            return write(self._tree)
        except RecursionError:
            raise ToolError(_TOO_DEEP) from None

    def _name_outputs(self) -> None:
        """SQLite names a column after its expression, which is about to be rewritten."""
        select = self._tree
        while isinstance(select, exp.SetOperation | exp.Subquery):
            select = select.this
        for output in list(select.expressions) if isinstance(select, exp.Select) else ():
            if not isinstance(output, exp.Alias | exp.Column | exp.Star):
                name = exp.to_identifier(write(output), quoted=True)
                output.replace(exp.Alias(this=output.copy(), alias=name))


def _output_for(key: exp.Expr, select: exp.Select) -> exp.Expr:
    """ORDER BY may name an output by its alias or by its place."""
    for place, output in enumerate(select.expressions, 1):
        is_named = isinstance(key, exp.Column) and not key.table and key.name.lower() == output.alias.lower()
        if is_named or (isinstance(key, exp.Literal) and key.name == str(place)):
            return output.unalias()
    return key


def _is_aggregate(output: exp.Expr) -> bool:
    for node in output.walk(prune=lambda node: isinstance(node, exp.Query)):
        name = node.name.lower() if isinstance(node, exp.Anonymous) else ""
        if name in _AGGREGATES or (name in ("min", "max") and len(node.expressions) == 1):
            whole = node.parent if isinstance(node.parent, exp.Filter) else node
            if not (isinstance(whole.parent, exp.Window) and whole.arg_key == "this"):
                return True
    return False
