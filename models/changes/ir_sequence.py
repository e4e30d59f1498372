from typing import Any

from odoo import models

from .editing.guards import gives_placeholders, number_placeholder


class IrSequence(models.Model):
    _inherit = "ir.sequence"

    def _next(self, *args: Any, **kwargs: Any) -> str:
        if gives_placeholders.get():
            return number_placeholder(self.env)
        return super()._next(*args, **kwargs)
