import math
from datetime import timedelta

from odoo import api, fields, models
from odoo.tools import format_time

from ...core.flow import TurnError

DEFAULT_DRAFTS_PER_HOUR = 5
WINDOW = timedelta(hours=1)


class AiBlueprintDraft(models.Model):
    """A blueprint that a user drafted from empty. It outlives the blueprint, so deleting one frees no place."""

    _name = "ai.blueprint.draft"
    _description = "Blueprint Draft Count"
    _order = "date desc"
    _log_access = False

    user_id = fields.Many2one("res.users", required=True, index=True, ondelete="cascade")
    blueprint_id = fields.Many2one("ai.blueprint", index="btree_not_null", ondelete="set null")
    date = fields.Datetime(required=True, default=lambda self: fields.Datetime.now())

    @api.model
    def _check(self, blueprint: models.BaseModel) -> None:
        drafts, limit = self._recent(), self._limit()
        if len(drafts) < limit or blueprint in drafts.blueprint_id:
            return
        free_at = drafts[limit - 1].date + WINDOW
        seconds = max((free_at - fields.Datetime.now()).total_seconds(), 1)
        message = self.env._(
            "You have reached the limit of %(limit)s new blueprints an hour. Try again in %(minutes)s minutes, at "
            "%(time)s. You can still refine the blueprints that you have.",
            limit=limit,
            minutes=math.ceil(seconds / 60),
            time=format_time(self.env, free_at + timedelta(seconds=59), time_format="short"),
        )
        raise TurnError("rate_limited", message, seconds)

    @api.model
    def _count(self, blueprint: models.BaseModel) -> None:
        drafts = self._recent()
        if blueprint not in drafts.blueprint_id:
            drafts.create({"user_id": self.env.uid, "blueprint_id": blueprint.id})

    @api.model
    def _recent(self) -> "AiBlueprintDraft":
        # sudo: a user must not be able to edit their own count.
        return self.sudo().search([("user_id", "=", self.env.uid), ("date", ">", fields.Datetime.now() - WINDOW)])

    @api.model
    def _limit(self) -> int:
        return self.env["ai.settings"]._count("drafts_per_hour", DEFAULT_DRAFTS_PER_HOUR, "COPILOT_DRAFTS_PER_HOUR")

    @api.autovacuum
    def _gc_drafts(self) -> None:
        self.search([("date", "<", fields.Datetime.now() - WINDOW)]).unlink()
