import json
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from odoo.tests import tagged

from ..chat_client import PANEL_PATH
from ..real_servers import nginx, wait_for
from ..scripted_model import call, say, tool_results
from ..server_case import ServerCase
from .stalls import SLOW_READ, add_slow_field, cut_waiting_connections, locked

BELGIUM = {"model": "res.country", "domain": [["code", "=", "BE"]], "fields": ["code"]}


@tagged("post_install", "-at_install", "sam_once")
class TestServerStalls(ServerCase):
    """What goes wrong in one turn on the gevent port stays in that turn."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.node = cls.start_node("--db_maxconn_gevent=20", workers=2)
        cls.browser = cls.log_in(cls.resources.enter_context(nginx(cls.node)))
        cls.lift_the_users_cap(cls.browser)
        add_slow_field(cls.browser)

    def set_tool_seconds(self, seconds):
        self.browser.call("ir.config_parameter", "set_param", "ai_sam_base.query_timeout", seconds)

    def start_tool(self, arguments):
        self.llm.script(call("odoo_search", arguments))
        events = self.browser.stream(**self.question())
        self.addCleanup(events.close)
        next(event for event in events if event["type"] == "tool")
        return events

    def test_a_slow_tool_holds_up_nobody_and_stops_with_its_tab(self):
        self.set_tool_seconds(3600)
        events = self.start_tool(SLOW_READ)
        self.llm.script(say("Meanwhile."))
        self.assertEqual(self.browser.send(**self.question())["message"], "Meanwhile.")
        self.assertEqual(self.turn_states(), ["running", "done"])
        self.assertEqual(self.sql("SELECT max(lease_until) > now() + interval '30 min' FROM ai_turn"), [(True,)])
        events.close()
        wait_for(lambda: self.turn_states() == ["stopped", "done"], "the turn to stop")

    def test_a_slow_tool_ends_at_its_limit(self):
        self.set_tool_seconds(1)
        self.gate.set()
        self.assertEqual(list(self.start_tool(SLOW_READ))[-1]["type"], "done")
        self.assertIn("time limit of 1 s", tool_results(self.llm.requests[-1])[0]["error"])

    def test_a_turn_goes_on_after_its_connection_was_cut_in_a_tool(self):
        self.set_tool_seconds(60)
        self.gate.set()
        with locked(self.database, "res_country"):
            events = self.start_tool(BELGIUM)
            cut_waiting_connections(self.database)
        self.assertEqual(list(events)[-1]["type"], "done")
        self.assertEqual(tool_results(self.llm.requests[-1])[0]["total"], 1)
        self.assertEqual([role for role, _text in self.messages()], ["user", "assistant", "tool", "assistant"])

    def test_more_messages_than_connections_are_all_answered_once(self):
        self.assertEqual(self.race([(self.browser, self.question()) for _racer in range(60)]), {"done": 60})
        self.assertEqual(len(self.messages()), 120)

    def test_settings_can_tell_which_server_answers(self):
        cookies = {"session_id": self.browser.session_id}
        for url, server in ((self.browser.url, "gevent"), (self.node.url, "workers")):
            request = Request(f"{url}/websocket/sam/server", headers={"Cookie": urlencode(cookies)})
            with urlopen(request, timeout=60) as response:
                self.assertEqual(json.load(response), server)

    def test_a_proxy_that_calls_every_request_an_upgrade(self):
        rule = f"location = {PANEL_PATH} {{ proxy_pass http://odoo_gevent; proxy_set_header Connection upgrade; }}"
        self.llm.script(say("Through."))
        with nginx(self.node, rule) as url:
            self.assertEqual(self.browser.at(url).send(**self.question())["message"], "Through.")
