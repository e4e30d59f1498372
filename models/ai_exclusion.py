from odoo import api, fields, models, tools
from odoo.exceptions import ValidationError


class AiExclusion(models.Model):
    _name = "ai.exclusion"
    _inherit = ["ai.cached.mixin"]
    _description = "SAM Exclusion"
    _rec_name = "model_id"
    _order = "model_id, id"

    model_id = fields.Many2one("ir.model", required=True, ondelete="cascade")
    field_id = fields.Many2one(
        "ir.model.fields",
        ondelete="cascade",
        domain="[('model_id', '=', model_id)]",
        help="Leave empty to exclude the whole model.",
    )

    @api.constrains("model_id", "field_id")
    def _check_field(self) -> None:
        for exclusion in self:
            if exclusion.field_id and exclusion.field_id.model_id != exclusion.model_id:
                raise ValidationError(self.env._("The field must belong to the chosen model."))

    @tools.ormcache()
    def _excluded(self) -> frozenset[tuple[str, str | None]]:
        # sudo: exclusions bind every user, and few may read them
        return frozenset((item.model_id.model, item.field_id.name or None) for item in self.sudo().search([]))
