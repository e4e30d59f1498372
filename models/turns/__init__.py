from . import ai_journal_mixin, ai_toolbox, ai_turn, ai_turn_gate
