"""Queues for the gevent process, where any number of messages can arrive in the same instant."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps

import odoo
from odoo import http

from ..models.turns.ai_turn_gate import GEVENT_TURNS
from ..models.turns.runner import TURNSTILE

# Odoo's documented proxy set-up sends every path under /websocket to the gevent port.
CHAT_PATHS = ["/sam/chat", "/websocket/sam/chat"]
WAIT_SECONDS = 30  # below the time for which proxies wait for a response by default

_IS_EVENTED = getattr(odoo, "evented", False)
_ARRIVALS = threading.BoundedSemaphore(8)  # a count of their own, so that slow senders take no step's place
_SEATS = threading.BoundedSemaphore(GEVENT_TURNS)


def seat(is_needed: bool) -> AbstractContextManager[None]:
    """Waiting here costs nothing, where each refusal and new try would. The gate still has the last word."""
    return _queued(_SEATS) if _IS_EVENTED and is_needed else nullcontext()


@contextmanager
def _queued(places: threading.Semaphore) -> Iterator[None]:
    has_place = places.acquire(timeout=WAIT_SECONDS)
    try:
        yield
    finally:
        if has_place:
            places.release()


def _in_turn(serve: Callable[[http.Request], http.Response]) -> Callable[[http.Request], http.Response]:
    """Odoo takes a database connection before any addon sees a request, and fails it if none is free."""

    @wraps(serve)
    def serve_in_turn(request: http.Request) -> http.Response:
        if request.httprequest.path not in CHAT_PATHS:
            return serve(request)
        with _queued(_ARRIVALS), TURNSTILE.passing():
            return serve(request)

    return serve_in_turn


if _IS_EVENTED:
    http.Request._serve_db = _in_turn(http.Request._serve_db)  # type: ignore[method-assign]
