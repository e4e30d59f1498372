"""Checks parameter values against a node's description, and mends what has only one possible meaning."""

import json
import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .errors import N8nError, choices
from .filters import COMPARISONS, UNARY, right_type
from .locators import likely_mode, modes_of
from .mappers import is_mapper, with_schema
from .node_type import as_list
from .operations import N8N_NAMES
from .typed import NUMBER, as_boolean, as_moment, as_number, decoded, fits, typed
from .visibility import SELECTORS, Scope, is_expression, lookup
from .workflow import is_number

LOCATORS = ("resourceLocator", "workflowSelector", "agentSelector")
FIELD_TYPES = ("string", "number", "boolean", "array", "object", "binary")
SHAPES = {
    **dict.fromkeys(LOCATORS, '{"mode": one of the modes, "value": "…"}'),
    "filter": (
        '{"combinator": "and" or "or", "conditions": [{"leftValue": "={{ $json.x }}", "rightValue": 1, '
        '"operator": {"type": "number", "operation": "gt"}}]}'
    ),
    "assignmentCollection": '{"assignments": [{"name": "x", "value": "…", "type": "string"}]}',
    "resourceMapper": (
        '{"mappingMode": "autoMapInputData"} or {"mappingMode": "defineBelow", "value": {"column": "…"}}. '
        'To update rows, add "matchingColumns": ["column"]'
    ),
}


def is_repeated(prop: Json) -> bool:
    return bool(prop.get("typeOptions", {}).get("multipleValues"))


def is_open_choice(prop: Json) -> bool:
    """n8n fetches these choices from the service, so any value may be right."""
    loaded = {"loadOptionsMethod", "loadOptions"} & set(prop.get("typeOptions", {}))
    return bool(loaded or prop.get("allowArbitraryValues") or not prop.get("options"))


