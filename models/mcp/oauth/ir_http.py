from typing import Any

from odoo import models
from odoo.http import Response, request

from ....core.mcp import oauth
from ..res_users_apikeys import SCOPES


class IrHttp(models.AbstractModel):
    _inherit = "ir.http"

    @classmethod
    def _serve_fallback(cls, *args: Any, **kwargs: Any) -> Response | None:
        """Older clients ask at the host's plain well-known addresses. A route would take those from other addons."""
        response = super()._serve_fallback(*args, **kwargs)
        path, clients = request.httprequest.path, request.env["ai.oauth.client"]
        if response or path not in (oauth.RESOURCE_METADATA, oauth.SERVER_METADATA) or clients._obstacle():
            return response
        if path == oauth.RESOURCE_METADATA:
            document = oauth.resource_metadata(clients._base_url(), oauth.RESOURCE, SCOPES)
        else:
            document = oauth.server_metadata(clients._base_url(), SCOPES)
        return request.make_json_response(document, {"Cache-Control": "no-store", "Access-Control-Allow-Origin": "*"})
