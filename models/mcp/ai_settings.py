from odoo import models
from odoo.tools import str2bool

from ...core.llm.profile import FULL, Profile
from .res_users_apikeys import CONTEXT_KEY


class AiSettings(models.AbstractModel):
    _inherit = "ai.settings"

    def _serves_mcp(self) -> bool:
        return str2bool(self._text("mcp_enabled"), False)

    def _profile(self) -> Profile:
        """The setting Small Model is about SAM's own model, and a client brings another."""
        if self.env.context.get(CONTEXT_KEY):
            return FULL
        return super()._profile()
