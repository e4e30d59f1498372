"""oauthlib's two grants, on SAM's records. They work on its ``Request``, and raise its errors."""

import logging
import re
from typing import Any

from oauthlib.common import Request
from oauthlib.oauth2 import AuthorizationCodeGrant, BearerToken, RefreshTokenGrant, RequestValidator
from oauthlib.oauth2.rfc6749 import errors

from odoo.api import Environment

from ....core.flow import Json
from ....core.mcp import oauth, tokens
from .ai_oauth_token import LIFETIMES

S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")

# oauthlib logs codes and tokens at DEBUG, and Werkzeug any that a faulty client puts into an address.
for _name in (AuthorizationCodeGrant.__module__, RefreshTokenGrant.__module__, "werkzeug"):
    logging.getLogger(_name).addFilter(tokens.redact)


class InvalidTargetError(errors.OAuth2Error):
    error = "invalid_target"  # RFC 8707


def check_authorization(env: Environment, request: Request) -> None:
    """Gives the request its ``client``."""
    CodeGrant(Validator(env)).validate_authorization_request(request)


def authorize(env: Environment, request: Request, consent: Json) -> str:
    """The client's address, with a new code. ``consent`` has the values of the connection that the user chose."""
    request.consent = consent
    headers, _body, _status = CodeGrant(Validator(env)).create_authorization_response(request, None)
    return headers["Location"]


def exchange(env: Environment, request: Request) -> tuple[dict[str, str], str, int]:
    """The token route's headers, body and status."""
    validator = Validator(env)
    bearer = BearerToken(validator, tokens.new_secret, int(LIFETIMES["access"].total_seconds()))
    if request.grant_type == "refresh_token":
        return RefreshTokenGrant(validator, post_token=[validator.spend]).create_token_response(request, bearer)
    return CodeGrant(validator).create_token_response(request, bearer)


class CodeGrant(AuthorizationCodeGrant):
    def __init__(self, validator: "Validator") -> None:
        super().__init__(validator, pre_auth=[validator.check_request], post_token=[validator.spend])

    def create_authorization_code(self, request: Request) -> Json:
        grant = {"code": tokens.new_secret()}
        if request.state:
            grant["state"] = request.state
        return grant


class Validator(RequestValidator):
    """For one request."""

    def __init__(self, env: Environment) -> None:
        self.env = env
        self.resource = env["ai.oauth.client"]._base_url() + oauth.RESOURCE
        self.presented = env["ai.oauth.token"]

    # Clients are public: they have no secret, and PKCE stands in for one.

    def client_authentication_required(self, request: Request) -> bool:
        return False

    def is_pkce_required(self, client_id: str, request: Request) -> bool:
        return True

    def validate_client_id(self, client_id: str | None, request: Request) -> bool:
        request.client = self.env["ai.oauth.client"]._find(client_id or "")
        return bool(request.client)

    def authenticate_client_id(self, client_id: str | None, request: Request) -> bool:
        return self.validate_client_id(client_id, request)

    # Asking for consent

    def get_default_redirect_uri(self, client_id: str, request: Request) -> str | None:
        """OAuth 2.1 lets a client leave it out with a code, and before that if it has only one."""
        if self.presented:
            return self.presented.connection_id.redirect_uri
        known = request.client.redirect_uris.split()
        return known[0] if len(known) == 1 else None

    def validate_redirect_uri(self, client_id: str, redirect_uri: str, request: Request) -> bool:
        return oauth.is_known_redirect(redirect_uri, request.client.redirect_uris.split())

    def check_request(self, request: Request) -> Json:
        # Left to itself, oauthlib takes the method "plain", and defaults to it.
        if request.code_challenge_method != "S256" or not S256_CHALLENGE.fullmatch(request.code_challenge or ""):
            raise errors.InvalidRequestError("Send a code_challenge with the method S256.", request=request)
        _check_resource(request, self.resource)
        return {}

    def validate_response_type(self, client_id: str, response_type: str, client: Any, request: Request) -> bool:
        return response_type == "code"

    def get_default_scopes(self, client_id: str, request: Request) -> list[str]:
        return []

    def validate_scopes(self, client_id: str, scopes: list[str], client: Any, request: Request) -> bool:
        """Clients add scopes of their own, such as offline_access. The user chooses, and the token says what."""
        return True

    def save_authorization_code(self, client_id: str, code: Json, request: Request) -> None:
        values = {
            **request.consent,
            "user_id": self.env.uid,
            "client_id": request.client.id,
            "resource": self.resource,
            "redirect_uri": request.redirect_uri,
            "code_challenge": request.code_challenge,
        }
        # sudo: no user has access to connections, so that none can be forged
        connection = self.env["ai.oauth.connection"].sudo().create(values)
        self.env["ai.oauth.token"]._store(connection, "code", code["code"])

    # Giving tokens

    def validate_grant_type(self, client_id: str, grant_type: str, client: Any, request: Request) -> bool:
        return grant_type in ("authorization_code", "refresh_token")

    def validate_code(self, client_id: str, code: str, client: Any, request: Request) -> bool:
        return self._accept("code", code, request)

    def validate_refresh_token(self, refresh_token: str, client: Any, request: Request) -> bool:
        return self._accept("refresh", refresh_token, request)

    def _accept(self, kind: str, secret: str, request: Request) -> bool:
        self.presented = self.env["ai.oauth.token"]._find(kind, secret)
        if not self.presented or self.presented.connection_id.client_id != request.client:
            description = "It is unknown, has expired or was revoked. Sign in again."
            raise errors.InvalidGrantError(description, request=request)
        _check_resource(request, self.presented.connection_id.resource)
        request.scopes = [self.presented.connection_id.scope]
        return True

    def get_code_challenge(self, code: str, request: Request) -> str:
        return self.presented.connection_id.code_challenge

    def get_code_challenge_method(self, code: str, request: Request) -> str:
        return "S256"

    def confirm_redirect_uri(self, client_id: str, code: str, redirect_uri: str, client: Any, request: Request) -> bool:
        if redirect_uri != self.presented.connection_id.redirect_uri:  # oauthlib would call it invalid_request
            raise errors.InvalidGrantError("The code was given for another redirect_uri.", request=request)
        return True

    def get_original_scopes(self, refresh_token: str, request: Request) -> list[str]:
        return [self.presented.connection_id.scope]

    def spend(self, request: Request) -> None:
        """Last of all checks, so that an old code without its verifier cannot end a connection."""
        if not self.presented._spend():
            description = "It was used before, so its connection has been revoked. Sign in again."
            raise errors.InvalidGrantError(description, request=request)

    def invalidate_authorization_code(self, client_id: str, code: str, request: Request) -> None:
        """``spend`` has done so, before any token was made."""

    def save_bearer_token(self, token: Json, request: Request) -> None:
        for kind in ("access", "refresh"):
            self.env["ai.oauth.token"]._store(self.presented.connection_id, kind, token[f"{kind}_token"])


def _check_resource(request: Request, resource: str) -> None:
    if request.resource and not oauth.is_same_resource(request.resource, resource):
        raise InvalidTargetError(f"The only resource here is {resource}.", request=request)
