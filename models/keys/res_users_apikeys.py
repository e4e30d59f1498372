from typing import Any

from odoo import models

KEY_SCOPE = "sam"  # for the criteria chat


class ResUsersApikeys(models.Model):
    _inherit = "res.users.apikeys"

    def _generate(self, scope: str | None, *args: Any, **kwargs: Any) -> str:
        # Odoo's key dialog always asks for an unscoped key, and has no hook but this one.
        return super()._generate(scope or self.env.context.get("sam_key_scope"), *args, **kwargs)
