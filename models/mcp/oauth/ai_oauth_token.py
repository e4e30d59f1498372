from datetime import timedelta

from odoo import api, fields, models
from odoo.fields import Domain

from ....core.mcp.tokens import digest

# A refresh token lasts as long as its connection.
LIFETIMES = {"code": timedelta(minutes=5), "access": timedelta(hours=1)}
# For a client whose answer was lost, or that refreshed twice at once. Claude gives up on a request after 10 seconds.
RETRY_WINDOW = timedelta(seconds=15)
# For so long a spent refresh token is recognised, should it come back.
KEPT_WHEN_SPENT = timedelta(days=7)


class AiOauthToken(models.Model):
    """The hash of a code or a token. Nobody may read or write it but through the OAuth routes."""

    _name = "ai.oauth.token"
    _description = "SAM Assistant Token"
    _log_access = False

    connection_id = fields.Many2one("ai.oauth.connection", required=True, index=True, ondelete="cascade")
    kind = fields.Selection([("code", "Code"), ("access", "Access Token"), ("refresh", "Refresh Token")], required=True)
    digest = fields.Char(required=True)
    expiration_date = fields.Datetime()
    is_spent = fields.Boolean()
    retry_until = fields.Datetime()

    _digest_unique = models.UniqueIndex("(digest)")

    def _store(self, connection: models.BaseModel, kind: str, secret: str) -> None:
        values = {"connection_id": connection.id, "kind": kind, "digest": digest(secret)}
        if kind in LIFETIMES:
            values["expiration_date"] = fields.Datetime.now() + LIFETIMES[kind]
        # sudo: no user has access to tokens
        self.sudo().create(values)

    def _find(self, kind: str, secret: str) -> "AiOauthToken":
        """Nothing, if it has expired or its connection has ended."""
        # sudo: no user has access to tokens, and knowing the secret is the right to this one
        token = self.sudo().search_fetch([("digest", "=", digest(secret)), ("kind", "=", kind)])
        has_expired = token.expiration_date and token.expiration_date < fields.Datetime.now()
        if not token or has_expired or not token.connection_id._is_live():
            return self.browse()
        return token

    def _spend(self) -> bool:
        """A code or refresh token that comes a second time is in two hands, so its connection is revoked."""
        connection, now = self.connection_id, fields.Datetime.now()
        connection._lock()
        if self.is_spent:
            if self.retry_until and now <= self.retry_until:
                return True
            connection._revoke()
            return False
        if self.kind == "code":
            self.is_spent = True
            connection._open()
            return True
        # A retry leaves two refresh tokens. Using either spends both, so that a connection never forks.
        usable = Domain("is_spent", "=", False) | Domain("retry_until", "!=", False)
        tokens = self.search(Domain("connection_id", "=", connection.id) & Domain("kind", "=", "refresh") & usable)
        tokens.write({"is_spent": True, "retry_until": False, "expiration_date": now + KEPT_WHEN_SPENT})
        self.retry_until = now + RETRY_WINDOW
        return True

    @api.autovacuum
    def _gc_expired(self) -> None:
        self.search([("expiration_date", "<", fields.Datetime.now())]).unlink()
