"""What a browser does with a real server: RPC, and the chat stream. Benchmarks share it."""

import json
import random
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from urllib.parse import urlsplit

TIMEOUT_SECONDS = 90
# As in static/src/chat/stream.js.
PANEL_PATH = "/websocket/sam/chat"
PLAIN_PATH = "/sam/chat"
PATIENCE_SECONDS = 180
MAX_CONNECTION_FAILURES = 6
MAX_DELAY_SECONDS = 5
CONNECTION_LOST = {"type": "error", "code": "connection"}


class RpcError(Exception):
    pass


class Browser:
    def __init__(self, url, session_id=None, chat_path=PANEL_PATH):
        self.url = url
        self.session_id = session_id
        self.chat_path = chat_path

    def at(self, url, chat_path=PANEL_PATH):
        return Browser(url, self.session_id, chat_path)

    def log_in(self, database, login, password):
        self.rpc("/web/session/authenticate", db=database, login=login, password=password)
        return self

    def call(self, model, method, *args, **kwargs):
        return self.rpc(f"/web/dataset/call_kw/{model}/{method}", model=model, method=method, args=args, kwargs=kwargs)

    def rpc(self, path, **params):
        with closing(self._post(path, {"jsonrpc": "2.0", "method": "call", "params": params})) as response:
            body = json.load(response) if response.status == 200 else {"error": f"HTTP {response.status}"}
        if "error" in body:
            raise RpcError(body["error"])
        if cookie := SimpleCookie(response.getheader("Set-Cookie", "")).get("session_id"):
            self.session_id = cookie.value
        return body.get("result")

    def stream(self, **body):
        """One request's events, ending with `done` or `error`. Closing the generator closes the tab."""
        with (
            suppress(ConnectionError, TimeoutError, HTTPException),
            closing(self._post(self.chat_path, body)) as response,
        ):
            if 200 < response.status < 500:
                raise RpcError(f"HTTP {response.status}")
            for line in response if response.status == 200 else ():
                if line.startswith(b"data: ") and line.endswith(b"\n"):
                    yield (event := json.loads(line[6:]))
                    if event["type"] in ("done", "error"):
                        return
        yield CONNECTION_LOST

    def send(self, **body):
        """One request's last event."""
        return list(self.stream(**body))[-1]

    def ask(self, patience=PATIENCE_SECONDS, **body):
        """Retries as the panel does, and returns each attempt's last event."""
        attempts, first_failure = [], None
        while True:
            attempts.append(self.send(**body))
            first_failure = first_failure or time.monotonic()
            gives_up = attempts[-MAX_CONNECTION_FAILURES:] == [CONNECTION_LOST] * MAX_CONNECTION_FAILURES
            gives_up = gives_up or time.monotonic() - first_failure > patience
            if gives_up or attempts[-1].get("code") not in ("busy", "connection"):
                return attempts
            time.sleep(min(0.5 * 2 ** (len(attempts) - 1), MAX_DELAY_SECONDS) * random.uniform(0.5, 1.5))

    def _post(self, path, body):
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=TIMEOUT_SECONDS)
        # With "close" the socket belongs to the response, and ends with it.
        headers = {"Content-Type": "application/json", "Connection": "close"}
        headers |= {"Cookie": f"session_id={self.session_id}"} if self.session_id else {}
        connection.request("POST", path, json.dumps(body).encode(), headers)
        return connection.getresponse()
