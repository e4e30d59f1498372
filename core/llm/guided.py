"""Tight JSON schemas for a small model, which skips whatever is optional and fills whatever is unbounded."""

from pydantic import BaseModel

from ..flow import Json
from ..text import to_json


def guided(shape: type[BaseModel], schema: Json) -> type[BaseModel]:
    """A shape that asks for ``schema`` and reads the answer as ``shape`` does."""
    members = {"model_json_schema": staticmethod(lambda: schema), "__module__": __name__}
    return type(shape.__name__, (shape,), members)


def by_example(rules: str, examples: list[tuple[str, Json]]) -> list[Json]:
    """The start of every prompt of a flow. It never changes, so that a local server reads it once."""
    messages = [{"role": "system", "content": rules}]
    for request, answer in examples:
        messages += [{"role": "user", "content": request}, {"role": "assistant", "content": to_json(answer)}]
    return messages


def string(limit: int) -> Json:
    return {"type": "string", "maxLength": limit}


def one_of(*values: str) -> Json:
    return {"type": "string", "enum": list(values)}


def up_to(limit: int, items: Json) -> Json:
    return {"type": "array", "items": items, "maxItems": limit}


def record(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
