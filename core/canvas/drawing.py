"""What the editor draws: the graph, and the parameter form of one node."""

from typing import Any

from ..flow import Json
from ..text import storable
from .describe import plain
from .filters import COMPARISONS, UNARY
from .issues import Facts, Survey, facts_of
from .node_settings import settings_of
from .node_type import BASE, STICKY_NOTE, NodeType, as_list
from .placement import size_of
from .ports import Port, Side, type_label
from .values import FIELD_TYPES, is_open_choice, is_repeated
from .visibility import Scope
from .workflow import parameters_of, version_of

CONDITION = {"leftValue": "", "rightValue": "", "operator": {"type": "string", "operation": "equals"}}
EXTRAS: dict[str, Json] = {
    "filter": {"comparisons": COMPARISONS, "unary": UNARY, "blank": CONDITION},
    "assignmentCollection": {"fieldTypes": FIELD_TYPES, "blank": {"name": "", "value": ""}},
}


def draw_nodes(survey: Survey) -> list[Json]:
    linked: dict[tuple[str, bool], set[tuple[str, int]]] = {}
    for link in survey.links:
        linked.setdefault((link.from_node, True), set()).add((link.type, link.from_output))
        linked.setdefault((link.to_node, False), set()).add((link.type, link.to_input))
    drawn = []
    for node in survey.workflow.nodes:
        facts = survey.facts[node["name"]]
        inputs = _ports(facts.inputs, linked.get((node["name"], False), set()))
        outputs = _ports(facts.outputs, linked.get((node["name"], True), set()))
        drawn.append(_node(node, facts) | {"inputs": inputs, "outputs": outputs})
    return drawn


def _node(node: Json, facts: Facts) -> Json:
    return {
        "name": node["name"],
        "type": node["type"],
        "position": node.get("position") or [0, 0],
        "size": size_of(node, facts),
        "action": facts.action,
        "isTrigger": facts.is_trigger,
        "disabled": bool(node.get("disabled")),
        "note": storable(parameters_of(node).get("content", "")) if node["type"] == STICKY_NOTE else None,
    }


def _ports(side: Side, linked: set[tuple[str, int]]) -> list[Json]:
    """Ports that links use are drawn even if the catalogue does not know them."""
    known = side.numbered() if side.exact or side.ports or linked else [(0, Port())]
    missing = linked - {(port.type, index) for index, port in known}
    ports = [*known, *((index, Port(kind, type_label(kind))) for kind, index in sorted(missing))]
    return [{"type": port.type, "index": index, "label": port.label} for index, port in ports]


def draw_form(node: Json, node_type: NodeType | None) -> Json:
    """Without a description there are no fields, and the editor offers the parameters as JSON."""
    fields = None
    if node_type:
        fields = _fields(Scope.of(node_type, node).as_run(), [])
        if node_type.id == f"{BASE}.switch":
            _offer_outputs(fields, facts_of(node, lambda _id: node_type).outputs)
    return {
        "name": node["name"],
        "type": node["type"],
        "version": version_of(node),
        "settings": settings_of(node),
        "parameters": parameters_of(node),
        "fields": fields,
    }


def _offer_outputs(fields: list[Json], outputs: Side) -> None:
    """The choices for a Switch's fallback are its own rules, which n8n lists in code. The editor words the others."""
    rules = [[index, port.label] for index, port in enumerate(outputs.ports) if port.source]
    for field in fields:
        if field["path"][-1] == "fallbackOutput" and field["open"]:
            others = ["none", "extra"] if len(field["path"]) > 1 else [-1]
            field |= {"open": False, "options": [*([value, None] for value in others), *rules]}
        _offer_outputs(field.get("fields", []), outputs)


def _fields(scope: Scope, path: list[Any]) -> list[Json]:
    shown = (prop for prop in scope.visible() if prop["type"] != "hidden")
    return [_field(scope, prop, scope.values.get(prop["name"]), [*path, prop["name"]]) for prop in shown]


def _field(scope: Scope, prop: Json, value: Any, path: list[Any]) -> Json:
    settings = prop.get("typeOptions", {})
    field = {
        "path": path,
        "label": prop.get("displayName", prop["name"]),
        "help": plain(prop.get("description")),
        "type": "raw" if is_repeated(prop) and prop["type"] != "fixedCollection" else prop["type"],
        "value": value,
        "default": prop.get("default"),
        "required": bool(prop.get("required")),
        "placeholder": prop.get("placeholder", ""),
        "fixed": bool(prop.get("noDataExpression")),
        "password": bool(settings.get("password")),
        "rows": 8 if settings.get("editor") or prop["type"] == "json" else settings.get("rows", 1),
        "modes": [[mode["name"], mode.get("displayName", mode["name"])] for mode in prop.get("modes", ())],
    }
    given = value if isinstance(value, dict) else {}
    if field["type"] == "collection":
        return field | _collection(scope.enter(prop.get("options", []), given), given, path)
    if field["type"] == "fixedCollection":
        return field | {"groups": [_group(scope, prop, group, given, path) for group in prop.get("options", ())]}
    options = [[option.get("value"), option.get("name")] for option in prop.get("options", ())]
    return field | {"options": options, "open": is_open_choice(prop)} | EXTRAS.get(prop["type"], {})


def _collection(scope: Scope, given: Json, path: list[Any]) -> Json:
    fields = _fields(scope, path)
    unused = [
        {key: field[key] for key in ("path", "label", "default")} for field in fields if field["path"][-1] not in given
    ]
    return {"fields": [field for field in fields if field["path"][-1] in given], "unused": unused}


def _group(scope: Scope, prop: Json, group: Json, given: Json, path: list[Any]) -> Json:
    path, many = [*path, group["name"]], is_repeated(prop)
    rows = [
        {"path": at, "fields": _fields(scope.enter(group.get("values", []), row), at)}
        for index, row in enumerate(as_list(given.get(group["name"], [])))
        if isinstance(row, dict) and (at := [*path, index] if many else path)
    ]
    # A new rule starts with one condition, as one with none would take every item.
    filters = [member["name"] for member in group.get("values", []) if member["type"] == "filter"]
    blank = {name: {"conditions": [CONDITION]} for name in filters}
    return {"path": path, "label": group.get("displayName", group["name"]), "many": many, "rows": rows, "blank": blank}
