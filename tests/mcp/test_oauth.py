import base64
import json
import logging
import time
from datetime import timedelta
from unittest.mock import patch
from urllib.parse import urlsplit

from lxml import html

from odoo import fields
from odoo.exceptions import AccessError, ValidationError
from odoo.fields import Command
from odoo.modules.neutralize import get_neutralization_queries
from odoo.tests import get_db_name, new_test_user, tagged
from odoo.tools import SQL, config, mute_logger

from odoo.addons.auth_totp.models.totp import hotp

from ...hooks import uninstall_hook
from .common import ROUTE, make_key
from .oauth_common import CALLBACK, CHALLENGE, CLAUDE_CODE, REDEEMING, TOKEN, VERIFIER, OauthCase, query_of

RESOURCE_METADATA = "/.well-known/oauth-protected-resource/sam/mcp"
SERVER_METADATA = "/.well-known/oauth-authorization-server/sam/oauth"
PLAIN_METADATA = ("/.well-known/oauth-protected-resource", "/.well-known/oauth-authorization-server")
PAST = "2020-01-01"


@tagged("post_install", "-at_install", "sam_once")
class TestOauthFlow(OauthCase):
    def test_a_client_finds_its_way_from_the_address_as_typed(self):
        base = self.base_url()
        for typed in (ROUTE, *(ROUTE + end for end in ("/", "?cids=1-3", "/?cids=", "?db=x&cids=1%2C3"))):
            challenge = self.send("tools/list", path=typed, Authorization=None).headers["WWW-Authenticate"]
            self.assertEqual(
                challenge, f'Bearer resource_metadata="{base}/.well-known/oauth-protected-resource{typed}"'
            )
            found = self.url_open(challenge.split('"')[1], allow_redirects=False).json()
            self.assertEqual((found["resource"], found["authorization_servers"]), (base + typed, [f"{base}/sam/oauth"]))
            self.assertEqual(self.ask(resource=base + typed).status_code, 200)
        server = self.url_open(SERVER_METADATA).json()
        self.assertEqual((server["issuer"], server["token_endpoint"]), (f"{base}/sam/oauth", base + TOKEN))
        self.assertEqual(server["code_challenge_methods_supported"], ["S256"])

    def test_the_plain_well_known_addresses_answer_unless_they_are_taken(self):
        for plain, own in zip(PLAIN_METADATA, (RESOURCE_METADATA, SERVER_METADATA), strict=True):
            found, expected = self.url_open(plain), self.url_open(own)
            self.assertEqual(found.json(), expected.json())
            self.assertEqual({one.headers["Access-Control-Allow-Origin"] for one in (found, expected)}, {"*"})
            self.env["ir.attachment"].create({"name": "Theirs", "url": plain, "raw": b"theirs", "public": True})
            self.assertEqual(self.url_open(plain).text, "theirs")

    def test_consent_starts_at_the_companies_of_the_address_and_needs_them(self):
        branch = self.env["res.company"].create({"name": "Branch"})
        self.user.company_ids |= branch
        typed = f"{ROUTE}?cids={branch.id}"
        page = self.ask(resource=self.base_url() + typed)
        self.assertIn("Tick all the companies", self.decide(page, company=self.user.company_id.id).text)
        self.connect(page=page)
        self.assertIn("Branch", self.send("server/discover", path=typed).json()["result"]["instructions"])

    def test_login_with_two_factors_leads_back_to_consent(self):
        secret = b"twenty bytes of key."
        self.user.totp_secret = base64.b32encode(secret).decode()
        self.authenticate(None, None)
        page = self.url_open(self.address(), timeout=60)
        for name in ("password", "totp_token"):
            [form] = [form for form in html.fromstring(page.content).forms if name in form.fields]
            typed = {"login": "sam_user", "password": "sam_user", "totp_token": hotp(secret, int(time.time() / 30))}
            values = dict(form.form_values()) | {key: typed[key] for key in typed if key in form.fields}
            page = self.url_open(urlsplit(page.url).path, data=values, timeout=60)
        self.assertEqual(query_of(page.url), query_of(self.address()))
        self.connect(page=page)
        self.assertEqual(self.status(), 200)

    def test_a_page_from_an_earlier_login_is_asked_again_and_allow_twice_connects_once(self):
        stale = self.ask()
        self.authenticate("sam_user", "sam_user")
        page = self.decide(stale, access="sam_mcp")
        self.assertIn("out of date", page.text)
        self.assertFalse(self.rows("ai.oauth.connection"))
        self.decide(page)
        self.assertEqual(self.use(self.redeem(self.code(page=page)))["scope"], "sam_mcp_read")
        self.assertEqual(len(self.rows("res.users.apikeys", ("user_id", "=", self.user.id))), 1)

    def test_the_redirect_address_may_be_left_out_where_it_is_clear(self):
        self.use(self.redeem(self.code(page=self.ask(redirect_uri=None)), redirect_uri=None))
        self.assertEqual(self.ask(client_id=CLAUDE_CODE, redirect_uri=None).status_code, 400)

    def test_any_body_at_the_token_route_gets_an_oauth_error(self):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        for sent, error, status in (
            ({}, "invalid_request", 400),
            ({"data": {"self": "1"}}, "unsupported_grant_type", 400),
            ({"data": b"code=%ff&code=%fe&&=", "headers": form}, "invalid_request", 400),
            ({"data": b"--", "headers": {"Content-Type": "multipart/form-data"}}, "invalid_request", 400),
            ({"files": {"code": b"x"}}, "invalid_request", 400),
            ({"data": {"code": "x" * 70_000}}, "invalid_request", 413),
        ):
            with self.subTest(str(sent)[:60]):
                self.assertOauthError(self.url_open(TOKEN, **sent), error, status)

    def test_a_proposal_of_another_company_is_not_told(self):
        branch = self.env["res.company"].create({"name": "Branch"})
        self.user.company_ids |= branch
        self.user.group_ids |= self.env.ref("ai_sam_base.group_sam_changes")
        self.user.group_ids |= self.env.ref("base.group_partner_manager")
        self.connect(access="sam_mcp", company=branch.id)
        values = {"name": "Quince Mill", "company_id": branch.id}
        made = self.ok("odoo_change", steps=[{"op": "create", "model": "res.partner", "values": values}])
        self.assertEqual(self.ok("odoo_proposal", proposal=made["proposal"])["state"], "proposed")
        self.connect(access="sam_mcp")
        self.assertIn("may not use", self.error("odoo_proposal", proposal=made["proposal"]))
        self.error("odoo_change", steps=[{"op": "create", "model": "res.partner", "values": values}])

    def test_a_connection_outlasts_a_password_as_a_key_does_but_not_its_user(self):
        user = new_test_user(self.env, "oauth_leaver")
        self.authenticate("oauth_leaver", "oauth_leaver")
        tokens = self.connect()
        self.authenticate(None, None)
        user.password = "another password"
        self.assertEqual(self.status(), 200)
        user.unlink()
        self.assertEnded(tokens)

    def test_a_connection_is_listed_with_the_keys_and_ends_with_its_own(self):
        answer = self.decide(days=7)
        back = query_of(answer.headers["Location"])
        self.assertEqual((answer.status_code, answer.headers["Location"].partition("?")[0]), (303, CALLBACK))
        self.assertEqual((back["state"], back["iss"]), ("a b&c", f"{self.base_url()}/sam/oauth"))
        self.assertFalse(self.rows("res.users.apikeys", ("user_id", "=", self.user.id)))
        response = self.redeem(back["code"])
        tokens = self.use(response)
        self.assertEqual((tokens["scope"], tokens["expires_in"]), ("sam_mcp_read", 3600))
        self.assertEqual(response.headers["Cache-Control"], "no-store")
        self.assertIn(self.user.name, self.send("server/discover").json()["result"]["instructions"])
        key = self.rows("res.users.apikeys", ("user_id", "=", self.user.id)).with_user(self.user)
        self.assertEqual((key.name, key.sam_consent), ("Claude", f"This assistant reads in {self.env.company.name}."))
        self.assertAlmostEqual(key.expiration_date, fields.Datetime.now() + timedelta(7), delta=timedelta(hours=1))
        other = self.connect()
        key._remove()
        self.assertEnded(tokens)
        self.use(self.refresh(other))

    def test_only_consent_to_propose_gives_the_tools_for_it(self):
        self.user.group_ids |= self.env.ref("ai_sam_base.group_sam_changes")
        tokens = self.connect()
        self.assertEqual(self.use(self.refresh(tokens, scope="sam_mcp sam_mcp_read"))["scope"], "sam_mcp_read")
        self.assertNotIn("odoo_change", self.tools())
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "odoo_change"}}
        for response in (self.send("tools/call", call["params"]), self.post(call)):
            self.assertRefused(response, 403, -32602, "only to read")
            self.assertIn('error="insufficient_scope", scope="sam_mcp"', response.headers["WWW-Authenticate"])
        self.assertRefused(self.send("tools/call", {"name": "odoo_delete"}), 400, -32602)
        self.connect(access="sam_mcp")
        step = {"op": "create", "model": "res.partner", "values": {"name": "Quince Mill"}}
        self.user.group_ids |= self.env.ref("base.group_partner_manager")
        self.assertEqual(
            self.ok("odoo_proposal", proposal=self.ok("odoo_change", steps=[step])["proposal"])["state"], "proposed"
        )
        self.assertEqual(self.decide(self.ask(scope="sam_mcp_read offline_access"), access="sam_mcp").status_code, 400)

    def test_no_path_leaves_the_consented_companies(self):
        main, branch = self.user.company_id, self.env["res.company"].create({"name": "Branch"})
        self.user.company_ids |= branch
        hidden, _shown = self.env["res.partner"].create(
            [{"name": "Quince", "company_id": c.id} for c in (main, branch)]
        )
        query = {"model": "res.partner", "domain": [["name", "=", "Quince"]]}
        self.connect(company=[main.id, branch.id])
        self.assertEqual(self.ok("odoo_aggregate", **query)["total"], 2)
        self.assertEqual(self.ok("odoo_aggregate", path=f"{ROUTE}?cids={main.id}", **query)["total"], 1)
        tokens = self.connect(company=branch.id)
        counted = self.ok("odoo_aggregate", **query)
        self.assertEqual(counted["total"], 1)
        self.assertNotIn(main.name, json.dumps(counted))
        self.assertRefused(self.send("tools/list", path=f"{ROUTE}?cids={main.id}"), 400, -32600, "companies")
        for suffix in ("", f"?cids={main.id}"):
            self.assertIn("not among", self.error("odoo_read", url=f"/odoo/res.partner/{hidden.id}{suffix}"))
        named = [*query["domain"], ["company_id", "=", "Branch"]]
        self.assertEqual(self.ok("odoo_aggregate", model="res.partner", domain=named)["total"], 1)
        self.assertEqual(self.env["res.partner"].with_user(self.user).search_count(query["domain"]), 2)
        self.user.company_ids = main
        self.assertEnded(tokens)

    def test_a_faulty_choice_is_asked_again_and_cancel_tells_the_client(self):
        foreign = self.env["res.company"].create({"name": "Foreign"})
        for choice in (
            {"company": []},
            {"company": foreign.id},
            {"days": 0},
            {"days": 365},
            {"days": "x"},
            {"access": "rpc"},
            {"csrf_token": "forged"},
            {"csrf_token": None},
        ):
            page = self.decide(**choice)
            self.assertEqual(
                (page.status_code, len(html.fromstring(page.content).find_class("alert-danger"))), (400, 1)
            )
            self.assertIn("Allow", page.text)
        back = query_of(self.decide(decision="deny").headers["Location"])
        self.assertEqual((back["error"], back["state"], "iss" in back), ("access_denied", "a b&c", True))
        self.assertEqual(self.ask(decision="allow", access="sam_mcp", days=1, company=1).status_code, 200)
        self.assertFalse(self.rows("ai.oauth.connection"))

    def test_a_code_works_once(self):
        code = self.code()
        tokens = self.use(self.redeem(code))
        self.assertOauthError(self.redeem(code, code_verifier="x" * 43), "invalid_grant")
        self.assertEqual(self.status(), 200)
        self.assertOauthError(self.redeem(code), "invalid_grant")
        self.assertEnded(tokens)
        code = self.code()
        self.rows("ai.oauth.token").expiration_date = PAST
        self.assertOauthError(self.redeem(code), "invalid_grant")

    def test_a_code_is_bound_to_its_request(self):
        code = self.code()
        for wrong, error in (
            ({"code_verifier": VERIFIER[::-1]}, "invalid_grant"),
            ({"code_verifier": CHALLENGE, "code_challenge_method": "plain"}, "invalid_grant"),
            ({"code_verifier": "é"}, "invalid_grant"),
            ({"code_verifier": None}, "invalid_request"),
            ({"client_id": CLAUDE_CODE}, "invalid_grant"),
            ({"client_id": "a\0"}, "invalid_request"),
            ({"redirect_uri": f"{CALLBACK}/"}, "invalid_grant"),
            ({"resource": "https://other.example/sam/mcp"}, "invalid_target"),
            ({"resource": [self.resource, "https://other.example"]}, "invalid_request"),
            ({"grant_type": "password"}, "unsupported_grant_type"),
            ({"grant_type": "openid"}, "unauthorized_client"),
            ({"grant_type": "refresh_token", "refresh_token": code}, "invalid_grant"),
        ):
            with self.subTest(wrong):
                self.assertOauthError(self.redeem(code, **wrong), error)
        self.assertOauthError(self.redeem(code, client_id=None), "invalid_client", 401)
        self.assertOauthError(self.url_open(TOKEN, json={**REDEEMING, "code": code}), "invalid_request")
        self.use(self.redeem(code))

    def test_a_faulty_request_goes_back_to_the_client(self):
        for wrong, error in (
            ({"code_challenge_method": "plain"}, "invalid_request"),
            ({"code_challenge_method": None}, "invalid_request"),
            ({"code_challenge": None}, "invalid_request"),
            ({"code_challenge": "é" * 43}, "invalid_request"),
            ({"resource": f"{self.base_url()}/json/2"}, "invalid_target"),
            ({"response_type": "token"}, "unsupported_response_type"),
            ({"response_type": "code token"}, "unauthorized_client"),
        ):
            with self.subTest(wrong):
                back = query_of(self.ask(**wrong).headers["Location"])
                self.assertEqual((back["error"], set(back) >= {"state", "iss"}, "code" in back), (error, True, False))

    def test_nothing_is_sent_to_a_foreign_address(self):
        foreign = (
            "https://other.example/",
            f"{CALLBACK}/../x",
            f"{CALLBACK}?x=1",
            "https://claude.ai:8/api/mcp/auth_callback",
        )
        near_loopback = (
            *("localhost.other.example/callback", "localhost:1@other.example/callback"),
            *("localhost:1/other", "localhost:99999/callback"),
        )
        for wrong in (
            *({"redirect_uri": address} for address in (*foreign, "<b>", [CALLBACK, foreign[0]])),
            *({"client_id": CLAUDE_CODE, "redirect_uri": f"http://{address}"} for address in near_loopback),
            *({"client_id": client} for client in (None, "\0", "x" * 5000)),
        ):
            with self.subTest(wrong):
                page = self.ask(**wrong, code_challenge=None)
                self.assertEqual((page.status_code, page.headers.get("Location")), (400, None))
                self.assertIn("cannot connect", page.text)
        self.assertIn(
            "localhost:4711", self.ask(client_id=CLAUDE_CODE, redirect_uri="http://localhost:4711/callback").text
        )

    def test_an_administrator_adds_a_client_and_its_address_is_never_fetched(self):
        own = {"client_id": f"{self.llm.url}/client.json", "redirect_uri": "myapp://callback/done"}
        self.assertIn("Known Assistants", self.ask(**own).text)
        values = {"name": "<i>Ours</i>", "client_id": own["client_id"], "redirect_uris": own["redirect_uri"]}
        manager = new_test_user(self.env, "oauth_manager", groups="ai_sam_base.group_sam_manager")
        self.assertRaises(AccessError, self.env["ai.oauth.client"].with_user(manager).create, values)
        client = self.env["ai.oauth.client"].with_user(self.env.ref("base.user_admin")).create(values)
        page = self.ask(**own)
        self.assertNotIn("<i>", page.text)
        tokens = self.use(self.redeem(self.code(page=page), **own))
        self.assertEqual(self.llm.requests, [])
        for address in ("http://other.example/back", "/back", "https://other.example/#back", "javascript:alert(1)"):
            with self.assertRaises(ValidationError):
                client.redirect_uris = address
        client.redirect_uris = "com.example.app:/done"
        back = self.decide(self.ask(client_id=own["client_id"], redirect_uri=client.redirect_uris)).headers["Location"]
        self.assertEqual(back.partition("?")[0], client.redirect_uris)
        client.active = False
        self.assertIn("has stopped", self.rows("res.users.apikeys", ("user_id", "=", self.user.id)).sam_consent)
        self.assertEqual(self.status(), 401)
        self.assertOauthError(self.refresh(tokens, client_id=own["client_id"]), "invalid_client", 401)

    def test_a_refresh_token_may_be_retried_but_not_reused(self):
        first = self.connect()
        self.assertOauthError(self.refresh(first, resource="https://other.example/sam/mcp"), "invalid_target")
        self.assertOauthError(self.refresh(first, client_id=CLAUDE_CODE), "invalid_grant")
        self.use(self.refresh(first))
        retried = self.use(self.refresh(first))
        self.assertEqual(self.status(), 200)
        self.rows("ai.oauth.token", ("retry_until", "!=", False)).retry_until = PAST
        self.assertOauthError(self.refresh(first), "invalid_grant")
        self.assertEnded(retried)
        self.assertFalse(self.rows("res.users.apikeys", ("user_id", "=", self.user.id)))

    def test_a_newer_refresh_token_spends_all_older_ones(self):
        for stale in (0, 1):
            first = self.connect()
            lost, kept = self.use(self.refresh(first)), self.use(self.refresh(first))
            latest = self.use(self.refresh(kept))
            self.assertOauthError(self.refresh((first, lost)[stale]), "invalid_grant")
            self.assertEnded(latest)

    def test_only_a_user_of_sam_can_consent_and_never_in_a_frame(self):
        page = self.ask()
        for response in (page, self.ask(client_id="unknown"), self.decide(company=[])):
            self.assertEqual(response.headers["X-Frame-Options"], "DENY")
            self.assertEqual(response.headers["Content-Security-Policy"], "frame-ancestors 'none'")
        new_test_user(self.env, "oauth_portal", groups="base.group_portal")
        self.authenticate("oauth_portal", "oauth_portal")
        refusal = self.ask()
        self.assertEqual((refusal.status_code, "no access to SAM" in refusal.text), (403, True))
        token = refusal.text.split('csrf_token: "')[1].partition('"')[0]
        self.assertEqual(self.decide(page, csrf_token=token).status_code, 403)
        self.authenticate(None, None)
        self.assertEqual(query_of(self.ask().headers["Location"]), {"redirect": self.address()})
        self.assertFalse(self.rows("ai.oauth.connection"))

    @mute_logger("odoo.http", "odoo.addons.rpc.controllers.xmlrpc")
    def test_a_token_opens_only_this_route_and_keys_still_do(self):
        code = self.code(access="sam_mcp")
        tokens = self.use(self.redeem(code))
        self.authenticate(None, None)
        for path in ("/json/2/res.users/context_get", "/webhook/clarioo-criteria-chat"):
            self.assertEqual(self.post({"ids": []}, path).status_code, 401)
        self.assertFalse(self.xmlrpc_common.authenticate(get_db_name(), "sam_user", self.key, {}))
        for other in (code, tokens["refresh_token"], self.key[:-1]):
            refusal = self.send("tools/list", Authorization=f"Bearer {other}")
            self.assertIn('error="invalid_token"', refusal.headers["WWW-Authenticate"])
        self.key = make_key(self.user)
        self.assertEqual(self.status(), 200)
        for model in ("ai.oauth.connection", "ai.oauth.token"):
            self.assertFalse(self.env[model].with_user(self.env.ref("base.user_admin")).has_access("read"))

    def test_access_ends_with_the_user_and_their_group(self):
        tokens, code = self.connect(), self.code()
        self.user.active = False
        self.authenticate(None, None)
        self.assertEnded(tokens)
        self.assertOauthError(self.redeem(code), "invalid_grant")
        self.user.active = True
        self.assertEqual(self.status(), 200)
        self.env.ref("base.group_user").implied_ids -= self.env.ref("ai_sam_base.group_sam_user")
        self.assertEnded(tokens)

    def test_what_has_expired_is_refused_and_vacuumed(self):
        def vacuum():
            self.env["ai.oauth.token"]._gc_expired()
            self.env["ai.oauth.connection"]._gc_unclaimed()
            self.env["res.users.apikeys"]._gc_user_apikeys()
            return len(self.rows("ai.oauth.connection")), sorted(self.rows("ai.oauth.token").mapped("kind"))

        tokens, _unclaimed = self.connect(), self.code()
        self.assertEqual(vacuum(), (2, ["access", "code", "code", "refresh"]))
        self.rows("ai.oauth.token", ("expiration_date", "!=", False)).expiration_date = PAST
        self.assertEqual(self.status(), 401)
        self.assertEqual(vacuum(), (1, ["refresh"]))
        tokens = self.use(self.refresh(tokens))
        self.env.cr.execute("UPDATE res_users_apikeys SET expiration_date = %s", [PAST])
        self.assertEnded(tokens)
        self.assertEqual(vacuum(), (0, []))

    def test_a_neutralized_copy_has_no_connection(self):
        tokens, code = self.connect(), self.code()
        for query in get_neutralization_queries(["ai_sam_base"]):
            self.env.cr.execute(query)
        self.assertEnded(tokens)
        self.assertOauthError(self.redeem(code), "invalid_grant")

    def test_uninstalling_takes_the_connections_key(self):
        self.connect()
        uninstall_hook(self.env)
        self.assertFalse(self.rows("res.users.apikeys", ("user_id", "=", self.user.id)) or self.rows("ai.oauth.token"))

    def test_it_is_off_without_mcp_or_https(self):
        tokens, code = self.connect(), self.code()

        def assert_off(words):
            for path in (RESOURCE_METADATA, SERVER_METADATA, *PLAIN_METADATA):
                self.assertEqual(self.url_open(path, timeout=60).status_code, 404)
            for response in (self.ask(), self.redeem(code), self.refresh(tokens)):
                self.assertEqual((response.status_code, words in response.text), (403, True))

        self.configure(mcp_enabled=False)
        assert_off("server is off")
        self.assertEqual(self.status(), 403)
        self.configure(mcp_enabled=True)
        self.set_base_url("http://odoo.example.com")
        assert_off("HTTPS")
        self.assertEqual(self.send("tools/list", Authorization=None).headers["WWW-Authenticate"], "Bearer")
        self.set_base_url("https://odoo.example.com/")
        self.use(self.refresh(tokens, resource=self.resource))

    def test_settings_say_what_is_lacking(self):
        def lacks(url, dbfilter):
            self.set_base_url(url)
            with patch.dict(config.options, dbfilter=dbfilter):
                return self.env["res.config.settings"].new({"sam_mcp_enabled": True}).sam_mcp_lacks

        one = f"^{get_db_name()}$"
        self.assertIn("web.base.url.freeze", lacks("https://odoo.example.com", one))
        self.env["ir.config_parameter"].set_param("web.base.url.freeze", "True")
        self.assertFalse(lacks("https://odoo.example.com", one))
        self.assertIn("HTTPS", lacks("http://odoo.example.com", one))
        self.assertIn("own machine", lacks("http://localhost:8069", one))
        self.assertIn("odoo.example.com selects", lacks("https://odoo.example.com", "^%d$"))
        self.rows("ai.oauth.client").active = False
        self.assertIn("archived", lacks("https://odoo.example.com", one))

    def test_no_secret_is_logged_or_stored(self):
        with self.assertLogs(level=logging.DEBUG) as logs:
            code = self.code()
            first = self.use(self.redeem(code))
            second = self.use(self.refresh(first))
            self.assertOauthError(self.url_open(f"{TOKEN}?code={code}", data=REDEEMING), "invalid_request")
            misplaced = self.send("tools/list", path=f"{ROUTE}?access_token={self.key}", Authorization=None)
            self.assertEqual((misplaced.status_code, self.status()), (401, 200))
        log = "\n".join(line for line in logs.output if ":urllib3." not in line)  # which is this test's client
        self.assertIn("Validating refresh token [redacted]", log)
        self.assertIn("?code=[redacted]", log)
        tables = ("ai_oauth_token", "ai_oauth_connection", "res_users_apikeys")
        stored = str([self.env.execute_query(SQL("SELECT * FROM %s", SQL.identifier(table))) for table in tables])
        for secret in (
            code,
            VERIFIER,
            *(one[f"{kind}_token"] for one in (first, second) for kind in ("access", "refresh")),
        ):
            self.assertEqual([line for line in (*log.splitlines(), stored) if secret[-20:] in line], [])


