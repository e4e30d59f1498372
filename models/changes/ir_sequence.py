from datetime import date

from odoo import models

from .editing.guards import gives_placeholders, number_placeholder


class IrSequence(models.Model):
    _inherit = "ir.sequence"

    def _next(self, sequence_date: date | None = None) -> str:
        if gives_placeholders.get():
            return number_placeholder(self.env)
        return super()._next(sequence_date=sequence_date)
