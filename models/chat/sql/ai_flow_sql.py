from odoo import models
class AiFlowSql(models.AbstractModel):
    _name = "ai.flow.sql"
    _inherit = "ai.flow.assistant"
    _description = "SAM Flow for Small Models"
