from typing import Any

from psycopg2.errors import UniqueViolation

from odoo import api, fields, models
from odoo.exceptions import ConcurrencyError, UserError
from odoo.fields import Domain
from odoo.tools import format_list

from ....core.flow import Json
from ....core.location.url import to_id
from . import pinning
from .alerts import Alert
from .today import Today

PINS_A_PAGE = 12


class AiPanel(models.AbstractModel):
    _inherit = "ai.panel"

    @api.model
    @api.readonly
    def today(self) -> Json:
        self._check_user()
        today = Today(self.env)
        return {"lines": today.lines(), "has_hidden": bool(today.hidden)}

    @api.model
    def hide_in_today(self, question_id: int) -> None:
        self._check_user()
        question = self.env["ai.sam.question"].search([("id", "=", to_id(question_id) or 0)])
        if question.user_id == self.env.user:
            question.is_in_today = False
        else:
            question._hide(True)

    @api.model
    def restore_today(self) -> None:
        self._check_user()
        Today(self.env).hidden._hide(False)

    @api.model
    def pin(self, reply_id: int) -> Json:
        """Keeps the query of a reply. Another tab may have been first."""
        reply = self._own_reply(reply_id)
        if not pinning.can_pin(reply):
            raise UserError(self.env._("This answer is no longer there."))
        question = reply.saved_question_ids or self._save(pinning.values_of(reply))
        return _state(reply, question)

    @api.model
    def keep_schedule(self, reply_id: int) -> Json:
        """Stores the schedule that a card shows."""
        reply = self._own_reply(reply_id)
        if not (card := reply._part("schedule")):
            raise UserError(self.env._("This card is no longer there. Ask again."))
        if not (question := reply.saved_question_ids):
            question = self._save({**card["values"], "reply_id": reply.id})
            if question.notify == "new_rows":
                # sudo: the field is closed to users; the keys come from the user's own query
                question.sudo().seen_keys = Alert(question._query()).news([]).keys
        return _state(reply, question)

    @api.model
    @api.readonly
    def pin_of(self, reply_id: int) -> Json:
        reply = self._own_reply(reply_id)
        return _state(reply, reply.saved_question_ids)

    @api.model
    @api.readonly
    def list_pins(self, search: str = "", limit: int = PINS_A_PAGE) -> Json:
        """The user's own, and those shared with them."""
        self._check_user()
        uid, limit = self.env.uid, to_id(limit) or PINS_A_PAGE
        shared = Domain("shared_user_ids", "in", [uid])
        domain = (Domain("user_id", "=", uid) | shared) & Domain("name", "ilike", search)
        found = self.env["ai.sam.question"].search(domain, limit=limit + 1)
        return {"pins": [self._pin_card(question) for question in found[:limit]], "has_more": len(found) > limit}

    @api.model
    def unpin(self, question_id: int) -> None:
        """A colleague's stays theirs. Another tab may have been first."""
        self._check_user()
        question = self.env["ai.sam.question"].search([("id", "=", to_id(question_id) or 0)])
        if question.user_id == self.env.user:
            question.unlink()
        else:
            question._leave()

    def _save(self, values: Json) -> Any:
        try:
            return self.env["ai.sam.question"].create(values)
        except UniqueViolation as error:
            # Odoo then repeats the request, which finds the pin of the one that was first.
            raise ConcurrencyError("This answer was pinned meanwhile") from error

    def _pin_card(self, question: Any) -> Json:
        # A page that is open works it out anew when this changes.
        version = f"{question.write_date} {fields.Date.context_today(self)}"
        card = {"id": question.id, "name": question.name, "version": version}
        if question.user_id != self.env.user:
            notes = [self.env._("Shared by %s.", question.user_id.name), question.dates_note]
            return card | {"is_own": False, "notes": list(filter(None, notes))}
        return card | {"is_own": True, "notes": _notes(question), "problem": question.problem or None}

    def _own_reply(self, reply_id: int) -> Any:
        self._check_user()
        return self.env["ai.message"].search([("id", "=", to_id(reply_id) or 0)])


class AiMessage(models.Model):
    _inherit = "ai.message"

    saved_question_ids = fields.One2many("ai.sam.question", "reply_id")


class AiExchange(models.AbstractModel):
    _inherit = "ai.exchange"

    def _of(self, question: Any) -> Json:
        """``pins`` are by the place of the part under which each is offered."""
        exchange = super()._of(question)
        parts, replies = exchange["parts"], question.reply_ids.filtered("step")
        cards = {reply: card for reply in replies if (card := reply._part("schedule"))}
        for reply, card in reversed(cards.items()):
            if card in parts:  # it goes first, or a long table would push its button out of sight
                parts.remove(card)
                parts.insert(0, card | _state(reply, reply.saved_question_ids))
        exchange["pins"] = {}
        if cards:  # each pins its own query
            return exchange
        queries = [reply for reply in replies if pinning.can_pin(reply)]
        for reply in queries:
            is_lookup = not reply.step["parts"] and reply != queries[-1]
            if not is_lookup and (place := _place_of(reply.step, parts)) is not None:
                exchange["pins"][str(place)] = _state(reply, reply.saved_question_ids)
        return exchange


def _place_of(step: Json, parts: list[Json]) -> int | None:
    """Of a step's last part. Others may have added keys to it."""
    shown = [*step["parts"], *filter(None, [step["source"]])]
    return next((place for place, part in enumerate(parts) if shown and shown[-1].items() <= part.items()), None)


def _state(reply: Any, question: Any) -> Json:
    return {"id": reply.id, "question_id": question.id, "notes": _notes(question) if question else []}


def _notes(question: Any) -> list[str]:
    notes = [question.dates_note, question.next_run and question.schedule_note]
    if names := question.shared_user_ids.mapped("name"):
        notes.append(question.env._("Shared with %s.", format_list(question.env, names)))
    return list(filter(None, notes))
