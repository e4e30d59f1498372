from typing import Any

from odoo import api, models


class IrConfigParameter(models.Model):
    _inherit = "ir.config_parameter"

    @api.model
    def set_param(self, key: str, *args: Any, **kwargs: Any) -> Any:
        """Whoever gives one of SAM's keys again, even the same one, means it for the address that they set with it."""
        if key.startswith("ai_sam_base.") and key.endswith("api_key"):
            super().set_param(f"{key}_host", False)
        return super().set_param(key, *args, **kwargs)
