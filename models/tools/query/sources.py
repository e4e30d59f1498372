"""A query in plain words, with the action that opens its rows. The model has no say in either."""

from collections.abc import Sequence
from typing import Any

from ....core.domains import LIKE, NESTING, Group, Node
from ....core.flow import Json
from ....core.schema import TEMPORAL
from ....core.text import shorten
from ....core.tools.checking import Checked
from ....core.tools.grouping import COUNT, Term
from ...location.records.access import Access
from .rows import Rows

MAX_NAMED_VALUES = 4
MAX_LABEL_LENGTH = 400


def query_source(
    rows: Rows, location: Json, total: int, groups: Sequence[Term] = (), measures: Sequence[Term] = ()
) -> Json:
    env = rows.records.env
    parts = [_subject(rows, location), Wording(rows.access).node(rows.filter, outermost=True)]
    if rows.with_archived:
        parts.append(env._("archived ones included"))
    if groups:
        parts.append(env._("by %s", ", ".join(term.path.label for term in groups)))
    result = source(env, ", ".join(filter(None, parts)), rows.model.name, rows.domain, total, rows.context)
    # Odoo's charts take neither paths nor computed fields.
    if groups and all(len(term.path.steps) == 1 and term.path.field.groupable for term in [*groups, *measures]):
        specs, names = [term.spec for term in groups], [term.path.name for term in measures if term.suffix == "sum"]
        chart = {"graph_groupbys": specs, "graph_measure": (names or [COUNT])[0], "graph_mode": "bar"}
        chart |= {"pivot_row_groupby": specs, "pivot_column_groupby": [], "pivot_measures": [*names, COUNT]}
        result |= {"context": rows.context | chart, "view": "graph" if len(groups) == 1 and len(names) < 2 else "pivot"}
    return result


def source(env: Any, subject: str, model: str, domain: list, total: int, context: Json) -> Json:
    subject = shorten(subject, MAX_LABEL_LENGTH)
    label = env._("%s: 1 row", subject) if total == 1 else env._("%(what)s: %(count)s rows", what=subject, count=total)
    return {"label": label, "name": subject, "model": model, "domain": domain, "context": context, "view": "list"}


def _subject(rows: Rows, location: Json) -> str:
    env = rows.records.env
    if rows.scope == "all":
        return rows.model.label
    title = location["title"] or rows.model.label
    if location["record_id"]:
        return rows.access.name_of(rows.records.browse(location["record_id"])) or title
    return env._("%s, ticked", title) if rows.scope == "selection" else env._("%s on screen", title)


class Wording:
    def __init__(self, access: Access) -> None:
        self.access = access
        self.env = access.env

    def node(self, node: Node, outermost: bool = False) -> str:
        if not isinstance(node, Group):
            return self._condition(node) if isinstance(node, Checked) else ""
        parts = [text for child in node.children if (text := self.node(child))]
        if node.operator == "!":
            return self.env._("not (%s)", "".join(parts))
        text = (", " if node.operator == "&" else f" {self.env._('or')} ").join(parts)
        return text if len(parts) < 2 or (outermost and node.operator == "&") else f"({text})"

    def _condition(self, condition: Checked) -> str:
        label, operator, value = condition.resolved.label, condition.operator, condition.value
        if operator in NESTING:
            return f"{label} {self._verb(condition)} ({self.node(value, outermost=True) or '…'})"
        if isinstance(value, bool) and condition.resolved.field.type == "boolean":
            return self.env._("%s: yes", label) if value == (operator == "=") else self.env._("%s: no", label)
        if value is False:
            return self.env._("%s is not set", label) if operator == "=" else self.env._("%s is set", label)
        values = value if isinstance(value, list) else [value]
        names = [self._value(condition, item) for item in values[:MAX_NAMED_VALUES]]
        names += ["…"] * (len(values) > MAX_NAMED_VALUES)
        return f"{label} {self._verb(condition)} " + f" {self.env._('or')} ".join(names)

    def _verb(self, condition: Checked) -> str:
        env, operator = self.env, condition.operator
        if operator in LIKE:
            return env._("does not contain") if operator.startswith("not") else env._("contains")
        verbs = {
            **dict.fromkeys(("=", "in"), env._("is")),
            **dict.fromkeys(("!=", "not in"), env._("is not")),
            "child_of": env._("is or is under"),
            "parent_of": env._("is or is above"),
            "any": env._("with"),
            "not any": env._("without"),
        }
        if condition.resolved.field.type in TEMPORAL:
            verbs |= {"<": env._("before"), "<=": env._("up to"), ">": env._("after"), ">=": env._("from")}
        return verbs.get(operator) or {"<=": "≤", ">=": "≥"}.get(operator, operator)

    def _value(self, condition: Checked, value: Any) -> str:
        field = condition.resolved.field
        if value is False:
            return self.env._("empty")
        if field.type in TEMPORAL and isinstance(condition.asked, str):
            return self.env._("today") if condition.asked == "today" else value if len(value) == 10 else condition.asked
        if field.relation and type(value) is int and self.access.schema(field.relation):
            found = self.env[field.relation].with_context(active_test=False).search([("id", "=", value)])
            return (found and self.access.name_of(found)) or f"#{value}"
        return field.selection.get(value) or (f"“{value}”" if isinstance(value, str) else str(value))
