import json
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from odoo import http

from ..core.chat import markdown
from ..core.flow import Events, Request
from ..models.chat.events import turn_events
from ..models.turns import runner

MAX_BODY_BYTES = 1_000_000
RENDER_SECONDS = 0.15
KEEP_ALIVE_SECONDS = 0.4


class ChatController(http.Controller):
    # A JSON body is the CSRF guard: another site cannot send one without a preflight, which this route refuses.
    @http.route("/sam/chat", type="json2", auth="user", methods=["POST"], max_content_length=MAX_BODY_BYTES)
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
        events = turn_events(runner.with_own_cursors(http.request.env), request, leased=True)
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return http.Response(
            _as_server_sent(events), headers=headers, mimetype="text/event-stream", direct_passthrough=True
        )


def _as_server_sent(events: Events[None]) -> Iterator[bytes]:
    """Adds the answer so far as HTML to some text events. Comments fill silences: only a write shows a closed tab."""
    text, rendered, written = "", 0.0, time.monotonic()
    with closing(events):
        for event in map(dict[str, Any], events):
            now = time.monotonic()
            if event["type"] == "tick":
                if now - written > KEEP_ALIVE_SECONDS:
                    written = now
                    yield b":\n\n"
                continue
            if event["type"] == "tool" and text:
                text = text.rstrip() + "\n\n"
            if event["type"] == "retract":
                text = ""
            if event["type"] == "text":
                text += event["text"]
                # The longer the text, the more a rendering costs.
                if now - rendered > RENDER_SECONDS * (1 + len(text) / 2000):
                    event["html"], rendered = markdown.render(text), now
            written = now
            yield f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
