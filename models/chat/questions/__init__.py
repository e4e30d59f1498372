from . import ai_panel, ai_report_today, ai_sam_question, ai_tool_odoo_schedule

# isort: split
from . import ai_sam_question_schedule