def merged(old: Any, patch: Any) -> Any:
    """Objects merge at every depth and null removes a key. Lists and resource locators are replaced."""
    if not (isinstance(old, dict) and isinstance(patch, dict)):
        return patch
    if old.get("__rl"):
        return {"mode": old.get("mode"), **patch}
    result = old | {key: merged(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in result.items() if key not in patch or value is not None}


def checked(scope: Scope, given: Json, old: Any, path: str = "") -> Json:
    """``given``, mended. What equals ``old`` passes as it is, so an imported oddity never blocks another edit."""
    old, result = old if isinstance(old, dict) else {}, dict(given)
    for name in sorted(given, key=lambda name: (*SELECTORS, name).index(name)):
        if name not in old or given[name] != old[name]:
            result[name] = _checked_value(scope, name, given[name], old.get(name), path + name)
            scope = scope.refilled(result) if result[name] != given[name] else scope
    return result


def _checked_value(scope: Scope, name: str, value: Any, old: Any, path: str) -> Any:
    applicable = scope.applicable()
    candidates = [prop for prop in applicable if prop["name"] == name]
    if not candidates:
        raise N8nError(_unknown(scope, name, path, choices(name, (prop["name"] for prop in applicable))))
    prop = next(filter(scope.shows, reversed(candidates)), candidates[0])
    slot = _Slot(scope, prop, path, old)
    if is_expression(value) and not prop.get("noDataExpression") and prop["type"] not in STRUCTURES:
        return value
    check = STRUCTURES.get(prop["type"]) or SCALARS.get(prop["type"], lambda _slot, value: value)
    if prop["type"] in STRUCTURES or prop["type"] == "multiOptions" or is_repeated(prop):
        value = decoded(value)
    if is_repeated(prop) and prop["type"] != "fixedCollection":
        items = as_list(value or [])
        return [item if is_expression(item) else check(slot, item) for item in items]
    if prop["type"] in SCALARS and value == prop.get("default") and type(value) is type(prop.get("default")):
        return value
    return check(slot, value)


def _unknown(scope: Scope, name: str, path: str, names: str) -> Text:
    if name == "credentials":
        return _lt("Credentials are attached in n8n, never here.")
    if name in N8N_NAMES and name != N8N_NAMES[name]:
        return _lt('"%(name)s" is not a parameter. Give %(key)s beside "parameters".', name=name, key=N8N_NAMES[name])
    where = {"path": shorten(path), "names": names}
    if any(prop["name"] == name for prop in scope.properties):
        return _lt('"%(path)s" belongs to another resource, operation or version. Here: %(names)s', **where)
    return _lt('There is no parameter "%(path)s". Parameters: %(names)s', **where)


@dataclass(frozen=True)
class _Slot:
    """Where a value is about to go. Each method checks one type of property."""

    scope: Scope
    prop: Json
    path: str
    old: Any

    def refuse(self, sentence: Text) -> N8nError:
        return N8nError(Text(sentence.source, {**sentence.values, "path": shorten(self.path)}))

    def refuse_shape(self, kind: str) -> N8nError:
        return self.refuse(_lt('"%(path)s" must be %(json)s', json=SHAPES[kind]))

    def text(self, value: Any) -> Any:
        if not isinstance(value, str) and not is_number(value):
            raise self.refuse(_lt('"%(path)s" must be text.'))
        return str(value)

    def json(self, value: Any) -> Any:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)

    def moment(self, value: Any) -> Any:
        if value == "":
            return value
        moment = as_moment(value)
        if not moment:
            raise self.refuse(_lt('"%(path)s" must be a date, such as 2027-03-01 or 2027-03-01 08:30.'))
        if lookup(self.prop, "typeOptions.dateOnly"):
            return moment.date().isoformat()
        return str(value).strip() if moment.tzinfo and "T" in str(value) else moment.isoformat()

    def boolean(self, value: Any) -> Any:
        if as_boolean(value) is None:
            raise self.refuse(_lt('"%(path)s" must be true or false.'))
        return as_boolean(value)

    def exact(self, value: Any) -> int | float:
        number = as_number(value)
        if number is None and NUMBER.fullmatch(str(value).strip()):
            raise self.refuse(_lt('"%(path)s" must be a shorter number: n8n would round this one. Treat it as text.'))
        if number is None:
            raise self.refuse(_lt('"%(path)s" must be a number.'))
        return number

    def number(self, value: Any) -> Any:
        number = self.exact(value)
        limits = self.prop.get("typeOptions", {})
        low, high = limits.get("minValue", -math.inf), limits.get("maxValue", math.inf)
        if not low <= number <= high and number != self.prop.get("default"):
            raise self.refuse(_lt('"%(path)s" must be from %(low)s to %(high)s.', low=low, high=high))
        return number

    def choice(self, value: Any) -> Any:
        options = self.prop.get("options", [])
        if any(option.get("value") == value for option in options) or value == self.prop.get("default"):
            return value
        for key in ("value", "name"):
            for option in options:
                if str(option.get(key)).casefold() == str(value).casefold():
                    return option.get("value")
        if is_open_choice(self.prop) and not isinstance(value, dict | list):
            is_index = self.prop["name"] == "fallbackOutput"
            return typed(value, "number" if is_index else self.prop.get("validateType", ""))
        names = choices(value, (option.get("value") for option in options))
        raise self.refuse(
            _lt('"%(path)s" must be one of: %(names)s (not "%(value)s").', names=names, value=shorten(value))
        )

    def several(self, value: Any) -> Any:
        return [item if is_expression(item) else self.choice(item) for item in as_list(value) if item != ""]

    def members(self, properties: list[Json], value: Any, old: Any, path: str) -> Json:
        value = value or {}
        if not isinstance(value, dict):
            names = choices("", (prop["name"] for prop in properties))
            raise N8nError(_lt('"%(path)s" must be an object with these keys: %(names)s', path=path, names=names))
        given = {key: item for key, item in value.items() if item is not None}
        return checked(self.scope.enter(properties, given), given, old, f"{path}.")

    def collection(self, value: Any) -> Any:
        return self.members(self.prop.get("options", []), value, self.old, self.path)

    def groups(self, value: Any) -> Any:
        groups = {group["name"]: group.get("values", []) for group in self.prop.get("options", [])}
        old = self.old if isinstance(self.old, dict) else {}
        value = value or {}
        if isinstance(value, list) and len(groups) == 1:
            value = dict.fromkeys(groups, value)
        if not isinstance(value, dict) or set(value) - set(groups) - set(old):
            raise self.refuse(_lt('"%(path)s" must be an object with these keys: %(names)s', names=choices("", groups)))
        changed = {name: rows for name, rows in value.items() if rows != old.get(name)}
        return value | {
            name: self._rows(groups.get(name, []), rows, old.get(name), name) for name, rows in changed.items()
        }

    def _rows(self, properties: list[Json], rows: Any, old: Any, group: str) -> Any:
        path = f"{self.path}.{group}"
        if not is_repeated(self.prop):
            return self.members(properties, rows, old, path)
        before = dict(enumerate(as_list(old or [])))
        return [
            row if row in before.values() else self.members(properties, row, before.get(index), f"{path}[{index}]")
            for index, row in enumerate(as_list(rows))
        ]

    def locator(self, value: Any) -> Any:
        modes = modes_of(self.prop)
        given = dict(value) if isinstance(value, dict) else {"value": value}
        if "value" not in given or isinstance(given["value"], dict | list):
            raise self.refuse_shape("resourceLocator")
        mode = given.get("mode") or likely_mode(self.scope, self.prop, given["value"])
        if mode not in modes:
            raise self.refuse(_lt('"%(path)s" must be in one of these modes: %(names)s', names=choices(mode, modes)))
        return {**given, "__rl": True, "mode": mode}

    def _listed(self, value: Any, key: str) -> tuple[Json, list[Json]]:
        whole = {key: value} if isinstance(value, list) else value or {key: []}
        rows = whole.get(key) if isinstance(whole, dict) else None
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise self.refuse_shape(self.prop["type"])
        return whole, rows

    def conditions(self, value: Any) -> Any:
        whole, rows = self._listed(value, "conditions")
        if whole.get("combinator", "and") not in ("and", "or"):
            raise self.refuse_shape("filter")
        return {**whole, "conditions": [*map(self._condition, rows)]}

    def _typed(self, value: Any, kind: str, rows_key: str, key: str) -> Any:
        """A value that was there before may stay when its row gets another type. It is an issue then."""
        known = [lookup(row, key) for row in as_list(lookup(self.old, rows_key))]
        if value in ("", None) or is_expression(value) or value in known:
            return typed(value, kind)
        if kind == "number":
            return self.exact(value)
        if kind == "boolean":
            return self.boolean(value)
        if not fits(value, kind):
            raise self.refuse(
                _lt(
                    '"%(path)s" must be of the type %(type)s, which "%(value)s" is not.',
                    type=kind,
                    value=shorten(value),
                )
            )
        return typed(value, kind)

    def _condition(self, row: Json) -> Json:
        test = row.get("operator")
        if not isinstance(test, dict) or "leftValue" not in row:
            raise self.refuse_shape("filter")
        if str(test.get("type")) not in COMPARISONS:
            raise self.refuse(_lt('"%(path)s" must be compared as one of: %(names)s', names=choices("", COMPARISONS)))
        if test.get("operation") not in COMPARISONS[test["type"]]:
            raise self.refuse(
                _lt('"%(path)s" must be compared with one of: %(names)s', names=choices("", COMPARISONS[test["type"]]))
            )
        if test["operation"] in UNARY:
            return row
        return {
            **row,
            "rightValue": self._typed(row.get("rightValue", ""), right_type(test), "conditions", "rightValue"),
        }

    def assignments(self, value: Any) -> Any:
        whole, rows = self._listed(value, "assignments")
        if not all({"name", "value"} <= set(row) and row.get("type", "string") in FIELD_TYPES for row in rows):
            raise self.refuse_shape("assignmentCollection")
        return {**whole, "assignments": [*map(self._assignment, rows)]}

    def _assignment(self, row: Json) -> Json:
        if row in as_list(lookup(self.old, "assignments")):
            return row
        kinds = {bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}
        kind = lookup(self.prop, "typeOptions.assignment.defaultType") or kinds.get(type(row["value"]), "string")
        kind, value = row.get("type", kind), row["value"]
        if isinstance(value, dict | list):
            value = json.dumps(value, ensure_ascii=False)
        return {"id": str(uuid.uuid4()), **row, "type": kind, "value": self._typed(value, kind, "assignments", "value")}

    def mapping(self, value: Any) -> Any:
        empty: Json = {"mappingMode": "defineBelow", "value": {}, "matchingColumns": [], "schema": []}
        whole = empty | value if isinstance(value, dict) else {}
        is_meant = is_mapper(whole) and {"mappingMode", "value"} & set(value)
        if not is_meant or not isinstance(whole["value"] or {}, dict):
            raise self.refuse_shape("resourceMapper")
        return with_schema(whole | {"matchingColumns": as_list(whole["matchingColumns"] or [])})


Check = Callable[[_Slot, Any], Any]
SCALARS: dict[str, Check] = {
    **dict.fromkeys(("string", "color"), _Slot.text),
    "dateTime": _Slot.moment,
    "json": _Slot.json,
    "boolean": _Slot.boolean,
    "number": _Slot.number,
    "options": _Slot.choice,
    "multiOptions": _Slot.several,
}
STRUCTURES: dict[str, Check] = {
    **dict.fromkeys(LOCATORS, _Slot.locator),
    "collection": _Slot.collection,
    "fixedCollection": _Slot.groups,
    "filter": _Slot.conditions,
    "assignmentCollection": _Slot.assignments,
    "resourceMapper": _Slot.mapping,
}
