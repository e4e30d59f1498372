from odoo import api, fields, models
from odoo.exceptions import UserError

from ...core.flow import Json
from .ai_criterion_mixin import AiCriterionMixin


class AiCriteriaCopy(models.TransientModel):
    _name = "ai.criteria.copy"
    _description = "Add Criteria from a Template or Project"

    evaluation_id = fields.Many2one("ai.evaluation", "Project", required=True, ondelete="cascade")
    source = fields.Selection(
        [("template", "A template"), ("project", "Another project")], "Copy From", required=True, default="template"
    )
    template_id = fields.Many2one("ai.criteria.template", ondelete="cascade")
    source_evaluation_id = fields.Many2one(
        "ai.evaluation", "Source Project", domain="[('id', '!=', evaluation_id)]", ondelete="cascade"
    )
    preview = fields.Text("Criteria", compute="_compute_preview")

    @api.depends("source", "template_id", "source_evaluation_id")
    def _compute_preview(self) -> None:
        for wizard in self:
            wizard.preview = "\n".join(wizard._sources().mapped("name"))

    def action_copy(self) -> Json:
        self.ensure_one()
        if not (sources := self._sources()):
            raise UserError(self.env._("Choose a template or a project that has criteria."))
        return self.evaluation_id._add_and_report([source._content() for source in sources])

    def _sources(self) -> AiCriterionMixin:
        if self.source == "template":
            return self.template_id.line_ids
        self.source_evaluation_id.check_access("read")
        return self.source_evaluation_id.criterion_ids.filtered("active")
