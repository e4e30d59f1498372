"""What Settings asks an endpoint."""

import time
from contextlib import closing
from datetime import date
from urllib.parse import quote

from ..flow import Json
from .client import Client, outcome
from .errors import Fault, ModelError
from .transport import stream_chunks
from .types import Endpoint, Prompt

LOOKUP_SECONDS = 5
_TOOL = {
    "name": "ping",
    "description": "Checks the connection.",
    "parameters": {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
}
_MESSAGES = [
    {"role": "system", "content": "This is a connection test."},
    {"role": "user", "content": 'Call the tool ping with the word "hello".'},
]


def probe(client: Client) -> bool:
    """Whether the model calls a tool when told to. Some servers drop tools without a word."""
    prompt = Prompt(_MESSAGES, tools=[{"type": "function", "function": _TOOL}])
    return bool(outcome(client.complete(prompt)).calls)


def list_models(endpoint: Endpoint) -> dict[str, date | None]:
    """Each model's name, and the day on which it shuts down."""
    entries = _get(endpoint, "/models").get("data") or []
    models = [entry for entry in entries if isinstance(entry, dict) and entry.get("id")]
    return {str(model["id"]): _shutdown_of(model) for model in models}


def shutdown_date(endpoint: Endpoint) -> date | None:
    try:
        return _shutdown_of(_get(endpoint, f"/models/{quote(endpoint.model, safe='')}"))
    except ModelError:  # many servers have no such page
        return None


def _shutdown_of(model: Json) -> date | None:
    try:
        return date.fromisoformat(str(model.get("shutdown_date"))[:10])
    except ValueError:
        return None


def _get(endpoint: Endpoint, path: str) -> Json:
    deadline = time.monotonic() + LOOKUP_SECONDS
    with closing(stream_chunks(endpoint, path, None, LOOKUP_SECONDS)) as chunks:
        for chunk in chunks:
            if chunk is not None:
                return chunk
            if time.monotonic() > deadline:
                break
    raise ModelError(Fault.UNREACHABLE)
