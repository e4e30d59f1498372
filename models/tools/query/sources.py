"""A query in plain words, with the action that opens its rows. The model has no say in either."""

from collections.abc import Sequence
from typing import Any

from odoo import fields
from odoo.api import Environment
from odoo.fields import Domain
from odoo.tools import format_date, get_lang

from ....core.flow import Json, ToolError
from ....core.location.screen import Screen
from ....core.parts import Source
from ....core.paths import Path, comodel, resolve
from ....core.schema import TEMPORAL, FieldInfo, ModelInfo
from ....core.text import shorten
from ....core.tools.grouping import CONVERTED_SUM, COUNT, Term
from ...location.records.access import Access
from ...location.records.domains import LIKE, NESTING, children, parse_domain, to_list
from .facets import MAX_LABEL_LENGTH, facets_of, has_facets
from .groups import Groups
from .phrases import moment_text, quoted
from .rows import Rows

MAX_NAMED_VALUES = 4


def query_source(rows: Rows, total: int, groups: Sequence[Term] = ()) -> Source:
    env = rows.records.env
    parts = [_subject(rows)]
    wording = Wording(rows.access, rows.model)
    for term in rows.terms:
        meaning = wording.domain(term.domain, outermost=True)
        name = quoted(env, term.meaning.name)
        parts.append(f"{name} ({meaning})" if meaning else name)
    if conditions := wording.domain(rows.asked, outermost=True):
        parts.append(env._("where %s", conditions))
    parts += rows.stock.words
    if rows.with_archived:
        parts.append(env._("archived ones included"))
    if groups:
        parts.append(env._("by %s", ", ".join(term.path.label for term in groups)))
    result = source(env, ", ".join(filter(None, parts)), rows.model.name, rows.domain, total, rows.context)
    if rows.remarks.cautions:
        result["cautions"] = rows.remarks.cautions
    if has_facets(rows):
        result["facets"] = facets_of(rows, lambda domain: wording.domain(domain, outermost=True))
        result["keeps_facets"] = rows.scope != "all"
    return result


def grouped_source(query: Groups, total: int, groups: list[Json]) -> Source:
    """It opens as a graph or a pivot only if those would show the answer's figures, and else as the rows in groups."""
    result = query_source(query.rows, total, query.asked)
    # Odoo's views take neither paths nor computed fields.
    if not query.asked or not all(map(_is_plain, query.asked)):
        return result
    specs = [term.spec for term in query.asked]
    has_one_currency = all(len({str(group[name]) for group in groups}) < 2 for name in query.currencies)
    if query.values.differ_from_odoo or not has_one_currency or not all(map(_is_odoos_measure, query.measures)):
        result["context"] = result["context"] | {"group_by": specs}
        return result
    names = [term.path.name for term in query.measures]
    chart = {"graph_groupbys": specs, "graph_measure": (names or [COUNT])[0], "graph_mode": "bar"}
    chart |= {"pivot_row_groupby": specs, "pivot_column_groupby": [], "pivot_measures": [*names, COUNT]}
    if query.order and query.order[0][0] == len(query.keys):  # by the graph's own measure
        chart["graph_order"] = "DESC" if query.order[0][1] else "ASC"
    result["context"] = result["context"] | chart
    result["view"] = "graph" if len(specs) == 1 and len(names) < 2 else "pivot"
    return result


def narrowed(
    env: Environment, whole: Source, shown: Domain, count: int, total: int, order: Sequence[tuple[Path, bool]] = ()
) -> Source:
    """The source of a ranking: the ``count`` rows behind what was shown, in its order."""
    result = whole.copy()
    result["whole"] = {"label": whole["label"], "domain": whole["domain"]}
    result["domain"] = to_list(Domain(whole["domain"], internal=True) & shown)
    result["label"] = env._("%(what)s: %(count)s of %(total)s rows", what=whole["name"], count=count, total=total)
    if "facets" in whole:
        result["facets"] = [*whole["facets"], {"label": env._("Top of the ranking"), "domain": to_list(shown)}]
    return in_order(result, order)


def in_order(result: Source, order: Sequence[tuple[Path, bool]]) -> Source:
    if order and all(len(path.steps) == 1 and path.field.sortable for path, _down in order):
        result["order"] = [{"name": path.name, "asc": not down} for path, down in order]
    return result


def _is_plain(term: Term) -> bool:
    return len(term.path.steps) == 1 and term.path.field.groupable


def _is_odoos_measure(term: Term) -> bool:
    """Odoo's views compute a field in one way only, and a share as a fraction."""
    field = term.path.field
    function = {"many2one": "count_distinct"}.get(field.type, field.aggregator)
    is_same = function == ("sum" if term.suffix == CONVERTED_SUM else term.suffix)
    return is_same and _is_plain(term) and not field.is_fraction and not field.hint.includes_children


def source(env: Environment, subject: str, model: str, domain: list, total: int, context: Json) -> Source:
    subject = shorten(subject, MAX_LABEL_LENGTH)
    label = env._("%s: 1 row", subject) if total == 1 else env._("%(what)s: %(count)s rows", what=subject, count=total)
    return Source(type="source", label=label, name=subject, model=model, domain=domain, context=context, view="list")


