"""A first query for a small model with no training in tools, which otherwise invents figures or field names."""

from ..flow import Json
from ..guided import one_of, record, string, up_to
from ..llm.types import Opening
from ..schema import NUMERIC, TEMPORAL, FieldInfo
from .syntax import TERM_KEYS

AGGREGATE, SEARCH = "odoo_aggregate", "odoo_search"
COMPARISONS = (
    (NUMERIC, (">", "<"), {"type": "number"}),
    (TEMPORAL, ("<", ">="), string(20)),
    (("char", "many2one"), ("ilike",), string(40)),
    (("boolean",), ("=",), {"type": "boolean"}),
)


def opening_query(model: str, fields: list[FieldInfo]) -> Opening | None:
    """Only simple queries on ``model`` can be written, with these fields and their real selection keys."""
    fields = [field for field in fields if field.stored and field.searchable and field.sortable and field.groupable]
    if not fields:
        return None
    numbers, dates = _names(fields, NUMERIC), _names(fields, TEMPORAL)
    aggregate = {
        "group_by": _some(1, _names(fields, ("many2one", "selection")) + dates),
        "measures": _some(1, ["__count", *(f"{name}:{how}" for name in numbers for how in ("sum", "avg"))]),
    }
    search = {
        "order": one_of("", *(f"{name} {way}" for name in numbers + dates for way in ("desc", "asc"))),
        "fields": _some(3, [field.name for field in fields]),
    }
    # The filter comes last: asked for it first, the model makes one up.
    shapes = {
        tool: record({"model": one_of(model), **keys, "domain": _domain(fields)})
        for tool, keys in ((AGGREGATE, aggregate), (SEARCH, search))
    }
    return Opening(shapes, _examples(model, fields))


def _names(fields: list[FieldInfo], types: tuple[str, ...]) -> list[str]:
    return [field.name for field in fields if field.type in types]


def _some(limit: int, names: list[str]) -> Json:
    return up_to(limit, one_of(*names)) if names else {"const": []}


def _domain(fields: list[FieldInfo]) -> Json:
    terms = [_term(one_of(f.name), one_of("=", "!="), one_of(*f.selection)) for f in fields if f.selection]
    for types, operators, value in COMPARISONS:
        if names := _names(fields, types):
            terms.append(_term(one_of(*names), one_of(*operators), value))
    return up_to(2, {"anyOf": terms}) if terms else {"const": []}


def _term(*parts: Json) -> Json:
    """An object, since not every server takes a schema for a tuple."""
    return record(dict(zip(TERM_KEYS, parts, strict=True)))


def _examples(model: str, fields: list[FieldInfo]) -> dict[str, Json]:
    """On the screen's own fields, since the model copies from its examples."""

    def aggregate(**keys: list) -> Json:
        defaults = {"model": model, "group_by": [], "measures": ["__count"], "domain": []}
        return {"tool": AGGREGATE, "arguments": defaults | keys}

    def search(**keys: object) -> Json:
        return {"tool": SEARCH, "arguments": {"model": model, "order": "", "fields": [], "domain": []} | keys}

    examples = {"How many are there?": aggregate(), "List them": search()}
    if link := next((field for field in fields if field.type == "many2one"), None):
        examples[f"How many for each {link.label}?"] = aggregate(group_by=[link.name])
    if choice := next((field for field in fields if field.selection), None):
        key, label = list(choice.selection.items())[-1]
        examples[f"How many are {label}?"] = aggregate(domain=[{"field": choice.name, "operator": "=", "value": key}])
    if amount := next((field for field in fields if field.type in ("monetary", "float")), None):
        examples[f"What is the sum of {amount.label}?"] = aggregate(measures=[f"{amount.name}:sum"])
        examples[f"Which has the highest {amount.label}?"] = search(order=f"{amount.name} desc", fields=[amount.name])
    return examples
