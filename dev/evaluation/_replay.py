"""Stands between SAM and the model, and repeats the stored reply to a request that it has seen."""

import os
import threading
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ..process import LOOPBACK

VARIABLE = "OPENAI_BASE_URL"


class Replay(ThreadingHTTPServer):
    def __init__(self, upstream: str, folder: Path) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.upstream = upstream.rstrip("/")
        self.folder = folder
        self.url = f"http://{LOOPBACK}:{self.server_port}"
        self.repeated = 0

    def reply(self, path: str, body: bytes, headers: dict[str, str]) -> tuple[int, bytes]:
        stored = self.folder / sha256(path.encode() + body).hexdigest()
        if stored.exists():
            self.repeated += 1
            return 200, stored.read_bytes()
        try:
            with urllib.request.urlopen(urllib.request.Request(self.upstream + path, body, headers)) as response:
                content = response.read()
        except urllib.error.HTTPError as error:
            return error.code, error.read()
        stored.write_bytes(content)
        return 200, content


class _Handler(BaseHTTPRequestHandler):
    server: Replay

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        headers = {name: self.headers[name] for name in ("Authorization", "Content-Type") if name in self.headers}
        status, content = self.server.reply(self.path, body, headers)
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if status == 200 else "application/json")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_arguments: Any) -> None:
        pass


@contextmanager
def replaying(folder: Path) -> Iterator[Replay]:
    if not (upstream := os.environ.get(VARIABLE)):
        raise SystemExit(f"Replies can be stored only for the local model, or for one that {VARIABLE} names.")
    folder.mkdir(parents=True, exist_ok=True)
    with Replay(upstream, folder) as server, patch.dict(os.environ, {VARIABLE: server.url}):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
