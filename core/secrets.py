"""What never reaches the model, whoever asks."""

import re
from fnmatch import fnmatchcase

SECRET_MODELS = (
    *("ir.config_parameter", "ir.default", "ir.logging", "ir.profile", "bus.bus"),
    *("res.users.apikeys*", "res.users.identitycheck", "res.device*", "change.password.*", "auth_totp.*", "auth.*"),
    *("certificate.*", "payment.token", "mail.push*", "mail.ice.server"),
    # Outgoing mail holds sign-in codes, and tracking values repeat fields that may be restricted.
    *("mail.mail", "sms.sms", "mail.tracking.value"),
    *("ai.conversation", "ai.message", "ai.change"),
)
TEXT_TYPES = ("char", "text", "html", "json", "binary")

_SECRET_NAME = re.compile(
    r"token|secret|passw|credential|api_?key|webhook_url|(^|_)(pass|pwd|pin|uuid|otp|hash)($|_)|_key$"
)
_URL = re.compile(r"""(?:\b[a-z][a-z0-9+]{1,15}://|(?<![\w/])/(?=\w))[^\s"'<>]+""", re.IGNORECASE)
_URL_SECRETS = (
    re.compile(
        r"(?<=[?&;#])([\w.-]{0,40}(?:token|key|secret|pass|hash|sig|auth|code)[\w.-]{0,40}=)[^&#]+", re.IGNORECASE
    ),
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
    url = match[0]
    for pattern in _URL_SECRETS:
        url = pattern.sub(r"\1[hidden]", url)
    return url
