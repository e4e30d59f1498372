"""Checks a parsed domain against the schema. Odoo answers most wrong values with zero rows; here they are errors."""

import re
from dataclasses import dataclass
from typing import Any

from odoo.fields import Domain

from ....core.flow import ToolError
from ....core.paths import MAX_HOPS, Path, comodel, nearest, resolve
from ....core.schema import NUMERIC, TEMPORAL, FieldInfo, ModelInfo
from ....core.text import shorten
from ...location.records.access import Access
from ...location.records.domains import EQUALITY, HIERARCHY, LIKE, NESTING, ORDERING

MAX_LISTED_CHOICES = 25
_BOOLEANS = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}
_OPAQUE = ("binary", "json", "properties", "properties_definition")


@dataclass(frozen=True)
class Checker:
    access: Access

    def check(self, model: ModelInfo, domain: Domain, hops: int = 0) -> Domain:
        """The same filter, with its values in the form that the ORM takes."""
        return domain.map_conditions(lambda condition: self._condition(model, condition, hops))

    def _condition(self, model: ModelInfo, condition: Any, hops: int) -> Domain:
        path = resolve(self.access.schema, model, condition.field_expr)
        if (hops := hops + len(path.steps)) > MAX_HOPS:
            raise ToolError(f"The condition on {path.name} goes through more than {MAX_HOPS} fields.")
        if condition.operator in NESTING:
            inner = self.check(comodel(self.access.schema, path.field), condition.value, hops)
            return Domain(path.name, condition.operator, inner)
        if condition.operator == "=?" and not condition.value:
            return Domain.TRUE
        operator, value = self._compare(model, path, *_with_fitting_operator(path.field, condition))
        if path.field.type == "datetime" and operator in EQUALITY and value not in (False, []):
            return _on_days(path, operator, value if isinstance(value, list) else [value])
        return Domain(path.name, operator, value)

    def _compare(self, model: ModelInfo, path: Path, operator: str, value: Any) -> tuple[str, Any]:
        field = path.field
        _check_operator(field, operator, value)
        if operator in LIKE:
            if field.relation:
                comodel(self.access.schema, field)
            return _like_selection(field, operator, str(value)) if field.type == "selection" else (operator, str(value))
        owner = comodel(self.access.schema, path.steps[-2]) if len(path.steps) > 1 else model
        target = owner.name if field.name == "id" and operator in HIERARCHY else field.relation
        values = [
            v for item in (value if isinstance(value, list) else [value]) for v in self._values(field, target, item)
        ]
        if isinstance(value, list) or operator in HIERARCHY:
            return operator, values
        if len(values) > 1 and operator in ("=", "!="):
            return ("in" if operator == "=" else "not in"), values
        return operator, values[0]

    def _values(self, field: FieldInfo, target: str | None, value: Any) -> list:
        if value is False:
            return [False]
        if target:
            return [int(value)] if _is_whole(value) else self._named(field, target, value)
        if field.type == "selection":
            return _selection_keys(field, value)
        if field.type in TEMPORAL:
            return [self.access.read_moment(field, str(value))]
        if field.type == "boolean":
            return [_boolean(field, value)]
        if field.type in (*NUMERIC, "many2one_reference"):
            return [_number(field, value)]
        if value is True:
            raise ToolError(f'To find records where {field.name} is set, use ["{field.name}","!=",false].')
        return [str(value)]

    def _named(self, field: FieldInfo, target: str, value: Any) -> list[int]:
        if not isinstance(value, str) or not value.strip():
            raise ToolError(f'{field.name} takes an id or a name. For "is set", use ["{field.name}","!=",false].')
        if field.relation:
            comodel(self.access.schema, field)
        return self.access.find_named(target, value.strip())


