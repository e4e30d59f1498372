"""The time that a whole tool call may take. Long work calls ``checkpoint`` as it goes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..flow import ToolError

WORK_SECONDS = 0.005  # between two yields
# Not zero, since gevent would then look at no socket.
YIELD_SECONDS = 0.0001
LOOK_SECONDS = 0.5

# Tells whether the user has stopped the turn. Whoever holds the user's connection sets it.
has_left: ContextVar[Callable[[], bool]] = ContextVar("sam_has_left", default=lambda: False)


class OutOfTimeError(ToolError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The call was cancelled at its time limit of {seconds:g} s. Narrow the domain.")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds
        self._next_look = time.monotonic() + LOOK_SECONDS

    def remaining(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.remaining() < 0:
            raise OutOfTimeError(self.seconds)
        if time.monotonic() > self._next_look:
            if has_left.get()():
                raise ToolError("The call was interrupted.")
            self._next_look = time.monotonic() + LOOK_SECONDS


_current: ContextVar[Deadline | None] = ContextVar("sam_deadline", default=None)
_yielded: ContextVar[float] = ContextVar("sam_yielded", default=0)


@contextmanager
def within(seconds: float) -> Iterator[Deadline]:
    deadline = Deadline(seconds)
    token = _current.set(deadline)
    _yielded.set(time.monotonic())  # the work starts here
    try:
        yield deadline
    finally:
        _current.reset(token)


def checkpoint() -> None:
    """Ends a call that is out of time, and lets others run: under gevent, a loop that never waits holds up all."""
    if deadline := _current.get():
        deadline.check()
    if time.monotonic() - _yielded.get() > WORK_SECONDS:
        time.sleep(YIELD_SECONDS)
        _yielded.set(time.monotonic())
