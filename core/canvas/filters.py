"""The conditions of If, Switch and Filter nodes.

When it runs, n8n reads only the options inside each filter. Its editor copies them there from the
node's own Ignore Case and Convert Types, and so must SAM.
"""

import copy
import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass

from ..flow import Json
from ..translator import Text, _lt
from .node_type import as_rows
from .typed import as_number, fits, typed
from .visibility import Scope, is_expression, lookup

_PRESENCE = ("exists", "notExists", "empty", "notEmpty")
_EQUALITY = (*_PRESENCE, "equals", "notEquals")
_TEXT = ("contains", "notContains", "startsWith", "notStartsWith", "endsWith", "notEndsWith", "regex", "notRegex")
_LENGTH = ("lengthEquals", "lengthNotEquals", "lengthGt", "lengthLt", "lengthGte", "lengthLte")
COMPARISONS = {
    "string": (*_EQUALITY, *_TEXT),
    "number": (*_EQUALITY, "gt", "lt", "gte", "lte"),
    "dateTime": (*_EQUALITY, "after", "before", "afterOrEquals", "beforeOrEquals"),
    "boolean": (*_EQUALITY, "true", "false"),
    "array": (*_PRESENCE, "contains", "notContains", *_LENGTH),
    "object": _PRESENCE,
}
UNARY = (*_PRESENCE, "true", "false")


@dataclass(frozen=True)
class _Flag:
    """A node's checkbox at ``path``, and what it makes of a filter's ``option``."""

    path: str
    option: str
    off: object
    on: object


def right_type(operator: Json) -> str:
    if operator.get("type") != "array":
        return str(operator.get("type"))
    return "number" if operator.get("operation") in _LENGTH else "any"


def _flags(prop: Json, version: float) -> Iterator[_Flag]:
    """The catalogue gives these as JavaScript, of which n8n's nodes use two forms."""
    rules = lookup(prop, "typeOptions.filter") or {}
    if named := re.search(r"!\$parameter\.([\w.]+)", str(rules.get("caseSensitive"))):
        yield _Flag(named[1], "caseSensitive", True, False)
    validation = str(rules.get("typeValidation"))
    if paths := re.findall(r"\$parameter\.([\w.]+)", validation):
        until = re.search(r"\$nodeVersion *< *([\d.]+)", validation)
        is_older = until and version < float(until[1])
        yield _Flag(paths[0] if is_older else paths[-1], "typeValidation", "strict", "loose")


def _fixed_options(prop: Json, version: float) -> Json:
    rules = lookup(prop, "typeOptions.filter") or {}
    steps = re.findall(r"\$nodeVersion *>= *([\d.]+) *\? *(\d+)", str(rules.get("version")))
    reached = [int(number) for since, number in steps if version >= float(since)]
    plain = {key: value for key, value in rules.items() if not is_expression(value)}
    return {"version": max(reached, default=1)} | plain


def _filters(scope: Scope, given: Json) -> Iterator[tuple[Json, Json]]:
    """Each stored filter that applies, with its property."""
    for prop in scope.visible():
        value = given.get(prop["name"])
        if not isinstance(value, dict):
            continue
        if prop["type"] == "filter":
            yield prop, value
        elif prop["type"] == "fixedCollection":
            for group in prop.get("options", ()):
                members = group.get("values", [])
                if any(member["type"] == "filter" for member in members):
                    for row in as_rows(value.get(group["name"])):
                        yield from _filters(scope.enter(members, row), row)


def synced(scope: Scope, parameters: Json, old: Json) -> Json:
    """``parameters`` with each filter complete, and in line with the node's checkboxes."""
    parameters = copy.deepcopy(parameters)
    found = list(_filters(scope, parameters))
    if not found:
        return parameters
    prop = found[0][0]
    for _prop, value in found:
        if not isinstance(value.get("options"), dict):
            value["options"] = {}
    for flag in _flags(prop, scope.version):
        _sync_flag(flag, [value["options"] for _prop, value in found], parameters, old)
    for _prop, value in found:
        defaults = {"caseSensitive": True, "leftValue": "", "typeValidation": "strict"}
        value["options"] = defaults | value["options"] | _fixed_options(prop, scope.version)
        value.setdefault("combinator", "and")
        for row in as_rows(value.setdefault("conditions", [])):
            _complete(row)
    return parameters


def _sync_flag(flag: _Flag, filters: list[Json], parameters: Json, old: Json) -> None:
    is_on = bool(lookup(parameters, flag.path))
    if not is_on and not lookup(old, flag.path):
        # A file or a model may have set the filters' own option alone. Then the checkbox follows them.
        stated = [options[flag.option] for options in filters if flag.option in options]
        if not stated or any(value != flag.on for value in stated):
            return
        is_on = True
        *holders, name = flag.path.split(".")
        for holder in holders:
            if not isinstance(parameters.get(holder), dict):
                parameters[holder] = {}
            parameters = parameters[holder]
        parameters[name] = True
    for options in filters:
        options[flag.option] = flag.on if is_on else flag.off


def _complete(row: Json) -> None:
    operator = row.get("operator")
    if not isinstance(operator, dict):
        return
    row.setdefault("id", str(uuid.uuid4()))
    kind = right_type(operator)
    row["leftValue"] = typed(row.get("leftValue", ""), str(operator.get("type")))
    row["rightValue"] = typed(row.get("rightValue", ""), kind)
    operator.pop("singleValue", None)
    operator.pop("rightType", None)
    if operator.get("operation") in UNARY:
        operator["singleValue"] = True
    elif kind != operator.get("type"):
        operator["rightType"] = kind
    elif kind == "boolean" and row["rightValue"] == "":
        row["rightValue"] = False


def filter_problems(scope: Scope) -> Iterator[Text]:
    """What n8n accepts at first, and then ignores or fails on when an item arrives."""
    for prop, value in _filters(scope, scope.values):
        names = {"label": prop.get("displayName", prop["name"]), "name": prop["name"]}
        is_strict = lookup(value, "options.typeValidation") != "loose"
        rows = [row for row in as_rows(value.get("conditions")) if isinstance(row.get("operator"), dict)]
        is_ignored = any(
            lookup(scope.values, flag.path) is True and lookup(value, f"options.{flag.option}") != flag.on
            for flag in _flags(prop, scope.version)
        )
        if rows and (is_ignored or any(map(_lacks_right_type, rows))):
            yield _lt("%(label)s (%(name)s) would not run as shown. Change any parameter to mend it.", **names)
        elif not all(_has_comparable_value(row, is_strict) for row in rows):
            yield _lt("%(label)s (%(name)s) compares with a value that is missing or of another type.", **names)


def _lacks_right_type(row: Json) -> bool:
    operator = row["operator"]
    is_list = operator.get("type") == "array" and operator.get("operation") not in UNARY
    return is_list and "rightType" not in operator


def _has_comparable_value(row: Json, is_strict: bool) -> bool:
    value, kind = row.get("rightValue"), right_type(row["operator"])
    if row["operator"].get("operation") in UNARY or is_expression(value):
        return True
    if kind == "number" and as_number(value) is None:
        return False
    return fits(value, kind) and not (is_strict and typed(value, kind) != value)
