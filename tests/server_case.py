import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from odoo.tests import BaseCase, get_db_name

from .chat_client import CONNECTION_LOST, Browser
from .real_servers import copy_of, odoo_node, sql, wait_for
from .scripted_model import API_KEY, ScriptedModel, say

FIRST_WORD = "Half"
ANSWER = f"{FIRST_WORD} of it, and the rest."


class ServerCase(BaseCase):
    """For races and crashes, which test cursors cannot show because they share one transaction.

    Unless a test scripts something else, the model sends one word and then waits for ``self.gate``.
    """

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.resources = ExitStack()
        cls.addClassCleanup(cls.resources.close)
        cls.database = cls.resources.enter_context(copy_of(get_db_name()))
        cls.llm = cls.resources.enter_context(closing(ScriptedModel()))

    @classmethod
    def start_node(cls, *options, workers=0):
        variables = {"OPENAI_BASE_URL": cls.llm.url, "OPENAI_API_KEY": API_KEY}
        return cls.resources.enter_context(odoo_node(cls.database, variables, *options, workers=workers))

    @classmethod
    def log_in(cls, url):
        return Browser(url).log_in(cls.database, "admin", "admin")

    @classmethod
    def lift_the_users_cap(cls, browser):
        """So that one user can stand for a crowd."""
        browser.call("ir.config_parameter", "set_param", "ai_sam_base.max_user_turns", "0")

    def setUp(self):
        super().setUp()
        self.sql("DELETE FROM ai_turn; DELETE FROM ai_conversation")
        self.gate = threading.Event()
        self.llm.default = say(ANSWER, gate=self.gate)
        self.llm.queue.clear()
        self.llm.requests.clear()

    def tearDown(self):
        self.gate.set()
        wait_for(lambda: "running" not in self.turn_states(), "the last turn to end")
        self.assertEqual(self.llm.faults, [])
        super().tearDown()

    def sql(self, query, *parameters):
        return sql(self.database, query, *parameters)

    def turn_states(self):
        return [state for (state,) in self.sql("SELECT state FROM ai_turn ORDER BY id")]

    def messages(self):
        return self.sql("SELECT role, content FROM ai_message ORDER BY id")

    def set_cap(self, browser, cap):
        browser.call("ir.config_parameter", "set_param", "ai_sam_base.max_running_turns", cap)
        self.addCleanup(browser.call, "ir.config_parameter", "set_param", "ai_sam_base.max_running_turns", False)

    def question(self, message="Well?", **more):
        return {"message": message, "key": uuid.uuid4().hex, **more}

    def start_conversation(self, browser):
        self.llm.script(say("Hello."))
        return browser.send(**self.question("Hi"))["conversation_id"]

    def begin(self, browser, question):
        """The first text or error, and the events still to come."""
        events = browser.stream(**question)
        self.addCleanup(events.close)
        return next(event for event in events if event["type"] not in ("status", "tool")), events

    def hold(self, browser, question):
        """The events still to come of a turn that now waits for the model."""
        first, events = self.begin(browser, question)
        self.assertEqual(first.get("text"), FIRST_WORD, first)
        return events

    def race(self, entries):
        """Send each (browser, question) at once. No winner may finish before every racer has had its verdict."""
        start = threading.Barrier(len(entries))

        def run(entry):
            start.wait()
            # Odoo answers 500 when its connection pool is full, and the panel then tries again.
            return wait_for(lambda: (begun := self.begin(*entry))[0] != CONNECTION_LOST and begun, "a connection")

        with ThreadPoolExecutor(len(entries)) as pool:
            begun = list(pool.map(run, entries))
        self.gate.set()
        endings = [[first, *rest][-1] for first, rest in begun]
        return Counter(ending.get("code", ending["type"]) for ending in endings)

    def crash(self, node, browser, question):
        """Kill the process that runs a turn, once it has saved some text."""
        events = self.hold(browser, question)
        wait_for(lambda: ("assistant", FIRST_WORD) in self.messages(), "the text to be saved")
        node.kill_process_talking_to(self.llm.server_port)
        self.assertEqual(list(events), [CONNECTION_LOST])
        self.gate.set()

    def expire_leases(self):
        self.sql("UPDATE ai_turn SET lease_until = lease_until - interval '1 hour'")
