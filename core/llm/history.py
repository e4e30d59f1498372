"""An exchange is a user message with everything that follows it. Cutting one apart orphans tool calls."""

import json

from ..flow import Json
from ..text import estimate_tokens, to_json

# Providers charge for an image or a page by its size on screen, not by the length of its data.
TOKENS_A_FILE = 1000
SPOKEN_MESSAGES = 10
MAX_KEPT_LENGTH = 400  # characters of one value in an old result


def fit(messages: list[Json], budget: int) -> list[Json]:
    """The newest exchanges that fit ``budget`` tokens. Results shrink, oldest first, before an exchange is dropped.

    The last exchange is what a follow-up is about, so it shrinks only if it alone is too big.
    """
    if not (exchanges := _exchanges(messages)):
        return []
    for smaller in (_shrunk, _without_tools):
        if estimate_size(exchanges[-1]) > budget:
            exchanges[-1] = smaller(exchanges[-1])
    sizes = [estimate_size(exchange) for exchange in exchanges]
    for index in range(len(exchanges) - 1):
        if sum(sizes) > budget:
            exchanges[index] = _shrunk(exchanges[index])
            sizes[index] = estimate_size(exchanges[index])
    while sum(sizes) > budget:
        del exchanges[0], sizes[0]
    return [message for exchange in exchanges for message in exchange]


def spoken(messages: list[Json]) -> list[Json]:
    """The last words of the user and the assistant, for a flow that has no tools."""
    said = [message for message in messages if message["role"] in ("user", "assistant") and message.get("content")]
    return [{"role": message["role"], "content": message["content"]} for message in said[-SPOKEN_MESSAGES:]]


def drop_older_half(messages: list[Json]) -> list[Json] | None:
    """Keep the system prompt and the last exchange; None when nothing else is left."""
    exchanges = _exchanges(messages)
    if len(exchanges) < 2:
        return None
    system = [message for message in messages if message["role"] == "system"]
    return system + [message for exchange in exchanges[len(exchanges) // 2 :] for message in exchange]


def with_all_results(messages: list[Json]) -> list[Json]:
    """Answer the calls that an interrupted turn left open, since providers refuse a call without its result."""
    completed: list[Json] = []
    waiting: list[str] = []
    for message in [*messages, {"role": "end"}]:
        if message["role"] == "tool":
            waiting = [call_id for call_id in waiting if call_id != message["tool_call_id"]]
        else:
            completed += [tool_message(call_id, {"error": "The call was interrupted."}) for call_id in waiting]
            waiting = [call["id"] for call in message.get("tool_calls", [])]
        completed.append(message)
    return completed[:-1]


def tool_message(call_id: str, result: Json) -> Json:
    return {"role": "tool", "tool_call_id": call_id, "content": to_json(result)}


def _exchanges(messages: list[Json]) -> list[list[Json]]:
    exchanges: list[list[Json]] = []
    for message in messages:
        if message["role"] == "user":
            exchanges.append([])
        if exchanges:
            exchanges[-1].append(message)
    return exchanges


def _shrunk(exchange: list[Json]) -> list[Json]:
    """Without its pictures, and with only the short values of its results, such as a total or a status."""
    shrunk = []
    for message in exchange:
        content = message["content"]
        if isinstance(content, list):
            content = "\n".join(part["text"] for part in content if part["type"] == "text")
        elif message["role"] == "tool" and len(content) > MAX_KEPT_LENGTH:
            content = min(content, _outline(content), key=len)
        shrunk.append({**message, "content": content})
    return shrunk


def _outline(result: str) -> str:
    values = json.loads(result)
    short = {key: value for key, value in values.items() if len(to_json(value)) <= MAX_KEPT_LENGTH}
    return to_json({**short, "cut": f"{', '.join(sorted(values.keys() - short.keys()))} left out here; call again"})


def _without_tools(exchange: list[Json]) -> list[Json]:
    return [message for message in exchange if message["role"] != "tool" and not message.get("tool_calls")]


def files_in(messages: list[Json]) -> list[Json]:
    """The image parts."""
    return [part for message in messages for part in _parts(message) if part["type"] != "text"]


def estimate_size(messages: list[Json]) -> int:
    """In tokens."""
    return sum(map(estimate_tokens, texts_in(messages))) + TOKENS_A_FILE * len(files_in(messages))


def texts_in(messages: list[Json]) -> list[str]:
    texts = [part.get("text", "") for message in messages for part in _parts(message)]
    return texts + [to_json(message.get("tool_calls", "")) for message in messages]


def _parts(message: Json) -> list[Json]:
    content = message["content"] or ""
    return content if isinstance(content, list) else [{"type": "text", "text": content}]
