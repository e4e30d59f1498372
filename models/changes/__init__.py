from . import (
    ai_button,
    ai_change,
    ai_proposal,
    ai_proposal_actions,
    ai_proposal_apply,
    ai_proposal_card,
    ai_proposal_cron,
    ai_proposal_dialogs,
    ai_proposal_preview,
    ai_tool_odoo_change,
    ir_sequence,
    res_config_settings,
)
