from typing import Any, Literal

from odoo import api, models

# The only cache that Odoo clears for a change of views as well as of fields, rights, menus and translations.
METADATA_CACHE = "templates.cached_values"


class AiCachedMixin(models.AbstractModel):
    """For configuration that is read through the ORM cache."""

    _name = "ai.cached.mixin"
    _description = "SAM Cached Configuration"

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Any:
        records = super().create(vals_list)
        self.env.registry.clear_cache()
        return records

    def write(self, vals: dict[str, Any]) -> Literal[True]:
        result = super().write(vals)
        self.env.registry.clear_cache()
        return result

    def unlink(self) -> Literal[True]:
        result = super().unlink()
        self.env.registry.clear_cache()
        return result
