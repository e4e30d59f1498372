import time
from collections.abc import Callable
from contextlib import closing
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from ..flow import Event, Events, Json
from ..llm.client import Client, Pieces
from ..llm.types import Prompt, Reply, Sign

T = TypeVar("T")

HEARTBEAT_SECONDS = 10


class RunStep(Protocol):
    def __call__(self, function: Callable[[Any], T], /) -> T:
        """Call ``function`` with the user's environment, in a transaction or savepoint of its own."""


class Turn:
    """A flow's way to the model and the database while it runs."""

    def __init__(self, turn_id: int, client: Client, run_step: RunStep) -> None:
        self.id = turn_id
        self.client = client
        self.step = run_step
        self.unsaved_text = ""
        self.check_figures: Callable[[str], Json] | None = None  # gives the verdict on a text that is not finished
        self.tool_calls = 0
        self.first_text_seconds: float | None = None
        self._started = self._renewed = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def is_due(self) -> bool:
        """Whether the lease should be renewed."""
        return time.monotonic() - self._renewed > HEARTBEAT_SECONDS

    def row(self, env: Any) -> Any:
        return env["ai.turn"].browse(self.id)

    def note_renewal(self) -> None:
        self._renewed = time.monotonic()

    def complete(self, prompt: Prompt) -> Events[Reply]:
        return self._relay(self.client.complete(prompt))

    def ask(
        self,
        messages: list[Json],
        shape: type[BaseModel],
        check: Callable[[Any], Any] = lambda answer: answer,
        json_object: bool = False,
        **parameters: Any,
    ) -> Events[Any]:
        """Structured output. ``check`` may raise ValueError, and what it returns is the answer."""
        if json_object:
            parameters["response_format"] = {"type": "json_object"}
        return self._relay(self.client.ask(Prompt(messages, parameters=parameters), shape, check))

    def _relay(self, pieces: Pieces[T]) -> Events[T]:
        is_thinking = False
        with closing(pieces):
            while True:
                try:
                    piece = next(pieces)
                except StopIteration as end:
                    return end.value
                event: Event = {"type": "tick"}
                if piece is Sign.THINKING:
                    if not is_thinking:
                        event = {"type": "thinking"}
                    is_thinking = True
                elif piece is Sign.RETRACTED:
                    event, self.unsaved_text = {"type": "retract"}, ""
                elif piece:
                    event, is_thinking = {"type": "text", "text": piece}, False
                    self._note_text(piece)
                self._keep_alive()
                yield event

    def _note_text(self, piece: str) -> None:
        self.unsaved_text += piece
        if self.first_text_seconds is None:
            self.first_text_seconds = self.seconds

    def _keep_alive(self) -> None:
        if self.is_due:
            self.step(lambda env: self.row(env)._heartbeat(self))
