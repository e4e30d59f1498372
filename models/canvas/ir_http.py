from typing import Any

from odoo import models

from ...core.flow import Json
from .workflow_deployment import GROUP


class IrHttp(models.AbstractModel):
    _inherit = "ir.http"

    def session_info(self, *args: Any, **kwargs: Any) -> Json:
        # In the session, since a paste must be taken or left at once.
        has_canvas = bool(self.env.uid) and self.env.user.has_group(GROUP)
        return {**super().session_info(*args, **kwargs), "sam_has_canvas": has_canvas}
