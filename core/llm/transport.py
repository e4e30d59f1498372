"""One HTTP request to the model, read on a thread so that the turn can notice a stop or a deadline meanwhile."""

import importlib
import queue
import threading
import time
from collections.abc import Generator, Iterator
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..flow import Json
from .errors import Fault, ModelError, classify, without_key
from .types import Endpoint

if TYPE_CHECKING:
    import openai

TICK_SECONDS = 0.5
CONNECT_SECONDS = 10


def stream_chunks(endpoint: Endpoint, body: Json, timeout: float) -> Generator[Json | None, None, None]:
    """Yield the answer's chunks, and None for each tick of silence."""
    inbox: queue.Queue[Json | ModelError | None] = queue.Queue()
    abandoned = threading.Event()
    arguments = (_client(endpoint.base_url, endpoint.api_key), body, timeout, inbox, abandoned)
    threading.Thread(target=_read, args=arguments, name="sam.model", daemon=True).start()
    try:
        while True:
            try:
                item = inbox.get(timeout=TICK_SECONDS)
            except queue.Empty:
                yield None
                continue
            if item is None:
                return
            if isinstance(item, ModelError):
                raise item
            yield item
    finally:
        abandoned.set()


def preload() -> None:
    """Importing the SDK takes over a second, so it waits for the first request unless this is called."""
    importlib.import_module("openai")


@lru_cache(maxsize=8)
def _client(base_url: str, api_key: str) -> "openai.OpenAI":
    import openai

    # Local servers need no key, but the client insists on one.
    return openai.OpenAI(base_url=base_url or None, api_key=api_key or "-", max_retries=0)


def _read(client: "openai.OpenAI", body: Json, timeout: float, inbox: queue.Queue, abandoned: threading.Event) -> None:
    try:
        for chunk in _request(client, body, timeout):
            if abandoned.is_set():
                break
            if isinstance(chunk, dict):
                inbox.put(chunk)
    except Exception as error:  # noqa: BLE001 - whatever ends this thread must reach the turn that waits for it
        inbox.put(_as_model_error(error, client.api_key))
    inbox.put(None)


def _request(client: "openai.OpenAI", body: Json, timeout: float) -> Iterator[Any]:
    import openai

    # Untyped on purpose: compatible servers leave out fields that the SDK's types require, and add their own.
    with client.post(
        "/chat/completions",
        body=body,
        cast_to=object,
        options={"timeout": openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS))},
        stream=True,
        stream_cls=openai.Stream[object],
    ) as stream:
        if stream.response.headers.get("content-type", "").startswith("application/json"):
            stream.response.read()
            yield stream.response.json()
        else:
            yield from stream


def _as_model_error(error: Exception, api_key: str) -> ModelError:
    import openai

    if isinstance(error, openai.APIConnectionError):
        return ModelError(Fault.UNREACHABLE)
    if not isinstance(error, openai.APIError):
        return ModelError(Fault.BROKEN, type(error).__name__)
    detail = without_key(_message(error.body) or error.message, api_key)
    if isinstance(error, openai.APIStatusError):
        wait = _retry_after(error.response.headers.get("retry-after", ""))
        return ModelError(classify(error.status_code, str(error.body)), detail, wait)
    return ModelError(classify(500, str(error.body)), detail)


def _message(body: object) -> str:
    if isinstance(body, list) and body:
        return _message(body[0])
    if isinstance(body, dict):
        return _message(body.get("error") or body.get("message") or body.get("detail") or str(body))
    return body if isinstance(body, str) else ""


def _retry_after(header: str) -> float | None:
    try:
        return float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return None
