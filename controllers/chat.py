import json
import selectors
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from werkzeug.exceptions import BadRequest, default_exceptions

import odoo
from odoo import http
from odoo.tools import config

from ..core.chat.draft import Draft
from ..core.flow import Events, Json, Request
from ..core.tools.deadline import has_left
from ..models.chat.events import turn_events
from ..models.turns import runner
from .raw import read_body

# Odoo's documented proxy set-up sends every path under /websocket to the gevent port.
CHAT_PATHS = ["/sam/chat", "/websocket/sam/chat"]
MAX_BODY_BYTES = 1_000_000
KEEP_ALIVE_SECONDS = 0.4


class ChatDispatcher(http.Json2Dispatcher):
    routing_type = "sam_chat"
    connection: socket.socket | None = None

    def dispatch(self, endpoint: Callable[..., http.Response], args: Json) -> Any:
        environ = self.request.httprequest._HTTPRequest__environ  # as Odoo's websocket gets it
        # Many proxies call every request under /websocket an upgrade. Odoo then sets this to False, and Werkzeug,
        # which looks only for the key, would wait for a body that never ends.
        if environ.get("wsgi.input_terminated") is False:
            del environ["wsgi.input_terminated"]
        self.connection = environ.get("socket")
        read_body(MAX_BODY_BYTES, lambda cause, status: default_exceptions[status](cause))  # Werkzeug keeps it for Odoo
        try:
            return super().dispatch(endpoint, args)
        except RecursionError:
            raise BadRequest("The body is nested too deeply.") from None


class ChatController(http.Controller):
    @http.route("/websocket/sam/server", type="json2", auth="user", methods=["GET"], readonly=True)
    def server(self) -> str:
        """Which kind of server the panel's messages reach. Only a request that takes their way can tell."""
        if getattr(odoo, "evented", False):
            return "gevent"
        return "workers" if config["workers"] else "threads"

    @http.route(
        "/websocket/sam/read_ahead", type="sam_chat", auth="user", methods=["POST"], max_content_length=MAX_BODY_BYTES
    )
    def read_ahead(self, context_data: Any = None, **_unknown: Any) -> http.Response:
        """The model reads in the response's body, when no cursor is open."""
        return http.Response(http.request.env["ai.flow.sql"]._read_ahead(context_data), direct_passthrough=True)

    # A JSON body is the CSRF guard: another site cannot send one without a preflight, which this route refuses.
    @http.route(CHAT_PATHS, type="sam_chat", auth="user", methods=["POST"])
    def chat(
        self,
        message: Any = None,
        context_data: Any = None,
        conversation_id: Any = None,
        key: Any = None,
        files: Any = None,
        **_unknown: Any,
    ) -> http.Response:
        request = Request(message, context_data or {}, conversation_id, key, files=files or [])
        env, connection = http.request.env, http.request.dispatcher.connection
        events = turn_events(runner.OwnCursors(env), request, leased=True)
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        body = _stream(events, connection)
        return http.Response(body, headers=headers, mimetype="text/event-stream", direct_passthrough=True)


def _stream(events: Events[None], connection: socket.socket | None) -> Iterator[bytes]:
    token = has_left.set(partial(_is_closed, connection))
    try:
        yield from _as_server_sent(events)
    finally:
        has_left.reset(token)


def _is_closed(connection: socket.socket | None) -> bool:
    """For while a tool runs, and so nothing is written."""
    if connection is None:  # behind another WSGI server
        return False
    with selectors.DefaultSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        try:
            return bool(selector.select(0)) and not connection.recv(1, socket.MSG_PEEK)
        except ConnectionError:
            return True


def _as_server_sent(events: Events[None]) -> Iterator[bytes]:
    """Adds the answer so far as HTML to some text events. Comments fill silences: only a write shows a closed tab."""
    draft, written = Draft(), time.monotonic()
    with closing(events):
        for event in map(dict[str, Any], events):
            now = time.monotonic()
            if event["type"] == "tick":
                if now - written > KEEP_ALIVE_SECONDS:
                    written = now
                    yield b":\n\n"
                continue
            if event["type"] == "tool":
                draft.end_paragraph()
            if event["type"] == "retract":
                draft = Draft()
            if event["type"] == "text" and (html := draft.add(event["text"], now)):
                event["html"] = html
            written = now
            yield f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
