"""What putting a reply together from streamed chunks takes in either API."""

import re
import uuid

from ..flow import Json
from ..text import storable
from .errors import Fault, ModelError
from .types import Reply, Usage

MAX_REPLY_CHARACTERS = 200_000
MAX_REASONING_CHARACTERS = 1_000_000
MAX_CALLS = 100
_THINK_TAGS = ("<think>", "<thinking>")


class Assembly:
    def __init__(self) -> None:
        self.reply = Reply()
        self.usage = Usage()
        self.replay: Json = {}  # what the provider wants back with this message
        self.failure: object = None  # an error that came as part of the answer
        self.is_from_ollama = False
        self.is_thinking = False
        self.has_thought = False
        self.is_full = False  # nothing that follows would be used
        self.written = self.thought = 0  # characters
        self._held = ""
        self._closing_tag = ""

    def add(self, chunk: Json) -> None:
        raise NotImplementedError

    def finish(self) -> Reply:
        if not self._closing_tag:
            self.reply.text += self._held
        self._held = ""
        return self.reply

    def _write(self, text: object) -> str:
        """Count a piece of the answer."""
        piece = storable(text or "")
        self.written += len(piece)
        if self.written > MAX_REPLY_CHARACTERS:
            raise ModelError(Fault.CUT_OFF)
        if piece:
            self.is_thinking = False
        return piece

    def _think(self, size: int = 0) -> None:
        self.is_thinking = self.has_thought = True
        self.thought += size
        if self.thought > MAX_REASONING_CHARACTERS:
            raise ModelError(Fault.CUT_OFF)

    def _add_text(self, text: str) -> None:
        """Leave out a leading think block. What may be the start of a tag is held until the next chunk."""
        if self.reply.text:
            self.reply.text += self._write(text)
            return
        text, self._held = self._held + storable(text), ""
        if not self._closing_tag:
            text = text.lstrip()
            tag = next((tag for tag in _THINK_TAGS if text.startswith(tag)), None)
            if tag is None:
                if any(tag.startswith(text) for tag in _THINK_TAGS):
                    self._held = text
                else:
                    self.reply.text = self._write(text)
                return
            text, self._closing_tag = text.removeprefix(tag), tag.replace("<", "</")
        thought, closing_tag, answer = text.partition(self._closing_tag)
        if closing_tag:
            self._think(len(thought.strip()))
            self._closing_tag = ""
            self._add_text(answer)
        else:
            self._held = thought[-len(self._closing_tag) :]
            self._think(len(thought) - len(self._held))

    def _open_call(self, call_id: object) -> Json | None:
        """A new call. Past the limit the reply ends, with the calls that it has."""
        if len(self.reply.calls) >= MAX_CALLS:
            self.is_full = True
            self.reply.finish_reason = "tool_calls"
            return None
        call = new_call("", "")
        is_taken = any(call_id == other["id"] for other in self.reply.calls)
        if call_id and not is_taken:
            call["id"] = self._write(call_id)
        self.reply.calls.append(call)
        return call


def new_call(name: str, arguments: str) -> Json:
    # Nine letters or digits, which is all that Mistral takes.
    return {"id": uuid.uuid4().hex[:9], "type": "function", "function": {"name": name, "arguments": arguments}}


def cut_at_stop(text: str, stop: str | list[str] | None) -> str:
    """For a server that takes no ``stop``."""
    if not stop:
        return text
    sequences = [stop] if isinstance(stop, str) else stop
    return re.split("|".join(map(re.escape, sequences)), text, maxsplit=1)[0]
