from typing import Any, Literal

from odoo import api, models, tools


class IrFilters(models.Model):
    _inherit = "ir.filters"

    @tools.ormcache("model")
    def _sam_may_have_default(self, model: str) -> bool:
        """Few models have a saved default. A stale yes costs only a search, so only a new default clears this."""
        # sudo: the answer is shared by all users, and only decides whether to search with their rights
        filters = self.sudo().with_context(active_test=False)
        return bool(filters.search_count([("model_id", "=", model), ("is_default", "=", True)], limit=1))

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Any:
        filters = super().create(vals_list)
        filters._sam_note_defaults()
        return filters

    def write(self, vals: dict[str, Any]) -> Literal[True]:
        result = super().write(vals)
        if vals.keys() & {"is_default", "model_id"}:
            self._sam_note_defaults()
        return result

    def _sam_note_defaults(self) -> None:
        # sudo: a user may have handed the filter to somebody else
        if any(self.sudo().mapped("is_default")):
            self.env.registry.clear_cache()
