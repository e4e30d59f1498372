from . import ai_tool, ai_toolbox

# isort: split
from . import (
    ai_data_tool,
    ai_sam_term,
    ai_tool_odoo_aggregate,
    ai_tool_odoo_analyze,
    ai_tool_odoo_attachment,
    ai_tool_odoo_find,
    ai_tool_odoo_history,
    ai_tool_odoo_read,
    ai_tool_odoo_schema,
    ai_tool_odoo_search,
)

# isort: split
from . import reports
