from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ....core.mcp import oauth


class AiOauthClient(models.Model):
    """An assistant that may ask users for consent. Its id is often an address, which SAM never fetches."""

    _name = "ai.oauth.client"
    _description = "SAM Known Assistant"
    _order = "name"

    name = fields.Char(required=True, help="Users read this name when they are asked for consent.")
    client_id = fields.Char("Client ID", required=True, copy=False, help="What the assistant sends as client_id.")
    redirect_uris = fields.Text(
        "Redirect Addresses",
        required=True,
        help="One on each line. They must match exactly, but for the port of localhost or 127.0.0.1.",
    )
    active = fields.Boolean(default=True, help="An archived assistant cannot sign in, and its connections stop.")

    _client_id_unique = models.Constraint(
        "UNIQUE (client_id)", "Another assistant, maybe archived, has this client ID."
    )

    @api.constrains("redirect_uris")
    def _check_redirect_uris(self) -> None:
        for client in self:
            for address in client.redirect_uris.split():
                if not oauth.is_safe_redirect(address):
                    message = self.env._(
                        "%s cannot be a redirect address. Give a whole address without # that starts with https://, "
                        "with http://localhost, or with the program's own scheme.",
                        address,
                    )
                    raise ValidationError(message)

    def _find(self, client_id: str) -> "AiOauthClient":
        # sudo: a client names itself before any user is known, and only administrators read the list
        return self.sudo().search([("client_id", "=", client_id), ("active", "=", True)])

    def _base_url(self) -> str:
        return self.browse().get_base_url().rstrip("/")

    def _obstacle(self) -> str | None:
        """Why no assistant can sign in, if so."""
        if not self.env["ai.settings"]._serves_mcp():
            return self.env._("SAM's MCP server is off. An administrator can turn it on in Settings > SAM.")
        if not oauth.is_safe_address(self._base_url()):
            return self.env._(
                "Signing in needs HTTPS, but the system parameter web.base.url is %s. Keys work without it.",
                self._base_url(),
            )
        # sudo: only administrators read the list, and this tells no more than whether it is empty
        if not self.sudo().search_count([("active", "=", True)], limit=1):
            return self.env._("No assistant can sign in, because all the known assistants are archived.")
        return None
