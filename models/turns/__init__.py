from . import ai_turn, ai_turn_gate
