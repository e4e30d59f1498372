"""Search domains as trees. What cannot be understood is an error, never an empty filter."""

import ast
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .flow import ToolError
from .text import shorten, storable

MAX_TEXT_LENGTH = 100_000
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
_JSON_NAMES = {"true": True, "false": False, "null": None}
EXAMPLE = 'A domain looks like [["state","=","sale"],"|",["user_id","=",2],["amount_total",">",100]].'


@dataclass(frozen=True)
class Condition:
    path: str
    operator: str
    value: Any  # a Node under "any" and "not any"


@dataclass(frozen=True)
class Group:
    operator: str  # "&", "|" or "!"
    children: tuple["Node", ...]


Node = Condition | Group
TRUE = Group("&", ())
FALSE = Group("|", ())


def parse_domain(domain: Any) -> Node:
    if isinstance(domain, str):
        domain = parse_literal(domain) if domain.strip() else []
    return TRUE if domain is None else _Parser().parse(domain, 0)


def parse_literal(text: str) -> Any:
    """JSON or a Python literal, or a mix of both. Nothing is evaluated."""
    if len(text) > MAX_TEXT_LENGTH:
        raise ToolError(f"The text is longer than {MAX_TEXT_LENGTH} characters.")
    try:
        try:
            return json.loads(text)
        except ValueError:
            return ast.literal_eval(_JsonNames().visit(ast.parse(text.strip(), mode="eval")))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise ToolError(f"Cannot read {shorten(text, 80)!r}: use plain values, no code. {EXAMPLE}") from None


def conditions(node: Node) -> Iterator[Condition]:
    """The conditions on the domain's own model, without those nested under ``any``."""
    if isinstance(node, Condition):
        yield node
    else:
        for child in node.children:
            yield from conditions(child)


def paths(node: Node) -> Iterator[str]:
    for condition in conditions(node):
        yield condition.path
        if condition.operator in NESTING:
            yield from (f"{condition.path}.{path}" for path in paths(condition.value))


def to_list(node: Node) -> list:
    if isinstance(node, Condition):
        return [[node.path, node.operator, to_list(node.value) if node.operator in NESTING else node.value]]
    if not node.children:
        return [] if node == TRUE else [[0, "=", 1]]
    terms = [term for child in node.children for term in to_list(child) or [[1, "=", 1]]]
    return [node.operator] * (1 if node.operator == "!" else len(node.children) - 1) + terms


def combine(operator: str, nodes: list[Node]) -> Node:
    children: list[Node] = []
    for node in nodes:
        children += node.children if isinstance(node, Group) and node.operator == operator else [node]
    return children[0] if len(children) == 1 else Group(operator, tuple(children))


class _JsonNames(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_JSON_NAMES[node.id]) if node.id in _JSON_NAMES else node


class _Parser:
    def __init__(self) -> None:
        self.terms = 0
        self.values = 0

    def parse(self, domain: Any, depth: int) -> Node:
        if not isinstance(domain, list | tuple):
            raise ToolError(f"The domain must be a list. {EXAMPLE}")
        if len(domain) == 3 and isinstance(domain[0], str) and domain[0] not in ("&", "|", "!"):
            domain = [domain]
        self.terms += len(domain)
        if self.terms > MAX_TERMS:
            raise ToolError(f'The domain has more than {MAX_TERMS} terms. Use "in" with a list of values.')
        stack: list[Node] = []
        for term in reversed(domain):
            stack.append(_apply(term, stack) if isinstance(term, str) else self._condition(term, depth))
            _check_depth(depth + _height(stack[-1]))
        return combine("&", stack[::-1])

    def _condition(self, term: Any, depth: int) -> Node:
        if not isinstance(term, list | tuple) or len(term) != 3 or not isinstance(term[1], str):
            raise ToolError(f"Each condition must be [field, operator, value]. {EXAMPLE}")
        path, operator, value = term
        if list(term) in ([1, "=", 1], [0, "=", 1]):
            return TRUE if path else FALSE
        if not isinstance(path, str) or not 0 < len(path) <= 200:
            raise ToolError(f"A condition must start with a field name. {EXAMPLE}")
        operator = " ".join(operator.lower().split())
        operator = _ALIASES.get(operator, operator)
        if operator not in OPERATORS:
            raise ToolError(f"Unknown operator {shorten(term[1], 20)!r}. Use one of: {', '.join(OPERATORS)}.")
        if operator in NESTING:
            _check_depth(depth + 1)
            return Condition(path.strip(), operator, self.parse(value, depth + 1))
        values = [self._value(item) for item in value] if isinstance(value, list | tuple) else self._value(value)
        return Condition(path.strip(), operator, values)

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


def _apply(operator: str, stack: list[Node]) -> Node:
    arity = {"!": 1, "&": 2, "|": 2}.get(operator)
    if arity is None or len(stack) < arity:
        raise ToolError(
            f'Misplaced {shorten(operator, 20)!r}: "&" and "|" go before two conditions, "!" before one. {EXAMPLE}'
        )
    operands = [stack.pop() for _ in range(arity)]
    return Group("!", tuple(operands)) if operator == "!" else combine(operator, operands)


def _height(node: Node) -> int:
    return 1 + max(map(_height, node.children), default=0) if isinstance(node, Group) else 0


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ToolError(f"The domain is nested more than {MAX_DEPTH} levels deep.")
