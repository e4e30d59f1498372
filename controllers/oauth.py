"""The OAuth routes that an assistant calls. The one that its user sees is in consent.py."""

from http import HTTPStatus
from typing import Any

from oauthlib.common import Request
from oauthlib.oauth2 import AccessDeniedError, InvalidRequestError, InvalidRequestFatalError, OAuth2Error, ServerError
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException

from odoo import http
from odoo.http import Response, request

from ..core.flow import Json
from ..core.mcp import oauth
from ..models.mcp.oauth import grants
from ..models.mcp.res_users_apikeys import SCOPES
from .raw import UNEXPECTED, RawDispatcher

NO_STORE = {"Cache-Control": "no-store"}
MAX_BODY_BYTES = 65_536
MAX_PARAMETER_LENGTH = 4096
# Not "scope": a token has the scope that its user chose, and the answer names it.
TOKEN_PARAMETERS = ("grant_type", "client_id", "code", "code_verifier", "redirect_uri", "refresh_token", "resource")
RESOURCE_METADATA = oauth.RESOURCE_METADATA + oauth.RESOURCE
# Any page may call these routes, and needs no CSRF token: they do nothing on the strength of a cookie.
ROUTING = {"type": "sam_oauth", "auth": "public", "cors": "*", "save_session": False}


class OauthDispatcher(RawDispatcher):
    routing_type = "sam_oauth"

    def handle_error(self, exc: Exception) -> Any:
        if isinstance(exc, HTTPException):  # such as a body that is too large
            return _refuse(InvalidRequestError(exc.description, status_code=exc.code))
        return _refuse(ServerError(UNEXPECTED, status_code=HTTPStatus.INTERNAL_SERVER_ERROR))


class OauthController(http.Controller):
    @http.route([RESOURCE_METADATA, f"{RESOURCE_METADATA}/"], methods=["GET"], **ROUTING)
    def resource_metadata(self) -> Response:
        sent = request.httprequest
        path = oauth.as_typed(sent.path.removeprefix(oauth.RESOURCE_METADATA), sent.query_string)
        return _publish(oauth.resource_metadata(request.env["ai.oauth.client"]._base_url(), path, SCOPES))

    @http.route(oauth.SERVER_METADATA + oauth.ISSUER, methods=["GET"], **ROUTING)
    def server_metadata(self) -> Response:
        return _publish(oauth.server_metadata(request.env["ai.oauth.client"]._base_url(), SCOPES))

    @http.route(oauth.TOKEN, readonly=False, max_content_length=MAX_BODY_BYTES, **ROUTING)
    def token(self) -> Response:
        sent = request.httprequest
        try:
            if obstacle := request.env["ai.oauth.client"]._obstacle():
                raise AccessDeniedError(obstacle, status_code=HTTPStatus.FORBIDDEN)
            if sent.method != "POST" or sent.args or not sent.form:
                raise InvalidRequestError("POST the parameters form-encoded in the body, and none in the address.")
            headers, body, status = grants.exchange(request.env, read_request(sent.form, TOKEN_PARAMETERS))
        except OAuth2Error as error:
            return _refuse(error)
        return Response(body, status=status, headers=headers)


def read_request(sent: MultiDict, names: tuple[str, ...]) -> Request:
    """Only these names, since oauthlib makes any parameter an attribute, even ``client`` or ``scopes``."""
    parameters = {}
    for name in names:
        values = [value for value in sent.getlist(name) if value]  # an empty one counts as left out
        if len(values) > 1 or any(len(value) > MAX_PARAMETER_LENGTH or not value.isprintable() for value in values):
            raise InvalidRequestFatalError(f"Send {name} once, in at most {MAX_PARAMETER_LENGTH} printable characters.")
        parameters[name] = values[0] if values else None
    return Request("", body=parameters)


def _refuse(error: OAuth2Error) -> Response:
    return request.make_json_response(dict(error.twotuples), NO_STORE, status=error.status_code)


def _publish(document: Json) -> Response:
    if obstacle := request.env["ai.oauth.client"]._obstacle():
        return request.make_json_response({"error": obstacle}, NO_STORE, status=HTTPStatus.NOT_FOUND)
    return request.make_json_response(document, NO_STORE)
