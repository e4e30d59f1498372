from . import ai_toolbox, ai_turn, ai_turn_gate
