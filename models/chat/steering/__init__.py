from . import ai_panel, ai_tool_odoo_view
