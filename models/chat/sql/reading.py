"""A query in plain words, in the user's language. The model has no part in them."""

from sqlglot import exp

from ....core.chat.sql import statement
from ....core.chat.sql.table import SCOPES
from ....core.tools.sql import syntax
from ...tools.query.phrases import quoted
from ...tools.query.sources import Wording
from .conditions import Conditions

_SIGNS: dict[type, str] = {exp.Add: "+", exp.Sub: "−", exp.Mul: "×", exp.Div: "÷", exp.EQ: "=", exp.NEQ: "≠"}
_SIGNS |= {exp.GT: ">", exp.GTE: "≥", exp.LT: "<", exp.LTE: "≤"}
_UNSAID = ("round", "coalesce", "ifnull", "nullif", "lower", "upper", "date", "julianday", "group_concat")


class Reading:
    def __init__(self, conditions: Conditions) -> None:
        self.conditions, self.table, self.env = conditions, conditions.table, conditions.env
        self.columns = columns = conditions.mentions.columns
        self.model = columns.access.require(columns.model.name)

    def query(self, select: exp.Expr) -> str:
        env = self.env
        if isinstance(select, exp.SetOperation):
            sign = {"union": "+", "except": "−", "intersect": "∩"}[select.key]
            return f"({self.query(select.left)}) {sign} ({self.query(select.right)})"
        if not isinstance(select, exp.Select):
            return self.term(select)
        groups = statement.terms_of(select, "group")
        shown = [output for output in select.expressions if output.unalias() not in groups]
        if groups and not shown:
            shown, groups = groups, []
        what = ", ".join(self.term(output) for output in shown if not output.is_star and output.name != "name")
        rows = self._rows(select)
        parts = [env._("%(values)s for %(rows)s", values=what, rows=rows) if what and rows else what or rows]
        if tests := statement.conjuncts(select):
            parts.append(env._("where %s", ", ".join(map(self.term, tests))))
        if groups:
            parts.append(env._("by %s", ", ".join(map(self.term, groups))))
        if having := select.args.get("having"):
            parts.append(env._("only those with %s", self.term(having.this)))
        for term in statement.terms_of(select, "order")[:1]:
            label = self.term(term.this)
            parts.append(env._("highest %s first", label) if term.args.get("desc") else env._("lowest %s first", label))
        if limit := select.args.get("limit"):
            parts.append(env._("top %s", self.term(limit.expression)))
        if offset := select.args.get("offset"):
            parts.append(env._("after skipping %s", self.term(offset.expression)))
        return ", ".join(parts)

    def _rows(self, select: exp.Select) -> str:
        screen, source = self.columns.screen, select.args.get("from_")
        if not source or source.this.name not in SCOPES or not isinstance(source.this, exp.Table):
            clauses = {clause.alias: clause.this for clause in select.root().find_all(exp.CTE)}
            inner = source and clauses.get(source.this.name, source.this)
            return "" if not inner or inner is select or inner.find(exp.Union) else f"({self.query(inner.unnest())})"
        title, scope = screen.title or self.model.label, SCOPES[source.this.name]
        if scope == "all":
            return self.env._("%s, ignoring the screen's filter", self.model.label)
        if screen.record_id:
            return self.columns.access.name_of(self.columns.records.browse(screen.record_id)) or title
        return self.env._("%s, ticked", title) if scope == "selection" else self.env._("%s on screen", title)

    def term(self, node: exp.Expr) -> str:
        env = self.env
        if isinstance(node, exp.Alias | exp.Cast):
            return self.term(node.this)
        if isinstance(node, exp.Paren):
            is_needed = isinstance(node.this, exp.Add | exp.Sub | exp.Or) or isinstance(node.parent, exp.Div)
            return ("({})" if is_needed else "{}").format(self.term(node.this))
        if isinstance(node, exp.Subquery | exp.Exists):
            return f"({self.query(node.this)})"
        if isinstance(node, exp.Column):
            column = self.table.columns.get(node.name)
            return column.label if column else node.name.replace("_", " ")
        if isinstance(node, exp.Anonymous):
            return self._function(node)
        if isinstance(node, exp.And | exp.Or):
            names = {"first": self.term(node.left), "second": self.term(node.right)}
            both, either = env._("%(first)s and %(second)s", **names), env._("%(first)s or %(second)s", **names)
            return both if node.key == "and" else either
        if isinstance(node, (*statement.TESTS, exp.Not)) and (words := self._condition(node)):
            return words
        if isinstance(node, exp.Not):
            return env._("not (%s)", self.term(node.this))
        if isinstance(node, exp.In) and node.args.get("query"):
            return env._("%(value)s is among %(rows)s", value=self.term(node.this), rows=self.term(node.args["query"]))
        if isinstance(node, exp.If):
            return env._("%(value)s if %(test)s", value=self.term(node.args["true"]), test=self.term(node.this))
        if isinstance(node, exp.Case):
            cases, default = list(map(self.term, node.args["ifs"])), node.args.get("default")
            if default and default.sql() not in ("0", "NULL"):
                cases.append(env._("otherwise %s", self.term(default)))
            return "; ".join(cases)
        if type(node) in _SIGNS:
            return f"{self.term(node.this)} {_SIGNS[type(node)]} {self.term(node.expression)}"
        return env._("today") if isinstance(node, exp.CurrentDate) or node.name == "now" else syntax.quote(node)

    def _condition(self, node: exp.Expr) -> str:
        if (domain := self.conditions.attempt(node)) is None:
            return ""
        flags = [column for column in statement.columns_in(node, self.table) if column.domain is not None]
        if not flags:
            return Wording(self.columns.access, self.model).domain(domain, outermost=True)
        if isinstance(node, exp.Not):
            return ""
        return quoted(self.env, flags[0].label) if domain == flags[0].domain else self.env._("not (%s)", flags[0].label)

    def _function(self, node: exp.Anonymous) -> str:
        env, name, arguments = self.env, node.name.lower(), node.expressions
        if name == "count" and (not arguments or arguments[0].is_star or arguments[0].name == "name"):
            shown = node.parent_select.expressions if node.parent_select else []
            lines = [one for output in shown for one in statement.columns_in(output, self.table) if one.is_line]
            return env._("Count of %s", lines[0].path.steps[0].label) if lines else env._("Count")
        if arguments and isinstance(arguments[0], exp.Distinct) and name == "count":
            return env._("Different values of %s", ", ".join(map(self.term, arguments[0].expressions)))
        if name in ("date", "julianday") and len(arguments) > 1:  # "today -7 days"
            return " ".join(one.name if one.is_string and one.name != "now" else self.term(one) for one in arguments)
        words = ", ".join(map(self.term, arguments[:1] if name in _UNSAID else arguments))
        if name in _UNSAID:
            return words
        if name == "strftime" and len(arguments) == 2:
            periods = {"%Y": env._("year"), "%Y-%m": env._("month"), "%m": env._("month"), "%Y-%W": env._("week")}
            return f"{self.term(arguments[1])} ({periods.get(arguments[0].name, arguments[0].name)})"
        is_test = bool(arguments) and isinstance(arguments[0].unnest(), (*statement.TESTS, exp.Connector))
        return {
            "count": env._("Count of %s", words),
            "sum": env._("Count where %s", words) if is_test else env._("Sum of %s", words),
            "avg": env._("Average %s", words),
            "min": env._("Lowest %s", words),
            "max": env._("Highest %s", words),
            "median": env._("Median %s", words),
        }.get(name, f"{name}({words})")
