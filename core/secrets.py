"""What never reaches the model, whoever asks."""

import re
from fnmatch import fnmatchcase

SECRET_MODELS = (
    *("ir.config_parameter", "ir.default", "ir.logging", "ir.profile", "bus.bus"),
    *("res.users.apikeys*", "res.users.identitycheck", "res.device*", "change.password.*", "auth_totp.*", "auth.*"),
    *("ai.oauth.*", "certificate.*", "payment.token", "mail.push*", "mail.ice.server"),
    # Outgoing mail holds sign-in codes, and tracking values repeat fields that may be restricted.
    *("mail.mail", "sms.sms", "mail.tracking.value"),
    *("ai.conversation", "ai.message", "ai.file", "ai.change", "ai.proposal", "ai.sam.feedback"),
    # Only the terms that a message names are sent, and only those that its user may see.
    *("ai.sam.term", "ai.sam.question"),
)
# Not secret, but what only HR officers see of these is sent to no call that has not named it.
PERSONNEL_MODELS = ("hr.employee", "hr.version", "hr.applicant")
TEXT_TYPES = ("char", "text", "html", "json", "binary")

# Unmistakable inside a longer word too, but for a secretary.
_SECRET_STEM = r"token|secret(?!ar|air)|passw|passphrase|passcode|credential|api_?key"
_SECRET_NAME = re.compile(rf"{_SECRET_STEM}|webhook_url|(^|_)(pass|pwd|pin|uuid|otp|hash)($|_)|_key$")
# Whole words, since an author, a design and a keyword are no secrets. Nor is the code of a country.
_SECRET_PARAMETER = re.compile(
    rf"{_SECRET_STEM}|signature|(key|hash)s?(_|$)|(^|_)(pass|pwd|otp|jwt|sig|hmac|o?auth|authori[sz]ation)(_|$)"
    r"|(^|(auth|access|login|security|reset|invit|verif|confirm|activat|device|user)[a-z]*_?)code(_|$)"
)
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.-]{1,80})=")
_PARAMETER_VALUE = re.compile(r"[^&#]+")
_WORD_BREAK = re.compile(r"[^A-Za-z]+|(?<=[a-z])(?=[A-Z])")
_URL = re.compile(r"""(?:\b[a-z][a-z0-9+]{1,15}://|(?<![\w/])/(?=\w))[^\s"'<>]+""", re.IGNORECASE)
_URL_SECRETS = (
    re.compile(r"(://)[^/@]+(?=@)"),
    re.compile(r"()[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE),
    re.compile(r"([/=])(?=[A-Za-z_]*\d)\w{20,}"),
    re.compile(r"(/chat/\d+/)\w+"),
)


def is_secret_model(model: str) -> bool:
    return any(fnmatchcase(model, pattern) for pattern in SECRET_MODELS)


def is_secret_field(name: str, field_type: str) -> bool:
    return field_type in TEXT_TYPES and bool(_SECRET_NAME.search(name.lower()))


def strip_tokens(text: str) -> str:
    return _URL.sub(_strip_url, text) if "/" in text else text


def _strip_url(match: re.Match[str]) -> str:
    url = _strip_parameters(match[0])
    for pattern in _URL_SECRETS:
        url = pattern.sub(r"\1[hidden]", url)
    return url


def _strip_parameters(url: str) -> str:
    kept, position = [], 0
    for name in _PARAMETER.finditer(url):
        if name.start() < position or not _SECRET_PARAMETER.search(_WORD_BREAK.sub("_", name[1]).lower()):
            continue
        if value := _PARAMETER_VALUE.match(url, name.end()):
            kept += [url[position : name.end()], "[hidden]"]
            position = value.end()
    return "".join(kept) + url[position:]
