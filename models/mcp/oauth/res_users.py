from typing import Any

from odoo import models

from ..res_users_apikeys import COMPANIES_KEY


class ResUsers(models.Model):
    _inherit = "res.users"

    def _get_company_ids(self, *args: Any, **kwargs: Any) -> tuple[int, ...]:
        """In a connection's call the user has only its companies. Odoo then refuses any context that names another."""
        ids = super()._get_company_ids(*args, **kwargs)
        consented = self.env.context.get(COMPANIES_KEY)
        if consented and self.id == self.env.uid:
            return tuple(id_ for id_ in ids if id_ in consented)
        return ids
