"""Bearer keys. Odoo's ``auth="bearer"`` takes only keys that open everything, and falls back on the session cookie."""

from odoo.http import request

from ..core.flow import TurnError
from ..core.mcp import tokens
from ..models.mcp.res_users_apikeys import COMPANIES_KEY, CONTEXT_KEY, SCOPES

NO_KEY = "Send a valid API key in the header 'Authorization: Bearer <key>'."


class NotASamUserError(TurnError):
    """The key is good, so another one would not help."""


def authenticate(scope: str) -> None:
    """Make the request that of the key's owner. A key that opens everything passes too."""
    _become(request.env["res.users.apikeys"]._check_credentials(scope=scope, key=_key()))


def authenticate_mcp() -> None:
    """The same, but only for an OAuth token or a key that was made for MCP. The context gets what it allows."""
    key = _key()
    if not key.startswith(tokens.PREFIX):
        uid, scope = request.env["res.users.apikeys"]._sam_owner_of(key, SCOPES) or (None, "")
        _become(uid)
        request.update_context(**{CONTEXT_KEY: scope})
        return
    connection = request.env["ai.oauth.token"]._find("access", key).connection_id
    _become(connection.user_id.id)
    request.update_context(**{CONTEXT_KEY: connection.scope, COMPANIES_KEY: connection._company_ids()})


def _become(uid: int | None) -> None:
    if not uid:
        raise TurnError("forbidden", NO_KEY)
    request.update_env(user=uid, context={})
    request.update_context(**request.env["res.users"].context_get())
    if not request.env["ai.toolbox"]._may_use():
        raise NotASamUserError("forbidden", "The owner of this API key may not use SAM.")


def _key() -> str:
    scheme, _space, key = request.httprequest.headers.get("Authorization", "").partition(" ")
    key = key.strip()
    if scheme.lower() != "bearer" or not key.isalnum() or len(key) >= 200:
        raise TurnError("forbidden", NO_KEY)
    return key
