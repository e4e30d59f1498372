"""An OpenAI-compatible server on loopback that plays a script. Standard library only, so benchmarks share it."""

import json
import re
import threading
import time
import uuid
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API_KEY = "sk-scripted-7f3a9c1e5b"
PARAMETERS = {
    *("model", "messages", "stream", "stream_options", "tools", "tool_choice", "parallel_tool_calls"),
    *("temperature", "max_tokens", "max_completion_tokens", "response_format"),
}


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
    return [json.loads(message["content"]) for message in request["messages"] if message["role"] == "tool"]


def find_fault(request):
    """Why OpenAI's API would answer 400, or None."""
    if unknown := set(request) - PARAMETERS:
        return f"Unrecognized request argument supplied: {min(unknown)}"
    if not request.get("model") or not request.get("messages"):
        return "you must provide a model and messages"
    if "stream_options" in request and not request.get("stream"):
        return "stream_options is only allowed when stream is true"
    if request.get("tools") == [] or ("tool_choice" in request and "tools" not in request):
        return "tools must not be empty"
    for tool in request.get("tools", []):
        if not re.fullmatch(r"[\w-]{1,64}", tool["function"]["name"]):
            return "Invalid function name"
        if tool["function"]["parameters"].get("type") != "object":
            return "Invalid schema for function: it must have type object"
        if fault := _schema_fault(tool["function"]["parameters"], strict=False):
            return f"Invalid schema for function: {fault}"
    return _format_fault(request) or _messages_fault(request["messages"])


def _format_fault(request):
    shape = request.get("response_format", {})
    if shape.get("type") == "json_object" and "json" not in json.dumps(request["messages"]).lower():
        return "messages must contain the word 'json' to use response_format json_object"
    if shape.get("type") == "json_schema":
        spec = shape["json_schema"]
        if not spec.get("name") or spec["schema"].get("type") != "object":
            return "Invalid schema for response_format: it needs a name and type object"
        return _schema_fault(spec["schema"], strict=spec.get("strict", False))
    return None


def _schema_fault(schema, strict):
    if schema.get("type") == "array" and "items" not in schema:
        return "array schema missing items"
    properties = schema.get("properties", {})
    closed = schema.get("additionalProperties") is False and set(schema.get("required", [])) == set(properties)
    if strict and schema.get("type") == "object" and not closed:
        return "a strict object must require every property and forbid others"
    children = [*properties.values(), *schema.get("anyOf", []), *schema.get("$defs", {}).values()]
    children += [schema["items"]] if "items" in schema else []
    return next(filter(None, (_schema_fault(child, strict) for child in children)), None)


def _messages_fault(messages):
    waiting = set()
    for message in messages:
        role = message.get("role")
        if role not in ("system", "developer", "user", "assistant", "tool"):
            return f"Invalid role: {role}"
        if not isinstance(message.get("content"), str) and not message.get("tool_calls"):
            return "Invalid value for content: expected a string"
        if role == "tool":
            if message.get("tool_call_id") not in waiting:
                return "messages with role 'tool' must be a response to a preceding message with 'tool_calls'"
            waiting.remove(message["tool_call_id"])
            continue
        if waiting:
            break
        calls = message.get("tool_calls")
        if calls == [] or any(not c.get("id") or not isinstance(c["function"]["arguments"], str) for c in calls or []):
            return "Invalid tool_calls"
        waiting = {c["id"] for c in calls or []}
    return "An assistant message with 'tool_calls' must be followed by tool messages for each call" if waiting else None


def _deltas(answer):
    yield from ({"content": piece} for piece in re.findall(r"\s*\S+|\s+$", answer.text))
    if answer.refusal:
        yield {"refusal": answer.refusal}
    for index, tool in enumerate(answer.calls):
        yield {"tool_calls": [{**tool, "index": index, "function": {**tool["function"], "arguments": ""}}]}
        for piece in re.findall(r".{1,16}", tool["function"]["arguments"], re.DOTALL):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer(request, self.headers.get("Authorization"))
        try:
            self._refuse(answer) if answer.error else self._stream(request, answer)
        except ConnectionError:
            self.close_connection = True

    def _refuse(self, answer):
        body = json.dumps({"error": answer.error}).encode()
        self._head(answer.status, {"Content-Type": "application/json", "Content-Length": len(body), **answer.headers})
        self.wfile.write(body)

    def _stream(self, request, answer):
        self._head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked", "Connection": "close"})
        self._choice({"role": "assistant", "content": ""})
        deltas = answer.deltas or list(_deltas(answer))
        for position, delta in enumerate(deltas):
            time.sleep(answer.seconds / len(deltas))
            self._choice(delta)
            if answer.gate and position == 0:
                answer.gate.wait(60)
            if answer.broken and position >= len(deltas) // 2:
                return
        self._choice({}, answer.finish_reason or ("tool_calls" if answer.calls else "stop"))
        if answer.usage and request.get("stream_options", {}).get("include_usage"):
            counts = {"prompt_tokens": len(json.dumps(request["messages"])) // 4, "completion_tokens": len(deltas)}
            self._event(choices=[], usage={**counts, "total_tokens": sum(counts.values())})
        self._chunk("data: [DONE]\n\n")
        self._chunk("")

    def _head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _choice(self, delta, finish_reason=None):
        self._event(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    def _event(self, **body):
        chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0, "model": "scripted", **body}
        self._chunk(f"data: {json.dumps(chunk)}\n\n")

    def _chunk(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


class ScriptedModel(ThreadingHTTPServer):
    """``script()`` queues answers, or functions from a request to an answer; ``default`` serves when it is empty."""

    request_queue_size = 256

    def __init__(self, default=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.default = default
        self.queue = deque()
        self.requests = []
        self.faults = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *answers):
        self.queue.extend(answers)

    def answer(self, request, authorization):
        self.requests.append(request)
        if authorization != f"Bearer {API_KEY}":
            return fail(401, f"Incorrect API key provided: {str(authorization)[7:]}", code="invalid_api_key")
        if fault := find_fault(request) or (None if self.queue or self.default else "The script has no answer left"):
            self.faults.append(fault)
            return fail(400, fault)
        answer = self.queue.popleft() if self.queue else self.default
        return answer(request) if callable(answer) else answer

    def close(self):
        self.shutdown()
        self.server_close()
