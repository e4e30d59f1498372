"""The order of work in a burst. Side by side, a hundred turns would all start late, each on a cold connection."""

import bisect
import itertools
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

AT_ONCE = 2  # one computes while the other waits for the database
SLOW_SECONDS = 0.1
LAST = math.inf


@dataclass(order=True)
class _Ticket:
    rank: float
    number: int
    call: threading.Event = field(default_factory=threading.Event, compare=False)
    entered: float | None = field(default=None, compare=False)


class Turnstile:
    """Lets a few through at a time, the lowest rank first. One that turns out slow stops holding up the rest.

    Slow or not, no more than ``at_most`` that have a rank are inside.
    """

    def __init__(self, at_most: int, at_once: int = AT_ONCE, slow_seconds: float = SLOW_SECONDS) -> None:
        self._at_most, self._at_once, self._slow_seconds = at_most, at_once, slow_seconds
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._waiting: list[_Ticket] = []
        self._inside: list[_Ticket] = []

    def has_queue(self) -> bool:
        return bool(self._waiting)

    @contextmanager
    def passing(self, rank: float = LAST) -> Iterator[None]:
        with self._lock:
            ticket = _Ticket(rank, next(self._numbers))
            bisect.insort(self._waiting, ticket)
        try:
            while not self._enter(ticket):
                # Only the first in line needs to watch the clock.
                ticket.call.wait(self._slow_seconds / 4 if self._waiting[0] is ticket else None)
            yield
        finally:
            with self._lock:
                (self._waiting if ticket.entered is None else self._inside).remove(ticket)
                self._call_next()

    def _enter(self, ticket: _Ticket) -> bool:
        with self._lock:
            ticket.call.clear()
            now = time.monotonic()
            if self._waiting[0] is not ticket or not self._has_room(ticket, now):
                return False
            ticket.entered = now
            self._inside.append(self._waiting.pop(0))
            self._call_next()
            return True

    def _has_room(self, ticket: _Ticket, now: float) -> bool:
        quick = sum(now - (other.entered or now) < self._slow_seconds for other in self._inside)
        ranked = sum(other.rank < LAST for other in (ticket, *self._inside))
        return quick < self._at_once and ranked <= self._at_most

    def _call_next(self) -> None:
        if self._waiting:
            self._waiting[0].call.set()
