from . import ai_provider_key, ai_sam_user, ir_config_parameter
