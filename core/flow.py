"""The values that pass between the brain, a flow and a tool. None of them holds a cursor."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, TypeVar

from .llm.profile import Profile
from .location.screen import Screen
from .tools.kinds import Figure

T = TypeVar("T")
Json = dict[str, Any]
Part = Mapping[str, Any]  # see parts.py


class TextEvent(TypedDict, total=False):
    type: Literal["status", "text", "retract", "thinking", "tick"]
    text: str
    html: str
    conversation_id: int | None


class ToolEvent(TypedDict):
    type: Literal["tool"]
    id: str
    name: str
    label: str
    state: Literal["running", "done", "failed"]


# The "changed", "done" and "error" events are open: a flow adds keys of its own.
Event = TextEvent | ToolEvent | Json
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
    files: list[int] = field(default_factory=list)  # ids of ai.file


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
    profile: Profile
    screen: Screen
    resumed: list[Json] = field(default_factory=list)
    question_id: int | None = None
    earlier_ids: list[int] = field(default_factory=list)  # the questions of ``history``

    @property
    def compact(self) -> bool:
        return self.profile.is_small


@dataclass(frozen=True)
class Change:
    """An edit of one of SAM's own records: a line for each action, and what its maker needs to take it back."""

    model: str
    record_id: int
    lines: list[str]
    undo: Json


@dataclass(frozen=True)
class Outcome:
    message: str
    data: Json = field(default_factory=dict)
    change: Change | None = None
    verdict: Json | None = None  # on the message's figures; see chat/figures.py
    memo: Json | None = None  # kept with the answer, for the flow's next turn


@dataclass(frozen=True)
class ToolResult:
    """``data`` goes to the model. The rest goes to the user; ``links`` maps record names to addresses."""

    data: Json
    source: Part | None = None
    change: Change | None = None
    links: dict[str, str] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    figures: Sequence[Figure | float] | None = None  # what an answer may state; by default, the numbers in ``data``
    seen: dict[str, int] = field(default_factory=dict)  # goes into the context once the call is committed
    names: list[str] = field(default_factory=list)  # texts in ``data`` whose numbers are no figures
    reason: str = ""  # why it failed, if that has words for a person

    @property
    def failed(self) -> bool:
        return "error" in self.data


class ToolError(Exception):
    """A call that the model can mend. The text says what was wrong and what would work."""

    def __init__(self, message: str, reason: str = "") -> None:
        """``reason`` says it to a person, in their language, for a flow in which no model passes the error on."""
        super().__init__(message)
        self.reason = reason


class TurnError(Exception):
    """Ends a turn with a message for the user; ``code`` is for programs."""

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after

    def as_event(self) -> Json:
        return {"type": "error", "code": self.code, "message": str(self), "retry_after": self.retry_after}


def status(text: str) -> Event:
    return {"type": "status", "text": text}
