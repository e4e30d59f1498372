from . import ai_conversation, ai_flow, ai_flow_assistant, ai_message, ai_panel, ir_http
