import re
from dataclasses import dataclass, field
from functools import lru_cache

from ..flow import Json
from . import json_tools
from .types import Endpoint, Prompt

OPTIONAL = ("stream_options", "tool_choice", "temperature", "max_tokens", "max_completion_tokens", "response_format")
_NO_TOOLS = re.compile(
    r"not support (tools|function)|tools? .{0,30}(not supported|requires)|auto-tool-choice", re.IGNORECASE
)


@dataclass
class Dialect:
    """What a model has refused so far. Learning it from errors outlives any list of model names."""

    endpoint: Endpoint
    refused: set[str] = field(default_factory=set)

    def emulates_tools(self, prompt: Prompt) -> bool:
        return bool(prompt.tools) and (self.endpoint.json_tools or "tools" in self.refused)

    def body(self, prompt: Prompt) -> Json:
        body = {"model": self.endpoint.model, "messages": prompt.messages + prompt.tail, **prompt.parameters}
        body |= {"stream": True, "stream_options": {"include_usage": True}}
        if self.emulates_tools(prompt):
            body["messages"] = json_tools.rewrite_messages(body["messages"], prompt.tools)
            body["response_format"] = json_tools.response_format(prompt.tools, prompt.must_answer)
        elif prompt.tools:
            body |= {"tools": prompt.tools} | ({"tool_choice": "none"} if prompt.must_answer else {})
        if "max_tokens" in self.refused and "max_tokens" in body:
            body["max_completion_tokens"] = body["max_tokens"]
        return {key: value for key, value in body.items() if key not in self.refused}

    def learn(self, body: Json, complaint: str) -> bool:
        """Note the parameter of ``body`` that the server complains of, if there is one."""
        named = [name for name in OPTIONAL if name in body and name in complaint]
        if not named and "tools" in body and _NO_TOOLS.search(complaint):
            named = ["tools"]
        self.refused.update(named[:1])
        return bool(named)


@lru_cache(maxsize=32)
def dialect_of(endpoint: Endpoint) -> Dialect:
    return Dialect(endpoint)
