from dataclasses import dataclass, field

from ..flow import Json
from ..text import is_json_object


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    model: str
    json_tools: bool = False


@dataclass(frozen=True)
class Prompt:
    """``messages`` may lose their oldest exchanges to fit the context window; ``tail`` follows them and never does."""

    messages: list[Json]
    tail: list[Json] = field(default_factory=list)
    tools: list[Json] = field(default_factory=list)
    must_answer: bool = False
    parameters: Json = field(default_factory=dict)
    streamed: bool = False


@dataclass
class Reply:
    text: str = ""
    calls: list[Json] = field(default_factory=list)
    refusal: str = ""
    finish_reason: str | None = None

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason == "length"

    def as_message(self) -> Json:
        message: Json = {"role": "assistant", "content": self.text}
        calls = [_sendable(call) for call in self.calls]
        return {**message, "content": self.text or None, "tool_calls": calls} if calls else message


@dataclass
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0


def _sendable(call: Json) -> Json:
    """Servers that parse the history would refuse every later request for one call with broken arguments."""
    function = call["function"]
    arguments = function["arguments"] if is_json_object(function["arguments"]) else "{}"
    return {**call, "function": {"name": function["name"] or "unnamed", "arguments": arguments}}
