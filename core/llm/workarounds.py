"""What a provider's refusal says about how to ask it. Reading errors outlives any list of model names."""

import re
from collections.abc import Iterator
from enum import Enum

from ..flow import Json
from .errors import ModelError


class Workaround(Enum):
    # Leave out the parameter of that name.
    NO_STREAM_OPTIONS = "stream_options"
    NO_TOOL_CHOICE = "tool_choice"
    NO_TEMPERATURE = "temperature"
    NO_TOP_P = "top_p"
    NO_STOP = "stop"
    NO_LOGPROBS = "logprobs"
    NO_MAX_TOKENS = "max_tokens"
    NO_MAX_COMPLETION_TOKENS = "max_completion_tokens"
    NO_FORMAT = "response_format"
    NO_TOOLS = "tools"
    OWN_EFFORT = "reasoning_effort"
    # Ask in another way.
    NO_SCHEMA = "JSON mode in place of a schema"
    NO_EFFORT = "tools without reasoning"
    RESPONSES = "the Responses API"
    STRICT_HISTORY = "short call ids and alternating roles"
    BLANK_REASONING = "reasoning on every message"
    NO_REPLAY = "no earlier reasoning"
    ROOM_TO_THINK = "more tokens, for reasoning"
    OLLAMA = "the defaults that Ollama needs"


_PARAMETERS = (
    Workaround.NO_STREAM_OPTIONS,
    Workaround.NO_TOOL_CHOICE,
    Workaround.NO_TEMPERATURE,
    Workaround.NO_TOP_P,
    Workaround.NO_STOP,
    Workaround.NO_LOGPROBS,
    Workaround.NO_MAX_TOKENS,
    Workaround.NO_MAX_COMPLETION_TOKENS,
)
# These make answers worse, or may be owed to one request. Other turns find out for themselves.
_FOR_ONE_TURN = (Workaround.NO_TOOLS, Workaround.NO_FORMAT, Workaround.NO_SCHEMA, Workaround.NO_REPLAY)

_UNSUPPORTED = r"unsupported|not support|unrecognized|unknown|not permitted|not allowed|deprecated|no endpoints"
_NO_TOOLS = (
    r"not support (tools|function)|that support tool use|tools? .{0,30}(not supported|requires)|auto-tool-choice"
)
_BAD_FORMAT = r"response_format|json_schema|text\.format"
_BAD_HISTORY = r"after role .?tool|roles must alternate|tool.call.id.{0,120}(length of 9|length 9)"
_WANTS_REASONING = r"reasoning_content.{0,60}(passed back|missing)|missing.{0,20}reasoning_content"
_BAD_REPLAY = r"encrypted.content|reasoning_(content|details)|type .reasoning.|(invalid|corrupted).{0,20}signature"
_BAD_EFFORT = r"reasoning.?effort|\breasoning['\"`]|support (thinking|reasoning)|think(ing)? (value|level|mode\.)"
_NO_FILES = r"image|vision|multi.?modal|\bpdf\b|\bfiles?\b|file_data|content.{0,20}must be a string"


def workarounds_for(error: ModelError, body: Json) -> Iterator[Workaround]:
    """The changes to ``body`` that may meet the complaint, the mildest first."""
    if "tools" in body and _says(error, "reasoning_effort"):
        # Its words are "tools ... are not supported", but it is the reasoning that they do not go with.
        if body.get("reasoning_effort") != "none" and _says(error, r"\btools?\b"):
            if "reasoning_effort" in body:  # somebody chose it, and Responses has room for both
                yield Workaround.RESPONSES
            yield Workaround.NO_EFFORT
        if "reasoning_effort" in body:
            yield Workaround.OWN_EFFORT
        yield Workaround.RESPONSES
        return
    if "reasoning_effort" in body and _says(error, _BAD_EFFORT):
        yield Workaround.OWN_EFFORT
    if _says(error, "only supported in v1/responses"):
        yield Workaround.RESPONSES
    if _says(error, _BAD_HISTORY):
        yield Workaround.STRICT_HISTORY
    if _says(error, _WANTS_REASONING):
        yield Workaround.BLANK_REASONING
    elif _says(error, _BAD_REPLAY) and any(message.get("reasoning") for message in body["messages"]):
        yield Workaround.NO_REPLAY
    yield from (dropped for dropped in _PARAMETERS if dropped.value in body and _blames(error, dropped.value))
    if "response_format" in body and _says(error, _BAD_FORMAT):
        if body["response_format"]["type"] == "json_schema":
            yield Workaround.NO_SCHEMA
        yield Workaround.NO_FORMAT
    if "tools" in body and _says(error, _NO_TOOLS):
        yield Workaround.NO_TOOLS


def holds_for_others(workaround: Workaround, error: ModelError) -> bool:
    """A parameter whose value was refused, for instance as too high, may be fine in the next turn."""
    if workaround in _PARAMETERS:
        return _says(error, _UNSUPPORTED)
    return workaround not in _FOR_ONE_TURN


def refuses_files(error: ModelError) -> bool:
    """As opposed to a complaint about one file, such as its size or format."""
    is_about_one = _says(error, r"too (large|small)|exceeds|image_(format|parse)|unsupported image|corrupt")
    blames_another = error.parameter and not error.parameter.startswith(("messages", "input"))
    is_refusal = _says(error, rf"{_UNSUPPORTED}|only supported|not a multi|must be a string|invalid value")
    return is_refusal and _says(error, _NO_FILES) and not is_about_one and not blames_another


def _blames(error: ModelError, name: str) -> bool:
    if error.parameter:
        blamed = error.parameter.partition(".")[0]
        return blamed == name or (blamed == "max_output_tokens" and name.startswith("max_"))
    if name == "stop":  # also an everyday word
        return _says(error, r"""['"`.]stop\b|(parameter|argument|supplied):? stop\b|\bstop(:| is | sequences)""")
    return _says(error, rf"\b{name}\b")


def _says(error: ModelError, pattern: str) -> bool:
    return bool(re.search(pattern, f"{error.parameter} {error.complaint}", re.IGNORECASE))
