from typing import Literal

from odoo import models

from ..core.flow import Json


class AiOwnedPartMixin(models.AbstractModel):
    """A record whose access follows a link: to its user, or to the owned record that it is a line of."""

    _name = "ai.owned.part.mixin"
    _description = "Part of a SAM Owned Record"

    def write(self, vals: Json) -> Literal[True]:
        result = super().write(vals)
        # Odoo checks rules only before a write, which would let it be planted on somebody else.
        self.check_access("write")
        return result
