"""The values that pass between the brain, a flow and a tool. None of them holds a cursor."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")
Json = dict[str, Any]
Event = Json
Events = Generator[Event, None, T]


@dataclass(frozen=True)
class Request:
    """A message for SAM. With a ``payload`` the turn is stateless: it is counted, but no text is stored."""

    message: str
    context_data: Json = field(default_factory=dict)
    conversation_id: int | None = None
    key: str | None = None
    flow: str | None = None
    payload: Json | None = None


@dataclass(frozen=True)
class Brief:
    """What a flow prepares from. ``history`` holds earlier exchanges, oldest first, in OpenAI's format.

    ``resumed`` holds the tool calls and results of an earlier attempt at this same message.
    """

    request: Request
    introspection: Json
    history: list[Json]
    user_message_count: int
    record_id: int | None
    compact: bool
    resumed: list[Json] = field(default_factory=list)


@dataclass(frozen=True)
class Change:
    """An edit of one of SAM's own records: a line for each action, and what the flow needs to take it back."""

    model: str
    record_id: int
    lines: list[str]
    undo: Json


@dataclass(frozen=True)
class Outcome:
    message: str
    data: Json = field(default_factory=dict)
    change: Change | None = None
    has_new_figures: bool = False


@dataclass(frozen=True)
class ToolResult:
    """``data`` goes to the model; ``source``, ``links`` (record names to addresses) and ``change`` go to the user."""

    data: Json
    source: Json | None = None
    change: Change | None = None
    links: dict[str, str] = field(default_factory=dict)


class ToolError(Exception):
    """A call that the model can mend. The text says what was wrong and what would work."""


class TurnError(Exception):
    """Ends a turn with a message for the user; ``code`` is for programs."""

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after

    def as_event(self) -> Event:
        return {"type": "error", "code": self.code, "message": str(self), "retry_after": self.retry_after}


def status(text: str) -> Event:
    return {"type": "status", "text": text}
