from odoo import api, fields, models
from odoo.tools import format_list

from ..res_users_apikeys import READ_SCOPE


class ResUsersApikeys(models.Model):
    _inherit = "res.users.apikeys"

    sam_consent = fields.Char("Consent", compute="_compute_sam_consent")

    @api.depends_context("lang")
    def _compute_sam_consent(self) -> None:
        self.sam_consent = False
        if self._name != "res.users.apikeys":  # trusted devices inherit from keys, with ids of their own
            return
        # sudo: no user has access to connections, and whoever sees a key may know what it allows
        for connection in self.env["ai.oauth.connection"].sudo().search([("key_id", "in", self.ids)]):
            companies = format_list(self.env, connection.company_ids.mapped("name"))
            if not connection._is_live():
                consent = self.env._("This connection has stopped. Delete it, and sign in from the assistant again.")
            elif connection.scope == READ_SCOPE:
                consent = self.env._("This assistant reads in %s.", companies)
            else:
                consent = self.env._("This assistant reads and proposes changes in %s.", companies)
            self.browse(connection.key_id.id).sam_consent = consent
