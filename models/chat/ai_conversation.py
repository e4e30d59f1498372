from datetime import timedelta
from typing import Any, Literal

from odoo import api, fields, models

from ...core.flow import Json, Request, TurnError
from ...core.location.place import place_of
from ...core.location.screen import Screen
from ...core.location.url import to_id
from ...core.text import shorten

MAX_NAME_LENGTH = 80
GC_BATCH_SIZE = 1000


class AiConversation(models.Model):
    """Private to its user, administrators included."""

    _name = "ai.conversation"
    _inherit = ["ai.owned.part.mixin"]
    _description = "SAM Conversation"
    _order = "last_date desc, id desc"

    name = fields.Char(required=True)
    user_id = fields.Many2one(
        "res.users", required=True, ondelete="cascade", index=True, default=lambda self: self.env.uid
    )
    last_date = fields.Datetime(required=True, default=lambda self: self.env.cr.now())
    res_model = fields.Char(help="Set where a flow keeps its history for one record.")
    res_id = fields.Integer()
    message_ids = fields.One2many("ai.message", "conversation_id")

    def unlink(self) -> Literal[True]:
        # PostgreSQL clears a turn's two links one by one, and may check the second while its message is already gone.
        # sudo: usage outlives its conversation, and is closed to users
        turns = self.env["ai.turn"].sudo().search([("conversation_id", "in", self.ids)])
        turns.write({"conversation_id": False, "question_id": False})
        return super().unlink()

    def _mine(self, domain: list, limit: int = 1, offset: int = 0) -> Any:
        return self.search_fetch([("user_id", "=", self.env.uid), *domain], offset=offset, limit=limit)

    def _with_id(self, conversation_id: Any) -> Any:
        """The user's own, or none."""
        return self._mine([("id", "=", id_)]) if (id_ := to_id(conversation_id)) else self.browse()

    def _of_record(self, flow: Any, record_id: int) -> Any:
        return self._mine([("res_model", "=", flow._record_model), ("res_id", "=", record_id)])

    def _for_turn(self, request: Request, flow: Any, record_id: int | None) -> Any:
        """The conversation asked for, unless it belongs to another record than this turn does."""
        asked = self._with_id(request.conversation_id)
        if request.conversation_id and not asked:
            raise TurnError("forbidden", self.env._("This conversation does not exist, or is not yours."))
        place = {"res_model": flow._record_model if record_id else False, "res_id": record_id or 0}
        if asked and (asked.res_model, asked.res_id) == tuple(place.values()):
            return asked
        found = record_id and self._of_record(flow, record_id)
        name = flow.env[flow._record_model].browse(record_id).display_name if record_id else request.message
        return found or self.create({"name": shorten(" ".join(name.split()), MAX_NAME_LENGTH), **place})

    def _ask(self, text: str, screen: Screen) -> Any:
        values = {"conversation_id": self.id, "role": "user", "content": text, "location": self._place(screen)}
        # sudo: users only read messages, so that nobody can forge what the model is shown
        return self.env["ai.message"].sudo().create(values)

    def _place(self, screen: Screen) -> Json:
        return place_of(screen, self.env["ai.location.resolver"]._name_of(screen))

    def _questions(self, limit: int, before: int | None = None) -> Any:
        """The newest first."""
        domain = [("conversation_id", "=", self.id), ("role", "=", "user"), *([("id", "<", before)] if before else [])]
        return self.env["ai.message"].search_fetch(domain, order="id desc", limit=limit)

    def _count_questions(self) -> int:
        return self.env["ai.message"].search_count([("conversation_id", "=", self.id), ("role", "=", "user")])

    @api.autovacuum
    def _gc_conversations(self) -> tuple[int, int]:
        if not (days := self.env["ai.settings"]._number("retention_days")):
            return 0, 0
        limit = fields.Datetime.now() - timedelta(days=days)
        old = self.search([("last_date", "<", limit)], limit=GC_BATCH_SIZE)
        old.unlink()
        self.env["ai.change"].search([("question_id", "=", False), ("create_date", "<", limit)]).unlink()
        return len(old), len(old) == GC_BATCH_SIZE
