import json
import uuid

from ..flow import Json
from ..text import is_json_object, storable
from .types import Reply


class Assembly:
    """Puts a reply together from streamed chunks."""

    def __init__(self) -> None:
        self.reply = Reply()
        self.usage: Json = {}
        self._by_index: dict[int | None, Json] = {}

    def add(self, chunk: Json) -> None:
        self.usage = chunk.get("usage") or self.usage
        for choice in (chunk.get("choices") or [])[:1]:
            delta = choice.get("delta") or choice.get("message") or {}
            self.reply.text += storable(delta.get("content") or "")
            self.reply.refusal += storable(delta.get("refusal") or "")
            self.reply.finish_reason = choice.get("finish_reason") or self.reply.finish_reason
            for fragment in delta.get("tool_calls") or []:
                self._add_fragment(fragment)

    def _add_fragment(self, fragment: Json) -> None:
        call = self._call_for(fragment)
        function = fragment.get("function") or {}
        arguments = function.get("arguments") or ""
        call["function"]["name"] = call["function"]["name"] or storable(function.get("name") or "")
        call["function"]["arguments"] += storable(arguments) if isinstance(arguments, str) else json.dumps(arguments)
        # Gemini refuses the next request unless extras such as its thought signature come back.
        call.update({key: value for key, value in fragment.items() if key not in ("index", *call) and value})

    def _call_for(self, fragment: Json) -> Json:
        """Servers omit the index or repeat 0 for parallel calls, so a new id, or a second name, starts a call too."""
        index, call_id = fragment.get("index"), fragment.get("id")
        call = self._by_index.get(index)
        renamed = call and call["function"]["name"] and (fragment.get("function") or {}).get("name")
        if call is None or (
            call_id != call["id"] if call_id else renamed and is_json_object(call["function"]["arguments"])
        ):
            taken = any(call_id == other["id"] for other in self.reply.calls)
            call = new_call("", "", None if taken else call_id)
            self.reply.calls.append(call)
        self._by_index[index] = self._by_index[None] = call
        return call


def new_call(name: str, arguments: str, call_id: str | None = None) -> Json:
    function = {"name": name, "arguments": arguments}
    return {"id": call_id or f"call_{uuid.uuid4().hex[:16]}", "type": "function", "function": function}
