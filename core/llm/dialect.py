import hashlib
import time
from functools import lru_cache

from ..flow import Json
from . import chat_api, json_tools, replay, responses_api
from .address import Address
from .assembly import Assembly
from .errors import ModelError
from .types import DEFAULT_MODEL, MODELS_OWN_EFFORT, Api, Endpoint, Prompt
from .workarounds import Workaround, holds_for_others, workarounds_for

MEMORY_SECONDS = 600
THINKING_TOKENS = 8000
# Left to itself, Ollama samples at 1, whatever the model's own file says.
LOCAL_TEMPERATURE = 0.2


class Dialect:
    """How one turn asks its model. Other turns get a workaround only once it has worked, and not for long."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._address = Address.of(endpoint.base_url)
        self._memory = _memory_of(endpoint)
        now = time.monotonic()
        self.workarounds = {workaround for workaround, expiry in self._memory.copy().items() if expiry > now}
        self._on_trial: set[Workaround] = set()

    @property
    def api(self) -> Api:
        if Workaround.RESPONSES in self.workarounds:
            return Api.RESPONSES
        return self.endpoint.api or self._address.api

    @property
    def origin(self) -> str:
        """Marks the reasoning that this model sends."""
        source = f"{self._address.base} {self.endpoint.model} {self.api.value}"
        return hashlib.sha256(source.encode()).hexdigest()[:12]

    @property
    def is_ollama(self) -> bool:
        return self._address.has_ollamas_port or Workaround.OLLAMA in self.workarounds

    @property
    def is_local(self) -> bool:
        return self.is_ollama or self._address.is_local

    @property
    def effort(self) -> str | None:
        """Unasked, only those get one that are known to take it. The server does the sums, so "none" is enough."""
        if self.endpoint.effort:
            return None if self.endpoint.effort == MODELS_OWN_EFFORT else self.endpoint.effort
        return "none" if self.endpoint.model == DEFAULT_MODEL or self.is_ollama else None

    def emulates_tools(self, prompt: Prompt) -> bool:
        return bool(prompt.tools) and (self.endpoint.json_tools or Workaround.NO_TOOLS in self.workarounds)

    def body(self, prompt: Prompt) -> Json:
        """In the terms of Chat Completions."""
        body = {"model": self.endpoint.model, "messages": self._messages(prompt), **prompt.parameters}
        body |= {"stream": True, "stream_options": {"include_usage": True}}
        if self.effort:
            body.setdefault("reasoning_effort", self.effort)
        if self.is_local:
            body.setdefault("temperature", LOCAL_TEMPERATURE)
        if self.emulates_tools(prompt):
            body["response_format"] = json_tools.response_format(prompt.tools, prompt.must_answer)
        elif prompt.tools:
            body["tools"] = prompt.tools
            if prompt.must_answer:
                body["tool_choice"] = "none"
            if Workaround.NO_EFFORT in self.workarounds and self.api is Api.CHAT:
                body["reasoning_effort"] = "none"
        if "response_format" in body and Workaround.NO_SCHEMA in self.workarounds:
            body["response_format"] = {"type": "json_object"}
        if "max_tokens" in body and Workaround.ROOM_TO_THINK in self.workarounds:
            body["max_tokens"] += THINKING_TOKENS
        if "max_tokens" in body and Workaround.NO_MAX_TOKENS in self.workarounds:
            body["max_completion_tokens"] = body["max_tokens"]
        refused = {workaround.value for workaround in self.workarounds}
        return {key: value for key, value in body.items() if key not in refused}

    def speak(self, body: Json) -> tuple[Json, Assembly]:
        """The request as it is sent, and what reads the answer."""
        if self.api is Api.RESPONSES:
            return responses_api.request(body), responses_api.ResponsesAssembly()
        return chat_api.request(body), chat_api.ChatAssembly()

    def learn_from(self, error: ModelError, body: Json) -> Workaround | None:
        for workaround in workarounds_for(error, body):
            is_ruled_out = workaround is Workaround.RESPONSES and self.endpoint.api is not None
            if not is_ruled_out and self.learn(workaround, holds_for_others(workaround, error)):
                return workaround
        return None

    def learn(self, workaround: Workaround, is_general: bool = True) -> bool:
        """Whether it is new."""
        if workaround in self.workarounds:
            return False
        self.workarounds.add(workaround)
        if is_general:
            self._on_trial.add(workaround)
        return True

    def confirm(self) -> None:
        """The model has answered."""
        self._memory.update(dict.fromkeys(self._on_trial, time.monotonic() + MEMORY_SECONDS))
        self._on_trial.clear()

    def _messages(self, prompt: Prompt) -> list[Json]:
        is_strict = Workaround.STRICT_HISTORY in self.workarounds
        origin = None if Workaround.NO_REPLAY in self.workarounds else self.origin
        messages = replay.for_origin(prompt.messages + prompt.tail, origin)
        messages = replay.with_valid_ids(messages, is_strict)
        if self.emulates_tools(prompt):
            messages = json_tools.rewrite_messages(messages, prompt.tools)
        if is_strict:
            messages = replay.alternating(messages)
        if Workaround.BLANK_REASONING in self.workarounds:
            messages = replay.with_blank_reasoning(messages)
        return messages


@lru_cache(maxsize=32)
def _memory_of(_endpoint: Endpoint) -> dict[Workaround, float]:
    """When each workaround that this process has learnt about a model expires."""
    return {}
