import logging
import random
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from ..flow import Json
from ..text import to_json
from . import history, json_tools, structured, truncation
from .assembly import Assembly, cut_at_stop
from .dialect import Dialect
from .errors import TRANSIENT, Fault, ModelError, provider_error
from .structured import Form
from .transport import TICK_SECONDS, stream_chunks
from .types import Endpoint, Prompt, Reply, Sign, Usage
from .workarounds import Workaround, refuses_files

_logger = logging.getLogger(__name__)

T = TypeVar("T")
# Pieces of the answer as they come. An empty one only shows that time passes.
Pieces = Generator[str | Sign, None, T]

RETRIES = 2
BACKOFF_SECONDS = 0.5
CHARACTERS_A_TOKEN = 4


class Client:
    """Talks to one model until a deadline, and counts the tokens."""

    def __init__(self, endpoint: Endpoint, seconds: float) -> None:
        self.endpoint = endpoint
        self.usage = Usage()
        self.reasoning: Json | None = None  # that of the last reply
        self.dialect = Dialect(endpoint)
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._shown = ""

    def complete(self, prompt: Prompt) -> Pieces[Reply]:
        retries, is_padded = 0, False
        while True:
            body = self.dialect.body(prompt)
            request, assembly = self.dialect.speak(body)
            try:
                reply = yield from self._attempt(prompt, request, assembly)
                if (yield from self._is_in_doubt(body, assembly, is_padded)):
                    prompt, is_padded = replace(prompt, messages=truncation.padded(prompt.messages)), True
                    continue
                if self._lacked_room(reply, assembly, prompt):
                    continue
                _check(reply)
            except ModelError as error:
                _logger.info("%s gave no answer. %s", self.endpoint.model, error)
                if self._shown.strip():
                    raise
                if history.files_in(body["messages"]) and refuses_files(error):
                    raise ModelError(Fault.NO_IMAGES, error.detail) from None
                if error.fault is Fault.KEY and not self.endpoint.api_key:
                    raise ModelError(Fault.NO_KEY) from None
                is_too_long = error.fault in (Fault.OVERFLOW, Fault.PROMPT_CUT)
                if is_too_long and (shorter := history.drop_older_half(prompt.messages)):
                    prompt = replace(prompt, messages=shorter)
                elif error.fault is Fault.REJECTED and self.dialect.learn_from(error, body):
                    continue
                elif error.fault in TRANSIENT and retries < RETRIES:
                    yield from self._wait(error, retries)
                    retries += 1
                else:
                    raise
            else:
                self.dialect.confirm()
                self.reasoning = reply.reasoning
                return reply

    def ask(self, prompt: Prompt, shape: type[BaseModel], check: Callable[[Any], Any]) -> Pieces[Any]:
        """Get a reply that fits ``shape`` and passes ``check``, with one attempt at repair."""
        form = Form(shape)
        if "response_format" not in prompt.parameters:
            prompt = form.prompt(prompt.messages, prompt.parameters)
        for _attempt in range(2):
            reply = yield from self.complete(prompt)
            try:
                if reply.is_cut_off:
                    raise ValueError("the reply was cut off at the token limit, so it must be shorter")
                return check(form.parse(reply.text))
            except ValueError as error:
                problem = structured.explain(error)
            repair = f"That reply cannot be used: {problem}\nSend the whole corrected JSON object and nothing else."
            prompt = replace(prompt, tail=[reply.as_message(), {"role": "user", "content": repair}])
        raise ModelError(Fault.INVALID, problem)

    def remaining(self) -> float:
        remaining = self._deadline - time.monotonic()
        if remaining <= 0:
            raise ModelError(Fault.DEADLINE, f"{self._seconds:.0f}")
        return remaining

    def _attempt(self, prompt: Prompt, request: Json, assembly: Assembly) -> Pieces[Reply]:
        emulated = self.dialect.emulates_tools(prompt)
        self._shown = ""
        try:
            with closing(self._receive(request, assembly)) as chunks:
                for _chunk in chunks:
                    piece = ""
                    if prompt.streamed:
                        text = assembly.reply.text
                        piece = self._unseen(json_tools.answer_so_far(text) if emulated else text)
                    yield piece or (Sign.THINKING if assembly.is_thinking else "")
        finally:
            self._count(prompt, assembly)
        reply = assembly.finish()
        if emulated:
            reply = json_tools.decode(reply)
        if assembly.replay or reply.calls:
            reply.reasoning = {**structured.clean(assembly.replay), "origin": self.dialect.origin}
        if "stop" not in request:
            reply.text = cut_at_stop(reply.text, prompt.parameters.get("stop"))
        yield self._unseen(reply.text) if prompt.streamed else ""
        return reply

    def _receive(self, request: Json, assembly: Assembly) -> Generator[None, None, None]:
        """Yields whenever the chunks at hand are assembled."""
        # Half the turn, so that a stall is told apart from a long answer and a slow local model has time to read.
        patience = self._seconds / 2
        heard = time.monotonic()
        with closing(stream_chunks(self.endpoint, self.dialect.api.path, request, self.remaining() + 1)) as chunks:
            for chunk in chunks:
                if chunk is not None:
                    self._add(chunk, assembly)
                    heard = time.monotonic()
                    if assembly.is_full:
                        return
                    continue
                self.remaining()
                # OpenAI's models say that they have begun to reason, and then nothing until they are done.
                if time.monotonic() - heard > patience and not assembly.is_thinking:
                    raise ModelError(Fault.STALLED, f"{patience:.0f}")
                yield

    def _add(self, chunk: Json, assembly: Assembly) -> None:
        try:
            assembly.add(chunk)
        except (AttributeError, KeyError, TypeError) as error:
            raise ModelError(Fault.SERVER, "its answer is not in the form of this API") from error
        if assembly.failure:
            raise provider_error(assembly.failure, None, self.endpoint.api_key)

    def _is_in_doubt(self, body: Json, assembly: Assembly, is_padded: bool) -> Pieces[bool]:
        """Whether the prompt may have been cut. Raises if it was.

        The count comes last, so an answer to half a prompt has been shown by then, and is taken back.
        """
        if assembly.is_from_ollama:
            self.dialect.learn(Workaround.OLLAMA)
        read, is_ollama = assembly.usage.prompt_tokens, self.dialect.is_ollama
        is_cut = self.dialect.is_local and truncation.was_cut(body["messages"], read, is_ollama)
        if not is_cut and not (is_ollama and truncation.may_be_cut(read)):
            return False
        if self._shown:
            self._shown = ""
            yield Sign.RETRACTED
        if is_cut or is_padded:
            raise ModelError(Fault.PROMPT_CUT, str(read))
        return True

    def _lacked_room(self, reply: Reply, assembly: Assembly, prompt: Prompt) -> bool:
        """A flow's token limit is meant for the answer, but reasoning counts against it too."""
        has_mostly_thought = assembly.is_thinking or assembly.thought > assembly.written
        is_spent = reply.is_cut_off and has_mostly_thought and "max_tokens" in prompt.parameters
        return is_spent and not self._shown and self.dialect.learn(Workaround.ROOM_TO_THINK)

    def _unseen(self, text: str) -> str:
        piece = text[len(self._shown) :]
        self._shown += piece
        return piece

    def _count(self, prompt: Prompt, assembly: Assembly) -> None:
        """Estimated for servers that report nothing and for streams that end early, so that limits still hold."""
        read, written = assembly.usage.prompt_tokens, assembly.usage.completion_tokens
        if not (read or assembly.written or assembly.has_thought):
            return
        if not read:
            read = history.estimate_size(prompt.messages + prompt.tail)
            read += len(to_json(prompt.tools)) // CHARACTERS_A_TOKEN
        self.usage.prompt_tokens += read
        self.usage.completion_tokens += written or 1 + (assembly.written + assembly.thought) // CHARACTERS_A_TOKEN

    def _wait(self, error: ModelError, retries: int) -> Pieces[None]:
        seconds = error.retry_after or BACKOFF_SECONDS * 2**retries * random.uniform(0.5, 1)
        if seconds > self.remaining() / 2:
            raise error
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, TICK_SECONDS))
            yield ""


def outcome(pieces: Pieces[T]) -> T:
    """Wait for the end, for a caller with nobody to show the pieces to."""
    try:
        while True:
            next(pieces)
    except StopIteration as end:
        return end.value


def _check(reply: Reply) -> None:
    if reply.refusal or reply.finish_reason in ("content_filter", "refusal"):
        raise ModelError(Fault.REFUSED, reply.refusal)
    if reply.finish_reason is None:
        raise ModelError(Fault.BROKEN)
    if not reply.text.strip() and not reply.calls:
        raise ModelError(Fault.CUT_OFF if reply.is_cut_off else Fault.EMPTY)
