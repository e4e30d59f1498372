from .client import Client
from .types import Endpoint, Prompt

_TOOL = {
    "name": "ping",
    "description": "Checks the connection.",
    "parameters": {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
}
_MESSAGES = [
    {"role": "system", "content": "This is a connection test."},
    {"role": "user", "content": 'Call the tool ping with the word "hello".'},
]


def probe(endpoint: Endpoint, seconds: float) -> bool:
    """Whether the model calls a tool when told to. Some servers drop tools without a word."""
    pieces = Client(endpoint, seconds).complete(Prompt(_MESSAGES, tools=[{"type": "function", "function": _TOOL}]))
    try:
        while True:
            next(pieces)
    except StopIteration as end:
        return bool(end.value.calls)
