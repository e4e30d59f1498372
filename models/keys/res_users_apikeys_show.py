from typing import Any

from odoo import fields, models

from ...core.flow import Json


class ResUsersApikeysShow(models.AbstractModel):
    _inherit = "res.users.apikeys.show"

    sam_use = fields.Char("Use", readonly=True)
    sam_mcp_url = fields.Char("Address", readonly=True)
    sam_mcp_headers = fields.Text("Headers", readonly=True)
    sam_mcp_claude = fields.Text("Claude Code", readonly=True)
    sam_mcp_cursor = fields.Text("Cursor", readonly=True)
    sam_mcp_vscode = fields.Text("VS Code", readonly=True)

    def web_save(self, *args: Any, **kwargs: Any) -> list[Json]:
        """A reload saves every open form. This one has no table, and the failed INSERT would put the key in the log."""
        return [{"id": False}]
