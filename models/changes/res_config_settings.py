from odoo import api, fields, models
from odoo.fields import Command

from ...core.flow import Json
from ...core.text import split_names

MODEL_LISTS = {"sam_change_model_ids": "change_models", "sam_no_change_model_ids": "no_change_models"}


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    group_sam_changes = fields.Boolean(
        "Changes for Every SAM User",
        group="ai_sam_base.group_sam_user",
        implied_group="ai_sam_base.group_sam_changes",
    )
    sam_change_model_ids = fields.Many2many(
        "ir.model", "sam_settings_change_model_rel", string="Only", domain=[("transient", "=", False)]
    )
    sam_no_change_model_ids = fields.Many2many("ir.model", "sam_settings_no_change_model_rel", string="Never")

    @api.model
    def get_values(self) -> Json:
        values = super().get_values()
        for field, parameter in MODEL_LISTS.items():
            names = split_names(self.env["ai.settings"]._parameter(parameter))
            values[field] = [Command.set(self.env["ir.model"].search([("model", "in", names)]).ids)]
        return values

    def set_values(self) -> None:
        for field, parameter in MODEL_LISTS.items():
            names = ",".join(sorted(self[field].mapped("model")))
            if names != self.env["ai.settings"]._parameter(parameter):
                self.env["ir.config_parameter"].set_param(f"ai_sam_base.{parameter}", names or False)
        return super().set_values()
