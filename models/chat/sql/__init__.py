from . import ai_flow_sql, ai_panel
