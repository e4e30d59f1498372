"""Structured output: how a shape is asked for, and how the reply is read."""

import json
import re
from typing import Any

from pydantic import BaseModel, ValidationError

from ..flow import Json
from ..text import shorten, storable, to_json
from .guided import record
from .schemas import is_guided, json_schema, strict, without_blanks
from .types import Prompt

_OPENING = re.compile(r"\A\s*\{|```[a-zA-Z]*\s*\{|^\s*\{", re.MULTILINE)


class Form:
    def __init__(self, shape: type[BaseModel]) -> None:
        self._shape = shape
        self._schema = json_schema(shape)
        # A schema's root must be an object, so a union or a list goes under a property.
        self._is_wrapped = self._schema.get("type") != "object"
        if self._is_wrapped:
            self._schema = record({"value": self._schema})

    def prompt(self, messages: list[Json], parameters: Json) -> Prompt:
        spec: Json = {"name": self._name(), "schema": self._schema}
        if not is_guided(self._shape):
            messages = self._described(messages)
            if closed := strict(self._schema):
                spec |= {"schema": closed, "strict": True}
        response_format = {"type": "json_schema", "json_schema": spec}
        return Prompt(messages, parameters={**parameters, "response_format": response_format})

    def parse(self, text: str) -> BaseModel:
        value = without_blanks(extract_json(text), [self._schema])
        if self._is_wrapped:
            value = value.get("value", value)
        return self._shape.model_validate(value)

    def _name(self) -> str:
        """That of a generic class has brackets, which OpenAI refuses."""
        return "".join(letter for letter in self._shape.__name__ if letter.isascii() and letter.isalnum())[:64]

    def _described(self, messages: list[Json]) -> list[Json]:
        """Some servers ignore the response format without a word."""
        description = f"Reply with one JSON object that fits this schema: {to_json(self._schema)}"
        first, *rest = messages
        if first["role"] != "system":
            return [{"role": "system", "content": description}, *messages]
        return [{**first, "content": f"{first['content']}\n\n{description}"}, *rest]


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
