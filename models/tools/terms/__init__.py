from . import ai_sam_term, ir_filters
