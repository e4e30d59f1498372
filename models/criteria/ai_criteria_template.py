from odoo import api, fields, models

from ...core.criteria.review import fits_category, is_covered
from ...core.criteria.shapes import Project

SUGGESTIONS_SHOWN = 8


class AiCriteriaTemplate(models.Model):
    _name = "ai.criteria.template"
    _description = "Criteria Template"
    _order = "sequence, id"

    name = fields.Char(required=True, translate=True)
    keywords = fields.Char(
        translate=True,
        help="Comma-separated. A project whose category or name holds one of them gets this template's criteria as "
        "suggestions. Without keywords, the template is suggested to every project.",
    )
    sequence = fields.Integer(default=10)
    active = fields.Boolean(default=True)
    line_ids = fields.One2many("ai.criteria.template.line", "template_id", "Criteria", copy=True)

    @api.model
    def _suggest(self, project: Project) -> models.BaseModel:
        """The template lines that a project of this category still lacks, the most specific first."""
        templates = self.search([("active", "=", True)])
        general = templates.filtered(lambda template: not template.keywords)
        specific = (templates - general)._matching(project.category) or (templates - general)._matching(project.name)
        lines = (specific + general).line_ids
        return lines.filtered(lambda line: not is_covered(line.name, project.criteria))[:SUGGESTIONS_SHOWN]

    def _matching(self, text: str) -> "AiCriteriaTemplate":
        return self.filtered(lambda template: fits_category(template.keywords, text))
