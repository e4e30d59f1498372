from . import (
    ai_blueprint,
    ai_blueprint_branch,
    ai_blueprint_step,
    ai_blueprint_task,
    ai_blueprint_version,
    ai_flow_blueprint,
    ai_turn,
    res_config_settings,
)
