from . import (
    ai_location_resolver,
    ai_mcp,
    ai_sam_user,
    ai_settings,
    ai_tool_odoo_proposal,
    ai_tool_odoo_screen,
    ai_toolbox,
    ai_turn_gate,
    oauth,
    res_config_settings,
    res_users_apikeys,
)
