from odoo import fields, models

from ...core.flow import Json


class ResUsersApikeysDescription(models.TransientModel):
    _inherit = "res.users.apikeys.description"

    sam_only = fields.Boolean("Only for SAM's criteria chat")

    def make_key(self) -> Json:
        return super(ResUsersApikeysDescription, self.with_context(sam_only_key=self.sam_only)).make_key()
