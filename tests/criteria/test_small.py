from odoo.tests import tagged

from ...core.criteria.small import UNLISTED
from ..common import SamCase
from ..scripted_model import say
from .common import FLEET, LEGACY, ORDERS, ROUTES, body, criterion

STORED = [ROUTES, FLEET, LEGACY, ORDERS, criterion("c5", "Contract Management"), criterion("c6", "Fax", archived=True)]


def edit(do, which, to=""):
    return {"do": do, "which": which, "to": to}


@tagged("post_install", "-at_install", "sam_once")
class TestCriteriaWithASmallModel(SamCase):
    def setUp(self):
        super().setUp()
        self.configure(compact_prompt=True)

    def chat(self, message, *edits, kind="order", earlier=""):
        self.llm.script(say({"kind": kind, "edits": edits, "answer": "All done!"}))
        history = [{"role": "assistant", "content": earlier}]
        return self.brain().criteria_chat(body(message, criteria=STORED, chat_history=history))

    def test_the_server_carries_out_the_edits_and_words_the_reply(self):
        result = self.chat(
            "Add SSO, raise the technical ones, bring fax back and drop route optimization",
            {"do": "add", "name": "SSO", "description": "SAML", "importance": "low", "type": "technical"},
            edit("set_importance", "all technical criteria", "high"),
            edit("restore", "Fax"),
            edit("remove", "Route Optimization"),
        )
        lines = [
            "Created 'SSO' (low priority, technical)",
            "Updated 'Legacy Support' importance from low to high",
            "Updated 'Fax' status to active",
            "Archived 'Route Optimization'",
        ]
        self.assertEqual([action["summary"] for action in result["actions"]], lines)
        self.assertEqual(result["message"].splitlines(), [f"- {line}" for line in lines])
        menu = str(self.llm.requests[0]["response_format"])
        self.assertIn("['all technical criteria', 'Route Optimization', 'one that", menu)

    def test_only_a_criterion_that_the_user_singled_out_changes(self):
        for message, which, reply in [
            ("Delete Contact Management", "Contract Management", r"Do you mean \*\*Contract Management"),
            ("Delete the tracking one", "Fleet Tracking", "(?s)Which one.*Fleet.*Order"),
            ("Delete it", "Fleet Tracking", "Do you mean"),
            ("Delete backups", UNLISTED, "^I changed nothing"),
        ]:
            with self.subTest(message):
                result = self.chat(message, edit("remove", which))
                self.assertEqual(result["actions"], [])
                self.assertRegex(result["message"], reply)
        for message, earlier in (("Lösche fleet", ""), ("Yes", "Do you mean **Fleet Tracking**?")):
            result = self.chat(message, edit("remove", "Fleet Tracking"), earlier=earlier)
            self.assertEqual(result["actions"][0]["criterion_id"], FLEET["id"])
        self.assertEqual(len({str(request["messages"][:-1]) for request in self.llm.requests}), 1)

    def test_a_question_changes_nothing_and_an_empty_order_claims_nothing(self):
        self.assertEqual(self.chat("Fleet Tracking?", edit("remove", "Fleet Tracking"), kind="question")["actions"], [])
        self.assertRegex(self.chat("Do something")["message"], "^I changed nothing")
