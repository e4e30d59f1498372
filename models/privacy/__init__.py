from . import ai_provider_key, ir_config_parameter
