"""Checks a parsed domain against the schema. Odoo answers most wrong values with zero rows; here they are errors."""

import re
from collections import defaultdict
from typing import Any

from odoo.fields import Domain

from ....core.flow import ToolError
from ....core.paths import MAX_HOPS, Path, comodel, resolve
from ....core.schema import NUMERIC, TEMPORAL, TO_MANY, FieldInfo, ModelInfo
from ....core.tools.grouping import check_has_value
from ....core.tools.values import no_such_choice, read_boolean, read_choices, read_number
from ...location.records.access import Access
from ...location.records.domains import EQUALITY, HIERARCHY, LIKE, NESTING, ORDERING, children
from ...location.records.names import Names, UnknownNameError
from .remarks import Remarks

MAX_ALTERNATIVES = 4
_NEGATIVE = ("!=", "not in", "not like", "not ilike", "not =like", "not =ilike")
# Their links to a contact say who someone is, and not whom a document is for.
_PEOPLE = ("res.partner", "res.users", "res.company")
_OPAQUE = ("binary", "json", "properties", "properties_definition")


class Checker:
    """With ``corrects``, a filter becomes what was evidently meant. A change takes its filter to the letter."""

    def __init__(self, access: Access, remarks: Remarks, corrects: bool) -> None:
        self.access = access
        self.remarks = remarks
        self.corrects = corrects
        self.names = Names(access)

    def check(self, model: ModelInfo, domain: Domain, hops: int = 0) -> Domain:
        """The same filter, with its values in the form that the ORM takes."""
        domain = _gathered(domain)
        self._learn_names(model, domain)
        return domain.map_conditions(lambda condition: self._condition(model, condition, hops))

    def _learn_names(self, model: ModelInfo, domain: Domain) -> None:
        wanted: dict[str, list[str]] = defaultdict(list)
        for condition in domain.iter_conditions():
            relation = resolve(self.access.schema, model, condition.field_expr).field.relation
            if relation and condition.operator in EQUALITY + HIERARCHY and self.access.schema(relation):
                values = condition.value if isinstance(condition.value, list) else [condition.value]
                wanted[relation] += [value for value in values if isinstance(value, str) and not _is_whole(value)]
        for relation, names in wanted.items():
            if len(names) > 2:
                self.names.learn(relation, names)

    def _condition(self, model: ModelInfo, condition: Any, hops: int) -> Domain:
        path = resolve(self.access.schema, model, condition.field_expr)
        if (hops := hops + len(path.steps)) > MAX_HOPS:
            raise ToolError(f"The condition on {path.name} goes through more than {MAX_HOPS} fields.")
        check_has_value(path)
        if properties := [step.name for step in path.steps[:-1] if step.is_property]:
            raise ToolError(f"A filter cannot go through {properties[0]}. Compare it with an id or a name.")
        if condition.operator in NESTING:
            inner = self.check(comodel(self.access.schema, path.field), condition.value, hops)
            return Domain(path.name, condition.operator, inner)
        if condition.operator in LIKE and (by_name := self.access.by_name_alone(path, condition)):
            return self.check(model, by_name, hops - len(path.steps))
        if condition.operator == "=?" and not condition.value:
            return Domain.TRUE
        self._check_not_a_field(model, path, condition)
        operator, value = self._compare(model, path, *_with_fitting_operator(path.field, condition))
        if Path(path.steps[:-1]).is_many and operator in _NEGATIVE and value is not False:
            self._remark_on_any(path, operator)
        if path.field.type == "datetime" and operator in EQUALITY and value not in (False, []):
            return _on_days(path, operator, value if isinstance(value, list) else [value])
        widened = self._with_contacts(model, path, operator, value)
        return Domain(path.name, operator, value) if widened is None else widened

    def _check_not_a_field(self, model: ModelInfo, path: Path, condition: Any) -> None:
        value, field = condition.value, path.field
        if not isinstance(value, str) or condition.operator in LIKE or value in field.selection:
            return
        other = model.fields.get(value.partition(".")[0])
        if not other or " " in value or "@" in value:
            return
        advice = f"A domain compares with values, not with the field {value}. To compare two fields, use odoo_analyze."
        if field.type in (*NUMERIC, *TEMPORAL):
            raise ToolError(advice)
        if field.relation and other.relation and (field.relation == other.relation or "." in value):
            raise ToolError(advice)
        if field.type in ("char", "text") and other.type in ("char", "text", "many2one"):
            caution = self.access.env._(
                "%(field)s was compared with the word “%(word)s”, not with another field.", field=path.label, word=value
            )
            self.remarks.add(advice, caution)

    def _remark_on_any(self, path: Path, operator: str) -> None:
        index = max(index for index, step in enumerate(path.steps[:-1]) if step.type in TO_MANY)
        lines, rest = Path(path.steps[: index + 1]), Path(path.steps[index + 1 :])
        opposite = "=" if operator == "!=" else operator.removeprefix("not ")
        self.remarks.add(
            f"{path.name} {operator} matches where any one of {lines.name} differs. For records with none that "
            f'matches, use ["{lines.name}","not any",[["{rest.name}","{opposite}",…]]].',
            self.access.env._(
                "A record counts here if any one of its %s differs, even if another matches.", lines.label
            ),
        )

    def _with_contacts(self, model: ModelInfo, path: Path, operator: str, value: Any) -> Domain | None:
        """A company's documents are often addressed to its people, and Odoo's own buttons count those too."""
        by_name = len(path.steps) > 1 and path.field.name == "name"
        *before, link = path.steps[:-1] if by_name else path.steps
        owner = before[-1].relation if before else model.name
        is_addressee = link.relation == "res.partner" and link.type == "many2one" and owner not in _PEOPLE
        if not self.corrects or not is_addressee or link.name == "commercial_partner_id" or link.is_property:
            return None
        partners, addressee = self.access.schema("res.partner"), Path((*before, link))
        if not partners or not {"parent_id", "complete_name"} <= partners.fields.keys() or not link.searchable:
            return None
        if by_name and operator == "ilike":
            return Domain(f"{addressee.name}.complete_name", operator, value)
        values = value if isinstance(value, list) else [value]
        if operator not in EQUALITY or not all(values) or (operator in _NEGATIVE and path.is_many):
            return None
        records = self.access.env["res.partner"].with_context(active_test=False)
        ids = records.search([("name", "in", values)], order="id").ids if by_name else values
        if not records.search_count([("parent_id", "in", ids)], limit=1):
            return None
        self.remarks.add(f"{addressee.name} covers the company's contacts too. For it alone, test {addressee.name}.id.")
        family = Domain(addressee.name, "child_of", ids)
        return ~family if operator in _NEGATIVE else family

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
            v for item in (value if isinstance(value, list) else [value]) for v in self.values(field, target, item)
        ]
        if isinstance(value, list) or operator in HIERARCHY:
            return operator, values
        if len(values) > 1 and operator in ("=", "!="):
            return ("in" if operator == "=" else "not in"), values
        return operator, values[0]

    def values(self, field: FieldInfo, target: str | None, value: Any) -> list:
        if value is False:
            return [False]
        if target:
            return [int(value)] if _is_whole(value) else self._named(field, target, value)
        if field.type == "selection":
            return read_choices(field, value)
        if field.type in TEMPORAL:
            return [self.access.read_moment(field, str(value))]
        if field.type == "boolean":
            return [read_boolean(field, value)]
        if field.type in (*NUMERIC, "many2one_reference"):
            number = read_number(field, value.rstrip(" %") if field.is_share and isinstance(value, str) else value)
            return [number / 100 if field.is_fraction else number]
        if value is True:
            raise ToolError(f'To find records where {field.name} is set, use ["{field.name}","!=",false].')
        return [str(value)]

    def _named(self, field: FieldInfo, target: str, value: Any) -> list[int]:
        if not isinstance(value, str) or not value.strip():
            raise ToolError(f'{field.name} takes an id or a name. For "is set", use ["{field.name}","!=",false].')
        if field.relation:
            comodel(self.access.schema, field)
        try:
            return self.names.find(target, value.strip())
        except UnknownNameError as error:
            if not self.corrects or not error.meant:
                raise
            id_, name = error.meant
            self.remarks.add(
                f"{error} Used {name!r}; tell the user so.",
                self.access.env._("Nothing is named “%(typed)s”, so “%(name)s” was used.", typed=value, name=name),
            )
            return [id_]


