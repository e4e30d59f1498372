from odoo.tests import tagged

from ..chat_client import Browser
from ..real_servers import wait_for
from ..scripted_model import call, say, tool_results
from ..server_case import ANSWER, ServerCase

CONNECTIONS = 6


@tagged("post_install", "-at_install", "sam_once")
class TestServerNodes(ServerCase):
    """Two threaded nodes on one database, each with a small connection pool."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        urls = [cls.start_node(f"--db_maxconn={CONNECTIONS}").url for _node in range(2)]
        cls.one = cls.log_in(urls[0])
        cls.lift_the_users_cap(cls.one)
        cls.other = cls.one.at(urls[1])

    def test_a_conversation_moves_between_nodes(self):
        conversation = self.start_conversation(self.one)
        self.gate.set()
        self.assertEqual(self.other.send(**self.question(conversation_id=conversation))["message"], ANSWER)
        said = [item["content"].splitlines()[0] for item in self.llm.requests[-1]["messages"][1:]]
        self.assertEqual(said, ["Hi", "Hello.", "Well?"])

    def test_racers_on_both_nodes_have_one_winner(self):
        conversation = self.start_conversation(self.one)
        entries = [(node, self.question(conversation_id=conversation)) for node in [self.one, self.other] * 10]
        self.assertEqual(self.race(entries), {"done": 1, "busy": 19})
        self.assertEqual(self.messages()[2:], [("user", "Well?"), ("assistant", ANSWER)])

    def test_a_cap_set_on_one_node_counts_both(self):
        self.set_cap(self.one, 3)
        entries = [(node, self.question()) for node in [self.one, self.other] * 5]
        self.assertEqual(self.race(entries), {"done": 3, "busy": 7})

    def test_racers_of_one_user_fill_that_users_cap_and_leave_room_for_others(self):
        self.one.call("ir.config_parameter", "set_param", "ai_sam_base.max_user_turns", 3)
        self.addCleanup(self.lift_the_users_cap, self.one)
        entries = [(node, self.question()) for node in [self.one, self.other] * 5]
        entries.append((Browser(self.one.url).log_in(self.database, "demo", "demo"), self.question()))
        self.assertEqual(self.race(entries), {"done": 4, "busy": 7})
        self.assertEqual(self.sql("SELECT count(*) FROM ai_turn GROUP BY user_id ORDER BY 1"), [(1,), (3,)])

    def test_a_node_does_not_end_its_own_turn_that_is_late_to_renew(self):
        question = self.question()
        events = self.hold(self.one, question)
        self.expire_leases()
        self.assertEqual(self.one.send(**question)["code"], "busy")
        self.gate.set()
        self.assertEqual(list(events)[-1]["message"], ANSWER)

    def test_waiting_turns_hold_no_connection(self):
        turns = [self.hold(self.one, self.question()) for _turn in range(2 * CONNECTIONS)]
        self.assertEqual(self.one.call("ai.conversation", "search_count", []), len(turns))
        self.gate.set()
        self.assertEqual([list(events)[-1].get("message") for events in turns], [ANSWER] * len(turns))

    def test_a_node_takes_over_from_a_dead_one_without_repeating_its_tools(self):
        doomed, question = self.start_node(), self.question()
        self.llm.script(call("odoo_search", {"model": "res.company"}))
        self.crash(doomed, self.one.at(doomed.url), question)
        self.expire_leases()
        self.assertEqual(self.other.send(**question)["message"], ANSWER)
        self.assertEqual([role for role, _text in self.messages()], ["user", "assistant", "tool", "assistant"])
        self.assertEqual(len(tool_results(self.llm.requests[-1])), 1)

    def test_a_turn_that_lost_its_lease_stores_nothing(self):
        question = self.question()
        stale = self.hold(self.one, question)
        self.llm.script(say("Taken over."))
        # Repeated, because the first node may renew the lease just after it was expired.
        wait_for(lambda: self.expire_leases() or self.other.send(**question)["type"] == "done", "the takeover")
        self.gate.set()
        self.assertEqual(list(stale)[-1]["code"], "stopped")
        self.assertEqual(self.messages(), [("user", "Well?"), ("assistant", "Taken over.")])