def _on_days(path: Path, operator: str, values: list) -> Domain:
    """To Odoo, a datetime equal to a date is that day's first second. People mean the whole day."""

    def on(value: str) -> Domain:
        bounds = (">=", "<=") if value and " " not in value else ("=",)
        return Domain.AND(Domain(path.field.name, bound, value) for bound in bounds)

    days = Domain.OR(map(on, values))
    if operator not in ("=", "in"):
        days = ~days
    parent = Path(path.steps[:-1])
    return Domain(parent.name, "any", days) if parent.steps else days


def _with_fitting_operator(field: FieldInfo, condition: Any) -> tuple[str, Any]:
    operator, value = ("=" if condition.operator == "=?" else condition.operator), condition.value
    if not isinstance(value, list):
        return operator, [value] if operator in ("in", "not in") else value
    # A link as the results show it.
    if field.relation and [type(item) for item in value] == [int, str] and not _is_whole(value[1]):
        value = value[:1]
    return {"=": "in", "!=": "not in"}.get(operator, operator), value


def _check_operator(field: FieldInfo, operator: str, value: Any) -> None:
    if field.type in _OPAQUE and (operator not in ("=", "!=") or value is not False):
        raise ToolError(f'{field.name} can only be tested for being set: ["{field.name}","!=",false].')
    if operator in LIKE + ORDERING and isinstance(value, list | bool):
        raise ToolError(f"{operator} needs one text, number or date for {field.name}.")
    if operator in LIKE and field.type in (*NUMERIC, *TEMPORAL, "boolean", "many2one_reference"):
        raise ToolError(f"{field.name} is a {field.type} field: compare it with =, <, <=, > or >=.")
    if operator in ORDERING and (field.relation or field.type == "boolean"):
        raise ToolError(f"{field.name} has no order: compare it with =, != or in.")
    if operator in HIERARCHY and not field.relation and field.name != "id":
        raise ToolError(f"{operator} needs id or a link field, and {field.name} is a {field.type} field.")


def _selection_keys(field: FieldInfo, value: Any) -> list[str]:
    text = str(value).strip()
    if text in field.selection:
        return [text]
    if keys := [key for key, label in field.selection.items() if label == text]:
        return keys
    # Case is only forgiven where it is not what tells a key from another key's label.
    keys = [key for key, label in field.selection.items() if text.casefold() in (key.casefold(), label.casefold())]
    if len(keys) != 1:
        raise _no_such_choice(field, text)
    return keys


def _like_selection(field: FieldInfo, operator: str, text: str) -> tuple[str, list[str]]:
    part = text.strip("%").casefold()
    keys = [key for key, label in field.selection.items() if part in label.casefold() or part == key.casefold()]
    if not keys:
        raise _no_such_choice(field, text)
    return "not in" if operator.startswith("not") else "in", keys


def _no_such_choice(field: FieldInfo, text: str) -> ToolError:
    keys = list(field.selection)
    if len(keys) > MAX_LISTED_CHOICES:
        keys = nearest(text, field.selection, MAX_LISTED_CHOICES)
    choices = ", ".join(f"{key} ({field.selection[key]})" for key in keys)
    return ToolError(f"{shorten(text, 60)!r} is not a value of {field.name}. Use one of: {choices}.")


def _boolean(field: FieldInfo, value: Any) -> bool:
    if (flag := _BOOLEANS.get(str(value).strip().lower())) is None:
        raise ToolError(f"{field.name} is true or false, not {shorten(str(value), 60)!r}.")
    return flag


def _number(field: FieldInfo, value: Any) -> int | float:
    if isinstance(value, str) and re.fullmatch(r"\s*-?\d{1,15}(\.\d+)?\s*", value):
        return float(value) if "." in value else int(value)
    if isinstance(value, str | bool):
        raise ToolError(f"{field.name} needs a plain number such as 1250.5, not {shorten(str(value), 60)!r}.")
    return value


def _is_whole(value: Any) -> bool:
    return type(value) is int or (isinstance(value, str) and bool(re.fullmatch(r"[0-9]{1,9}", value)))
