"""OpenAI's Responses API, to and from the terms of Chat Completions. Nothing is stored at the provider."""

from ..flow import Json
from ..text import to_json
from .assembly import Assembly
from .types import Usage

MIN_OUTPUT_TOKENS = 16
_CONVERTED = ("messages", "tools", "response_format", "max_tokens", "max_completion_tokens", "reasoning_effort")
_ABSENT = ("stream_options", "stop", "logprobs")
_FINISH_REASONS = {"max_output_tokens": "length", "content_filter": "content_filter"}


def request(body: Json) -> Json:
    result = {key: value for key, value in body.items() if key not in _CONVERTED + _ABSENT}
    result["store"] = False
    result["input"] = [item for message in body["messages"] for item in _items(message)]
    if "tools" in body:
        # Strict is the default here, and would make every optional argument required.
        result["tools"] = [{"type": "function", **tool["function"], "strict": False} for tool in body["tools"]]
    if shape := body.get("response_format"):
        result["text"] = {"format": {"type": shape["type"], **shape.get("json_schema", {})}}
    if limit := body.get("max_tokens") or body.get("max_completion_tokens"):
        result["max_output_tokens"] = max(limit, MIN_OUTPUT_TOKENS)
    if "reasoning_effort" in body:
        result["reasoning"] = {"effort": body["reasoning_effort"]}
    return result


def _items(message: Json) -> list[Json]:
    role, content = message["role"], message["content"]
    if role == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}]
    if isinstance(content, list):
        return [{"type": "message", "role": role, "content": [_part(part) for part in content]}]
    reasoning = message.get("reasoning", {})
    items = list(reasoning.get("items", []))
    if content:
        items.append({"type": "message", "role": role, "content": content})
        if "phase" in reasoning:
            items[-1]["phase"] = reasoning["phase"]
    for call in message.get("tool_calls", []):
        items.append({"type": "function_call", "call_id": call["id"], **call["function"]})
    return items


def _part(part: Json) -> Json:
    if part["type"] == "image_url":
        image = part["image_url"]
        return {"type": "input_image", "image_url": image["url"], "detail": image.get("detail", "auto")}
    return {"type": "input_text", "text": part["text"]}


class ResponsesAssembly(Assembly):
    def __init__(self) -> None:
        super().__init__()
        self._is_text_streamed = False

    def add(self, chunk: Json) -> None:
        kind = chunk.get("type") or ""
        if kind == "response.output_text.delta":
            self._is_text_streamed = True
            self._add_text(chunk["delta"])
        elif kind == "response.output_item.added":
            self._open_item(chunk["item"])
        elif kind == "response.output_item.done":
            self._add_item(chunk["item"])
        elif kind.startswith("response.reasoning"):
            self._think(len(chunk.get("delta") or ""))
        elif kind in ("response.completed", "response.incomplete", "response.failed"):
            self._end(chunk["response"])
        elif kind == "error":
            self.failure = chunk
        elif not kind:  # a server that answers whole, although it was asked to stream
            for item in chunk.get("output") or []:
                self._open_item(item)
                self._add_item(item)
            self._end(chunk)

    def _open_item(self, item: Json) -> None:
        self.is_thinking = False
        if item["type"] == "reasoning":
            self._think()
        elif item["type"] == "message":
            self._is_text_streamed = False
            if self.reply.text:
                self._add_text("\n\n")

    def _add_item(self, item: Json) -> None:
        """Only a finished item counts: the encrypted reasoning of one that was just added can be incomplete."""
        if item["type"] == "reasoning" and item.get("encrypted_content"):
            kept = {key: item[key] for key in ("type", "id", "encrypted_content")}
            kept["summary"] = item.get("summary") or []
            self._think(len(to_json(kept)))
            self.replay.setdefault("items", []).append(kept)
        elif item["type"] == "function_call":
            if call := self._open_call(item.get("call_id")):
                call["function"] = {key: self._write(item.get(key)) for key in ("name", "arguments")}
        elif item["type"] == "message":
            self._add_message(item)

    def _add_message(self, item: Json) -> None:
        if item.get("phase"):
            self.replay["phase"] = item["phase"]
        for part in item.get("content") or []:
            self.reply.refusal += self._write(part.get("refusal"))
            if not self._is_text_streamed:
                self._add_text(part.get("text") or "")

    def _end(self, response: Json) -> None:
        usage = response.get("usage") or {}
        self.usage = Usage(usage.get("input_tokens") or 0, usage.get("output_tokens") or 0)
        if response.get("error") or response.get("status") == "failed":
            self.failure = response.get("error") or "the response failed"
        reason = (response.get("incomplete_details") or {}).get("reason", "")
        if response.get("status") == "incomplete":
            self.reply.finish_reason = _FINISH_REASONS.get(reason, "length")
        else:
            self.reply.finish_reason = "stop"
