from datetime import date

from odoo import models

from .editing.guards import is_previewing


class IrSequence(models.Model):
    _inherit = "ir.sequence"

    def _next(self, sequence_date: date | None = None) -> str:
        """Some forms draw a number as a default, and no rollback would give it back."""
        if is_previewing.get():
            return self.env._("(next number)")
        return super()._next(sequence_date=sequence_date)
