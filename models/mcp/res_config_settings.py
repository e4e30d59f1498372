from odoo import api, fields, http, models

from ...core.mcp import oauth
from ...core.mcp.tools import LOOPBACK, host_of
from .ai_mcp import DEFAULT_CALLS_PER_HOUR


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    sam_mcp_enabled = fields.Boolean("MCP Server", config_parameter="ai_sam_base.mcp_enabled")
    sam_mcp_calls_per_hour = fields.Integer(
        "MCP Calls an Hour", config_parameter="ai_sam_base.mcp_calls_per_hour", default=DEFAULT_CALLS_PER_HOUR
    )
    sam_mcp_url = fields.Char("MCP Address", compute="_compute_sam_mcp_sign_in")
    sam_mcp_lacks = fields.Text("What Signing In Still Needs", compute="_compute_sam_mcp_sign_in")

    @api.depends("sam_mcp_enabled")
    def _compute_sam_mcp_sign_in(self) -> None:
        base_url = self.env["ai.oauth.client"]._base_url()
        self.sam_mcp_url = base_url + oauth.RESOURCE
        self.sam_mcp_lacks = "\n\n".join(self._sam_mcp_lacks(base_url))

    def _sam_mcp_lacks(self, base_url: str) -> list[str]:
        lacks, host = [], host_of(base_url) or ""
        if host in LOOPBACK:
            lacks.append(
                self.env._(
                    "Only assistants on the server's own machine can reach this address. Claude and ChatGPT need a "
                    "public one with HTTPS, in the system parameter web.base.url."
                )
            )
        elif not base_url.startswith("https://"):
            lacks.append(
                self.env._(
                    "Signing in is off until Odoo has HTTPS, and the system parameter web.base.url starts with https://."
                )
            )
        # sudo: system parameters are readable by administrators only
        if not self.env["ir.config_parameter"].sudo().get_param("web.base.url.freeze"):
            lacks.append(
                self.env._(
                    "The address changes to wherever an administrator logs in. To keep it, set the system parameter "
                    "web.base.url.freeze to True."
                )
            )
        if http.db_list(force=True, host=host) != [self.env.cr.dbname]:
            lacks.append(
                self.env._(
                    "An assistant that signs in cannot name a database. Set the server's dbfilter so that %s selects "
                    "only this one.",
                    host,
                )
            )
        if not self.env["ai.oauth.client"].search_count([("active", "=", True)], limit=1):
            lacks.append(self.env._("No assistant can sign in, because all the known assistants are archived."))
        return lacks
