from odoo import models


class IrFilters(models.Model):
    """Saved filters are terms too, and are cached with them."""

    _name = "ir.filters"
    _inherit = ["ir.filters", "ai.cached.mixin"]
