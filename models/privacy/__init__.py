from . import ai_provider_key
