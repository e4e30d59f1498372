from odoo import fields, models


class AiLocationDomain(models.Model):
    _name = "ai.location.domain"
    _description = "SAM Domain"
    _order = "sequence, id"

    name = fields.Char(required=True, translate=True)
    key = fields.Char(required=True)
    sequence = fields.Integer(default=10)
    description = fields.Char()
    guidance = fields.Text()
    starters = fields.Text(translate=True)
    context_flags = fields.Char()
    menu_words = fields.Char(translate=True)
    primary_models = fields.Char()
    catalog_models = fields.Char()
    related_models = fields.Char()
    tools = fields.Char()
    flow = fields.Char(default="assistant")
    own_records_only = fields.Boolean()
