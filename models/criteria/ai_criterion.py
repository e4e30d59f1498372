import uuid
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ...core.criteria.shapes import Criterion
from ...core.flow import Json

DEFAULT_LIMIT = 50  # active criteria in a project


class AiCriterion(models.Model):
    _name = "ai.criterion"
    _inherit = ["ai.criterion.mixin", "ai.owned.part.mixin"]
    _description = "Evaluation Criterion"
    _order = "sequence, id"

    evaluation_id = fields.Many2one("ai.evaluation", "Project", required=True, index=True, ondelete="cascade")
    uuid = fields.Char("UUID", required=True, readonly=True, copy=False, default=lambda self: str(uuid.uuid4()))
    active = fields.Boolean(default=True)

    _uuid_unique = models.Constraint("UNIQUE (uuid)", "Two criteria cannot have the same UUID.")

    @api.constrains("active", "evaluation_id")
    def _check_limit(self) -> None:
        for evaluation in self.filtered("active").evaluation_id:
            self._check_room(evaluation)

    @api.model
    def _check_room(self, evaluation: models.BaseModel, more: int = 0) -> None:
        count = self.search_count([("evaluation_id", "=", evaluation.id), ("active", "=", True)]) + more
        if count > self._limit():
            raise ValidationError(
                self.env._(
                    "%(project)s can have at most %(limit)s active criteria, and this would make %(count)s.",
                    project=evaluation.display_name,
                    limit=self._limit(),
                    count=count,
                )
            )

    @api.model
    def load(self, fields: list[str], data: list[list[Any]], *args: Any, **kwargs: Any) -> Json:
        """Odoo's import ignores the case of "High", but not the spaces around it, and gives a blank cell no default."""
        defaults = self.default_get(["importance", "type"])
        rows = [[cell.strip() if isinstance(cell, str) else cell for cell in row] for row in data]
        rows = [[cell or defaults.get(name, cell) for name, cell in zip(fields, row, strict=False)] for row in rows]
        return super().load(fields, rows, *args, **kwargs)

    @api.model
    def _limit(self) -> int:
        return self.env["ai.settings"]._count("criteria_limit", DEFAULT_LIMIT)

    def _snapshot(self) -> Criterion:
        # Not validated: a form that is being edited may hold a criterion with no name yet.
        content = self._content() | {"name": self.name or ""}
        return Criterion.model_construct(id=self.uuid, isArchived=not self.active, **content)
