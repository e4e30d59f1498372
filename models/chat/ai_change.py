from odoo import fields, models


class AiChange(models.Model):
    _inherit = "ai.change"

    question_id = fields.Many2one("ai.message", ondelete="cascade", index="btree_not_null")
