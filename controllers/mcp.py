from functools import partial
from http import HTTPStatus
from typing import Any

from odoo import http
from odoo.http import Response, request

from ..core.flow import TurnError
from ..core.mcp import oauth, protocol
from ..core.mcp.protocol import INTERNAL_ERROR, INVALID_REQUEST, Reply, RpcError
from ..core.mcp.tools import LOOPBACK, host_of
from ..core.text import shorten, to_json
from ..models.mcp.res_users_apikeys import COMPANIES_KEY, SCOPE
from .bearer import NotASamUserError, authenticate_mcp
from .raw import UNEXPECTED, RawDispatcher, read_body


class McpDispatcher(RawDispatcher):
    routing_type = "sam_mcp"

    def handle_error(self, exc: Exception) -> Any:
        return _respond(RpcError(INTERNAL_ERROR, UNEXPECTED, HTTPStatus.INTERNAL_SERVER_ERROR).as_reply())


class McpController(http.Controller):
    @http.route(["/sam/mcp", "/sam/mcp/"], type="sam_mcp", auth="none", readonly=False, save_session=False)
    def mcp(self) -> Response:
        try:
            _check_request()
            _authenticate()
            request.update_context(allowed_company_ids=_company_ids())
            body = read_body(protocol.MAX_BODY_BYTES, partial(RpcError, INVALID_REQUEST))
        except RpcError as error:
            return _respond(error.as_reply())
        response = _respond(protocol.answer(request.env["ai.mcp"], body, request.httprequest.headers))
        if response.status_code == HTTPStatus.FORBIDDEN:
            response.headers["WWW-Authenticate"] = _challenge(error="insufficient_scope", scope=SCOPE)
        return response


def _check_request() -> None:
    if request.httprequest.method != "POST":
        message = "This is SAM's MCP server. Give its address to an MCP client, which sends POST requests."
        raise RpcError(INVALID_REQUEST, message, HTTPStatus.METHOD_NOT_ALLOWED)
    origin = request.httprequest.headers.get("Origin")
    # Not the Host header, which a page that has rebound its own name controls too.
    if origin and host_of(origin) not in {*LOOPBACK, host_of(request.env["ai.mcp"].get_base_url()) or ""}:
        raise RpcError(INVALID_REQUEST, "Pages of other sites may not call this server.", HTTPStatus.FORBIDDEN)
    if not request.env["ai.settings"]._serves_mcp():
        message = "SAM's MCP server is off. An administrator can turn it on in Settings > SAM."
        raise RpcError(INVALID_REQUEST, message, HTTPStatus.FORBIDDEN)


def _authenticate() -> None:
    try:
        authenticate_mcp()
    except NotASamUserError as error:
        raise RpcError(INVALID_REQUEST, f"{error} An administrator can grant it.", HTTPStatus.FORBIDDEN) from None
    except TurnError as error:
        message = f"{error} Only a sign-in or a key from SAM > Connect an Assistant opens this route, until it ends."
        raise RpcError(INVALID_REQUEST, message, HTTPStatus.UNAUTHORIZED) from None


def _company_ids() -> list[int]:
    """A client has no company switcher, so the address can say what Odoo's cookie of that name says."""
    named = oauth.companies_in(_address())
    if not named:
        consented = request.env.context.get(COMPANIES_KEY)
        return consented or request.env["ai.sam.user"]._env().context["allowed_company_ids"]
    own = request.env.user._get_company_ids()
    if not set(named) <= set(own):
        cids, choices = shorten(request.httprequest.args["cids"]), "-".join(map(str, own))
        whose = "this connection's" if COMPANIES_KEY in request.env.context else "this user's"
        raise RpcError(INVALID_REQUEST, f"cids={cids} must name {whose} companies, such as {choices}.")
    return named


def _address() -> str:
    return oauth.as_typed(request.httprequest.path, request.httprequest.query_string)


def _respond(reply: Reply) -> Response:
    body = "" if reply.body is None else to_json(reply.body)
    headers = {"Cache-Control": "no-store"}
    if reply.status == HTTPStatus.UNAUTHORIZED and "Authorization" in request.httprequest.headers:
        headers["WWW-Authenticate"] = _challenge(error="invalid_token")
    elif reply.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = _challenge()
    elif reply.status == HTTPStatus.METHOD_NOT_ALLOWED:
        headers["Allow"] = "POST"
    return Response(body, status=reply.status.value, headers=headers, content_type="application/json")


def _challenge(**more: str) -> str:
    """Tells a client where to sign in."""
    clients = request.env["ai.oauth.client"]
    if clients._obstacle():
        return "Bearer"
    metadata = clients._base_url() + oauth.RESOURCE_METADATA + _address()
    parameters = {"resource_metadata": metadata, **more}
    return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in parameters.items())
