"""Node names inside expressions and code: ``$('X')``, ``$node["X"]``, ``$items('X')`` and ``$node.X``."""

import re
from typing import Any

from ..flow import Json
from .files import strings

REFERENCE = re.compile(
    r"""(?P<call>(?:\$|(?<![\w$])_)(?:\(|node\[|items\()\s*)"""
    r"""(?P<quote>['"`])(?P<name>(?:\\.|(?!(?P=quote))[^\\\n]){1,500})(?P=quote)(?=\s*[),\]])"""
    r"""|\$node\.(?P<bare>\w+)"""
)
CODE_PARAMETERS = frozenset({"jsCode", "pythonCode", "functionCode", "code", "html"})


def _name(match: re.Match[str]) -> str:
    return match["bare"] or re.sub(r"\\(.)", r"\1", match["name"])


def referenced(parameters: Json) -> set[str]:
    """Names in expressions only: in code, ``$('…')`` may belong to another library."""
    expressions = (text for text in strings(parameters) if text.startswith("=") and "{{" in text)
    parts = (part.partition("}}")[0] for text in expressions for part in text.split("{{")[1:])
    return {_name(match) for part in parts for match in REFERENCE.finditer(part) if match["quote"] != "`"}


def renamed(value: Any, old: str, new: str, is_code: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: renamed(item, old, new, is_code or key in CODE_PARAMETERS) for key, item in value.items()}
    if isinstance(value, list):
        return [renamed(item, old, new, is_code) for item in value]
    if isinstance(value, str) and (is_code or value.startswith("=")):
        return REFERENCE.sub(lambda match: _reference(match, new) if _name(match) == old else match[0], value)
    return value


def _reference(match: re.Match[str], name: str) -> str:
    quote = match["quote"] or '"'
    literal = quote + name.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote
    return f"$node[{literal}]" if match["bare"] else match["call"] + literal
