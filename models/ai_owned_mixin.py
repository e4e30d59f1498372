from typing import Any, Literal

from odoo import api, fields, models
from odoo.exceptions import AccessError

from ..core.flow import Json


class AiOwnedMixin(models.AbstractModel):
    """A record that its owner shares with chosen users. The model's record rules grant the access."""

    _name = "ai.owned.mixin"
    _description = "SAM Owned Record"

    user_id = fields.Many2one(
        "res.users",
        "Owner",
        required=True,
        index=True,
        copy=False,
        domain=[("share", "=", False)],
        default=lambda self: self.env.user,
    )
    member_ids = fields.Many2many(
        "res.users", string="Shared With", copy=False, domain=[("share", "=", False)], help="They can see and edit it."
    )
    can_share = fields.Boolean(compute="_compute_can_share")

    @api.depends_context("uid")
    def _compute_can_share(self) -> None:
        for record in self:
            record.can_share = record._origin.has_access("unlink")

    def write(self, vals: Json) -> Literal[True]:
        # Whoever may delete a record may also give it away.
        if {"user_id", "member_ids"} & set(vals) and not self.has_access("unlink"):
            raise AccessError(self.env._("Only its owner can change who has access."))
        return super().write(vals)

    def copy_data(self, default: Json | None = None, *args: Any, **kwargs: Any) -> list[Json]:
        names = [{"name": self.env._("%s (copy)", record["name"])} for record in self]
        copies = super().copy_data(default, *args, **kwargs)
        return [vals | name | (default or {}) for vals, name in zip(copies, names, strict=True)]
