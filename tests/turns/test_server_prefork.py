from itertools import chain, repeat

from odoo.tests import tagged

from ..chat_client import PLAIN_PATH
from ..llm.streams import raw_chunk
from ..real_servers import nginx, wait_for
from ..scripted_model import API_KEY, Answer, as_server_sent, call, fail, say
from ..server_case import ANSWER, FIRST_WORD, ServerCase

RACERS = 20


@tagged("post_install", "-at_install", "sam_once")
class TestServerPrefork(ServerCase):
    """Two HTTP workers and the gevent process, behind docs/nginx.conf. There /sam/chat reaches the workers."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.node = cls.start_node("--log-handler=:DEBUG", "--log-handler=markdown_it:INFO", workers=2)
        cls.browser = cls.log_in(cls.resources.enter_context(nginx(cls.node)))
        cls.lift_the_users_cap(cls.browser)
        cls.on_workers = cls.browser.at(cls.browser.url, PLAIN_PATH)

    def assert_erp_answers(self):
        self.assertEqual(self.browser.call("res.users", "search_count", [("login", "=", "admin")]), 1)

    def test_text_arrives_while_the_model_is_still_writing(self):
        events = list(map(self.hold, (self.browser, self.on_workers), (self.question(), self.question())))
        self.assertEqual(self.turn_states(), ["running", "running"])
        self.gate.set()
        self.assertEqual([list(rest)[-1]["message"] for rest in events], [ANSWER, ANSWER])

    def test_turns_hold_no_http_worker(self):
        for _turn in range(5):
            self.hold(self.browser, self.question())
        self.assert_erp_answers()
        self.assertEqual(self.sql("SELECT DISTINCT split_part(slot_pool, ' ', 1) FROM ai_turn"), [("gevent",)])

    def test_an_endless_stream_holds_up_no_other_turn_and_stops_with_its_tab(self):
        flood = repeat(as_server_sent(raw_chunk({})) * 1000)
        self.llm.hung_up.clear()
        self.llm.script(Answer(events=chain([raw_chunk({"content": FIRST_WORD})], flood)), say("Meanwhile."))
        events = self.hold(self.browser, self.question())
        self.assertEqual(self.browser.send(**self.question())["message"], "Meanwhile.")
        self.assertEqual(self.turn_states(), ["running", "done"])
        events.close()
        wait_for(self.llm.hung_up.is_set, "the model's connection to close")
        wait_for(lambda: self.turn_states() == ["stopped", "done"], "the turn to stop")

    def test_on_the_workers_one_worker_stays_free(self):
        events = self.hold(self.on_workers, self.question("First"))
        second = self.question("Second")
        refusal = self.on_workers.send(**second)
        self.assertEqual((refusal["code"], refusal["retry_after"]), ("busy", 2))
        self.assert_erp_answers()
        self.gate.set()
        self.assertEqual(list(events)[-1]["type"], "done")
        self.assertEqual(self.on_workers.send(**second)["message"], ANSWER)

    def test_a_tool_runs_on_the_gevent_port(self):
        arguments = {"model": "res.users", "domain": [["login", "=", "admin"]], "fields": ["login"]}
        self.llm.script(call("odoo_search", arguments), say("One."))
        self.assertEqual(self.browser.send(**self.question())["message"], "One.")
        self.assertIn('"login":"admin"', dict(self.messages())["tool"])

    def test_racers_on_one_conversation_have_one_winner(self):
        conversation = self.start_conversation(self.browser)
        endings = self.race([(self.browser, self.question(conversation_id=conversation)) for _ in range(RACERS)])
        self.assertEqual(endings, {"done": 1, "busy": RACERS - 1})
        self.assertEqual(self.messages()[2:], [("user", "Well?"), ("assistant", ANSWER)])

    def test_racers_with_one_key_store_one_message(self):
        question = self.question()
        self.assertEqual(self.race([(self.browser, question)] * RACERS), {"done": 1, "busy": RACERS - 1})
        self.assertEqual(self.browser.send(**question)["message"], ANSWER)
        self.assertEqual(self.messages(), [("user", "Well?"), ("assistant", ANSWER)])
        self.assertEqual(self.sql("SELECT count(*) FROM ai_conversation"), [(1,)])
        self.assertEqual(len(self.llm.requests), 1)

    def test_racers_fill_the_cap_exactly(self):
        self.set_cap(self.browser, 7)
        endings = self.race([(self.browser, self.question()) for _ in range(RACERS)])
        self.assertEqual(endings, {"done": 7, "busy": RACERS - 7})
        self.assertEqual(self.sql("SELECT count(*) FROM ai_conversation"), [(7,)])

    def test_a_killed_worker_loses_nothing(self):
        question = self.question()
        self.crash(self.node, self.on_workers, question)
        self.assertEqual(self.on_workers.send(**question)["code"], "busy")
        self.expire_leases()
        [(conversation,)] = self.sql("SELECT id FROM ai_conversation")
        [shown] = self.browser.call("ai.panel", "load_conversation", conversation)["exchanges"]
        self.assertEqual((shown["question"], shown["text"], shown["state"]), ("Well?", FIRST_WORD, "failed"))
        self.assertEqual(self.on_workers.send(**question)["message"], ANSWER)
        self.assertEqual(self.messages(), [("user", "Well?"), ("assistant", ANSWER)])
        self.assertEqual(self.turn_states(), ["failed", "done"])

    def test_a_closed_tab_keeps_the_text_and_frees_the_conversation(self):
        for name, browser in (("gevent", self.browser), ("worker", self.on_workers)):
            with self.subTest(name):
                conversation = self.start_conversation(browser)
                self.hold(browser, self.question(conversation_id=conversation)).close()
                wait_for(lambda: self.turn_states()[-1] == "stopped", "the turn to stop")
                self.llm.script(say("Next."))
                self.assertEqual(browser.send(**self.question("And?", conversation_id=conversation))["type"], "done")
                self.assertEqual([text for _, text in self.messages()[-4:]], ["Well?", FIRST_WORD, "And?", "Next."])

    def test_no_transaction_is_open_while_the_model_thinks(self):
        self.hold(self.browser, self.question())
        self.hold(self.on_workers, self.question())
        query = """SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
                   AND backend_type = 'client backend' AND xact_start IS NOT NULL"""
        # Renewing a lease is a short transaction, which one look might catch.
        wait_for(lambda: not self.sql(query), "all transactions to end")
        self.assertEqual(self.turn_states(), ["running", "running"])

    def test_the_api_key_is_in_no_event_and_no_log(self):
        events = []
        for browser in (self.browser, self.on_workers):
            for answer in (say("Fine."), fail(401, f"Incorrect key: {API_KEY}"), fail(400, f"Bearer {API_KEY}?")):
                self.llm.script(answer)
                events += browser.stream(**self.question())
        self.assertEqual([event["code"] for event in events if event["type"] == "error"], ["provider"] * 4)
        log = self.node.log.read_text()
        self.assertRegex(log, r"DEBUG \S+ openai")
        self.assertEqual([line for line in [*log.splitlines(), *map(str, events)] if API_KEY in line], [])
