from . import ai_flow_sql
