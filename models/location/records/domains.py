"""Domains from outside, read within limits. What cannot be understood is an error, never an empty filter."""

import json
import math
from collections.abc import Iterator
from typing import Any

from odoo.fields import Domain

from ....core.flow import ToolError
from ....core.text import shorten, storable
from ....core.tools.literals import parse_literal

MAX_TERMS = 500
MAX_VALUES = 10_000
MAX_VALUE_LENGTH = 2_000
MAX_DEPTH = 12

LIKE = ("like", "not like", "ilike", "not ilike", "=like", "not =like", "=ilike", "not =ilike")
EQUALITY = ("=", "!=", "in", "not in")
ORDERING = ("<", "<=", ">", ">=")
HIERARCHY = ("child_of", "parent_of")
NESTING = ("any", "not any")
# Odoo's "any!" and "not any!" skip access checks, so they must never be added.
OPERATORS = (*EQUALITY, *ORDERING, *LIKE, *HIERARCHY, *NESTING, "=?")
_ALIASES = {"==": "=", "<>": "!="}
EXAMPLE = 'A domain looks like [["state","=","sale"],"|",["user_id","=",2],["amount_total",">",100]].'


def parse_domain(domain: Any) -> Domain:
    if isinstance(domain, str):
        domain = parse_literal(domain, EXAMPLE) if domain.strip() else []
    return Domain.TRUE if domain is None else _Parser().parse(domain, 0)


def paths(domain: Domain) -> Iterator[str]:
    """Each field that the domain tests, those nested under ``any`` included."""
    for condition in domain.iter_conditions():
        yield condition.field_expr
        if condition.operator in NESTING:
            yield from (f"{condition.field_expr}.{path}" for path in paths(condition.value))


def to_list(domain: Domain) -> list:
    """As JSON holds it."""
    return json.loads(json.dumps(list(domain))) if domain else []


def children(domain: Any) -> tuple[Domain, ...]:
    """The operands of an "and", an "or" or a "not"."""
    if hasattr(domain, "child"):
        return (domain.child,)
    return getattr(domain, "children", ())


def conjuncts(domain: Domain) -> tuple[Any, ...]:
    """The parts that must all hold."""
    return children(domain) if getattr(domain, "OPERATOR", None) == "&" else (domain,)


class _Parser:
    def __init__(self) -> None:
        self.terms = 0
        self.values = 0

    def parse(self, domain: Any, depth: int) -> Domain:
        if not isinstance(domain, list | tuple):
            raise ToolError(f"The domain must be a list. {EXAMPLE}")
        if len(domain) == 3 and isinstance(domain[0], str) and domain[0] not in ("&", "|", "!"):
            domain = [domain]
        self.terms += sum(not isinstance(term, str) for term in domain)
        if self.terms > MAX_TERMS or len(domain) > 3 * MAX_TERMS:
            raise ToolError(f'The domain has more than {MAX_TERMS} terms. Use "in" with a list of values.')
        terms = [term if isinstance(term, str) else self._condition(term, depth) for term in domain]
        try:
            parsed = Domain(terms)
        except (ValueError, RecursionError):
            raise ToolError(
                f'Misplaced operator: "&" and "|" go before two conditions, "!" before one. {EXAMPLE}'
            ) from None
        _check_depth(parsed, depth)
        return parsed

    def _condition(self, term: Any, depth: int) -> Domain:
        if not isinstance(term, list | tuple) or len(term) != 3 or not isinstance(term[1], str):
            raise ToolError(f"Each condition must be [field, operator, value]. {EXAMPLE}")
        path, operator, value = term
        if list(term) in ([1, "=", 1], [0, "=", 1]):
            return Domain(bool(path))
        if not isinstance(path, str) or not 0 < len(path) <= 200:
            raise ToolError(f"A condition must start with a field name. {EXAMPLE}")
        operator = " ".join(operator.lower().split())
        operator = _ALIASES.get(operator, operator)
        if operator not in OPERATORS:
            raise ToolError(f"Unknown operator {shorten(term[1], 20)!r}. Use one of: {', '.join(OPERATORS)}.")
        if operator in NESTING:
            _check_depth(Domain.TRUE, depth + 1)
            return Domain(path.strip(), operator, self.parse(value, depth + 1))
        values = [self._value(item) for item in value] if isinstance(value, list | tuple) else self._value(value)
        return Domain(path.strip(), operator, values)

    def _value(self, value: Any) -> Any:
        self.values += 1
        if self.values > MAX_VALUES:
            raise ToolError(f"The domain has more than {MAX_VALUES} values.")
        if isinstance(value, str) and len(value) > MAX_VALUE_LENGTH:
            raise ToolError(f"A value is longer than {MAX_VALUE_LENGTH} characters.")
        if isinstance(value, str):
            return storable(value)
        if value is None or (isinstance(value, int | float) and abs(value) < 2**63 and math.isfinite(value)):
            return False if value is None else value
        raise ToolError("A value must be text, a number, true, false, null or a flat list of those.")


def _check_depth(domain: Domain, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ToolError(f"The domain is nested more than {MAX_DEPTH} levels deep.")
    for child in children(domain):
        _check_depth(child, depth + 1)
