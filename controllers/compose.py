from odoo import http

from ..core.flow import Json, Request
from ..core.text import storable
from ..models.chat.events import answer
from ..models.tools.errors import for_user


class ComposeController(http.Controller):
    @http.route("/sam/compose", type="jsonrpc", auth="user")
    def compose(self, context_data: Json, draft: str = "", is_note: bool = False) -> Json:
        draft = storable(draft).strip()
        request = Request(draft or "-", context_data, flow="compose", payload={"draft": draft, "is_note": is_note})
        with for_user(http.request.env):
            done = answer(http.request.env, request, leased=True)
        return {"text": done["message"], "unverified": done["unverified"]}
