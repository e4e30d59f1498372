"""A conversation as one provider may read it, whichever providers wrote it."""

import hashlib
import re

from ..flow import Json

_COMMON_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
_MISTRAL_ID = re.compile(r"[A-Za-z0-9]{9}")
_BRIDGE = {"role": "assistant", "content": "(No answer yet.)"}


def for_origin(messages: list[Json], origin: str | None) -> list[Json]:
    """Reasoning, and the extras of a call, go back only to where they came from. Others refuse them."""
    result = []
    for message in messages:
        reasoning = dict(message.get("reasoning") or {})
        is_own = reasoning.pop("origin", "") == origin
        copy = {key: value for key, value in message.items() if key != "reasoning"}
        if is_own:
            copy["reasoning"] = reasoning
        elif "tool_calls" in copy:
            copy["tool_calls"] = [_plain_call(call) for call in copy["tool_calls"]]
        if copy["role"] != "assistant" or copy["content"] or "tool_calls" in copy:
            result.append(copy)
    return result


def with_valid_ids(messages: list[Json], is_strict: bool) -> list[Json]:
    """Rename the calls whose ids this provider may refuse. Those that it gave itself stay."""
    pattern = _MISTRAL_ID if is_strict else _COMMON_ID
    taken: set[str] = set()
    names: dict[str, str] = {}
    result = []
    for message in messages:
        copy = dict(message)
        for call in message.get("tool_calls", []):
            name = call["id"]
            is_own = "reasoning" in message and not is_strict
            while not is_own and (name in taken or not pattern.fullmatch(name)):
                name = hashlib.sha256(name.encode()).hexdigest()[:9]
            taken.add(name)
            names[call["id"]] = name
        if "tool_calls" in message:
            copy["tool_calls"] = [{**call, "id": names[call["id"]]} for call in message["tool_calls"]]
        if message.get("tool_call_id") in names:
            copy["tool_call_id"] = names[message["tool_call_id"]]
        result.append(copy)
    return result


def alternating(messages: list[Json]) -> list[Json]:
    """A turn that was stopped leaves a question, or a tool's result, right before the next question."""
    result: list[Json] = []
    for message in messages:
        if message["role"] == "user" and result and result[-1]["role"] in ("user", "tool"):
            result.append(_BRIDGE)
        result.append(message)
    return result


def with_blank_reasoning(messages: list[Json]) -> list[Json]:
    """DeepSeek wants the field also on the messages that another model wrote."""
    result = []
    for message in messages:
        copy = dict(message)
        if message["role"] == "assistant":
            copy["reasoning"] = {"reasoning_content": " ", **message.get("reasoning", {})}
        result.append(copy)
    return result


def _plain_call(call: Json) -> Json:
    return {"id": call["id"], "type": "function", "function": call["function"]}
