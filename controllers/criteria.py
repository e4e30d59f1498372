import math
from collections.abc import Callable
from typing import Any

from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge

from odoo import http
from odoo.http import Response, request

from ..core.criteria import protocol
from ..core.flow import Json, TurnError
from ..models.chat.events import answer
from ..models.criteria.res_config_settings import DEFAULT_ORIGINS
from ..models.keys.res_users_apikeys import KEY_SCOPE
from .bearer import authenticate


class CriteriaDispatcher(http.Dispatcher):
    """Leaves the body unread and answers every failure in the envelope. Odoo's own dispatchers do neither."""

    routing_type = "sam_criteria"

    def __init__(self, request: Any) -> None:
        super().__init__(request)
        self.cors: Json = {}

    @classmethod
    def is_compatible_with(cls, request: Any) -> bool:
        return True

    def dispatch(self, endpoint: Callable[..., Response], args: Json) -> Response:
        self.cors = _cors_headers()
        self.request.params = args
        response = self.request.registry["ir.http"]._dispatch(endpoint)
        response.headers.update(self.cors)
        return response

    def handle_error(self, exc: Exception) -> Any:
        response: Any = _refuse(TurnError("internal", "Unexpected server error. The server's log has the cause."))
        response.headers.update(self.cors)
        return response


class CriteriaController(http.Controller):
    @http.route(
        "/webhook/clarioo-criteria-chat",
        type="sam_criteria",
        auth="none",
        readonly=False,
        save_session=False,
        # Werkzeug cuts a chunked body off silently at the limit, so one more byte is read to tell.
        max_content_length=protocol.BODY_LIMIT + 1,
    )
    def criteria_chat(self) -> Response:
        if request.httprequest.method == "OPTIONS":
            return Response(status=204)
        if request.httprequest.method != "POST":
            body = protocol.failure(TurnError("invalid_input", "the method must be POST"))
            return request.make_json_response(body, {"Allow": "POST, OPTIONS"}, status=405)
        try:
            authenticate(KEY_SCOPE)
            turn = protocol.read_request(_read_body(), request.env["ai.criterion"]._limit())
            return request.make_json_response(protocol.success(answer(request.env, turn, leased=True)))
        except TurnError as error:
            return _refuse(error)


def _read_body() -> Any:
    try:
        return protocol.decode(request.httprequest.get_data())
    except RequestEntityTooLarge as error:
        raise TurnError("invalid_input", protocol.TOO_LARGE) from error
    except ClientDisconnected as error:
        raise TurnError("invalid_input", "the body was cut off") from error


def _refuse(error: TurnError) -> Response:
    body = protocol.failure(error)
    status = protocol.STATUSES[body["error"]["code"]]
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(math.ceil(error.retry_after or 1))}}
    return request.make_json_response(body, headers.get(status), status=status)


def _cors_headers() -> Json:
    setting = request.env["ai.settings"]._text("criteria_origins")
    allowed = [origin.rstrip("/").lower() for origin in setting.replace(",", " ").split()] or [DEFAULT_ORIGINS]
    origin = request.httprequest.headers.get("Origin", allowed[0])
    if origin not in allowed and "*" not in allowed:
        return {"Vary": "Origin"}
    return {
        "Access-Control-Allow-Origin": origin,
        "Access-Control-Allow-Methods": "POST, OPTIONS",
        "Access-Control-Allow-Headers": "Content-Type, Authorization",
        "Access-Control-Expose-Headers": "Retry-After",
        "Vary": "Origin",
    }
