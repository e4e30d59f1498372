from odoo import models

from ...core.tools.context import ToolContext
from .res_users_apikeys import CONTEXT_KEY, SCOPE

PANEL_ONLY = ("odoo_remember", "odoo_schedule", "odoo_view")  # they end in a card of the panel


class AiToolbox(models.AbstractModel):
    _inherit = "ai.toolbox"

    def _offered(self, context: ToolContext) -> tuple[str, ...]:
        names = super()._offered(context)
        if not (scope := self.env.context.get(CONTEXT_KEY)):
            return names
        names = tuple(name for name in names if name not in PANEL_ONLY)
        if scope != SCOPE:
            names = tuple(name for name in names if self.env[f"ai.tool.{name}"]._readonly)
        # The panel tells its model both unasked: where the user is, and what became of a proposal.
        if "odoo_change" in names:
            names += ("odoo_proposal",)
        return tuple(dict.fromkeys(("odoo_screen", *names)))
