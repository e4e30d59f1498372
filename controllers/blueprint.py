from typing import Any

from odoo import http
from odoo.http import Response, content_disposition, request

from ..core.flow import Json
from ..models.blueprint.ai_blueprint import DRAFT_KEYS, GROUP
from ..models.chat.events import answer
from ..models.tools.errors import for_user

MEDIA_TYPES = {"md": "text/markdown", "json": "application/json"}


class BlueprintController(http.Controller):
    @http.route("/sam/blueprint/<int:blueprint_id>/draft", type="jsonrpc", auth="user")
    def draft(self, blueprint_id: int, message: Any = None) -> Json:
        turn = _blueprint(blueprint_id)._request(message)
        with for_user(request.env):
            done = answer(request.env, turn, leased=True)
        return {key: done[key] for key in DRAFT_KEYS}

    @http.route(
        "/sam/blueprint/<int:blueprint_id>/export/<any(md,json):extension>", type="http", auth="user", readonly=True
    )
    def export(self, blueprint_id: int, extension: str) -> Response:
        blueprint = _blueprint(blueprint_id)
        headers = {
            "Content-Type": f"{MEDIA_TYPES[extension]}; charset=utf-8",
            "Content-Disposition": content_disposition(f"{blueprint.name}.{extension}"),
        }
        return request.make_response(blueprint._export(extension), headers)


def _blueprint(blueprint_id: int) -> Any:
    if not request.env.user.has_group(GROUP):
        raise request.not_found()
    return request.env["ai.blueprint"].browse(blueprint_id)
