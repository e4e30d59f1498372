from typing import Any

from odoo import models


class IrHttp(models.AbstractModel):
    _inherit = "ir.http"

    def session_info(self) -> dict[str, Any]:
        # In the session, so that showing the systray button costs no request.
        return {**super().session_info(), "sam_enabled": bool(self.env.uid) and self.env["ai.toolbox"]._may_use()}
