"""Structured output: how a shape is asked for, and how the reply is read."""

from pydantic import BaseModel

from ..flow import Json
from ..text import to_json
from . import schemas
from .guided import record
from .structured import extract_json
from .types import Prompt


class Form:
    def __init__(self, shape: type[BaseModel]) -> None:
        self._shape = shape
        self._schema = schemas.json_schema(shape)
        # A schema's root must be an object, so a union or a list goes under a property.
        self._is_wrapped = self._schema.get("type") != "object"
        if self._is_wrapped:
            self._schema = record({"value": self._schema})

    def prompt(self, messages: list[Json], parameters: Json) -> Prompt:
        spec: Json = {"name": self._name(), "schema": self._schema}
        if not schemas.is_guided(self._shape):
            messages = self._described(messages)
            if closed := schemas.strict(self._schema):
                spec |= {"schema": closed, "strict": True}
        response_format = {"type": "json_schema", "json_schema": spec}
        return Prompt(messages, parameters={**parameters, "response_format": response_format})

    def parse(self, text: str) -> BaseModel:
        value = schemas.without_blanks(extract_json(text), [self._schema])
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
