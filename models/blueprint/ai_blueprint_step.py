import secrets
from typing import Literal

from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ...core.blueprint.document import STEP_LIMIT, STEP_TEXTS, Step, read_point
from ...core.flow import Json


class AiBlueprintStep(models.Model):
    _name = "ai.blueprint.step"
    _inherit = "ai.owned.part.mixin"
    _description = "Blueprint Step"
    _order = "sequence, id"

    blueprint_id = fields.Many2one("ai.blueprint", required=True, index=True, ondelete="cascade")
    key = fields.Char(required=True, copy=False, default=lambda self: f"s{secrets.token_hex(3)}")
    sequence = fields.Integer(default=STEP_LIMIT)
    name = fields.Char(required=True)
    type = fields.Selection(
        [
            ("trigger", "Trigger"),
            ("action", "Action"),
            ("decision", "Decision"),
            ("human", "Person"),
            ("exception", "Exception"),
        ],
        required=True,
        default="action",
    )
    description = fields.Text()
    system = fields.Char(help="The product that this step runs in.")
    model = fields.Char("Odoo Model", help="The technical name of the records that it works on, such as res.partner.")
    data = fields.Text(help="The fields that it hands on.")
    position = fields.Json(copy=False)

    _key_unique = models.Constraint("UNIQUE (blueprint_id, key)", "Two steps of a blueprint cannot have the same key.")

    @api.constrains("blueprint_id")
    def _check_limit(self) -> None:
        if any(len(blueprint.step_ids) > STEP_LIMIT for blueprint in self.blueprint_id):
            raise ValidationError(self.env._("A blueprint has at most %s steps. Split the process.", STEP_LIMIT))

    def unlink(self) -> Literal[True]:
        if not self.env.context.get("sam_storing"):
            for blueprint, steps in self.exists().grouped("blueprint_id").items():
                blueprint._join_round(set(steps.mapped("key")))
        return super().unlink()

    def _snapshot(self) -> Step:
        return Step(id=self.key, position=read_point(self.position), **{name: self[name] or "" for name in STEP_TEXTS})

    @api.model
    def _values_of(self, step: Step) -> Json:
        return {"key": step.id, "position": step.position} | {name: getattr(step, name) for name in STEP_TEXTS}
