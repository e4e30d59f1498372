from typing import Any

from odoo import models

from ..res_users_apikeys import COMPANIES_KEY


class IrRule(models.Model):
    _inherit = "ir.rule"

    def _compute_domain_keys(self, *args: Any, **kwargs: Any) -> list[str]:
        """Where a context names no company, a rule gets all of the user's, and a connection narrows those."""
        return [*super()._compute_domain_keys(*args, **kwargs), COMPANIES_KEY]
