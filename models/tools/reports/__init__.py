from . import ai_report

# isort: split
from . import ai_report_ageing, ai_report_money, ai_report_results, ai_report_stock, ai_report_tax, ai_tool_odoo_report
