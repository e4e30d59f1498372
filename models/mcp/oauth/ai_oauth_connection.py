from datetime import timedelta

from odoo import api, fields, models
from odoo.tools import SQL

from ..res_users_apikeys import READ_SCOPE, SCOPE


class AiOauthConnection(models.Model):
    """What a user has allowed one assistant. Nobody may read or write it but through the OAuth routes.

    Once its code is redeemed, an API key stands for it. Nobody is told that key: it is there to be listed, to expire
    and to be deleted as any other.
    """

    _name = "ai.oauth.connection"
    _description = "SAM Assistant Connection"

    client_id = fields.Many2one("ai.oauth.client", "Assistant", required=True, ondelete="cascade")
    user_id = fields.Many2one("res.users", required=True, index=True, ondelete="cascade")
    scope = fields.Selection([(READ_SCOPE, "Reads only"), (SCOPE, "Reads and proposes changes")], required=True)
    company_ids = fields.Many2many("res.company", string="Companies")
    days = fields.Integer(help="How long it lasts. With 0, until it is revoked.")
    resource = fields.Char(required=True)
    redirect_uri = fields.Char("Redirect Address", required=True)
    code_challenge = fields.Char(required=True)
    key_id = fields.Many2one("res.users.apikeys", index=True, ondelete="cascade")
    token_ids = fields.One2many("ai.oauth.token", "connection_id", "Tokens")

    # The ORM makes no foreign key to this table, and Odoo deletes expired keys by SQL.
    _key_cascades = models.Constraint("FOREIGN KEY (key_id) REFERENCES res_users_apikeys (id) ON DELETE CASCADE")

    def _is_live(self) -> bool:
        """Whether the user could still give this consent. It never shrinks silently to fewer companies."""
        ends = self.key_id.expiration_date
        if not self.client_id.active or (ends and ends < fields.Datetime.now()):
            return False
        if not self.with_user(self.user_id).env["ai.toolbox"]._may_use():
            return False
        return bool(self._company_ids()) and set(self._company_ids()) <= set(self.user_id._get_company_ids())

    def _company_ids(self) -> list[int]:
        """New records go to the first, so the user's default leads."""
        companies = self.with_context(active_test=False).company_ids
        return companies.sorted(lambda company: company != self.user_id.company_id).ids

    def _lock(self) -> None:
        """A second worker waits here, and then Odoo runs its request again. The ORM would log that as an error."""
        query = SQL("UPDATE ai_oauth_connection SET write_date = %s WHERE id = %s", fields.Datetime.now(), self.id)
        self.env.cr.execute(query, log_exceptions=False)

    def _open(self) -> None:
        ends = fields.Datetime.now() + timedelta(days=self.days) if self.days else None
        # sudo: the duration was checked at consent, against the longest that this user may give a key
        keys = self.env["res.users.apikeys"].with_user(self.user_id).sudo()
        keys._generate(self.scope, self.client_id.name, ends)
        self.key_id = keys.search([("user_id", "=", self.user_id.id)], order="id desc", limit=1)

    def _revoke(self) -> None:
        self.key_id.with_user(self.user_id)._remove()

    @api.autovacuum
    def _gc_unclaimed(self) -> None:
        """Consents whose code no assistant came for."""
        has_valid_code = [("expiration_date", ">=", fields.Datetime.now())]
        self.search([("key_id", "=", False), ("token_ids", "not any", has_valid_code)]).unlink()
