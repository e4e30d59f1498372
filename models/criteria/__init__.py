from . import ai_criterion_mixin

# isort: split
from . import (
    ai_brain,
    ai_criteria_copy,
    ai_criteria_import,
    ai_criteria_template,
    ai_criteria_template_line,
    ai_criterion,
    ai_evaluation,
    ai_flow_criteria,
    res_config_settings,
)
