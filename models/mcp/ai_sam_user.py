from odoo import models
from odoo.api import Environment

from .res_users_apikeys import COMPANIES_KEY, CONTEXT_KEY


class AiSamUser(models.AbstractModel):
    _inherit = "ai.sam.user"

    def _env(self, company_ids: list[int] | None = None) -> Environment:
        """A key's scope and a connection's companies only narrow, so they stay."""
        env = super()._env(company_ids)
        if limits := {key: self.env.context[key] for key in (CONTEXT_KEY, COMPANIES_KEY) if self.env.context.get(key)}:
            return env(context={**env.context, **limits})
        return env
