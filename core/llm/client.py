import random
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from ..flow import Json
from ..text import estimate_tokens, to_json
from . import history, json_tools, structured
from .assembly import Assembly
from .dialect import dialect_of
from .errors import TRANSIENT, Fault, ModelError
from .transport import TICK_SECONDS, stream_chunks
from .types import Endpoint, Prompt, Reply, Usage

T = TypeVar("T")
# Pieces of the answer as they come. An empty one only shows that time passes.
Pieces = Generator[str, None, T]

RETRIES = 2
BACKOFF_SECONDS = 0.5
MAX_REPLY_CHARACTERS = 200_000


class Client:
    """Talks to one model until a deadline, and counts the tokens."""

    def __init__(self, endpoint: Endpoint, seconds: float) -> None:
        self.endpoint = endpoint
        self.usage = Usage()
        self._dialect = dialect_of(endpoint)
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._shown = ""

    def complete(self, prompt: Prompt) -> Pieces[Reply]:
        retries = 0
        while True:
            body = self._dialect.body(prompt)
            try:
                return _checked((yield from self._attempt(prompt, body)))
            except ModelError as error:
                if self._shown.strip():
                    raise
                if error.fault is Fault.OVERFLOW and (shorter := history.drop_older_half(prompt.messages)):
                    prompt = replace(prompt, messages=shorter)
                elif error.fault in (Fault.REJECTED, Fault.SERVER) and self._dialect.learn(body, error.detail):
                    continue
                elif error.fault in TRANSIENT and retries < RETRIES:
                    yield from self._wait(error, retries)
                    retries += 1
                else:
                    raise

    def ask(self, prompt: Prompt, shape: type[BaseModel], check: Callable[[Any], Any]) -> Pieces[Any]:
        """Get a reply that fits ``shape`` and passes ``check``, with one attempt at repair."""
        for _attempt in range(2):
            reply = yield from self.complete(prompt)
            try:
                if reply.is_cut_off:
                    raise ValueError("the reply was cut off at the token limit, so it must be shorter")
                return check(shape.model_validate(structured.extract_json(reply.text)))
            except ValueError as error:
                problem = structured.explain(error)
            repair = f"That reply cannot be used: {problem}\nSend the whole corrected JSON object and nothing else."
            prompt = replace(prompt, tail=[reply.as_message(), {"role": "user", "content": repair}])
        raise ModelError(Fault.INVALID, problem)

    def _attempt(self, prompt: Prompt, body: Json) -> Pieces[Reply]:
        emulated = self._dialect.emulates_tools(prompt)
        assembly = Assembly()
        self._shown = ""
        try:
            for _chunk in self._receive(body, assembly):
                text = json_tools.answer_so_far(assembly.reply.text) if emulated else assembly.reply.text
                yield self._unseen(text) if prompt.streamed else ""
        except ModelError as error:
            # The SDK reports a connection that drops midway like one that was never made.
            raise (
                ModelError(Fault.BROKEN) if error.fault is Fault.UNREACHABLE and assembly.reply.text else error
            ) from None
        finally:
            self._count(body, assembly)
        reply = json_tools.decode(assembly.reply) if emulated else assembly.reply
        yield self._unseen(reply.text) if prompt.streamed else ""
        return reply

    def _receive(self, body: Json, assembly: Assembly) -> Generator[None, None, None]:
        # Half the turn, so that a stall is told apart from a long answer and a slow local model has time to read.
        patience = self._seconds / 2
        heard, size = time.monotonic(), 0
        with closing(stream_chunks(self.endpoint, body, self.remaining() + 1)) as chunks:
            for chunk in chunks:
                self.remaining()
                if chunk is not None:
                    assembly.add(chunk)
                    heard = time.monotonic()
                    size = len(assembly.reply.text) + sum(len(c["function"]["arguments"]) for c in assembly.reply.calls)
                if size > MAX_REPLY_CHARACTERS:
                    raise ModelError(Fault.CUT_OFF)
                if time.monotonic() - heard > patience:
                    raise ModelError(Fault.STALLED, f"{patience:.0f}")
                yield

    def _unseen(self, text: str) -> str:
        piece = text[len(self._shown) :]
        self._shown += piece
        return piece

    def _count(self, body: Json, assembly: Assembly) -> None:
        written = assembly.reply.text + "".join(call["function"]["arguments"] for call in assembly.reply.calls)
        if assembly.usage or written:
            # Estimated for servers that report nothing and for streams that end early, so that limits still hold.
            self.usage.prompt_tokens += assembly.usage.get("prompt_tokens") or len(to_json(body)) // 4
            self.usage.completion_tokens += assembly.usage.get("completion_tokens") or estimate_tokens(written)

    def remaining(self) -> float:
        remaining = self._deadline - time.monotonic()
        if remaining <= 0:
            raise ModelError(Fault.DEADLINE, f"{self._seconds:.0f}")
        return remaining

    def _wait(self, error: ModelError, retries: int) -> Pieces[None]:
        seconds = error.retry_after or BACKOFF_SECONDS * 2**retries * random.uniform(0.5, 1)
        if seconds > self.remaining() / 2:
            raise error
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, TICK_SECONDS))
            yield ""


def _checked(reply: Reply) -> Reply:
    if reply.refusal or reply.finish_reason in ("content_filter", "refusal"):
        raise ModelError(Fault.REFUSED, reply.refusal)
    if reply.finish_reason is None:
        raise ModelError(Fault.BROKEN)
    if not reply.text.strip() and not reply.calls:
        raise ModelError(Fault.CUT_OFF if reply.is_cut_off else Fault.EMPTY)
    return reply
