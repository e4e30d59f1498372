import math
from datetime import timedelta

from odoo import fields, models
from odoo.fields import Domain
from odoo.tools import format_time

from ...core.flow import TurnError

DEFAULT_DRAFTS_PER_HOUR = 5


class AiTurn(models.Model):
    _inherit = "ai.turn"

    # Not a link, so that deleting the blueprint frees no place.
    drafted_blueprint = fields.Integer(aggregator=None, help="The blueprint that this turn drafted from empty.")

    def _check_drafts(self, blueprint: models.BaseModel) -> None:
        limit = self._draft_limit()
        seconds = self.env["ai.turn.gate"]._seconds_until_below(limit, Domain("drafted_blueprint", ">", 0))
        if not seconds or self._has_counted(blueprint):
            return
        message = self.env._(
            "You have reached the limit of %(limit)s new blueprints an hour. Try again in %(minutes)s minutes, at "
            "%(time)s. You can still refine the blueprints that you have.",
            limit=limit,
            minutes=math.ceil(seconds / 60),
            time=format_time(self.env, fields.Datetime.now() + timedelta(seconds=seconds + 59), time_format="short"),
        )
        raise TurnError("rate_limited", message, seconds)

    def _count_draft(self, blueprint: models.BaseModel, question_id: int) -> None:
        if not self._has_counted(blueprint):
            self._own().search([("question_id", "=", question_id)], limit=1).drafted_blueprint = blueprint.id

    def _has_counted(self, blueprint: models.BaseModel) -> bool:
        return bool(self.env["ai.turn.gate"]._seconds_until_below(1, Domain("drafted_blueprint", "=", blueprint.id)))

    def _draft_limit(self) -> int:
        return self.env["ai.settings"]._count("drafts_per_hour", DEFAULT_DRAFTS_PER_HOUR, "COPILOT_DRAFTS_PER_HOUR")
