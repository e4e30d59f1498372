from odoo import fields, models

from ...core.blueprint.document import TASK_LIMIT, Task


class AiBlueprintTask(models.Model):
    _name = "ai.blueprint.task"
    _inherit = "ai.owned.part.mixin"
    _description = "Blueprint Task"
    _order = "sequence, id"

    blueprint_id = fields.Many2one("ai.blueprint", required=True, index=True, ondelete="cascade")
    sequence = fields.Integer(default=TASK_LIMIT)
    name = fields.Char(required=True)
    description = fields.Text()
    done = fields.Boolean()

    def _snapshot(self) -> Task:
        return Task(self.name or "", self.description or "", self.done)