def _subject(rows: Rows) -> str:
    env, screen = rows.records.env, rows.screen
    if rows.scope == "all" or not screen:
        return rows.model.label
    title = screen.title or rows.access.require(str(screen.model)).label
    if screen.record_id:
        place = rows.access.name_of(env[screen.model].browse(screen.record_id)) or title
    elif rows.scope == "selection":
        place = env._("%s, ticked", title)
    elif screen.is_saved:
        place = _with_filter(rows.access, screen, title)
    else:
        place = env._("%s on screen", title)
    if not rows.lines and not rows.link:
        return place
    return env._("%(lines)s of %(rows)s", lines=(rows.lines or rows.model).label, rows=place)


def _with_filter(access: Access, screen: Screen, title: str) -> str:
    """A pinned answer is read away from its screen, whose search bar would have shown the filter."""
    try:
        wording = Wording(access, access.require(str(screen.model)))
        conditions = wording.domain(parse_domain(screen.search_domain), outermost=True)
    except (ToolError, ValueError):  # a view's filter is not checked as a query's is
        conditions = "…"
    return f"{title} ({shorten(conditions, MAX_LABEL_LENGTH // 2)})" if conditions else title


class Wording:
    """A checked domain on ``model``, in the user's language."""

    def __init__(self, access: Access, model: ModelInfo) -> None:
        self.access = access
        self.model = model
        self.env = access.env
        self._worded: dict[str, str] = {}  # a source and its facets name the same records, and each name is a query

    def domain(self, domain: Any, outermost: bool = False) -> str:
        if hasattr(domain, "field_expr"):
            if (key := repr(domain)) not in self._worded:
                self._worded[key] = self._condition(resolve(self.access.schema, self.model, domain.field_expr), domain)
            return self._worded[key]
        parts = [self.domain(child) for child in children(domain)]
        if not parts:
            return ""
        if domain.OPERATOR == "!":
            return self.env._("not (%s)", parts[0])
        if domain.OPERATOR == "|":
            return f"({self._either(parts)})"
        return ", ".join(parts) if outermost else f"({', '.join(parts)})"

    def _either(self, choices: list[str]) -> str:
        text = choices[0] if choices else ""
        for choice in choices[1:]:
            text = self.env._("%(first)s or %(second)s", first=text, second=choice)
        return text

    def _condition(self, path: Path, condition: Any) -> str:
        label, operator, value = path.label, condition.operator, condition.value
        if operator in NESTING:
            inner = Wording(self.access, comodel(self.access.schema, path.field))
            names = {"field": label, "conditions": inner.domain(Domain(value), outermost=True) or "…"}
            if operator.startswith("not"):
                return self.env._("%(field)s without (%(conditions)s)", **names)
            return self.env._("%(field)s with (%(conditions)s)", **names)
        if isinstance(value, bool) and path.field.type == "boolean":
            return self.env._("%s: yes", label) if value == (operator == "=") else self.env._("%s: no", label)
        if value is False:
            return self.env._("%s is not set", label) if operator == "=" else self.env._("%s is set", label)
        values = value if isinstance(value, list) else [value]
        shown = [self._value(path.field, item) for item in values[:MAX_NAMED_VALUES]]
        shown += ["…"] * (len(values) > MAX_NAMED_VALUES)
        return self._comparison(path, operator, self._either(shown))

    def _comparison(self, path: Path, operator: str, value: str) -> str:
        env, names = self.env, {"field": path.label, "value": value}
        if operator in ("=like", "=ilike"):
            return env._("%(field)s matches %(value)s", **names)
        if operator in LIKE and operator.startswith("not"):
            return env._("%(field)s does not contain %(value)s", **names)
        if operator in LIKE:
            return env._("%(field)s contains %(value)s", **names)
        clauses = {
            **dict.fromkeys(("=", "in"), env._("%(field)s is %(value)s", **names)),
            **dict.fromkeys(("!=", "not in"), env._("%(field)s is not %(value)s", **names)),
            "child_of": env._("%(field)s is or is under %(value)s", **names),
            "parent_of": env._("%(field)s is or is above %(value)s", **names),
        }
        if path.field.type in TEMPORAL:
            clauses |= {
                "<": env._("%(field)s before %(value)s", **names),
                "<=": env._("%(field)s up to %(value)s", **names),
                ">": env._("%(field)s after %(value)s", **names),
                ">=": env._("%(field)s from %(value)s", **names),
            }
        sign = {"<=": "≤", ">=": "≥"}.get(operator, operator)
        return clauses.get(operator) or f"{path.label} {sign} {value}"

    def _value(self, field: FieldInfo, value: Any) -> str:
        if value is False:
            return self.env._("empty")
        if field.type in TEMPORAL:
            return self._moment(value)
        if field.is_share:
            return self._decimal(f"{value * 100 if field.is_fraction else value:g}%")
        if field.relation and type(value) is int and self.access.schema(field.relation):
            found = self.env[field.relation].with_context(active_test=False).search([("id", "=", value)])
            return (found and self.access.name_of(found)) or f"#{value}"
        if label := field.selection.get(value):
            return label
        return quoted(self.env, value) if isinstance(value, str) else self._decimal(str(value))

    def _decimal(self, number: str) -> str:
        """Its digits stay as they were compared, neither rounded nor grouped."""
        return number.replace(".", get_lang(self.env).decimal_point)

    def _moment(self, value: str) -> str:
        if not value[:1].isdigit():  # a term's "today -30d" stays as it is
            return {"today": self.env._("today"), "now": self.env._("now")}.get(value, value)
        if " " in value:
            return moment_text(self.env, value)
        if value == str(fields.Date.context_today(self.env["base"])):
            return self.env._("today")
        return format_date(self.env, value)
