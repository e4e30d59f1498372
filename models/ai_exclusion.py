from odoo import api, fields, models, tools
from odoo.exceptions import ValidationError

from .privacy.giveaways import Giveaways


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

    giveaway_ids = fields.Many2many("ir.model.fields", compute="_compute_giveaway_ids")
    also_excluded_ids = fields.Many2many(
        "ir.model.fields",
        compute="_compute_also_excluded_ids",
        inverse="_inverse_also_excluded_ids",
        domain="[('id', 'in', giveaway_ids)]",
        help="The excluded field can be worked out from these.",
    )
    # What was unticked, and not what was ticked: the fields of an app that is installed later are then excluded too.
    allowed_ids = fields.Many2many("ir.model.fields", "ai_exclusion_allowed_field_rel")

    @api.depends("field_id")
    def _compute_giveaway_ids(self) -> None:
        known = self.env["ir.model.fields"]
        for exclusion in self:
            names = self._giveaways(exclusion.field_id.model, exclusion.field_id.name)
            exclusion.giveaway_ids = known.union(*(known._get(model, name) for model, name in names))

    @api.depends("giveaway_ids", "allowed_ids")
    def _compute_also_excluded_ids(self) -> None:
        for exclusion in self:
            exclusion.also_excluded_ids = exclusion.giveaway_ids._origin - exclusion.allowed_ids._origin

    def _inverse_also_excluded_ids(self) -> None:
        for exclusion in self:
            exclusion.allowed_ids = exclusion.giveaway_ids - exclusion.also_excluded_ids

    @api.onchange("model_id")
    def _onchange_model_id(self) -> None:
        if self.field_id.model_id != self.model_id:
            self.field_id = False

    @api.constrains("model_id", "field_id")
    def _check_field(self) -> None:
        for exclusion in self:
            if exclusion.field_id and exclusion.field_id.model_id != exclusion.model_id:
                raise ValidationError(self.env._("The field must belong to the chosen model."))

    @tools.ormcache()
    def _excluded(self) -> frozenset[tuple[str, str | None]]:
        # sudo: exclusions bind every user, and few may read them
        exclusions = self.sudo().search_fetch([], ["model_id", "field_id"])
        named = {(exclusion.model_id.model, exclusion.field_id.name or None) for exclusion in exclusions}
        return frozenset(named | {(field.model, field.name) for field in exclusions.also_excluded_ids})

    @tools.ormcache("model", "name", cache="stable")
    def _giveaways(self, model: str, name: str) -> tuple[tuple[str, str], ...]:
        if model not in self.env or name not in self.env[model]._fields:
            return ()
        found = Giveaways(self.env).of(self.env[model]._fields[name])
        return tuple(sorted((field.model_name, field.name) for field in found))
