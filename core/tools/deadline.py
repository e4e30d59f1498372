"""The time that a whole tool call may take. Long work calls ``checkpoint`` as it goes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..flow import ToolError

SLICE = 0.005  # seconds of work between two pauses
# Under gevent a pause lets other users' turns run. It is not zero, since gevent would then look at no socket.
PAUSE = 0.0001


class OutOfTimeError(ToolError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The call was cancelled at its time limit of {seconds:g} s. Narrow the domain.")


class Deadline:
    def __init__(self, seconds: float, pauses: bool) -> None:
        self.seconds = seconds
        self.pauses = pauses
        self._end = time.monotonic() + seconds
        self._next_pause = time.monotonic() + SLICE

    def remaining(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.remaining() < 0:
            raise OutOfTimeError(self.seconds)

    def give_way(self) -> None:
        if self.pauses and time.monotonic() > self._next_pause:
            time.sleep(PAUSE)
            self._next_pause = time.monotonic() + SLICE


_current: ContextVar[Deadline | None] = ContextVar("sam_deadline", default=None)


@contextmanager
def within(seconds: float, pauses: bool = False) -> Iterator[Deadline]:
    deadline = Deadline(seconds, pauses)
    token = _current.set(deadline)
    try:
        yield deadline
    finally:
        _current.reset(token)


def checkpoint() -> None:
    if deadline := _current.get():
        deadline.check()
        deadline.give_way()
