from odoo import fields, models


class AiCriteriaTemplateLine(models.Model):
    _name = "ai.criteria.template.line"
    _inherit = "ai.criterion.mixin"
    _description = "Criteria Template Line"

    template_id = fields.Many2one("ai.criteria.template", required=True, index=True, ondelete="cascade")
    name = fields.Char(translate=True)
    description = fields.Text(translate=True)

    def action_add_to_project(self) -> None:
        evaluation = self.env["ai.evaluation"].browse(self.env.context.get("evaluation_id")).ensure_one()
        evaluation._add_new([line._content() for line in self])
