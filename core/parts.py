"""What the server shows under an answer's text. Addons may add types, each with a component in the panel."""

from typing import Literal, TypedDict

from .flow import Json


class Source(TypedDict):
    """A query in words, and the action that opens its rows."""

    type: Literal["source"]
    label: str
    name: str
    model: str
    domain: list
    context: Json
    view: str
