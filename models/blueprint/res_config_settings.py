from odoo import fields, models

from .ai_blueprint import GROUP


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    group_sam_blueprint = fields.Boolean("Blueprints", group="ai_sam_base.group_sam_user", implied_group=GROUP)
    sam_model_blueprint = fields.Char("Blueprint Model", config_parameter="ai_sam_base.model_blueprint")
    sam_drafts_per_hour = fields.Integer("New Blueprints per Hour", config_parameter="ai_sam_base.drafts_per_hour")
