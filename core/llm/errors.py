import re
from enum import Enum, auto

from ..text import shorten

_OVERFLOW = re.compile(
    r"context[ _](length|window|size)|(prompt|input) is too long|exceeds the maximum number of tokens", re.IGNORECASE
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)
_BAD_KEY = re.compile(r"api.key.(not.valid|invalid)|(pass a valid|invalid).api.key", re.IGNORECASE)


class Fault(Enum):
    KEY = auto()
    CREDIT = auto()
    NOT_FOUND = auto()
    RATE = auto()
    SERVER = auto()
    UNREACHABLE = auto()
    BROKEN = auto()
    STALLED = auto()
    DEADLINE = auto()
    OVERFLOW = auto()
    REJECTED = auto()
    REFUSED = auto()
    EMPTY = auto()
    CUT_OFF = auto()
    INVALID = auto()
    LOOPING = auto()


TRANSIENT = (Fault.RATE, Fault.SERVER, Fault.UNREACHABLE, Fault.BROKEN, Fault.EMPTY)


class ModelError(Exception):
    """The model gave no usable answer. It is worded for the user later, where translations are at hand."""

    def __init__(self, fault: Fault, detail: str = "", retry_after: float | None = None) -> None:
        super().__init__(f"{fault.name}: {detail}")
        self.fault = fault
        self.detail = detail
        self.retry_after = retry_after


def classify(status: int, body: str) -> Fault:
    # The body goes first: llama.cpp has reported an overflow as a 500, and Gemini a bad key as a 400.
    if status != 429 and _OVERFLOW.search(body):
        return Fault.OVERFLOW
    if status == 402 or _NO_CREDIT.search(body):
        return Fault.CREDIT
    if status in (401, 403) or _BAD_KEY.search(body):
        return Fault.KEY
    if status >= 500 or status == 408:
        return Fault.SERVER
    return {404: Fault.NOT_FOUND, 429: Fault.RATE}.get(status, Fault.REJECTED)


def without_key(text: str, api_key: str) -> str:
    """Providers quote the key, whole or masked, in their errors."""
    text = text.replace(api_key, "[key]") if len(api_key) > 3 else text
    return shorten(re.sub(r"\bsk-[\w*.-]+", "[key]", text), 300)
