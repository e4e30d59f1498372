"""Bearer keys. Odoo's ``auth="bearer"`` takes only keys that open everything, and falls back on the session cookie."""

from collections.abc import Sequence

from odoo.http import request

from ..core.flow import TurnError

NO_KEY = "Send a valid API key in the header 'Authorization: Bearer <key>'."


def authenticate(scope: str) -> None:
    """Make the request that of the key's owner. A key that opens everything passes too."""
    uid = request.env["res.users.apikeys"]._check_credentials(scope=scope, key=_key())
    if not uid:
        raise TurnError("forbidden", NO_KEY)
    request.update_env(user=uid, context={})
    request.update_context(**request.env["res.users"].context_get())
    if not request.env["ai.toolbox"]._may_use():
        raise TurnError("forbidden", "The owner of this API key may not use SAM.")


def authenticate_scoped(scopes: Sequence[str]) -> str:
    """The same, but only for a key that was made with one of these scopes. Returns which."""
    scope = request.env["res.users.apikeys"]._sam_scope_of(_key())
    if scope not in scopes:
        raise TurnError("forbidden", NO_KEY)
    authenticate(scope)
    return scope


def _key() -> str:
    scheme, _space, key = request.httprequest.headers.get("Authorization", "").partition(" ")
    key = key.strip()
    if scheme.lower() != "bearer" or not key.isalnum() or len(key) >= 200:
        raise TurnError("forbidden", NO_KEY)
    return key
