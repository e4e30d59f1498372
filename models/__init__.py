from . import (
    ai_brain,
    ai_cached_mixin,
    ai_change,
    ai_conversation,
    ai_exclusion,
    ai_flow,
    ai_message,
    ai_owned_mixin,
    ai_owned_part_mixin,
    ai_panel,
    ai_schema,
    ai_settings,
    ai_tool,
    ai_toolbox,
    ir_http,
    location,
    res_config_settings,
    turns,
)

# isort: split
# These extend the models above, and Odoo registers models in import order.
from . import ai_flow_assistant, tools

# isort: split
from . import blueprint, canvas, criteria
