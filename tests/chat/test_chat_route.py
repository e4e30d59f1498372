import json
import tracemalloc
from itertools import product

from odoo.tests import JsonRpcException, new_test_user, tagged
from odoo.tools import mute_logger

from ..common import SamHttpCase
from ..scripted_model import API_KEY, call, fail, say


@tagged("post_install", "-at_install")
class TestChatRoute(SamHttpCase):
    def setUp(self):
        super().setUp()
        self.authenticate("sam_user", "sam_user")

    def post(self, **body):
        response = self.url_open(
            "/sam/chat", data=json.dumps(body), headers={"Content-Type": "application/json"}, timeout=60
        )
        self.assertNotIn(API_KEY, response.text)
        return [json.loads(line[6:]) for line in response.text.splitlines() if line.startswith("data: ")]

    def rpc(self, model, method, *args):
        params = {"model": model, "method": method, "args": args, "kwargs": {}}
        return self.make_jsonrpc_request(f"/web/dataset/call_kw/{model}/{method}", params)

    def test_the_events_of_a_turn(self):
        self.llm.script(call("odoo_search", {"model": "res.lang"}), say("It is **English**"))
        events = self.post(message="Which language?")
        kinds = [event["type"] for event in events]
        self.assertEqual((kinds[:3], set(kinds[3:-1]), kinds[-1]), (["status", "tool", "tool"], {"text"}, "done"))
        self.assertEqual("".join(event["text"] for event in events[3:-1]), events[-1]["message"])
        self.assertIn("<strong>English</strong>", events[-1]["exchange"]["html"])

    def test_a_key_is_answered_once(self):
        self.llm.script(say("Once"))
        first, second = (self.post(message="Hello", key="k1")[-1] for _each in range(2))
        self.assertEqual((first, len(self.llm.requests)), (second, 1))

    def test_a_retry_goes_on_where_the_failure_left_off(self):
        self.llm.script(call("odoo_search", {"model": "res.lang"}), fail(400, "No"), say("Now it works"))
        self.assertEqual(self.post(message="Hello", key="k1")[-1]["code"], "provider")
        done = self.post(message="Hello", key="k1")[-1]
        roles = self.env["ai.conversation"].browse(done["conversation_id"]).message_ids.mapped("role")
        self.assertEqual((roles, done["exchange"]["error"]), (["user", "assistant", "tool", "assistant"], None))

    def test_bad_bodies(self):
        for body in ({}, {"message": 5}, {"message": "x", "key": 5}, {"message": "x", "key": "k" * 65}):
            self.assertEqual(self.post(**body)[-1]["code"], "invalid_input")
        self.assertEqual(self.post(message="x", conversation_id=[1])[-1]["code"], "forbidden")
        with mute_logger("odoo.http"):
            self.assertEqual(self.url_open("/sam/chat", data={"message": "From another site"}).status_code, 415)
            self.assertEqual(self.url_open("/sam/chat", json={"message": "x" * 1_100_000}).status_code, 413)
        self.assertEqual(self.llm.requests, [])

    @mute_logger("odoo.http")
    def test_a_deeply_nested_body_is_refused(self):
        self.llm.default = say("Fine")
        self.post(message="Warm")
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for key in ("unsaved", "search_domain", "view_context", "facets"):
            for depth, (opening, closing) in product((100, 400, 900, 100_000), ("[]", ('{"a":', "}"))):
                nested = opening * depth + "1" + closing * depth
                body = f'{{"message": "Hi", "context_data": {{"model": "res.partner", "{key}": {nested}}}}}'
                response = self.url_open("/sam/chat", data=body, headers={"Content-Type": "application/json"})
                with self.subTest(key=key, depth=depth, opening=opening):
                    is_refused = response.status_code == 400 and "nested too deeply" in response.text
                    self.assertTrue(is_refused or (depth < 1000 and "event: done" in response.text), response.text)
        self.assertLess(tracemalloc.get_traced_memory()[1], 40_000_000)

    def test_the_brain_is_not_callable_over_rpc(self):
        self.assertEqual(
            self.rpc("ai.location.introspector", "introspect", {"model": "res.partner"})["domain"], "contacts"
        )
        for method in ("chat", "call_tool", "get_tools", "gather_context"):
            with self.assertRaises(JsonRpcException), mute_logger("odoo.http"):
                self.rpc("ai.brain", method, "x")

    @mute_logger("odoo.http")
    def test_outsiders_get_nothing(self):
        new_test_user(self.env, "sam_portal", groups="base.group_portal")
        self.authenticate("sam_portal", "sam_portal")
        self.assertEqual([event["code"] for event in self.post(message="Hello")], ["forbidden"])
        for model, method in (("ai.location.introspector", "introspect"), ("ai.panel", "describe_screen")):
            with self.assertRaisesRegex(JsonRpcException, "AccessError"):
                self.rpc(model, method, {})
        self.authenticate(None, None)
        self.assertEqual((self.post(message="Hello"), self.llm.requests), ([], []))
