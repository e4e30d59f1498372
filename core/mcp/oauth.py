"""The addresses and documents of SAM's OAuth server. ``base`` is Odoo's public address."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qs, quote, urlsplit

from oauthlib.uri_validate import is_absolute_uri

from ..flow import Json
from ..location.url import to_id
from .tools import LOOPBACK, host_of

RESOURCE = "/sam/mcp"
# With a path of its own, the issuer leaves the host's plain well-known address to other addons.
ISSUER = "/sam/oauth"
AUTHORIZE = f"{ISSUER}/authorize"
TOKEN = f"{ISSUER}/token"
RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
SERVER_METADATA = "/.well-known/oauth-authorization-server"

_LOOPBACK_PORT = re.compile(r"(http://(?:localhost|127\.0\.0\.1|\[::1\])):([0-9]{1,5})(/.*)?")
_MAX_PORT = 65_535


def server_metadata(base: str, scopes: Sequence[str]) -> Json:
    """RFC 8414. oauthlib's own document would offer the challenge method "plain", and no public clients."""
    return {
        "issuer": base + ISSUER,
        "authorization_endpoint": base + AUTHORIZE,
        "token_endpoint": base + TOKEN,
        "scopes_supported": list(scopes),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": True,
        "authorization_response_iss_parameter_supported": True,
    }


def resource_metadata(base: str, path: str, scopes: Sequence[str]) -> Json:
    """RFC 9728."""
    return {
        "resource": base + path,
        "resource_name": "SAM for Odoo",
        "authorization_servers": [base + ISSUER],
        "scopes_supported": list(scopes),
        "bearer_methods_supported": ["header"],
    }


def as_typed(path: str, query: bytes) -> str:
    """A client compares the metadata's resource with the address that its user gave it."""
    if not query:
        return path
    return f"{path}?{quote(query, safe='%&=+,;:/?@')}"


def companies_in(address: str) -> list[int]:
    """Those that its ``cids`` names, as Odoo's cookie of that name would. What is no id gives 0."""
    named = parse_qs(address.partition("?")[2]).get("cids")
    if not named:
        return []
    return list(dict.fromkeys(to_id(part) or 0 for part in re.split("[-,]", named[0])))


def is_same_resource(address: str, resource: str) -> bool:
    """A final slash and a query, such as ``?cids=``, lead to the same route."""
    return address.partition("?")[0].removesuffix("/").lower() == resource.lower()


def is_known_redirect(address: str, known: Sequence[str]) -> bool:
    """Exactly, but for the port on loopback, where a program takes whichever is free (RFC 8252)."""
    return _without_loopback_port(address) in map(_without_loopback_port, known)


def _without_loopback_port(address: str) -> str:
    match = _LOOPBACK_PORT.fullmatch(address)
    if not match or int(match[2]) > _MAX_PORT:
        return address
    return match[1] + (match[3] or "")


def is_safe_address(address: str) -> bool:
    """Whether a secret may travel there: by HTTPS, or on loopback."""
    host = host_of(address)
    if not host or not is_absolute_uri(address):
        return False
    scheme = urlsplit(address).scheme
    return scheme == "https" or (scheme == "http" and host in LOOPBACK)


def is_safe_redirect(address: str) -> bool:
    """Also by a program's own scheme, as in ``myapp://done`` or ``com.example.app:/done`` (RFC 8252)."""
    scheme, _colon, rest = address.partition(":")
    if scheme.lower() in ("http", "https"):
        return is_safe_address(address)
    return rest.startswith("/") and bool(is_absolute_uri(address))
