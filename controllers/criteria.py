import math
from collections.abc import Callable
from typing import Any

from odoo import http
from odoo.http import Response, request

from ..core.criteria import protocol
from ..core.flow import Json, TurnError
from ..models.chat.events import answer
from ..models.criteria.res_config_settings import DEFAULT_ORIGINS
from ..models.keys.res_users_apikeys import KEY_SCOPE
from .bearer import authenticate
from .raw import UNEXPECTED, RawDispatcher, read_body


class CriteriaDispatcher(RawDispatcher):
    routing_type = "sam_criteria"
    cors: Json | None = None

    def dispatch(self, endpoint: Callable[..., Response], args: Json) -> Response:
        self.cors = _cors_headers()
        return self._with_cors(super().dispatch(endpoint, args))

    def handle_error(self, exc: Exception) -> Any:
        return self._with_cors(_refuse(TurnError("internal", UNEXPECTED)))

    def _with_cors(self, response: Any) -> Response:
        response.headers.update(self.cors or {})
        return response


class CriteriaController(http.Controller):
    @http.route("/webhook/clarioo-criteria-chat", type="sam_criteria", auth="none", readonly=False, save_session=False)
    def criteria_chat(self) -> Response:
        if request.httprequest.method == "OPTIONS":
            return Response(status=204)
        if request.httprequest.method != "POST":
            body = protocol.failure(TurnError("invalid_input", "the method must be POST"))
            return request.make_json_response(body, {"Allow": "POST, OPTIONS"}, status=405)
        try:
            authenticate(KEY_SCOPE)
            request.env["ai.brain"]._check_criteria_are_on()
            raw = read_body(protocol.BODY_LIMIT, lambda cause, _status: TurnError("invalid_input", cause))
            turn = protocol.read_request(protocol.decode(raw), request.env["ai.criterion"]._limit())
            return request.make_json_response(protocol.success(answer(request.env, turn, leased=True)))
        except TurnError as error:
            return _refuse(error)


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
