"""One HTTP request to the provider, read on a thread so that the turn can notice a stop or a deadline meanwhile."""

import importlib
import json
import math
import queue
import socket
import struct
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..flow import Json
from .address import Address
from .body import BodyParser
from .errors import Fault, ModelError, provider_error
from .types import Endpoint

if TYPE_CHECKING:
    import openai

TICK_SECONDS = 0.5
CONNECT_SECONDS = 10
MAX_STREAM_BYTES = 32_000_000
MAX_ERROR_BYTES = 1_000_000
MAX_WAITING_BLOCKS = 1000
# A socket that always has data never makes a greenlet wait, and so would hold up every other one.
# This pace is still several times that of the fastest models.
BURST_BYTES = 8192
PAUSE_SECONDS = 0.002
# Passing on each word by itself would cost more than all else in a turn. They gather for longer in a crowd.
GATHER_SECONDS = 0.1
FEW_STREAMS = 8
# After an orderly close, a provider that had filled the connection's buffers would wait minutes to write on.
RESET_ON_CLOSE = struct.pack("ii", 1, 0)

# A block of the body, a failure, or None for the end.
Item = bytes | ModelError | None

_reader: ContextVar["_Reader"] = ContextVar("reader")
_readers: set["_Reader"] = set()


def stream_chunks(
    endpoint: Endpoint, path: str, body: Json | None, timeout: float
) -> Generator[Json | None, None, None]:
    """Yield the answer's chunks, and None whenever no more are at hand. Without a body, it is a GET."""
    reader, parser = _Reader(_client(endpoint.base_url, endpoint.api_key)), BodyParser()
    threading.Thread(target=reader.run, args=(path, body, timeout), name="sam.model", daemon=True).start()
    _readers.add(reader)
    try:
        while True:
            for item in reader.take():
                if isinstance(item, ModelError):
                    yield None  # what came before the failure is still shown
                    raise item
                for data in parser.feed(item, is_stream=reader.is_stream):
                    if data.startswith(b"[DONE]"):
                        return
                    if (chunk := _decode(data, endpoint.api_key)) is not None:
                        yield chunk
                if item is None:
                    return
            yield None
            reader.has_ended.wait(GATHER_SECONDS * (1 + math.isqrt(len(_readers) // FEW_STREAMS)))
    finally:
        _readers.discard(reader)
        reader.hang_up()


def _decode(data: bytes, api_key: str) -> Json | None:
    """Untyped on purpose: compatible servers leave out fields that the SDK's types require, and add their own."""
    try:
        chunk = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ModelError(Fault.BROKEN, type(error).__name__) from None
    if isinstance(chunk, list):
        return {"data": chunk}
    if not isinstance(chunk, dict):
        return None
    if chunk.get("error"):
        raise provider_error(chunk["error"], None, api_key)
    return chunk


def preload() -> None:
    """Importing the SDK takes over a second, so it waits for the first request unless this is called."""
    importlib.import_module("openai")


class _Reader:
    def __init__(self, client: "openai.OpenAI") -> None:
        self.is_stream = True  # else the body is one JSON value
        self.has_ended = threading.Event()
        self._inbox: queue.Queue[Item] = queue.Queue(MAX_WAITING_BLOCKS)
        self._client = client
        self._socket: socket.socket | None = None
        self._is_abandoned = False

    def run(self, path: str, body: Json | None, timeout: float) -> None:
        _reader.set(self)
        ending = None
        try:
            with self._send(path, body, timeout) as stream:
                self._read(stream.response)
        except Exception as error:  # noqa: BLE001 - whatever ends this thread must reach the turn that waits for it
            ending = _as_model_error(error)
        self._inbox.put(ending)
        self.has_ended.set()

    def take(self) -> list[Item]:
        """All that has come, after waiting a little for the first."""
        try:
            first = self._inbox.get(timeout=TICK_SECONDS)
        except queue.Empty:
            return []
        return [first, *(self._inbox.get() for _item in range(self._inbox.qsize()))]

    def hang_up(self) -> None:
        """A provider stops generating, and charging, when the connection closes."""
        self._is_abandoned = True
        if self._socket:
            # Not close(), which leaves the connection open for as long as the thread waits on it.
            with suppress(OSError):
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
                self._socket.shutdown(socket.SHUT_RDWR)
        with suppress(queue.Empty):
            while True:
                self._inbox.get_nowait()

    def trace(self, event: str, info: Json) -> None:
        """httpcore's hook, and the only way to the socket of a request that has no response yet."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = info["return_value"].get_extra_info("socket")
            if self._is_abandoned:
                self.hang_up()

    def check(self, response: Any) -> None:
        """httpx's hook. Left to themselves, httpx and the SDK would read a redirect or an error of any size."""
        length = response.headers.get("content-length", "")
        is_short_redirect = response.has_redirect_location and length.isdecimal() and int(length) < MAX_ERROR_BYTES
        if response.is_success or is_short_redirect:
            return
        text = b"".join(_paced(response, MAX_ERROR_BYTES)).decode(errors="replace").strip()
        wait = _retry_after(response.headers.get("retry-after", ""))
        raise provider_error(text, response.status_code, self._client.api_key, wait)

    def _send(self, path: str, body: Json | None, timeout: float) -> "openai.Stream[object]":
        import openai

        options: Any = {"timeout": openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS))}
        streaming: Json = {"cast_to": object, "options": options, "stream": True, "stream_cls": openai.Stream[object]}
        return self._client.get(path, **streaming) if body is None else self._client.post(path, body=body, **streaming)

    def _read(self, response: Any) -> None:
        content_type = response.headers.get("content-type", "")
        if content_type.startswith("text/html"):
            raise ModelError(Fault.NOT_FOUND)
        self.is_stream = not content_type.startswith("application/json")
        for block in _paced(response, MAX_STREAM_BYTES):
            if self._is_abandoned:
                return
            self._inbox.put(block)


def _paced(response: Any, limit: int) -> Iterator[bytes]:
    """A response's body, at a pace and up to a size. The SDK sets no limit to either."""
    total = 0
    for block in response.iter_bytes():
        for start in range(0, len(block), BURST_BYTES):
            piece = block[start : start + BURST_BYTES]
            if (total + len(piece)) // BURST_BYTES > total // BURST_BYTES:
                time.sleep(PAUSE_SECONDS)
            total += len(piece)
            if total > limit:
                raise ModelError(Fault.CUT_OFF)
            yield piece


@lru_cache(maxsize=8)
def _client(base_url: str, api_key: str) -> "openai.OpenAI":
    import openai

    address = Address.of(base_url)
    # A connection for each request, so that hanging up ends no other. Compressed data could not be metered.
    headers = {"Connection": "close", "Accept-Encoding": "identity"}
    if address.is_azure:
        headers["api-key"] = api_key
    return openai.OpenAI(
        base_url=address.base,
        api_key=api_key or "-",  # local servers need no key, but the client insists on one
        default_query=address.query,
        default_headers=headers,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(
            event_hooks={"request": [_trace, _keep_key_at_home], "response": [_check]}
        ),
    )


def _trace(request: Any) -> None:
    request.extensions["trace"] = _reader.get().trace


def _keep_key_at_home(request: Any) -> None:
    """On a redirect to another host httpx drops Authorization, but it does not know Azure's header."""
    if "Authorization" not in request.headers:
        request.headers.pop("api-key", None)


def _check(response: Any) -> None:
    _reader.get().check(response)


def _as_model_error(error: Exception) -> ModelError:
    import openai

    # The SDK wraps what a hook raises.
    for candidate in (error, error.__cause__):
        if isinstance(candidate, ModelError):
            return candidate
    if isinstance(error, openai.APIConnectionError):
        return ModelError(Fault.UNREACHABLE)
    return ModelError(Fault.BROKEN, type(error).__name__)


def _retry_after(header: str) -> float | None:
    try:
        return float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return None
