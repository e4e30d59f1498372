import json
import re
from enum import Enum, auto

from ..text import shorten, storable

MAX_COMPLAINT = 2000  # characters


class Fault(Enum):
    KEY = auto()
    NO_KEY = auto()
    FORBIDDEN = auto()
    CREDIT = auto()
    NOT_FOUND = auto()
    RATE = auto()
    SERVER = auto()
    UNREACHABLE = auto()
    BROKEN = auto()
    STALLED = auto()
    DEADLINE = auto()
    OVERFLOW = auto()
    PROMPT_CUT = auto()  # an overflow that the server did not report
    MALFORMED = auto()  # the provider could not parse what its model wrote
    REJECTED = auto()
    NO_IMAGES = auto()
    REFUSED = auto()
    EMPTY = auto()
    CUT_OFF = auto()
    INVALID = auto()
    LOOPING = auto()


TRANSIENT = (Fault.RATE, Fault.SERVER, Fault.UNREACHABLE, Fault.BROKEN, Fault.EMPTY, Fault.MALFORMED)

# Words go before the status: llama.cpp has reported an overflow and a missing option as a 500,
# Gemini a bad key as a 400, and OpenRouter a feature that the model lacks as a 404.
_FAULT_BY_WORDS = {
    Fault.MALFORMED: r"tool_use_failed|json_validate_failed|output_parse_failed|error parsing tool call",
    Fault.CREDIT: r"insufficient.(quota|balance|credits)|credit balance",
    Fault.OVERFLOW: r"context[ _](length|window|size)|(prompt|input) is too long|exceeds the maximum number of tokens",
    Fault.KEY: r"api.key.(not.valid|invalid)|(pass a valid|invalid).api.key",
    Fault.REFUSED: r"content_filter|_policy\b|policy_violation|requires moderation",
    Fault.REJECTED: r"no endpoints found that|only supported in v1/responses|requires --jinja|roles must alternate",
}
_FAULT_BY_STATUS = {
    401: Fault.KEY,
    402: Fault.CREDIT,
    403: Fault.FORBIDDEN,
    404: Fault.NOT_FOUND,
    408: Fault.SERVER,
    410: Fault.NOT_FOUND,
    413: Fault.OVERFLOW,
    429: Fault.RATE,
}
# An error inside a stream has no status, only a code. One that is not known may pass, so it counts as the server's.
_STATUS_BY_CODE = {
    r"rate_limit": 429,
    r"authentication": 401,
    r"permission|forbidden|unsupported_country|data_residency": 403,
    r"invalid|image|unsupported|bad_?request": 400,
    r"not_found": 404,
}


class ModelError(Exception):
    """The model gave no usable answer. It is worded for the user later, where translations are at hand."""

    def __init__(self, fault: Fault, detail: str = "", retry_after: float | None = None, parameter: str = "") -> None:
        self.fault = fault
        self.complaint = detail
        self.detail = shorten(detail, 300)
        self.retry_after = retry_after
        self.parameter = parameter  # the one that the provider blames, if it says
        super().__init__(f"{fault.name}: {self.detail}")


def provider_error(body: object, status: int | None, api_key: str, retry_after: float | None = None) -> ModelError:
    """Read a provider's error. One that arrives inside a stream has no ``status``."""
    layers = _layers(body)
    messages = [layer["message"] for layer in layers if isinstance(layer.get("message"), str)]
    message = without_key(": ".join(dict.fromkeys(messages)) or str(body or status or ""), api_key)
    labels = " ".join(str(layer.get(key) or "") for layer in layers for key in ("code", "type"))
    parameter = next((str(layer["param"]) for layer in reversed(layers) if layer.get("param")), "")
    fault = classify(_upstream_status(layers) or status or _status_of(labels), f"{labels} {message}")
    return ModelError(fault, message, retry_after, parameter)


def classify(status: int, words: str) -> Fault:
    if status == 402:
        return Fault.CREDIT
    for fault, pattern in _FAULT_BY_WORDS.items():
        # A rate limit may speak of tokens and their maximum too.
        if (status != 429 or fault is Fault.CREDIT) and re.search(pattern, words, re.IGNORECASE):
            return fault
    if status >= 500:
        return Fault.SERVER
    return _FAULT_BY_STATUS.get(status, Fault.REJECTED)


def without_key(text: str, api_key: str) -> str:
    """Providers quote the key, whole or masked, in their errors."""
    if len(api_key) > 3:
        text = text.replace(api_key, "[key]")
    return storable(re.sub(r"\bsk-[\w*.-]+", "[key]", text[:MAX_COMPLAINT]))


def _layers(body: object, depth: int = 8) -> list[dict]:
    """An error and those that it wraps, outermost first. A gateway keeps the cause in ``metadata.raw``."""
    if not body or not depth:
        return []
    if isinstance(body, str):
        try:
            return _layers(json.loads(body), depth - 1) or [{"message": body}]
        except (ValueError, RecursionError):
            return [{"message": body}]
    if isinstance(body, list):
        return _layers(body[0], depth - 1)
    if not isinstance(body, dict):
        return []
    if isinstance(body.get("loc"), list):  # from a server that validates with pydantic
        return [{"message": f"{'.'.join(map(str, body['loc']))}: {body.get('msg')}"}]
    metadata = body.get("metadata")
    wrapped = [body.get("error"), body.get("detail")]
    if isinstance(metadata, dict):
        wrapped.append(metadata.get("raw"))
    if not isinstance(body.get("message"), str):
        wrapped.append(body.get("message"))
    return [body, *(layer for inner in wrapped for layer in _layers(inner, depth - 1))]


def _upstream_status(layers: list[dict]) -> int | None:
    codes = [str(layer.get("code")) for layer in reversed(layers)]
    return next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), None)


def _status_of(labels: str) -> int:
    for pattern, status in _STATUS_BY_CODE.items():
        if re.search(pattern, labels, re.IGNORECASE):
            return status
    return 500
