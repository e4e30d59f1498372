from . import ai_change, ai_proposal, ai_proposal_actions, ai_tool_odoo_change, ir_sequence, res_config_settings
