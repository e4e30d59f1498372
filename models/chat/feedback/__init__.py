from . import ai_flow, ai_panel, ai_sam_feedback
