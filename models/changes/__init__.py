from . import ai_change
