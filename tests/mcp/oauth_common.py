import base64
import hashlib
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit

from lxml import html

from .common import ROUTE, McpCase

AUTHORIZE, TOKEN = "/sam/oauth/authorize", "/sam/oauth/token"
CLAUDE, CALLBACK = "https://claude.ai/oauth/mcp-oauth-client-metadata", "https://claude.ai/api/mcp/auth_callback"
CLAUDE_CODE = "https://claude.ai/oauth/claude-code-client-metadata"
VERIFIER = secrets.token_urlsafe(48)
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
ASKING = {
    "response_type": "code",
    "client_id": CLAUDE,
    "redirect_uri": CALLBACK,
    "state": "a b&c",
    "code_challenge": CHALLENGE,
    "code_challenge_method": "S256",
}
REDEEMING = {
    "grant_type": "authorization_code",
    "client_id": CLAUDE,
    "redirect_uri": CALLBACK,
    "code_verifier": VERIFIER,
}
REFRESHING = {"grant_type": "refresh_token", "client_id": CLAUDE}


def query_of(address):
    return dict(parse_qsl(urlsplit(address).query))


def filled_in(page, **choices):
    """The consent form as a browser would send it, after Allow."""
    [form] = html.fromstring(page.content).forms
    return {**dict(form.form_values()), "decision": "allow", **choices}


class OauthCase(McpCase):
    """It follows no redirect, so nothing goes to a client's address. A parameter of None is left out."""

    def setUp(self):
        super().setUp()
        self.set_base_url(self.base_url())
        self.resource = self.base_url() + ROUTE
        self.user.api_key_ids._remove()
        self.authenticate("sam_user", "sam_user")

    def set_base_url(self, url):
        self.env["ir.config_parameter"].set_param("web.base.url", url)

    def address(self, **parameters):
        parameters = {**ASKING, "resource": self.resource, **parameters}
        return f"{AUTHORIZE}?{urlencode({k: v for k, v in parameters.items() if v is not None}, doseq=True)}"

    def ask(self, **parameters):
        return self.url_open(self.address(**parameters), allow_redirects=False, timeout=60)

    def decide(self, page=None, **choices):
        page = page or self.ask()
        return self.url_open(page.url, data=filled_in(page, **choices), allow_redirects=False, timeout=60)

    def code(self, **choices):
        return query_of(self.decide(**choices).headers["Location"])["code"]

    def redeem(self, code, **parameters):
        return self.url_open(TOKEN, data={**REDEEMING, "code": code, "resource": self.resource, **parameters})

    def refresh(self, tokens, **parameters):
        return self.url_open(TOKEN, data={**REFRESHING, "refresh_token": tokens["refresh_token"], **parameters})

    def use(self, response):
        self.assertEqual(response.status_code, 200, response.text)
        self.key = response.json()["access_token"]
        return response.json()

    def connect(self, **choices):
        return self.use(self.redeem(self.code(**choices)))

    def status(self):
        return self.send("prompts/list").status_code

    def rows(self, model, *domain):
        self.env.invalidate_all()
        return self.env[model].search(list(domain))

    def assertOauthError(self, response, error, status=400):
        self.assertEqual((response.status_code, response.json()["error"]), (status, error), response.text)

    def assertEnded(self, tokens):
        self.key = tokens["access_token"]
        self.assertEqual(self.status(), 401)
        self.assertOauthError(self.refresh(tokens), "invalid_grant")
