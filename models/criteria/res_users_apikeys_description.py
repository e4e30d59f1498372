from odoo import fields, models

from odoo.addons.base.models.res_users import check_identity

from ...core.flow import Json
from .res_users_apikeys import KEY_SCOPE

UNSCOPED = "all"


class ResUsersApikeysDescription(models.TransientModel):
    _inherit = "res.users.apikeys.description"

    # Each further value is a key's scope. Its label also describes the key once it is made.
    sam_scope = fields.Selection(
        [(UNSCOPED, "For everything that I can do"), (KEY_SCOPE, "Only for SAM's criteria chat")],
        "Use",
        default=UNSCOPED,
    )

    @check_identity  # After the password prompt, Odoo resumes only a method that bears this mark itself.
    def make_key(self) -> Json:
        if self.sam_scope in (UNSCOPED, False):
            return super().make_key()
        label = dict(self.fields_get(["sam_scope"])["sam_scope"]["selection"])[self.sam_scope]
        action = super(ResUsersApikeysDescription, self.with_context(sam_key_scope=self.sam_scope)).make_key()
        action["context"]["default_sam_use"] = label
        return action
