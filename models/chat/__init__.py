from . import (
    ai_change,
    ai_chat_admission,
    ai_conversation,
    ai_exchange,
    ai_flow,
    ai_flow_assistant,
    ai_flow_compose,
    ai_glossary,
    ai_location_debugger,
    ai_message,
    ai_panel,
    ai_proposal,
    ai_turn,
    ir_http,
)

# isort: split
from . import files, sql, steering, terms

# isort: split
from . import feedback, questions
