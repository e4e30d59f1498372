"""The addresses and documents of SAM's OAuth server. ``base`` is Odoo's public address."""

import re
from collections.abc import Sequence
from urllib.parse import urlencode, urlsplit

from oauthlib.uri_validate import is_absolute_uri

from ..flow import Json
from .tools import LOOPBACK, host_of

RESOURCE = "/sam/mcp"
# With a path of its own, the issuer leaves the host's plain well-known address to other addons.
ISSUER = "/sam/oauth"
AUTHORIZE = f"{ISSUER}/authorize"
TOKEN = f"{ISSUER}/token"
RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
SERVER_METADATA = "/.well-known/oauth-authorization-server"

_LOOPBACK_PORT = re.compile(r"^(http://(?:localhost|127\.0\.0\.1|\[::1\])):[0-9]{1,5}(?=/|$)")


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


def as_typed(path: str, cids: str | None) -> str:
    """A client compares the metadata's resource with the address that its user gave it."""
    if not cids:
        return path
    return f"{path}?{urlencode({'cids': cids}, safe=',')}"


def is_same_resource(address: str, resource: str) -> bool:
    """A final slash and a query, such as ``?cids=``, lead to the same route."""
    return address.partition("?")[0].removesuffix("/").lower() == resource.lower()


def is_known_redirect(address: str, known: Sequence[str]) -> bool:
    """Exactly, but for the port on loopback, where a program takes whichever is free (RFC 8252)."""
    return _LOOPBACK_PORT.sub(r"\1", address) in {_LOOPBACK_PORT.sub(r"\1", one) for one in known}


def is_safe_address(address: str) -> bool:
    """Whether a secret may travel there: by HTTPS, on loopback, or by a program's own scheme."""
    host = host_of(address)
    if not host or not is_absolute_uri(address):
        return False
    return urlsplit(address).scheme != "http" or host in LOOPBACK
