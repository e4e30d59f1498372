import json
import re
from typing import Any

_PIECE = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|[^\sA-Za-z\d]|\n")
# PostgreSQL cannot store NUL or lone surrogates.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def estimate_tokens(text: str) -> int:
    """Close to GPT-2's count on schema text, and above that of today's tokenizers."""
    return len(_PIECE.findall(text))


def shorten(value: object, size: int = 80) -> str:
    text = str(value)
    return text if len(text) <= size else text[: size - 1] + "…"


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def json_object(text: str | bytes) -> dict | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def storable(value: object) -> str:
    return UNSTORABLE.sub("\ufffd", str(value))


def lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def split_names(text: str | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in (text or "").replace("\n", ",").split(",") if name.strip())
