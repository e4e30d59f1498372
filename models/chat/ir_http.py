from typing import Any

from odoo import models

from .ai_chat_admission import MAX_MESSAGE_LENGTH


class IrHttp(models.AbstractModel):
    _inherit = "ir.http"

    def session_info(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        # In the session, so that showing the systray button costs no request.
        is_enabled = bool(self.env.uid) and self.env["ai.toolbox"]._may_use()
        info = super().session_info(*args, **kwargs)
        return {**info, "sam_enabled": is_enabled, "sam_max_message_length": MAX_MESSAGE_LENGTH}