def _gathered(domain: Domain) -> Domain:
    """A long chain of "or" on one field becomes one "in", which is checked and worded once."""
    operator = getattr(domain, "OPERATOR", None)
    if operator not in ("&", "|"):
        return domain
    parts: list[Any] = [_gathered(child) for child in children(domain)]
    if operator == "&":
        return Domain.AND(parts)
    values, others = defaultdict(list), []
    for part in parts:
        if len(parts) > MAX_ALTERNATIVES and getattr(part, "operator", None) == "=" and type(part.value) in (int, str):
            values[part.field_expr].append(part.value)
        else:
            others.append(part)
    return Domain.OR([*(Domain(name, "in", items) for name, items in values.items()), *others])


def _on_days(path: Path, operator: str, values: list) -> Domain:
    """To Odoo, a datetime equal to a date is that day's first second. People mean the whole day."""

    def on(value: str) -> Domain:
        bounds = (">=", "<=") if value and ":" not in value else ("=",)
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
        entries = f" For one entry, use {field.name}.<its label>." if field.type == "properties" else ""
        raise ToolError(f'{field.name} can only be tested for being set: ["{field.name}","!=",false].{entries}')
    if operator in LIKE + ORDERING and isinstance(value, list | bool):
        raise ToolError(f"{operator} needs one text, number or date for {field.name}.")
    if operator in LIKE and field.type in (*NUMERIC, *TEMPORAL, "boolean", "many2one_reference"):
        raise ToolError(f"{field.name} is a {field.type} field: compare it with =, <, <=, > or >=.")
    if operator in ORDERING and (field.relation or field.type == "boolean"):
        raise ToolError(f"{field.name} has no order: compare it with =, != or in.")
    if operator in HIERARCHY and not all(value if isinstance(value, list) else [value]):
        raise ToolError(f'{operator} needs a record. For rows without one, use ["{field.name}","=",false].')
    if operator in HIERARCHY and field.is_property:
        raise ToolError(f"{field.name} is a property: compare it with =, != or in.")
    if operator in HIERARCHY and not field.relation and field.name != "id":
        raise ToolError(f"{operator} needs id or a link field, and {field.name} is a {field.type} field.")


def _like_selection(field: FieldInfo, operator: str, text: str) -> tuple[str, list[str]]:
    part = text.strip("%").casefold()
    keys = [key for key, label in field.selection.items() if part in label.casefold() or part == key.casefold()]
    if not keys:
        raise no_such_choice(field, text)
    return "not in" if operator.startswith("not") else "in", keys


def _is_whole(value: Any) -> bool:
    return type(value) is int or (isinstance(value, str) and bool(re.fullmatch(r"[0-9]{1,9}", value)))
