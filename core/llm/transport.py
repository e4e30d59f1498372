"""One HTTP request to the provider, read on a thread so that the turn can notice a stop or a deadline meanwhile."""

import importlib
import math
import queue
import socket
import struct
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from ..flow import Json
from .address import Address
from .errors import Fault, ModelError, provider_error
from .types import Endpoint

if TYPE_CHECKING:
    import openai

TICK_SECONDS = 0.5
CONNECT_SECONDS = 10
MAX_CHUNK_BYTES = 4_000_000
MAX_STREAM_BYTES = 32_000_000
MAX_WAITING_BATCHES = 2
# A socket that always has data never makes a greenlet wait, and so would hold up every other one.
# This pace is still several times that of the fastest models.
BURST_BYTES = 8192
PAUSE_SECONDS = 0.002
# Waking for each word costs more than all else in a turn, so words gather between two reads: the longer, the more
# streams there are. Streams wake together, on a common beat.
BEAT_SECONDS = 0.1
FEW_STREAMS = 8
# After an orderly close, a provider that had filled the connection's buffers would wait minutes to write on.
RESET_ON_CLOSE = struct.pack("ii", 1, 0)

# A chunk, a failure, or None for the end.
Item = Json | ModelError | None

_reader: ContextVar["_Reader"] = ContextVar("reader")
_readers: set["_Reader"] = set()


def stream_chunks(
    endpoint: Endpoint, path: str, body: Json | None, timeout: float
) -> Generator[Json | None, None, None]:
    """Yield the answer's chunks, and None whenever no more are at hand. Without a body, it is a GET."""
    reader = _Reader(_client(endpoint.base_url, endpoint.api_key))
    threading.Thread(target=reader.run, args=(path, body, timeout), name="sam.model", daemon=True).start()
    _readers.add(reader)
    try:
        while True:
            try:
                batch = reader.inbox.get(timeout=max(TICK_SECONDS, 1.5 * _interval()))
            except queue.Empty:
                batch = []
            for item in batch:
                if item is None:
                    return
                if isinstance(item, ModelError):
                    raise item
                yield item
            yield None
    finally:
        _readers.discard(reader)
        reader.hang_up()


def _interval() -> float:
    return BEAT_SECONDS * (1 + math.isqrt(len(_readers) // FEW_STREAMS))


def preload() -> None:
    """Importing the SDK takes over a second, so it waits for the first request unless this is called."""
    importlib.import_module("openai")


class _Reader:
    def __init__(self, client: "openai.OpenAI") -> None:
        self.inbox: queue.Queue[list[Item]] = queue.Queue(MAX_WAITING_BATCHES)
        self._batch: list[Item] = []
        self._first_read: float | None = None
        self._client = client
        self._socket: socket.socket | None = None
        self._is_abandoned = False
        self._chunk_bytes = 0

    def run(self, path: str, body: Json | None, timeout: float) -> None:
        _reader.set(self)
        try:
            for chunk in self._request(path, body, timeout):
                self._chunk_bytes = 0
                if self._is_abandoned:
                    return
                if isinstance(chunk, dict):
                    self._batch.append(chunk)
        except Exception as error:  # noqa: BLE001 - whatever ends this thread must reach the turn that waits for it
            self._batch.append(_as_model_error(error, self._client.api_key))
        else:
            self._batch.append(None)
        self._hand_over()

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
                self.inbox.get_nowait()

    def trace(self, event: str, info: Json) -> None:
        """httpcore's hook, and the only way to the socket of a request that has no response yet."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            stream = info["return_value"]
            self._socket = stream.get_extra_info("socket")
            stream.read = partial(self._read, stream, stream.read)
            if self._is_abandoned:
                self.hang_up()

    def _read(self, stream: Any, read: Callable[..., bytes], *args: Any, **options: Any) -> bytes:
        """httpcore calls this once it has passed on all that it had."""
        has_news = bool(self._batch)
        self._hand_over()
        if has_news:
            self._let_words_gather(stream)
        return read(*args, **options)

    def _let_words_gather(self, stream: Any) -> None:
        now = time.monotonic()
        self._first_read = self._first_read or now
        # A short reply, such as a tool call, is not kept waiting.
        if now - self._first_read > BEAT_SECONDS and not stream.get_extra_info("is_readable"):
            interval = _interval()
            time.sleep(interval - now % interval)

    def _hand_over(self) -> None:
        batch, self._batch = self._batch, []
        if batch and not self._is_abandoned:
            self.inbox.put(batch)

    def metered(self, read_blocks: Callable[[], Iterator[bytes]]) -> Iterator[bytes]:
        """A response's body, at a pace and up to a size. The SDK sets no limit to either."""
        total = 0
        for block in read_blocks():
            for start in range(0, len(block), BURST_BYTES):
                piece = block[start : start + BURST_BYTES]
                if (total + len(piece)) // BURST_BYTES > total // BURST_BYTES:
                    time.sleep(PAUSE_SECONDS)
                total += len(piece)
                self._chunk_bytes += len(piece)
                if self._is_abandoned or self._chunk_bytes > MAX_CHUNK_BYTES or total > MAX_STREAM_BYTES:
                    raise ModelError(Fault.CUT_OFF)
                yield piece

    def _request(self, path: str, body: Json | None, timeout: float) -> Iterator[Any]:
        import openai

        send: Callable[..., openai.Stream[object]] = self._client.get
        if body is not None:
            send = partial(self._client.post, body=body)
        options = {"timeout": openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS))}
        # Untyped on purpose: compatible servers leave out fields that the SDK's types require, and add their own.
        with send(path, cast_to=object, options=options, stream=True, stream_cls=openai.Stream[object]) as stream:
            content_type = stream.response.headers.get("content-type", "")
            if content_type.startswith("text/html"):
                raise ModelError(Fault.NOT_FOUND)
            if content_type.startswith("application/json"):
                stream.response.read()
                whole = stream.response.json()
                yield {"data": whole} if isinstance(whole, list) else whole
            else:
                yield from stream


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
            event_hooks={"request": [_trace, _keep_key_at_home], "response": [_meter]}
        ),
    )


def _trace(request: Any) -> None:
    request.extensions["trace"] = _reader.get().trace


def _keep_key_at_home(request: Any) -> None:
    """On a redirect to another host httpx drops Authorization, but it does not know Azure's header."""
    if "Authorization" not in request.headers:
        request.headers.pop("api-key", None)


def _meter(response: Any) -> None:
    response.iter_bytes = partial(_reader.get().metered, response.iter_bytes)


def _as_model_error(error: Exception, api_key: str) -> ModelError:
    import openai

    if isinstance(error, ModelError):
        return error
    if isinstance(error, openai.APIConnectionError):
        return ModelError(Fault.UNREACHABLE)
    if isinstance(error, openai.APIStatusError):
        wait = _retry_after(error.response.headers.get("retry-after", ""))
        return provider_error(error.body, error.status_code, api_key, wait)
    if isinstance(error, openai.APIError):
        return provider_error(error.body or error.message, None, api_key)
    return ModelError(Fault.BROKEN, type(error).__name__)


def _retry_after(header: str) -> float | None:
    try:
        return float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return None
