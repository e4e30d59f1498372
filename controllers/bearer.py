"""Bearer keys. Odoo's ``auth="bearer"`` takes only keys that open everything, and falls back on the session cookie."""

from odoo.http import request

from ..core.flow import TurnError


def authenticate(scope: str) -> None:
    """Make the request that of the key's owner."""
    scheme, _space, key = request.httprequest.headers.get("Authorization", "").partition(" ")
    key = key.strip()
    is_key = scheme.lower() == "bearer" and key.isalnum() and len(key) < 200
    uid = is_key and request.env["res.users.apikeys"]._check_credentials(scope=scope, key=key)
    if not uid:
        raise TurnError("forbidden", "Send a valid API key in the header 'Authorization: Bearer <key>'.")
    request.update_env(user=uid, context={})
    request.update_context(**request.env["res.users"].context_get())
    if not request.env["ai.toolbox"]._may_use():
        raise TurnError("forbidden", "The owner of this API key may not use SAM.")
