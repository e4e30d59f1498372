from . import ai_flow, ai_panel, ai_tool_odoo_view
