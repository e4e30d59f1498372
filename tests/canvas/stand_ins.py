"""Stands in for the apps that n8n's nodes call. The n8n of the tests has this as its proxy for all but loopback."""

import json
import os
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import unquote

SHEET = [["From", "Subject", "Total"], ["ann@example.com", "Hello", "1"]]


class Call(NamedTuple):
    method: str
    url: str
    body: Any


def _answer(call):
    """The least that each node needs to go on."""
    if call.url.startswith("oauth2.googleapis.com"):
        return {"access_token": "token"}
    if call.url.startswith("sheets.googleapis.com") and call.method == "GET":
        if "/values/" in call.url:
            return {"values": SHEET}
        return {"sheets": [{"properties": {"sheetId": 0, "title": "Inbox"}}]}
    if call.url.startswith("api.airtable.com"):
        return {"records": [{"id": "rec1", "fields": {}}]}
    if "/json/2/" in call.url:
        return [7]
    return {"ok": True, "id": "1", "vid": 1, "emailAddress": "shop@example.com"}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_CONNECT(self):
        """It answers inside the tunnel itself, and connects to nothing."""
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            _Handler(tunnel, self.client_address, self.server)
        self.close_connection = True

    def serve(self):
        text = self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode()
        body = json.loads(text) if text and "json" in self.headers.get("Content-Type", "") else text
        call = Call(self.command, self.headers["Host"] + unquote(self.path), body)
        self.server.calls.append(call)
        content = json.dumps(_answer(call)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = serve

    def log_message(self, *_args):
        pass


@contextmanager
def standing_in():
    """Gives the list of the calls that arrive."""
    with ThreadingHTTPServer(("127.0.0.1", int(os.environ["SAM_N8N_PROXY_PORT"])), _Handler) as server:
        server.calls, server.tls = [], ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server.tls.load_cert_chain(os.environ["SAM_N8N_PROXY_CERTIFICATE"], os.environ["SAM_N8N_PROXY_KEY"])
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.calls
        finally:
            server.shutdown()
