"""What n8n would refuse in the parameters of one node."""

import re
from collections.abc import Iterator
from typing import Any

from ..flow import Json
from ..translator import Text, _lt
from .node_type import as_list, as_rows
from .typed import fits
from .values import LOCATORS, is_open_choice, is_repeated
from .visibility import Scope, is_expression, lookup


def parameter_problems(scope: Scope) -> Iterator[Text]:
    for prop in scope.visible():
        value = scope.values.get(prop["name"])
        names = {"label": prop.get("displayName", prop["name"]), "name": prop["name"]}
        if prop.get("required") and _is_blank(prop, value):
            yield _lt("%(label)s (%(name)s) is required.", **names)
        elif not _is_allowed(prop, value):
            yield _lt("%(label)s (%(name)s) has a value that n8n does not accept.", **names)
        elif prop["type"] == "fixedCollection" and isinstance(value, dict):
            yield from _row_problems(scope, prop, value, names)


def _row_problems(scope: Scope, prop: Json, value: Json, names: Json) -> Iterator[Text]:
    limits = prop.get("typeOptions", {})
    for group in prop.get("options", ()):
        rows = as_list(value.get(group["name"], []))
        if len(rows) < limits.get("minRequiredFields", 0):
            yield _lt("%(label)s (%(name)s) needs more entries.", **names)
        if len(rows) > limits.get("maxAllowedFields", len(rows)):
            yield _lt("%(label)s (%(name)s) has too many entries.", **names)
        for row in as_rows(rows):
            yield from parameter_problems(scope.enter(group.get("values", []), row))


def _is_blank(prop: Json, value: Any) -> bool:
    if prop["type"] in LOCATORS:
        return (value.get("value") if isinstance(value, dict) else value) in ("", None)
    if prop["type"] not in ("string", "dateTime", "options", "multiOptions"):
        return False
    return value in ("", None, []) or (is_repeated(prop) and "" in as_list(value))


def _is_allowed(prop: Json, value: Any) -> bool:
    if isinstance(value, dict) and prop["type"] in LOCATORS:
        return _fits_mode(prop, value)
    if isinstance(value, dict) and prop["type"] == "resourceMapper":
        return _fits_columns(prop, value)
    if prop["type"] == "assignmentCollection":
        rows = as_list(lookup(value, "assignments"))
        return all(fits(lookup(row, "value") or None, str(lookup(row, "type"))) for row in rows)
    if not fits(value, prop.get("validateType", "")):
        return False
    if prop["type"] != "options" or is_open_choice(prop) or is_expression(value):
        return True
    return value == prop.get("default") or any(option.get("value") == value for option in prop["options"])


def _fits_columns(prop: Json, mapping: Json) -> bool:
    """The schema is what n8n last read from the service."""
    if mapping.get("mappingMode") == "autoMapInputData":
        return True
    given = mapping["value"] if isinstance(mapping.get("value"), dict) else {}
    adds = lookup(prop, "typeOptions.resourceMapper.mode") == "add"
    for column in as_list(mapping.get("schema")):
        key = str(lookup(column, "id"))
        if adds and lookup(column, "required") and key not in given:
            return False
        if not fits(given.get(key), str(lookup(column, "type"))):
            return False
    return True


def _fits_mode(prop: Json, locator: Json) -> bool:
    text = str(locator.get("value") or "")
    if is_expression(text) or len(text) > 500:
        return True
    modes = (mode for mode in prop.get("modes", ()) if mode.get("name") == locator.get("mode"))
    rules = (rule for mode in modes for rule in mode.get("validation", ()) if rule.get("type") == "regex")
    try:
        return all(re.match(f"^{rule['properties']['regex']}$", text) for rule in rules)
    except re.error:  # JavaScript's syntax is not quite Python's
        return True
