"""An OpenAI-compatible server on loopback that plays a script, in either API. Benchmarks share it."""

import json
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from openai.types import Model

from .llm.request_faults import find_fault
from .llm.streams import chat_stream, responses_stream

API_KEY = "sk-scripted-7f3a9c1e5b"
STREAM_HEADERS = {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked", "Connection": "close"}


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)
    finish_reason: str | None = None
    refusal: str | None = None
    seconds: float = 0  # spread over the chunks
    gate: threading.Event | None = None  # the stream stalls after its first text until this is set
    broken: bool = False  # the connection drops half way
    usage: bool = True
    deltas: list | None = None  # sent as they are, in place of text and calls
    status: int = 200
    error: dict | None = None
    headers: dict = field(default_factory=dict)
    reasoning: str = ""
    events: Iterable | None = None  # the whole stream, as dicts or bytes
    whole: dict | None = None  # a JSON body in place of a stream
    silent: bool = False  # nothing follows ``events``, and without them not even the headers come


def say(text, **options):
    """Answer with text; anything else is sent as JSON."""
    return Answer(text=text if isinstance(text, str) else json.dumps(text), **options)


def tool_call(name, arguments, **extra):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {
        "id": f"call_{uuid.uuid4().hex[:12]}",
        "type": "function",
        "function": {"name": name, "arguments": text},
        **extra,
    }


def call(name, arguments, **extra):
    return Answer(calls=[tool_call(name, arguments, **extra)])


def fail(status, message, headers=None, **error):
    return Answer(
        status=status, error={"message": message, "type": "invalid_request_error", **error}, headers=headers or {}
    )


def tool_results(request):
    """The decoded tool results in a request, oldest first."""
    if "input" in request:
        return [json.loads(item["output"]) for item in request["input"] if "output" in item]
    return [json.loads(message["content"]) for message in request["messages"] if message["role"] == "tool"]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def do_GET(self):
        name = unquote(urlsplit(self.path).path.partition("/models")[2].lstrip("/"))
        self._send({}, self.server.describe(name, self.headers.get("Authorization")))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.addresses.append((self.path, self.headers))
        if urlsplit(self.path).path.endswith("/responses" if "input" in request else "/chat/completions"):
            self._send(request, self.server.answer(request, self.headers.get("Authorization")))
        else:
            self._send(request, fail(404, "Resource not found"))

    def _send(self, request, answer):
        try:
            if answer.error or answer.whole:
                self._send_whole(answer)
            elif answer.events is not None or answer.silent:
                self._send_events(answer)
            else:
                self._stream(request, answer)
        except ConnectionError:
            self.close_connection = True
            self.server.hung_up.set()

    def _send_whole(self, answer):
        body = json.dumps(answer.whole or {"error": answer.error}).encode()
        self._head(answer.status, {"Content-Type": "application/json", "Content-Length": len(body), **answer.headers})
        self.wfile.write(body)

    def _send_events(self, answer):
        if answer.events is not None:
            self._head(answer.status, STREAM_HEADERS | answer.headers)
            self._write(answer.events)
        if answer.silent and not self.rfile.read(1):
            raise ConnectionResetError
        self._write([b""])

    def _stream(self, request, answer):
        started = time.monotonic()
        opening, body, closing = (responses_stream if "input" in request else chat_stream)(request, answer)
        self._head(200, STREAM_HEADERS)
        self._write(opening)
        for position, event in enumerate(body):
            time.sleep(max(0, started + answer.seconds * (position + 1) / len(body) - time.monotonic()))
            self._write([event])
            if answer.gate and position == 0:
                answer.gate.wait(60)
            if answer.broken and position >= len(body) // 2:
                return
        self._write([*closing, b""])

    def _head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _write(self, events):
        for event in events:
            data = event if isinstance(event, bytes) else as_server_sent(event)
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def as_server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


class ScriptedModel(ThreadingHTTPServer):
    """``script()`` queues answers, or functions from a request to an answer; ``default`` serves when it is empty.

    ``rules`` are one provider's own: each is a function that returns a refusal, or None to let a request pass.
    """

    request_queue_size = 1024

    def __init__(self, default=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.default = default
        self.queue = deque()
        self.rules = []
        self.models = {}  # each one's shutdown date
        self.requests = []
        self.addresses = []  # each request's path and headers
        self.faults = []
        self.hung_up = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *answers):
        self.queue.extend(answers)

    def answer(self, request, authorization):
        self.requests.append(request)
        if authorization != f"Bearer {API_KEY}":
            return _wrong_key(authorization)
        if refusal := next(filter(None, (rule(request) for rule in self.rules)), None):
            return refusal
        if fault := find_fault(request) or (None if self.queue or self.default else "The script has no answer left"):
            self.faults.append(fault)
            return fail(400, fault)
        answer = self.queue.popleft() if self.queue else self.default
        return answer(request) if callable(answer) else answer

    def describe(self, name, authorization):
        """One model, or without a name the list."""
        if authorization != f"Bearer {API_KEY}":
            return _wrong_key(authorization)
        models = {
            model: Model(id=model, created=0, object="model", owned_by="test", shutdown_date=day).to_dict()
            for model, day in self.models.items()
        }
        if not name:
            return Answer(whole={"object": "list", "data": list(models.values())})
        return Answer(whole=models[name]) if name in models else fail(404, "The model does not exist")

    def close(self):
        self.shutdown()
        self.server_close()


def _wrong_key(authorization):
    return fail(401, f"Incorrect API key provided: {str(authorization)[7:]}", code="invalid_api_key")
