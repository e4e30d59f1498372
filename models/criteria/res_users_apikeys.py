from datetime import datetime

from odoo import models

KEY_SCOPE = "sam"


class ResUsersApikeys(models.Model):
    _inherit = "res.users.apikeys"

    def _generate(self, scope: str | None, name: str, expiration_date: datetime | None) -> str:
        # Odoo's key dialog always asks for an unscoped key, and has no hook but this one.
        if not scope and self.env.context.get("sam_only_key"):
            scope = KEY_SCOPE
        return super()._generate(scope, name, expiration_date)
