"""The buttons and warnings of a view, and when each is hidden."""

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


@dataclass(frozen=True)
class Alert:
    """``pieces`` are its words and its fields in order, each with what hides it."""

    pieces: tuple["Piece", ...]
    hidden_if: tuple[Modifier, ...]


@dataclass(frozen=True)
class Piece:
    text: str
    is_field: bool
    hidden_if: tuple[Modifier, ...]


def read_buttons(root: etree._Element, model: ModelInfo) -> Iterator[Button]:
    for node in root.xpath(".//header[not(ancestor::field)]//button[@name]"):
        if label := node.get("string") or "".join(node.itertext()).strip():
            yield Button(node.get("name"), label, _hidden_if([node, *node.iterancestors()], model))


def read_alerts(root: etree._Element, model: ModelInfo) -> Iterator[Alert]:
    """The banners above a form's sheet, and the ribbon across its corner."""
    for node in root.xpath("self::form//*[@class or self::widget][not(ancestor::field or ancestor::page)]"):
        is_ribbon = node.get("name") == "web_ribbon"
        if not is_ribbon and not {"alert-warning", "alert-danger", "alert-info"} & set(node.get("class", "").split()):
            continue
        pieces = (
            [Piece(node.get("title") or node.get("text", ""), False, ())] if is_ribbon else _pieces(node, [], model)
        )
        yield Alert(tuple(pieces), _hidden_if([node, *node.iterancestors()], model))


def _pieces(node: etree._Element, within: list[etree._Element], model: ModelInfo) -> Iterator[Piece]:
    hidden_if = _hidden_if(within, model)
    if node.tag == "field":
        yield Piece(node.get("name"), True, hidden_if)
        return
    yield Piece(node.get("string") or node.text or "", False, hidden_if)
    for child in node:
        if isinstance(child.tag, str):
            yield from _pieces(child, [*within, child], model)
        yield Piece(child.tail or "", False, hidden_if)


def _hidden_if(nodes: list[etree._Element], model: ModelInfo) -> tuple[Modifier, ...]:
    def is_computed(modifier: Modifier) -> bool:
        return not all(name in model.fields and model.fields[name].stored for name in modifier.fields)

    expressions = filter(None, (node.get("invisible", "").strip() for node in nodes))
    conditions = [ast.parse(f"({expression}\n)", mode="eval").body for expression in expressions]
    modifiers = [_modifier(part, model) for condition in conditions for part in _alternatives(condition)]
    return tuple(sorted(modifiers, key=is_computed))


def _alternatives(condition: ast.expr) -> list[ast.expr]:
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.Or):
        return [part for value in condition.values for part in _alternatives(value)]
    return [condition]


def _modifier(condition: ast.expr, model: ModelInfo) -> Modifier:
    names = {node.id for node in ast.walk(condition) if isinstance(node, ast.Name)}
    return Modifier(ast.unparse(condition), tuple(sorted(names & {*model.fields, *model.hidden})))
