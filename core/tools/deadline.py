"""The time that a whole tool call may take. Long work calls ``checkpoint`` as it goes."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..flow import ToolError

SLICE = 0.005  # seconds of work between two pauses
# Under gevent a pause lets other users' turns run. It is not zero, since gevent would then look at no socket.
PAUSE = 0.0001
# Work that has gone on for this many slices also waits for the others' next statements, as long as they are busy.
MANY_SLICES = 20
LONG_PAUSE = 0.001
MAX_LONG_PAUSES = 8
BUSY_SECONDS = 0.0002  # of processor time in a pause; waking up takes less
LOOK_SECONDS = 0.5

# Tells whether the user has stopped the turn. Whoever holds the user's connection sets it.
has_left: ContextVar[Callable[[], bool]] = ContextVar("sam_has_left", default=lambda: False)


class OutOfTimeError(ToolError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The call was cancelled at its time limit of {seconds:g} s. Narrow the domain.")


class Deadline:
    def __init__(self, seconds: float, pauses: bool) -> None:
        self.seconds = seconds
        self.pauses = pauses
        self._slices = 0
        self._end = time.monotonic() + seconds
        self._next_pause = time.monotonic() + SLICE
        self._next_look = time.monotonic() + LOOK_SECONDS

    def remaining(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.remaining() < 0:
            raise OutOfTimeError(self.seconds)
        if time.monotonic() > self._next_look and self.seconds < math.inf:
            if has_left.get()():
                raise ToolError("The call was interrupted.")
            self._next_look = time.monotonic() + LOOK_SECONDS

    def give_way(self) -> None:
        if self.pauses and time.monotonic() > self._next_pause:
            self._slices += 1
            for seconds in [LONG_PAUSE] * MAX_LONG_PAUSES if self._slices > MANY_SLICES else [PAUSE]:
                before = time.process_time()
                time.sleep(seconds)
                if time.process_time() - before < BUSY_SECONDS:
                    break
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


def checkpoint(may_raise: bool = True) -> None:
    if deadline := _current.get():
        if may_raise:
            deadline.check()
        deadline.give_way()
