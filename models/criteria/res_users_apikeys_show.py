from odoo import fields, models


class ResUsersApikeysShow(models.AbstractModel):
    _inherit = "res.users.apikeys.show"

    sam_use = fields.Char("Use", readonly=True)
