"""Hides secret-looking and overlong values from the model."""

import re
from typing import Any

REDACTED = "[redacted]"
CUT = "[cut: too long to show]"
MAX_TEXT = 6000

_WORD = (
    r"(?:pass(?:word|wd|phrase)|pwd|secret|token|authorization|cookie|signature|credentials?"
    r"|(?:api|access|private|secret|license|subscription|functions|auth|app|service|signing|encryption)[ _-]?key)"
)
SECRET_NAME = re.compile(rf"{_WORD}(?:[ _-]?(?:value|id|string))?$|^(?:x-)?auth$|^pass$|connection[ _-]?string", re.I)
# Group 1, where there is one, stays.
SECRET_TEXTS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|\Z)",
        r"(\b(?:[Bb]earer|Basic|Token) +)(?![a-z]{1,15}\b(?![-_.]\w))[\w.~+/=-]{6,}",
        r"(://[^\s/:@]{0,100}:)[^\s/]{1,200}(?=@)",
        rf"(?i)([?&](?:[\w-]{{0,30}}{_WORD}|key|sig|code|auth)=)(?!\{{\{{|\$\{{)[^\s&\"']+",
        rf"(?i)({_WORD}\\?[\"']?\s{{0,4}}[:=]\s{{0,4}}\\?([\"'`]))(?!\{{\{{|\$\{{|Bearer [\[{{$])(?:(?!\2)[^\n])+",
        rf"(?i)({_WORD}(?:: ?|=| is ))(?=[^\s\"'(]{{0,60}}\d)[^\s\"'`;,&$({{\[]{{6,}}",
        r"(hooks\.slack\.com/\w+/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot)[\w/:-]+",
        r"()\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|hf_|pcsk_|shpat_)[\w-]{10,}",
        r"()\b(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|SG\.[\w.-]{30,}|eyJ[\w-]{8,}[\w.-]*)",
    )
]
OPAQUE = re.compile(r"(?=[\w+=-]{0,40}\d)[\w+=-]{20,}")
POINTER = re.compile(r"=(?:\w+ )?\{\{ *\$(?:\(['\"][^'\"]*['\"]\))?[\w.() ]*\}\}")
PAIR_NAMES = ("name", "key", "fieldId", "fieldName")
PAIR_VALUES = ("value", "stringValue", "fieldValue")


def scrub(text: str) -> str:
    for pattern in SECRET_TEXTS:
        text = pattern.sub(lambda match: match[1] + REDACTED, text)
    return text


def masked(value: Any, passwords: frozenset[str] = frozenset(), key: str = "", in_headers: bool = False) -> Any:
    """``passwords`` are the parameters that the catalogue marks as such."""
    in_headers = in_headers or "header" in key.lower()
    if isinstance(value, list):
        return [masked(item, passwords, key, in_headers) for item in value]
    if isinstance(value, dict):
        names = {name: _pair_name(value, name) or name for name in value}
        return {name: masked(item, passwords, names[name], in_headers) for name, item in value.items()}
    if isinstance(value, bool) or value in ("", None) or POINTER.fullmatch(str(value)[:MAX_TEXT]):
        return value
    if key in passwords or SECRET_NAME.search(key[-100:]):
        return REDACTED
    if not isinstance(value, str):
        return value
    text = scrub(value[: 2 * MAX_TEXT])
    text = OPAQUE.sub(REDACTED, text) if in_headers and key not in PAIR_NAMES else text
    return text if len(value) <= MAX_TEXT else text[:MAX_TEXT] + CUT


def _pair_name(pair: dict[str, Any], key: str) -> str | None:
    """In a header, a query parameter, a field or a condition, the name says whether the value is a secret."""
    if key == "rightValue":
        return re.sub(r"[\s\]}'\"]", "", str(pair.get("leftValue"))[-100:])
    name = next((pair[other] for other in PAIR_NAMES if other in pair), None) if key in PAIR_VALUES else None
    return None if name is None else "api key" if str(name).lower() == "key" else str(name)
