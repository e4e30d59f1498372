"""The conditions that hide a part of a view, in the order in which they are cheapest to test on a stored record."""

import ast
from dataclasses import dataclass
from functools import lru_cache

from ..schema import ModelInfo
from .arch import names_in


@dataclass(frozen=True)
class Modifier:
    expression: str
    fields: tuple[str, ...]


def modifiers(hidden_if: tuple[str, ...], model: ModelInfo) -> list[Modifier]:
    """Any one hides the part. Those on stored fields come first, which often spares computing the others."""

    def is_computed(modifier: Modifier) -> bool:
        return not all(name in model.fields and model.fields[name].stored for name in modifier.fields)

    found = []
    for part in (part for expression in hidden_if for part in _alternatives(expression)):
        fields = sorted(name for name in names_in(part) if name in model.fields or name in model.hidden)
        found.append(Modifier(part, tuple(fields)))
    return sorted(found, key=is_computed)


@lru_cache(maxsize=4096)
def _alternatives(expression: str) -> tuple[str, ...]:
    condition = ast.parse(f"({expression.strip() or False}\n)", mode="eval").body
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.Or):
        return tuple(part for value in condition.values for part in _alternatives(ast.unparse(value)))
    return (ast.unparse(condition),)
