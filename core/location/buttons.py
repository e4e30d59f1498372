"""The buttons in a view's header, and when each is hidden."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from ..schema import ModelInfo


@dataclass(frozen=True)
class Modifier:
    expression: str
    fields: tuple[str, ...]


@dataclass(frozen=True)
class Button:
    """Any one of ``hidden_if`` hides it. Those on stored fields come first, which often spares computing the others."""

    name: str
    label: str
    hidden_if: tuple[Modifier, ...]


def read_buttons(root: etree._Element, model: ModelInfo) -> Iterator[Button]:
    def is_computed(modifier: Modifier) -> bool:
        return not all(name in model.fields and model.fields[name].stored for name in modifier.fields)

    for node in root.xpath("header/button[@name]"):
        if label := node.get("string") or "".join(node.itertext()).strip():
            condition = ast.parse(node.get("invisible", "").strip() or "False", mode="eval").body
            modifiers = (_modifier(part, model) for part in _alternatives(condition))
            yield Button(node.get("name"), label, tuple(sorted(modifiers, key=is_computed)))


def _alternatives(condition: ast.expr) -> list[ast.expr]:
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.Or):
        return [part for value in condition.values for part in _alternatives(value)]
    return [condition]


def _modifier(condition: ast.expr, model: ModelInfo) -> Modifier:
    names = {node.id for node in ast.walk(condition) if isinstance(node, ast.Name)}
    return Modifier(ast.unparse(condition), tuple(sorted(names & {*model.fields, *model.hidden})))
