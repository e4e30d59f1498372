from dataclasses import dataclass, field
from enum import Enum, auto

from ..flow import Json
from ..text import json_object

OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-6-luna"
MODELS_OWN_EFFORT = "default"  # none is sent


class Api(Enum):
    """The values are those of the setting."""

    CHAT = "chat"
    RESPONSES = "responses"

    @property
    def path(self) -> str:
        return "/chat/completions" if self is Api.CHAT else "/responses"


class Sign(Enum):
    """What a model does besides answering."""

    THINKING = auto()
    RETRACTED = auto()  # the text so far is void


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    model: str
    json_tools: bool = False
    api: Api | None = None  # None leaves the choice to SAM
    effort: str = ""  # of reasoning; empty leaves the choice to SAM


@dataclass(frozen=True)
class Prompt:
    """A request in the terms of Chat Completions, whichever API carries it.

    ``messages`` may lose their oldest exchanges to fit the context window; ``tail`` follows them
    and never does. A user message's content may be a list of text, image and file parts.
    """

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
    # What the provider wants back with this message. Its "origin" says which provider that is.
    reasoning: Json | None = None
    logprobs: list[float] = field(default_factory=list)  # one for each token, if they were asked for

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason == "length"

    def as_message(self) -> Json:
        message: Json = {"role": "assistant", "content": self.text}
        if self.calls:
            message["content"] = self.text or None
            message["tool_calls"] = [_sendable(call) for call in self.calls]
        if self.reasoning:
            message["reasoning"] = self.reasoning
        return message


@dataclass
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0


def _sendable(call: Json) -> Json:
    """Servers that parse the history would refuse every later request for one call with broken arguments."""
    function = call["function"]
    arguments = "{}" if json_object(function["arguments"]) is None else function["arguments"]
    return {**call, "function": {"name": function["name"] or "unnamed", "arguments": arguments}}
