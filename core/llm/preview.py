"""A turn's first request, which is built as always and then not sent."""

from ..flow import Json
from .assembly import Assembly
from .client import Client, Pieces
from .types import Prompt, Reply


class Halt(Exception):
    """Ends a preview. Without a ``request``, the flow set out to do something other than ask the model."""

    def __init__(self, request: Json | None = None) -> None:
        super().__init__()
        self.request = request


class PreviewClient(Client):
    def _attempt(self, prompt: Prompt, request: Json, assembly: Assembly) -> Pieces[Reply]:
        raise Halt(request)


def as_text(request: Json) -> str:
    """The messages of either API, for reading."""
    blocks = []
    for message in request.get("messages") or request["input"]:
        content = message.get("content") or message.get("output") or message.get("arguments") or ""
        if isinstance(content, list):
            content = "\n".join(part.get("text", f"({part['type']})") for part in content)
        calls = [
            f"{call['function']['name']} {call['function']['arguments']}" for call in message.get("tool_calls", ())
        ]
        blocks.append("\n".join(filter(None, [f"[{message.get('role') or message['type']}]", content, *calls])))
    return "\n\n".join(blocks)


def tools_in(request: Json) -> list[Json]:
    return [tool.get("function", tool) for tool in request.get("tools", ())]
