from odoo import fields, models


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    sam_model_blueprint = fields.Char("Blueprint Model", config_parameter="ai_sam_base.model_blueprint")
    sam_drafts_per_hour = fields.Integer("New Blueprints per Hour", config_parameter="ai_sam_base.drafts_per_hour")
