"""The order of work in a burst. Side by side, a hundred turns would all start late, each on a cold connection."""

import bisect
import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

AT_ONCE = 2  # one computes while the other waits for the database
SLOW_SECONDS = 0.1


@dataclass(order=True)
class _Ticket:
    rank: float
    number: int
    call: threading.Event = field(default_factory=threading.Event, compare=False)


class Turnstile:
    """Lets a few through at a time, the lowest rank first. One that turns out slow stops holding up the rest."""

    def __init__(self, at_once: int = AT_ONCE, slow_seconds: float = SLOW_SECONDS) -> None:
        self._at_once, self._slow_seconds = at_once, slow_seconds
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._waiting: list[_Ticket] = []
        self._entered: dict[int, float] = {}

    @contextmanager
    def passing(self, rank: float) -> Iterator[None]:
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
                if self._entered.pop(ticket.number, None) is None:
                    self._waiting.remove(ticket)
                self._call_next()

    def _enter(self, ticket: _Ticket) -> bool:
        with self._lock:
            ticket.call.clear()
            now = time.monotonic()
            quick = sum(now - entered < self._slow_seconds for entered in self._entered.values())
            if self._waiting[0] is not ticket or quick >= self._at_once:
                return False
            del self._waiting[0]
            self._entered[ticket.number] = now
            self._call_next()
            return True

    def _call_next(self) -> None:
        if self._waiting:
            self._waiting[0].call.set()
