from odoo import http
from odoo.exceptions import UserError

from ..core.flow import Json, Request, TurnError
from ..core.text import storable
from ..models.chat.events import answer


class ComposeController(http.Controller):
    @http.route("/sam/compose", type="jsonrpc", auth="user")
    def compose(self, context_data: Json, draft: str = "", is_note: bool = False) -> Json:
        draft = storable(draft).strip()
        request = Request(draft or "-", context_data, flow="compose", payload={"draft": draft, "is_note": is_note})
        try:
            done = answer(http.request.env, request, leased=True)
        except TurnError as error:
            raise UserError(str(error)) from None
        return {"text": done["message"], "unverified": done["unverified"]}
