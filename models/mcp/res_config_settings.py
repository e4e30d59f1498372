from odoo import fields, models


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    sam_mcp_enabled = fields.Boolean("MCP Server", config_parameter="ai_sam_base.mcp_enabled")
