import json
import re
from typing import Any

from pydantic import ValidationError

from ..flow import Json
from ..text import shorten, storable
from .schemas import json_schema

__all__ = ["clean", "explain", "extract_json", "json_schema"]

_OPENING = re.compile(r"\A\s*\{|```[a-zA-Z]*\s*\{|^\s*\{", re.MULTILINE)


def extract_json(text: str) -> Json:
    """Decode from the opening brace instead of stripping fences, which may also occur inside a string."""
    opening = _OPENING.search(text)
    start = opening.end() - 1 if opening else text.find("{")
    if start < 0:
        raise ValueError("the reply holds no JSON object")
    try:
        value, _end = json.JSONDecoder(strict=False).raw_decode(text, start)
        return clean(value)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def clean(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): clean(item) for key, item in value.items()}
    if isinstance(value, list):
        return [clean(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def explain(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return shorten(str(error), 1000)
    problems = [f"{'.'.join(map(str, item['loc'])) or 'value'}: {item['msg']}" for item in error.errors()[:10]]
    return shorten("; ".join(problems), 1000)
