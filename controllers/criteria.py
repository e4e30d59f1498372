import math
from collections.abc import Callable
from typing import Any

from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge

from odoo import http
from odoo.http import Response, request

from ..core.criteria import protocol
from ..core.flow import Json, TurnError
from ..models.criteria.res_config_settings import DEFAULT_ORIGINS
from ..models.criteria.res_users_apikeys import KEY_SCOPE
from .steps import answer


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
            _authenticate()
            turn = protocol.read_request(_read_body(), request.env["ai.criterion"]._limit())
            return request.make_json_response(protocol.success(answer(turn)))
        except TurnError as error:
            return _refuse(error)


def _authenticate() -> None:
    """Odoo's ``auth="bearer"`` takes only keys that open everything, and falls back on the session cookie."""
    scheme, _space, key = request.httprequest.headers.get("Authorization", "").partition(" ")
    key = key.strip()
    is_key = scheme.lower() == "bearer" and key.isalnum() and len(key) < 200
    uid = is_key and request.env["res.users.apikeys"]._check_credentials(scope=KEY_SCOPE, key=key)
    if not uid:
        raise TurnError("forbidden", "Send a valid API key in the header 'Authorization: Bearer <key>'.")
    request.update_env(user=uid, context={})
    request.update_context(**request.env["res.users"].context_get())
    if not request.env["ai.turn.gate"]._may_chat():
        raise TurnError("forbidden", "The owner of this API key may not use SAM.")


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
