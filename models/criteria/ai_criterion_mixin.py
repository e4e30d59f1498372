from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ...core.criteria.shapes import DESCRIPTION_LIMIT, NAME_LIMIT
from ...core.criteria.wording import too_long
from ...core.flow import Json


class AiCriterionMixin(models.AbstractModel):
    _name = "ai.criterion.mixin"
    _description = "Criterion Fields"
    _order = "sequence, id"

    name = fields.Char(required=True)
    description = fields.Text()
    importance = fields.Selection(
        [("high", "High"), ("medium", "Medium"), ("low", "Low")], required=True, default="medium"
    )
    type = fields.Selection(
        [("feature", "Feature"), ("technical", "Technical"), ("business", "Business"), ("compliance", "Compliance")],
        required=True,
        default="feature",
    )
    sequence = fields.Integer(default=10)

    @api.constrains("name", "description")
    def _check_text(self) -> None:
        for criterion in self:
            if not criterion.name.strip():
                raise ValidationError(self.env._("A criterion needs a name."))
            if len(criterion.name) > NAME_LIMIT or len(criterion.description or "") > DESCRIPTION_LIMIT:
                raise ValidationError(too_long(criterion.name[:40]).translate(self.env._))

    def _content(self) -> Json:
        return {
            "name": self.name,
            "description": self.description or "",
            "importance": self.importance,
            "type": self.type,
        }
