"""What n8n would refuse in the parameters of one node."""

from collections.abc import Iterator
from typing import Any

from ..flow import Json
from ..translator import Text, _lt
from .locators import is_accepted
from .mappers import mapper_problems
from .node_type import as_list, as_rows
from .typed import fits, is_rounded
from .values import LOCATORS, is_open_choice, is_repeated
from .visibility import Scope, is_expression, lookup


def parameter_problems(scope: Scope) -> Iterator[Text]:
    for prop in scope.visible():
        value = scope.values.get(prop["name"])
        names = {"label": prop.get("displayName", prop["name"]), "name": prop["name"]}
        if prop.get("required") and _is_blank(prop, value):
            yield _lt("%(label)s (%(name)s) is required.", **names)
        elif not _is_allowed(scope, prop, value):
            yield _lt("%(label)s (%(name)s) has a value that n8n does not accept.", **names)
        elif prop["type"] != "fixedCollection" and is_rounded(value):
            yield _lt("%(label)s (%(name)s) has a number that n8n would round. Write it as text.", **names)
        elif prop["type"] == "resourceMapper" and isinstance(value, dict):
            yield from mapper_problems(prop, value, names)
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


def _is_allowed(scope: Scope, prop: Json, value: Any) -> bool:
    if isinstance(value, dict) and prop["type"] in LOCATORS:
        return is_accepted(scope, prop, value)
    if prop["type"] == "assignmentCollection":
        rows = as_list(lookup(value, "assignments"))
        return all(fits(lookup(row, "value") or None, str(lookup(row, "type"))) for row in rows)
    if not fits(value, prop.get("validateType", "")):
        return False
    if prop["type"] != "options" or is_open_choice(prop) or is_expression(value):
        return True
    return value == prop.get("default") or any(option.get("value") == value for option in prop["options"])
