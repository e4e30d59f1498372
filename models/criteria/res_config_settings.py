from odoo import fields, models

from .ai_criterion import DEFAULT_LIMIT

GROUP = "ai_sam_base.group_sam_criteria"
DEFAULT_ORIGINS = "http://localhost:8080"


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    group_sam_criteria = fields.Boolean("Evaluations", group="ai_sam_base.group_sam_user", implied_group=GROUP)
    sam_criteria_limit = fields.Integer(
        "Active Criteria per Project", config_parameter="ai_sam_base.criteria_limit", default=DEFAULT_LIMIT
    )
    sam_criteria_origins = fields.Char(
        "Allowed Origins", config_parameter="ai_sam_base.criteria_origins", default=DEFAULT_ORIGINS
    )
    sam_model_criteria = fields.Char("Criteria Model", config_parameter="ai_sam_base.model_criteria")
