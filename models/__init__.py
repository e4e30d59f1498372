from . import ai_flow, ai_location_domain, ai_tool, res_config_settings

# isort: split
# Features extend the models above, and Odoo registers models in import order.
from . import tools

# isort: split
from . import blueprint, canvas, criteria
