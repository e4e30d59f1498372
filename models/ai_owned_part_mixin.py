from typing import Literal

from odoo import models

from ..core.flow import Json


class AiOwnedPartMixin(models.AbstractModel):
    """A line whose access follows that of the owned record it belongs to."""

    _name = "ai.owned.part.mixin"
    _description = "Part of a SAM Owned Record"

    def write(self, vals: Json) -> Literal[True]:
        result = super().write(vals)
        # Odoo checks rules only before a write, which would let a line be moved into somebody else's record.
        self.check_access("write")
        return result