@tagged("post_install", "-at_install", "sam_apps", "sam_once")
class TestOauthApps(OauthCase):
    def test_each_tool_keeps_to_the_consented_companies(self):
        main, branch = self.user.company_id, self.env["res.company"].create({"name": "Branch"})
        self.user.company_ids |= branch
        self.user.group_ids |= self.env.ref("account.group_account_user")
        partner = self.env["res.partner"].create({"name": "Quince Mill", "company_id": main.id})
        partner.message_post(body="Quince Mill has called")
        line = Command.create({"name": "Flour", "price_unit": 987_654, "tax_ids": False})
        invoice = {"move_type": "out_invoice", "partner_id": partner.id, "invoice_line_ids": [line]}
        self.env["account.move"].create(invoice | {"invoice_date": "2020-01-15"}).action_post()
        quince = {"model": "res.partner", "domain": [["name", "like", "Quince"]], "fields": ["name"]}
        calls = {
            "odoo_search": quince,
            "odoo_read": {"model": "res.partner", "ids": partner.ids},
            "odoo_history": {"model": "res.partner", "id": partner.id},
            "odoo_screen": {"url": f"/odoo/res.partner/{partner.id}"},
            "odoo_analyze": {"tables": {"partners": quince}, "sql": "SELECT name FROM partners"},
            "odoo_report": {"report": "aged_receivable"},
        }
        pinned = {"name": "Mills", "tool": "odoo_search", "arguments": quince, "location": {"company_ids": main.ids}}
        self.env["ai.sam.question"].create({**pinned, "user_id": self.user.id, "is_in_today": True})
        for companies, count in ((main + branch, 1), (branch, "could not be counted")):
            self.connect(company=companies.ids)
            self.assertIn(["Mills", count], [row[:2] for row in self.ok("odoo_report", report="today")["rows"]])
            for name, arguments in calls.items():
                with self.subTest(name, companies=companies):
                    told = json.dumps(self.call(name, **arguments))
                    self.assertEqual("Quince Mill" in told, main in companies, told)
