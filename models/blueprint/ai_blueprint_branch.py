from odoo import api, fields, models
from odoo.exceptions import ValidationError


class AiBlueprintBranch(models.Model):
    _name = "ai.blueprint.branch"
    _inherit = "ai.owned.part.mixin"
    _description = "Blueprint Branch"
    _rec_name = "label"

    blueprint_id = fields.Many2one("ai.blueprint", required=True, index=True, ondelete="cascade")
    from_step_id = fields.Many2one("ai.blueprint.step", "From", required=True, index=True, ondelete="cascade")
    to_step_id = fields.Many2one("ai.blueprint.step", "To", required=True, index=True, ondelete="cascade")
    label = fields.Char("Condition", help="Leave empty if the next step always follows.")

    _steps_unique = models.Constraint("UNIQUE (from_step_id, to_step_id)", "These two steps are already connected.")
    _steps_differ = models.Constraint("CHECK (from_step_id != to_step_id)", "A step cannot lead to itself.")

    @api.constrains("blueprint_id", "from_step_id", "to_step_id")
    def _check_steps(self) -> None:
        if any((branch.from_step_id | branch.to_step_id).blueprint_id != branch.blueprint_id for branch in self):
            raise ValidationError(self.env._("A branch connects two steps of its own blueprint."))
