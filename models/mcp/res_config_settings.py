from odoo import fields, models

from .ai_mcp import DEFAULT_CALLS_PER_HOUR


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    sam_mcp_enabled = fields.Boolean("MCP Server", config_parameter="ai_sam_base.mcp_enabled")
    sam_mcp_calls_per_hour = fields.Integer(
        "MCP Calls an Hour", config_parameter="ai_sam_base.mcp_calls_per_hour", default=DEFAULT_CALLS_PER_HOUR
    )
