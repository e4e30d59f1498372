"""Signing in on real workers, with the official clients and a real login in Chromium. See test_official.py."""

import logging
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psycopg2
import requests

from odoo import sql_db
from odoo.tests import BaseCase, get_db_name, tagged
from odoo.tests.common import ChromeBrowser

from ...core.mcp.tokens import PREFIX
from ..chat_client import Browser
from ..real_input import Page
from ..real_servers import LOOPBACK, copy_of, odoo_node, sql, wait_for
from .common import ROUTE
from .oauth_common import ASKING, AUTHORIZE, CLAUDE_CODE, REDEEMING, REFRESHING, TOKEN, filled_in, query_of
from .official_client import official_client

COUNT = ("odoo_aggregate", {"model": "res.country", "domain": [["code", "=", "BE"]]})


class ClientSite(BaseHTTPRequestHandler):
    """Where the browser comes back to."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<p id='back'>Back</p>")

    def log_message(self, *args):
        pass


@tagged("post_install", "-at_install", "-standard", "mcp")
class TestOauthOfficial(BaseCase):
    # What ChromeBrowser asks of its test. An HttpCase would hold the database, which could then not be copied.
    _logger = logging.getLogger(__name__)
    browser_size = "375x667"
    touch_enabled = False
    maxDiff = None

    def fetch_proxy(self, url):
        return {"body": "", "responseCode": 404, "responseHeaders": []}

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        resources = ExitStack()
        cls.addClassCleanup(resources.close)
        cls.database = resources.enter_context(copy_of(get_db_name()))
        everything = ("--log-level=debug_sql", "--log-handler=:DEBUG")
        cls.node = resources.enter_context(odoo_node(cls.database, {}, *everything, workers=2))
        cls.admin = Browser(cls.node.url).log_in(cls.database, "admin", "admin")
        cls.admin.call("ir.config_parameter", "set_param", "web.base.url", cls.node.url)
        site = resources.enter_context(ThreadingHTTPServer((LOOPBACK, 0), ClientSite))
        threading.Thread(target=site.serve_forever, daemon=True).start()
        resources.callback(site.shutdown)
        cls.callback = f"http://{LOOPBACK}:{site.server_port}/callback"

    def tearDown(self):
        log = self.node.log.read_text()
        self.assertTrue("DEBUG" in log)
        self.assertEqual([line for line in log.splitlines() if PREFIX in line or "bad query" in line], [])
        super().tearDown()

    def test_each_client_connects_refreshes_and_is_revoked(self):
        browser = ChromeBrowser(self)
        self.addCleanup(browser.stop)
        page = Page(browser)
        for line in ("1", "2"):
            target = {"url": self.node.url + ROUTE, "client_id": CLAUDE_CODE, "redirect_uri": self.callback}
            with self.subTest(line=line), official_client(os.environ[f"SAM_MCP_CLIENT_{line}"], target) as client:
                browser.navigate_to(client.hello["authorize"], wait_stop=True)
                if line == "1":
                    self.log_in(page)
                page.wait_for("h1", "Connect Claude Code to Odoo?")
                self.assertTrue(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                page.click("label", "Read and propose changes")
                hello = client.come_back(self.allow(page))
                self.assertIn("Marc Demo", hello["instructions"])
                self.assertEqual(client.call(*COUNT)["structuredContent"]["total"], 1)
                self.assertIn("canvas_edit", [tool["name"] for tool in client.tools()])

                sql(self.database, "UPDATE ai_oauth_token SET expiration_date = '2020-01-01' WHERE kind = 'access'")
                client.let_an_hour_pass()
                self.assertEqual(client.call(*COUNT)["structuredContent"]["total"], 1)

                self.revoke()
                self.assertEqual(list(client.call(*COUNT)), ["authorize"])
                browser.navigate_to(self.callback, wait_stop=True)
        self.assert_no_frame(page)

    def log_in(self, page):
        page.click("input[name=login]")
        page.type("demo")
        page.click("input[name=password]")
        page.type("demo")
        page.press("Enter")

    def allow(self, page):
        page.click("button", "Allow")
        page.wait_for("#back")
        return query_of(page.evaluate("location.href"))

    def revoke(self):
        """What Delete under My Preferences > Security calls, with its password prompt."""
        demo = Browser(self.node.url).log_in(self.database, "demo", "demo")
        [key] = demo.call("res.users.apikeys", "search", [["name", "=", "Claude Code"]])
        prompt = demo.call("res.users.apikeys", "remove", [key])
        demo.call(prompt["res_model"], "run_check", [prompt["res_id"]], context={"password": "demo"})

    def assert_no_frame(self, page):
        address = requests.Request("GET", self.node.url + AUTHORIZE, params=ASKING).prepare().url
        page.evaluate(
            f"""new Promise((onload) => document.body.append(
                Object.assign(document.createElement("iframe"), {{ src: "{address}", onload }})
            ))"""
        )
        [frame] = page.send("Page.getFrameTree")["frameTree"]["childFrames"]
        self.assertEqual(frame["frame"].get("unreachableUrl"), address)

    def test_two_workers_race(self):
        code = self.new_code()
        won, lost = self.race({**REDEEMING, "code": code})
        self.assertEqual((won.status_code, lost.status_code, lost.json()["error"]), (200, 400, "invalid_grant"))
        self.assertEqual(self.ping(won.json()), 401)

        tokens = self.send(TOKEN, data={**REDEEMING, "code": self.new_code()}).json()
        one, other = (answer.json() for answer in self.race({**REFRESHING, "refresh_token": tokens["refresh_token"]}))
        self.assertEqual((self.ping(one), self.ping(other)), (200, 200))
        won, lost = self.race(*({**REFRESHING, "refresh_token": pair["refresh_token"]} for pair in (one, other)))
        self.assertEqual((won.status_code, lost.status_code, self.ping(won.json())), (200, 400, 401))

    def race(self, first, second=None):
        """Both requests have read their token before either may write."""
        waiting = "SELECT count(*) FROM pg_stat_activity WHERE datname = %s AND wait_event_type = 'Lock'"
        with (
            ThreadPoolExecutor() as pool,
            closing(psycopg2.connect(**sql_db.connection_info_for(self.database)[1])) as holder,
        ):
            holder.cursor().execute("SELECT 1 FROM ai_oauth_connection FOR UPDATE")
            answers = [pool.submit(self.send, TOKEN, data=data) for data in (first, second or first)]
            wait_for(lambda: sql("postgres", waiting, self.database) == [(2,)], "both workers to wait")
        return sorted((answer.result() for answer in answers), key=lambda answer: answer.status_code)

    def new_code(self):
        asking = {"params": ASKING, "cookies": {"session_id": self.admin.session_id}}
        page = self.send(AUTHORIZE, "GET", **asking)
        return query_of(self.send(AUTHORIZE, data=filled_in(page), **asking).headers["Location"])["code"]

    def ping(self, tokens):
        headers = {"Authorization": f"Bearer {tokens['access_token']}"}
        return self.send(ROUTE, json={"jsonrpc": "2.0", "id": 1, "method": "ping"}, headers=headers).status_code

    def send(self, path, method="POST", **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.node.url + path, allow_redirects=False, timeout=90, **options)
