"""Values that a model wrote as JSON, as a Python literal or as a mix of both. Nothing is evaluated."""

import ast
import json
from typing import Any

from ..flow import ToolError
from ..text import shorten

MAX_TEXT_LENGTH = 100_000
_JSON_NAMES = {"true": True, "false": False, "null": None}


def parse_literal(text: str, advice: str = "") -> Any:
    if len(text) > MAX_TEXT_LENGTH:
        raise ToolError(f"The text is longer than {MAX_TEXT_LENGTH} characters.")
    try:
        try:
            return json.loads(text)
        except ValueError:
            return ast.literal_eval(_JsonNames().visit(ast.parse(text.strip(), mode="eval")))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise ToolError(f"Cannot read {shorten(text, 80)!r}: use plain values, no code. {advice}".strip()) from None


class _JsonNames(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_JSON_NAMES[node.id]) if node.id in _JSON_NAMES else node
