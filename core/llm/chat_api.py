"""Chat Completions, with what compatible servers add to it."""

import json

from ..flow import Json
from ..text import json_object, to_json
from .assembly import Assembly
from .types import Usage

_CUT_OFF = ("length", "model_length")
_FAILED = ("error", "insufficient_system_resource")


def request(body: Json) -> Json:
    return {**body, "messages": [_message(message) for message in body["messages"]]}


def _message(message: Json) -> Json:
    plain = {key: value for key, value in message.items() if key != "reasoning"}
    return plain | message.get("reasoning", {})


class ChatAssembly(Assembly):
    def __init__(self) -> None:
        super().__init__()
        self._by_index: dict[int | None, Json] = {}

    def add(self, chunk: Json) -> None:
        if usage := chunk.get("usage"):
            self.usage = Usage(usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0)
        self.failure = chunk.get("error")
        self.is_from_ollama |= chunk.get("system_fingerprint") == "fp_ollama"
        for choice in (chunk.get("choices") or [])[:1]:
            self._add_delta(choice.get("delta") or choice.get("message") or {})
            tokens = (choice.get("logprobs") or {}).get("content") or ()
            self.reply.logprobs += [min(token["logprob"], 0) for token in tokens if self._write(token["token"])]
            reason = choice.get("finish_reason")
            if choice.get("error") or reason in _FAILED:
                self.failure = self.failure or choice.get("error") or f"the answer ended with {reason!r}"
            elif reason:
                self.reply.finish_reason = "length" if reason in _CUT_OFF else reason

    def _add_delta(self, delta: Json) -> None:
        self._add_reasoning(delta)
        content = delta.get("content") or []
        # Mistral sends a list of blocks.
        for block in content if isinstance(content, list) else [{"text": str(content)}]:
            if block.get("type") == "thinking":
                self._think(len(to_json(block)))
            else:
                self._add_text(block.get("text") or "")
        self.reply.refusal += self._write(delta.get("refusal"))
        for fragment in delta.get("tool_calls") or []:
            if not self.is_full:
                self._add_fragment(fragment)

    def _add_reasoning(self, delta: Json) -> None:
        if text := delta.get("reasoning_content"):
            self._think(len(text))
            self.replay["reasoning_content"] = self.replay.get("reasoning_content", "") + text
        for detail in delta.get("reasoning_details") or []:
            self._add_detail(detail)
        if text := delta.get("reasoning"):
            self._think(len(text))

    def _add_detail(self, detail: Json) -> None:
        """OpenRouter streams a block's text in pieces, and its signature, which covers them all, last."""
        details = self.replay.setdefault("reasoning_details", [])
        key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
        last = details[-1] if details else {}
        is_same_block = all(last.get(name) == detail.get(name) for name in ("type", "index"))
        if not key or not is_same_block or last.get("signature"):
            self._think(len(to_json(detail)))
            details.append(dict(detail))
            return
        piece = detail.get(key) or ""
        news = {name: value for name, value in detail.items() if name != key and value and value != last.get(name)}
        self._think(len(piece) + len(to_json(news)))
        last.update({**news, key: (last.get(key) or "") + piece})

    def _add_fragment(self, fragment: Json) -> None:
        call = self._call_for(fragment)
        if call is None:
            return
        function = fragment.get("function") or {}
        arguments = function.get("arguments") or ""
        if not isinstance(arguments, str):
            arguments = json.dumps(arguments)
        call["function"]["name"] = call["function"]["name"] or self._write(function.get("name"))
        call["function"]["arguments"] += self._write(arguments)
        # Gemini refuses the next request unless extras such as its thought signature come back.
        if extras := {key: value for key, value in fragment.items() if key not in ("index", *call) and value}:
            self._write(to_json(extras))
            call.update(extras)

    def _call_for(self, fragment: Json) -> Json | None:
        index = fragment.get("index")
        call = self._by_index.get(index)
        if call is None or _starts_another(call, fragment):
            call = self._open_call(fragment.get("id"))
        if call:
            self._by_index[index] = self._by_index[None] = call
        return call


def _starts_another(call: Json, fragment: Json) -> bool:
    """Servers omit the index or repeat 0 for parallel calls, so a new id, or a second name, starts a call too."""
    if fragment.get("id"):
        return fragment["id"] != call["id"]
    is_named_again = call["function"]["name"] and (fragment.get("function") or {}).get("name")
    return bool(is_named_again) and json_object(call["function"]["arguments"]) is not None
