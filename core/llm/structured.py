import json
import re
from typing import Any

from pydantic import BaseModel, ValidationError

from ..flow import Json
from ..text import shorten, storable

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


def json_schema(shape: type[BaseModel]) -> Json:
    """The schema without titles, null branches and references, which cost tokens and which some servers refuse."""
    schema = shape.model_json_schema()
    return _simplify(schema, schema.get("$defs", {}))


def _simplify(schema: Json, definitions: Json) -> Json:
    result = {key: value for key, value in schema.items() if key not in ("title", "$defs", "$ref", "anyOf", "oneOf")}
    result.pop("discriminator", None)
    if result.get("default", 0) is None:
        del result["default"]
    choices = [definitions[schema["$ref"].rpartition("/")[2]]] if "$ref" in schema else []
    choices += [choice for choice in schema.get("anyOf") or schema.get("oneOf") or [] if choice.get("type") != "null"]
    choices = [_simplify(choice, definitions) for choice in choices]
    if "properties" in schema:
        result["properties"] = {name: _simplify(item, definitions) for name, item in schema["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            result[key] = _simplify(schema[key], definitions)
    if result.get("type") == "array":
        result.setdefault("items", {})
    if len(choices) > 1:
        return {"anyOf": choices, **result}
    return {**choices[0], **result} if choices else result


def explain(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return shorten(str(error), 1000)
    problems = [f"{'.'.join(map(str, item['loc'])) or 'value'}: {item['msg']}" for item in error.errors()[:10]]
    return shorten("; ".join(problems), 1000)
