from odoo import models
from odoo.api import Environment

from .res_users_apikeys import CONTEXT_KEY


class AiSamUser(models.AbstractModel):
    _inherit = "ai.sam.user"

    def _env(self, company_ids: list[int] | None = None) -> Environment:
        """A key's scope only narrows, so it stays."""
        env = super()._env(company_ids)
        if scope := self.env.context.get(CONTEXT_KEY):
            return env(context={**env.context, CONTEXT_KEY: scope})
        return env
