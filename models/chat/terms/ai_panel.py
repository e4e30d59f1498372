from typing import Any

from odoo import api, models
from odoo.exceptions import UserError
from odoo.tools import escape_psql

from ....core.flow import Json
from ....core.location.url import to_id


class AiPanel(models.AbstractModel):
    _inherit = "ai.panel"

    @api.model
    def keep_term(self, reply_id: int, for_everyone: bool = False) -> Json:
        """Stores the term that a card shows, with the user's rights. It replaces their term of that name and model."""
        self._check_user()
        reply = self.env["ai.message"].search([("id", "=", to_id(reply_id) or 0)])
        if not (card := reply._part("term")):
            raise UserError(self.env._("This card is no longer there. Ask again."))
        values = {"model_name": False, "domain": False, "measure": False, **card["values"]}
        model_id = values["model_name"] and self.env["ir.model"]._get_id(values["model_name"])
        values |= {"model_id": model_id, "user_id": False if for_everyone else self.env.uid}
        same = [(name, "=", values[name]) for name in ("user_id", "model_name")]
        term = self.env["ai.sam.term"].search([("name", "=ilike", escape_psql(values["name"])), *same], limit=1)
        if term:
            term.description = False  # or else the other languages would keep the old meaning
            term.write(values)
        else:
            term = term.create(values)
        # sudo: users only read messages; this one is their own
        reply.sudo().step = reply.step | {"parts": [card | {"term_id": term.id}]}
        return self.env["ai.exchange"]._term_card(reply)


class AiExchange(models.AbstractModel):
    _inherit = "ai.exchange"

    def _of(self, question: Any) -> Json:
        exchange = super()._of(question)
        if any(part["type"] == "term" for part in exchange["parts"]):
            cards = [self._term_card(reply) for reply in question.reply_ids if reply._part("term")]
            exchange["parts"] = [*(part for part in exchange["parts"] if part["type"] != "term"), *cards]
        if names := (question.reply_ids[-1:].memo or {}).get("terms"):
            exchange["parts"].append({"type": "terms", "names": names})
        return exchange

    def _term_card(self, reply: Any) -> Json:
        card, terms = reply._part("term"), self.env["ai.sam.term"]
        term = terms.search([("id", "=", card.get("term_id", 0))])
        state = {"id": reply.id, "term_id": term.id, "is_shared": bool(term and not term.user_id)}
        return card | state | {"may_share": terms._may_share()}
