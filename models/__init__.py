from . import ai_cached_mixin, ai_exclusion, ai_owned_mixin, ai_owned_part_mixin, ai_schema, ai_settings

# isort: off
# Each builds on those before it, and Odoo registers models in import order.
from . import privacy, location, tools, turns, changes, chat, ai_brain, res_config_settings
from . import blueprint, canvas, criteria, mcp, keys
