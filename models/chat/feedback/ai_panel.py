import json
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import UserError

from ....core.chat.likeness import ME, queries_in
from ....core.flow import Json, ToolError
from ....core.location.url import to_id
from ....core.names import stems
from ....core.paths import resolve
from ....core.text import shorten, storable
from ...location.records.access import Access
from ...location.records.domains import parse_domain, to_list

MAX_TEXT_LENGTH = 4000


class AiPanel(models.AbstractModel):
    _inherit = "ai.panel"

    @api.model
    def send_feedback(self, question_id: int, comment: str = "") -> None:
        """Copies one exchange for the administrators: no other, no table's rows and no file."""
        self._check_user()
        question = self.env["ai.message"].search([("id", "=", to_id(question_id) or 0), ("role", "=", "user")])
        if not question:
            raise UserError(self.env._("This answer is no longer there."))
        if question.is_reported:
            return
        location = question.location or {}
        values = {
            "name": shorten(" ".join(question.content.split()), MAX_TEXT_LENGTH),
            "answer": self.env["ai.exchange"]._of(question)["text"],
            "comment": shorten(storable(comment), MAX_TEXT_LENGTH),
            "user_id": self.env.uid,
            "place": location.get("label"),
            "location": location,
            "is_for_anywhere": not location.get("model"),
        }
        # sudo: only administrators read feedback, and users only read messages; this one is the user's own
        self.env["ai.sam.feedback"].sudo().create(values | self._last_query(question))
        question.sudo().is_reported = True

    def _last_query(self, question: Any) -> Json:
        if not (last := next(filter(None, (reply._query() for reply in question.reply_ids[::-1])), None)):
            return {}
        for query in queries_in(last["arguments"]):
            if query.get("domain"):
                query["domain"] = self._for_whoever_asks(query, question.content)
        return last | {"arguments": json.dumps(last["arguments"], ensure_ascii=False, indent=2)}

    def _for_whoever_asks(self, query: Json, question: str) -> list:
        """The query for "my orders" has its user's id, and would show a colleague the wrong ones."""
        access, user, domain = Access(self.env), self.env.user, parse_domain(query["domain"])
        if stems(user.name) & stems(question):
            return to_list(domain)

        def generalised(condition: Any) -> Any:
            try:
                field = resolve(access.schema, access.require(query["model"]), condition.field_expr).field
            except ToolError:
                return condition
            if field.relation != "res.users" or condition.value not in (user.id, [user.id], user.name):
                return condition
            value = [ME] if isinstance(condition.value, list) else ME
            return type(condition)(condition.field_expr, condition.operator, value)

        return to_list(domain.map_conditions(generalised))


class AiMessage(models.Model):
    _inherit = "ai.message"

    is_reported = fields.Boolean(help="Its user sent this question and its answer to the administrators.")


class AiExchange(models.AbstractModel):
    _inherit = "ai.exchange"

    def _of(self, question: Any) -> Json:
        return super()._of(question) | {"is_reported": question.is_reported}
