"""JSON schemas that every server accepts. What they cannot say, pydantic checks on the way back.

Only types, properties, choices and descriptions are sent. llama.cpp fails on most patterns and on
long strings, Gemini on long lists, references and untyped values, and Anthropic on any bound.
"""

from typing import Any

from pydantic import BaseModel

from ..flow import Json
from ..text import to_json
from .guided import record

_NULL = {"type": "null"}
_OPEN_OBJECT = {"type": "object", "additionalProperties": True}
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
# As deep as a domain's term goes: ["id", "in", [1, 2]]
_FREE_LIST_DEPTH = 2


def json_schema(shape: type[BaseModel]) -> Json:
    schema = shape.model_json_schema()
    if is_guided(shape):
        return schema
    return _Builder(schema.get("$defs", {})).build(schema)


def is_guided(shape: type[BaseModel]) -> bool:
    """A schema written by hand for a small model goes as it is: it needs its few, low bounds."""
    return "model_json_schema" in vars(shape)


def strict(schema: Json) -> Json | None:
    """The form that OpenAI enforces, with null for what is left out. Free keys have none."""
    try:
        return _closed(schema)
    except _FreeKeysError:
        return None


def without_blanks(value: Any, schemas: list[Json]) -> Any:
    """``value``, which fits one of ``schemas``, less the nulls that stand for "left out"."""
    choices = [choice for schema in schemas for choice in _choices(schema)]
    if isinstance(value, list):
        items = [choice["items"] for choice in choices if "items" in choice]
        return [without_blanks(item, items) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        owners = [choice for choice in choices if key in choice.get("properties", {})]
        is_optional = owners and not any(key in owner.get("required", ()) for owner in owners)
        if item is not None or not is_optional:
            kept[key] = without_blanks(item, [owner["properties"][key] for owner in owners])
    return kept


class _Builder:
    def __init__(self, definitions: Json) -> None:
        self._definitions = definitions
        self._entered: list[str] = []

    def build(self, schema: Json | bool, keeps_null: bool = False) -> Json:
        if not isinstance(schema, dict):
            schema = {}
        choices = self._alternatives(schema)
        if not keeps_null:
            choices = [choice for choice in choices if choice != _NULL] or choices
        result = _union(choices)
        if schema.get("description"):
            result = {**result, "description": schema["description"]}
        if schema.get("default"):  # an empty one, false or 0 goes without saying
            result = {**result, "default": schema["default"]}
        if hint := _hint(schema):
            result = {**result, "description": f"{result.get('description', '')} ({hint})".strip()}
        return result

    def _alternatives(self, schema: Json) -> list[Json]:
        if "$ref" in schema:
            return _choices(self._definition(schema["$ref"].rpartition("/")[2]))
        if branches := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            built = [self.build(branch, keeps_null=True) for branch in branches]
            return [choice for branch in built for choice in _choices(branch)]
        if values := _values(schema):
            return _enumerations(values)
        kinds = schema.get("type") or ("object" if "properties" in schema else [])
        if isinstance(kinds, str):
            kinds = [kinds]
        return [self._of_type(kind, schema) for kind in kinds] or _anything(_FREE_LIST_DEPTH)

    def _definition(self, name: str) -> Json:
        if name in self._entered:
            return {**_OPEN_OBJECT, "description": "Nested, in the same form"}
        self._entered.append(name)
        built = self.build(self._definitions[name], keeps_null=True)
        self._entered.pop()
        return built

    def _of_type(self, kind: str, schema: Json) -> Json:
        if kind == "object":
            return self._object(schema)
        if kind != "array":
            return {"type": kind}
        items = schema.get("items", {})
        if "prefixItems" in schema:
            items = {"anyOf": schema["prefixItems"]}
        return {"type": "array", "items": self.build(items)}

    def _object(self, schema: Json) -> Json:
        result: Json = {"type": "object"}
        required = schema.get("required", [])
        if "properties" in schema:
            result["properties"] = {
                name: self.build(item, keeps_null=name in required) for name, item in schema["properties"].items()
            }
        if required:
            result["required"] = required
        others = schema.get("additionalProperties")
        if patterns := schema.get("patternProperties"):
            others = next(iter(patterns.values()))
        if isinstance(others, dict) and others:
            result["additionalProperties"] = self.build(others)
        elif others is not None or "properties" not in schema:
            result["additionalProperties"] = others is not False
        return result


def _values(schema: Json) -> list[Any]:
    return [schema["const"]] if "const" in schema else schema.get("enum", [])


def _enumerations(values: list[Any]) -> list[Json]:
    """Gemini takes only text in an enum. Other values are named in the description."""
    texts = [value for value in values if isinstance(value, str)]
    choices: list[Json] = [{"type": "string", "enum": texts}] if texts else []
    others = [value for value in values if not isinstance(value, str)]
    return choices + [{"type": _TYPES.get(type(value), "string")} for value in others]


def _hint(schema: Json) -> str:
    values = _values(schema)
    if not all(value is None or isinstance(value, str) for value in values):
        return f"one of {to_json(values)}"
    return schema.get("format", "")


def _anything(depth: int) -> list[Json]:
    choices: list[Json] = [{"type": "string"}, {"type": "number"}, {"type": "boolean"}, _OPEN_OBJECT]
    if depth:
        choices.append({"type": "array", "items": _union(_anything(depth - 1))})
    return choices


def _choices(schema: Json) -> list[Json]:
    return schema.get("anyOf", [schema])


def _union(choices: list[Json]) -> Json:
    distinct = list({to_json(choice): choice for choice in choices}.values())
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


class _FreeKeysError(Exception):
    pass


def _closed(schema: Json, is_optional: bool = False) -> Json:
    result = {key: value for key, value in schema.items() if key != "default"}
    if "anyOf" in schema:
        result["anyOf"] = [_closed(choice) for choice in schema["anyOf"]]
    if "items" in schema:
        result["items"] = _closed(schema["items"])
    if schema.get("type") == "object":
        if schema.get("additionalProperties"):
            raise _FreeKeysError
        required = schema.get("required", ())
        properties = {name: _closed(item, name not in required) for name, item in schema.get("properties", {}).items()}
        result |= record(properties)
    if not is_optional:
        return result
    if "anyOf" in result:
        return {**result, "anyOf": [*result["anyOf"], _NULL]}
    return {"anyOf": [result, _NULL]}
