"""The page on which a user lets an assistant in."""

from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from oauthlib.common import Request, add_params_to_uri
from oauthlib.oauth2 import (
    AccessDeniedError,
    FatalClientError,
    InvalidClientIdError,
    MismatchingRedirectURIError,
    OAuth2Error,
)

from odoo import http
from odoo.exceptions import UserError
from odoo.fields import Command
from odoo.http import Response, request

from ..core.flow import Json
from ..core.mcp import oauth
from ..core.mcp.tools import LOOPBACK
from ..core.text import shorten
from ..models.keys.res_users_apikeys_description import DEFAULT_DAYS
from ..models.mcp.oauth import grants
from ..models.mcp.res_users_apikeys import READ_SCOPE, SCOPE
from .oauth import NO_STORE, read_request

PARAMETERS = (
    *("response_type", "client_id", "redirect_uri", "state"),
    *("scope", "resource", "code_challenge", "code_challenge_method"),
)
PAGE_HEADERS = {
    **NO_STORE,
    # In a frame, another page could trick the user into pressing Allow.
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
}


class ConsentController(http.Controller):
    # _decide checks the CSRF token, since Odoo's own refusal is a bare page that leads nowhere.
    @http.route(oauth.AUTHORIZE, auth="user", methods=["GET", "POST"], csrf=False, readonly=False)
    def authorize(self, **_parameters: str) -> Response:
        """The client's request stays in the address, and is checked again when the form comes back."""
        if obstacle := _obstacle():
            return _refuse(obstacle, HTTPStatus.FORBIDDEN)
        try:
            asked = read_request(request.httprequest.args, PARAMETERS)
            grants.check_authorization(request.env, asked)
            if request.httprequest.method != "POST":
                return _ask(asked, _defaults(asked))
            return _decide(asked)
        except FatalClientError as error:  # the redirect address is not to be trusted
            return _refuse(_explain(error), HTTPStatus.BAD_REQUEST)
        except OAuth2Error as error:
            return _back_to_client(error.in_uri(error.redirect_uri))


def _obstacle() -> str | None:
    if not request.env["ai.toolbox"]._may_use():
        return request.env._("You have no access to SAM. An administrator can grant it.")
    return request.env["ai.oauth.client"]._obstacle()


def _explain(error: FatalClientError) -> str:
    if isinstance(error, InvalidClientIdError):
        return request.env._(
            "SAM does not know the assistant %s. An administrator can add it in Settings > SAM > Known Assistants.",
            shorten(error.client_id, 200),
        )
    if isinstance(error, MismatchingRedirectURIError):
        return request.env._(
            "The address %s is not one of this assistant's. An administrator can check them in "
            "Settings > SAM > Known Assistants.",
            shorten(error.redirect_uri, 200),
        )
    return request.env._("The assistant's request is faulty: %s", error.description)


def _decide(asked: Request) -> Response:
    form = request.httprequest.form
    if not request.validate_csrf(form.get("csrf_token")):  # as after logging in again in another tab
        return _ask(asked, _defaults(asked), request.env._("This page was out of date. Please choose again."))
    if form.get("decision") != "allow":
        raise AccessDeniedError("The user did not allow it.", request=asked)
    chosen = {
        "scope": form.get("access"),
        "days": form.get("days", type=int),
        "company_ids": form.getlist("company", type=int),
    }
    try:
        _check_choices(asked, chosen)
    except UserError as error:
        return _ask(asked, chosen, str(error))
    consent = {**chosen, "company_ids": [Command.set(chosen["company_ids"])]}
    return _back_to_client(grants.authorize(request.env, asked, consent))


def _check_choices(asked: Request, chosen: Json) -> None:
    if not chosen["company_ids"] or not set(chosen["company_ids"]) <= set(request.env.user._get_company_ids()):
        raise UserError(request.env._("Tick at least one of your companies."))
    if not set(oauth.companies_in(asked.resource or "")) <= set(chosen["company_ids"]):
        message = request.env._(
            "The assistant was given the address %s. Tick all the companies that it names, or give the assistant "
            "that address without the question mark and what follows it.",
            shorten(asked.resource, 200),
        )
        raise UserError(message)
    if chosen["scope"] not in _scopes(asked):
        raise UserError(request.env._("Choose what the assistant may do."))
    if chosen["days"] not in _durations():
        raise UserError(request.env._("Choose how long the connection lasts."))


def _scopes(asked: Request) -> tuple[str, ...]:
    """A client that asks only to read is given no more."""
    if READ_SCOPE in asked.scopes and SCOPE not in asked.scopes:
        return (READ_SCOPE,)
    return (READ_SCOPE, SCOPE)


def _durations() -> dict[int, str]:
    """In days, those that Odoo allows this user for a key. Its own labels for them are not translated."""
    env = request.env
    labels = {
        1: env._("One day"),
        7: env._("One week"),
        30: env._("One month"),
        90: env._("Three months"),
        180: env._("Six months"),
        365: env._("One year"),
        0: env._("Until I revoke it"),
    }
    allowed = {int(days) for days, _label in env["res.users.apikeys.description"]._selection_duration()}
    return {days: label for days, label in labels.items() if days in allowed}


def _defaults(asked: Request) -> Json:
    days = max((days for days in _durations() if days <= DEFAULT_DAYS), default=None)
    company_ids = oauth.companies_in(asked.resource or "") or request.env.user.company_id.ids
    return {"scope": READ_SCOPE, "days": days, "company_ids": company_ids}


def _ask(asked: Request, chosen: Json, problem: str | None = None) -> Response:
    env, user = request.env, request.env.user
    name, target = asked.client.name, urlsplit(asked.redirect_uri)
    if target.hostname in LOOPBACK or target.scheme != "https":
        destination = env._(
            "Access goes to a program on this device, at %(address)s. "
            "Allow it only if you have just started this in %(assistant)s.",
            address=asked.redirect_uri,
            assistant=name,
        )
    else:
        destination = env._(
            "Access goes to %(host)s. Allow it only if you have just started this in %(assistant)s.",
            host=target.hostname,
            assistant=name,
        )
    return _page(
        "ai_sam_base.oauth_consent",
        HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK,
        title=env._("Connect %s to Odoo?", name),
        destination=destination,
        problem=problem,
        chosen=chosen,
        scopes=_scopes(asked),
        may_propose=env["ai.proposal"]._may_propose(),
        companies=user.env["res.company"].browse(user._get_company_ids()),
        durations=_durations(),
    )


def _refuse(problem: str, status: HTTPStatus) -> Response:
    return _page("ai_sam_base.oauth_page", status, title=request.env._("The assistant cannot connect"), problem=problem)


def _page(template: str, status: HTTPStatus, **values: Any) -> Response:
    user = request.env.user
    values["account"] = request.env._("You are logged in as %(name)s (%(login)s).", name=user.name, login=user.login)
    values["here"] = request.httprequest.full_path
    return request.render(template, values, status=status.value, headers=PAGE_HEADERS)


def _back_to_client(address: str) -> Response:
    """With the issuer (RFC 9207), by which a client tells this server's answers from another's."""
    issuer = request.env["ai.oauth.client"]._base_url() + oauth.ISSUER
    response = request.redirect(add_params_to_uri(address, [("iss", issuer)]), local=False)
    response.headers.update(NO_STORE)
    return response
