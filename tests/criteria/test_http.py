import json
import threading
import time
from datetime import datetime, timedelta
from unittest.mock import ANY, patch

from odoo.http import root
from odoo.tests import new_test_user, tagged
from odoo.tools import mute_logger

from ...core.llm.types import DEFAULT_MODEL
from ..common import SamHttpCase
from ..scripted_model import fail, say
from .common import FLEET, LEGACY, ORDERS, ROUTES, acts, body, create, criterion, delete, is_uuid4, update

URL = "/webhook/clarioo-criteria-chat"


class CriteriaHttpCase(SamHttpCase):
    def setUp(self):
        super().setUp()
        self.key = self.make_key(self.user)

    def make_key(self, user, scope="sam", days=1):
        keys = self.env["res.users.apikeys"].with_user(user).sudo()
        return keys._generate(scope, "test", datetime.now() + timedelta(days=days))

    def post(self, payload, status=200, **headers):
        data = json.dumps(payload).encode() if isinstance(payload, dict | list) else payload
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json", **headers}
        self.response = self.url_open(URL, data=data, headers=headers, method="POST")
        self.assertEqual(self.response.status_code, status, self.response.text[:500])
        return self.response.json()

    def refused(self, payload, status=400, code="INVALID_INPUT", **headers):
        result = self.post(payload, status, **headers)
        self.assertEqual(
            result, {"success": False, "message": "", "actions": [], "error": {"code": code, "message": ANY}}
        )
        return result["error"]["message"]

    def chat(self, message, *answers, **overrides):
        self.llm.script(*answers)
        result = self.post(body(message, **overrides))
        self.assertEqual(result, {"success": True, "message": ANY, "actions": ANY})
        return result


@tagged("post_install", "-at_install")
class TestCriteriaExamples(CriteriaHttpCase):
    def test_example_information_query(self):
        text = "You currently have 2 evaluation criteria:\n\n1. **Route Optimization**\n2. **Fleet Tracking**"
        result = self.chat("What criteria do I have?", acts(message=text))
        self.assertEqual(result, {"success": True, "message": text, "actions": []})

    def test_example_request_creates_one_criterion(self):
        message = "Add a criterion for API integration with our existing ERP system. It should be high priority."
        erp = criterion("550e8400-e29b-41d4-a716-446655440001", "ERP Integration", "high", "technical", "Has an API")
        action = {"type": "create", "criterion": erp, "summary": "Created 'ERP Integration' (high priority, technical)"}
        result = self.chat(message, acts(action, message="I've added **ERP Integration**."))
        minted = result["actions"][0]["criterion"]["id"]
        self.assertTrue(is_uuid4(minted))
        self.assertNotEqual(minted, erp["id"])
        self.assertEqual(result["message"], "I've added **ERP Integration**.")
        self.assertEqual(result["actions"], [action | {"criterion": erp | {"id": minted}}])
        [request] = self.llm.requests
        self.assertEqual((request["model"], request["response_format"]["type"]), (DEFAULT_MODEL, "json_schema"))
        self.assertEqual([entry["role"] for entry in request["messages"]], ["system", "user", "assistant", "user"])
        self.assertEqual(request["messages"][-1]["content"], message)
        for fact in (
            "mid-size logistics company",
            "Logistics Software",
            "crit-002",
            FLEET["description"],
            "Proof of Delivery",
        ):
            self.assertIn(fact, request["messages"][0]["content"])

    def test_example_batch(self):
        mobile = criterion(
            "550e8400-e29b-41d4-a716-446655440002", "Mobile App Support", "high", description="Native apps"
        )
        actions = [
            {"type": "create", "criterion": mobile, "summary": "Created 'Mobile App Support' (high priority, feature)"},
            update(
                "crit-002", "Updated 'Fleet Tracking' importance from medium to high", **FLEET | {"importance": "high"}
            ),
            delete("crit-003", "Archived 'Legacy Support'"),
        ]
        result = self.chat("Three changes", acts(*actions), criteria=[ROUTES, FLEET, LEGACY])
        mobile["id"] = ANY
        self.assertEqual(result, {"success": True, "message": "Done.", "actions": actions})

    def test_example_error(self):
        self.assertEqual(self.refused(body("  ")), "user_message is required and must not be empty")

    def test_scenario_1_count(self):
        result = self.chat("How many criteria do I have?", acts(message="You have 2."))
        self.assertEqual((result["message"], result["actions"]), ("You have 2.", []))
        self.assertIn('"total":2', self.llm.requests[0]["messages"][0]["content"])

    def test_scenario_2_create(self):
        [action] = self.chat("Add a criterion for mobile responsiveness", acts(create("Responsive Design")))["actions"]
        self.assertEqual((action["type"], action["criterion"]), ("create", criterion(ANY, "Responsive Design")))

    def test_scenario_3_update(self):
        [action] = self.chat("Make Fleet Tracking high priority", acts(update("crit-002", importance="high")))[
            "actions"
        ]
        self.assertEqual((action["type"], action["criterion"]), ("update", FLEET | {"importance": "high"}))

    def test_scenario_4_delete(self):
        result = self.chat(
            "Remove the Legacy Support criterion", acts(delete("legacy support")), criteria=[FLEET, LEGACY]
        )
        self.assertEqual(result["actions"], [delete("crit-003")])

    def test_scenario_5_batch(self):
        answer = acts(
            create("Encryption", type="technical"),
            create("GDPR", type="compliance"),
            update("crit-003", importance="high"),
        )
        message = "Add security and compliance criteria, and make all technical criteria high priority"
        actions = self.chat(message, answer, criteria=[FLEET, LEGACY])["actions"]
        self.assertEqual([action["type"] for action in actions], ["create", "create", "update"])
        self.assertEqual(len({action["criterion"]["id"] for action in actions}), 3)

    def test_scenario_6_ambiguous(self):
        answer = acts(create("Backups"), update("tracking", importance="high"))
        result = self.chat("Update the tracking one", answer, criteria=[FLEET, ORDERS])
        self.assertEqual(result["actions"], [])
        self.assertRegex(result["message"], r"(?s)Which one.*Fleet Tracking.*Order Tracking")
        self.assertEqual(self.chat("Update the tracking one", answer)["actions"][1]["criterion"]["id"], "crit-002")

    def test_scenario_7_research(self):
        answer = acts(create("Right to Erasure", type="compliance"), message="Start with erasure and consent.")
        result = self.chat("What criteria should I have for GDPR compliance?", answer)
        self.assertEqual((result["message"], len(result["actions"])), ("Start with erasure and consent.", 1))

    def test_backticks_in_the_message_with_and_without_a_fence(self):
        message = 'Use ```json\n{"a": 1}\n``` here'
        text = json.dumps({"message": message, "actions": []})
        for reply in (text, f"```json\n{text}\n```"):
            self.assertEqual(self.chat("Show me", say(reply))["message"], message)


@tagged("post_install", "-at_install")
class TestCriteriaGuards(CriteriaHttpCase):
    def test_an_invalid_answer_gets_one_repair(self):
        result = self.chat("Remove it", acts(delete("crit-404")), acts(delete("crit-002")))
        self.assertEqual(result["actions"], [delete("crit-002")])
        self.assertIn("crit-404", self.llm.requests[1]["messages"][-1]["content"])

    @mute_logger("odoo.addons.ai_sam_base")
    def test_model_failures(self):
        bad = acts(create("Fine"), update("crit-002", importance="urgent"))
        for answers in ([bad, bad], [say("Sure!"), say('{"message": "no actions"}')], [fail(400, "No such model")]):
            self.llm.requests.clear()
            self.llm.script(*answers)
            self.assertRegex(self.refused(body(), 500, "AI_PROCESSING_ERROR"), "^AI processing failed: ")
            self.assertEqual(len(self.llm.requests), len(answers))

    @mute_logger("odoo.http", "odoo.addons.ai_sam_base")
    def test_a_bug_is_still_answered_in_the_envelope(self):
        for model, method in (("ai.criterion", "_limit"), ("ai.flow.criteria", "_prepare")):
            with patch.object(self.registry[model], method, side_effect=KeyError("secret detail")):
                self.assertNotIn("secret detail", self.refused(body(), 500, "INTERNAL_ERROR"))
            self.assertIn("Access-Control-Allow-Origin", self.response.headers)

    def test_every_cause_is_named(self):
        self.assertEqual(
            self.refused({"criteria": "none"}),
            "user_id is required, session_id is required, project_id is required, user_message is required, "
            "timestamp is required, criteria must be an array",
        )
        criteria = [FLEET, FLEET | {"importance": "urgent", "isArchived": "no"}, 5]
        message = self.refused(body(user_id=7, criteria=criteria, chat_history=[{"role": "system", "content": "x"}]))
        for cause in (
            "user_id must be a string",
            "criteria[1].importance must be 'low', 'medium' or 'high'",
            "criteria[1].isArchived must be true or false",
            "criteria[2] must be an object",
            "chat_history[0].role must be 'user' or 'assistant'",
            "duplicate id 'crit-002'",
        ):
            self.assertIn(cause, message)
        self.assertEqual(self.llm.requests, [])

    def test_bad_bodies(self):
        for cause, payload in [
            ("not valid JSON", b'{"user_id": '),
            ("not valid JSON", b""),
            ("not valid JSON", b'{"a": "\xff"}'),
            ("not valid JSON", b'{"a": NaN}'),
            ("not valid JSON", b"[" * 100_000),
            ("must be a JSON object", [body()]),
            ("user_message must be valid Unicode", body("\ud800")),
            ("user_message is too long", body("x" * 8001)),
            ("too large", body(project_description="x" * 1_100_000)),
            ("too large", iter([b" " * 600_000] * 2)),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.refused(payload))
        self.assertEqual(self.llm.requests, [])
        response = self.url_open(URL)
        self.assertEqual((response.status_code, response.json()["error"]["code"]), (405, "INVALID_INPUT"))

    def test_optional_keys_a_bom_and_a_wrong_content_type_are_accepted(self):
        self.llm.script(acts(message="None yet."))
        payload = b"\xef\xbb\xbf" + json.dumps(body(criteria=None, chat_history=None, project_name=None)).encode()
        self.assertTrue(self.post(payload, **{"Content-Type": "application/x-www-form-urlencoded"})["success"])

    def test_only_the_last_ten_messages_are_sent(self):
        history = [{"role": ("user", "assistant")[number % 2], "content": f"m{number}"} for number in range(14)]
        self.chat("Hello", acts(), chat_history=history)
        self.assertEqual(self.llm.requests[0]["messages"][1:-1], history[4:])

    def test_the_limit_counts_active_criteria(self):
        full = [criterion(f"c{number}", f"Need {number}") for number in range(50)] + [LEGACY | {"isArchived": True}]
        self.assertIn("51 active criteria: the limit is 50", self.refused(body(criteria=[*full, FLEET])))
        result = self.chat("Add one", acts(update("c1", importance="low"), create("Backups")), criteria=full)
        self.assertEqual(result["actions"], [])
        self.assertIn("the limit is 50", result["message"])
        self.assertEqual(len(self.chat("Swap", acts(create("Backups"), delete("c1")), criteria=full)["actions"]), 2)
        self.configure(criteria_limit=51)
        self.assertEqual(len(self.chat("Add one", acts(create("Backups")), criteria=full)["actions"]), 1)

    def test_a_new_duplicate_is_pointed_out(self):
        result = self.chat("Add fleet tracking", acts(create("Fleet tracking")))
        self.assertIn("'Fleet Tracking' and 'Fleet tracking' look like duplicates", result["message"])

    def test_who_may_call(self):
        portal = new_test_user(self.env, "criteria_portal", groups="base.group_portal")
        keys = [
            "0" * 40,
            "",
            "é",
            self.make_key(self.user, "other"),
            self.make_key(self.user, days=-1),
            self.make_key(portal),
        ]
        self.authenticate("sam_user", "sam_user")
        for header in ["", f"Basic {self.key}", *(f"Bearer {key}" for key in keys)]:
            with self.subTest(header):
                self.refused(body(), 401, "UNAUTHORIZED", Authorization=header)
        self.user.active = False
        self.refused(body(), 401, "UNAUTHORIZED")
        self.assertEqual(self.llm.requests, [])

    @mute_logger("odoo.http")
    def test_a_key_from_the_dialog_opens_nothing_else(self):
        session = self.authenticate("sam_user", "sam_user")
        session["identity-check-last"] = time.time()
        root.session_store.save(session)
        for scope, status in (("sam", 401), ("all", 200)):
            dialog = (
                self.env["res.users.apikeys.description"].with_user(self.user).create({"name": "k", "sam_scope": scope})
            )
            call = {"model": dialog._name, "method": "make_key", "args": [dialog.ids], "kwargs": {}}
            self.key = self.make_jsonrpc_request("/web/dataset/call_kw", call)["context"]["default_key"]
            self.chat("Hello", acts())
            response = self.url_open(
                "/json/2/res.users/context_get", json={"ids": []}, headers={"Authorization": f"Bearer {self.key}"}
            )
            self.assertEqual(response.status_code, status)

    def test_a_new_key_lasts_as_long_as_an_assistants(self):
        dialog = self.env["res.users.apikeys.description"].with_user(self.user)
        defaults = [dialog.with_context(default_sam_scope=use).default_get(["duration"]) for use in ("sam", "sam_mcp")]
        self.assertEqual(defaults, [{"duration": "90"}] * 2)

    def test_a_reload_on_the_new_key_sends_it_to_no_log(self):
        self.authenticate("sam_user", "sam_user")
        kwargs = {"context": {"default_key": self.key}, "specification": {}}
        call = {"model": "res.users.apikeys.show", "method": "web_save", "args": [[], {}], "kwargs": kwargs}
        with self.assertNoLogs("odoo", "WARNING"):
            self.assertEqual(self.make_jsonrpc_request("/web/dataset/call_kw", call), [{"id": False}])

    def test_cors(self):
        def preflight(origin):
            response = self.url_open(URL, method="OPTIONS", headers={"Origin": origin})
            self.assertEqual(response.status_code, 204)
            return [response.headers.get(f"Access-Control-Allow-{name}") for name in ("Origin", "Methods", "Headers")]

        self.assertEqual(
            preflight("http://localhost:8080"),
            ["http://localhost:8080", "POST, OPTIONS", "Content-Type, Authorization"],
        )
        self.assertEqual(preflight("https://b.example"), [None] * 3)
        self.configure(criteria_origins="https://a.example, https://b.example/")
        self.assertEqual(preflight("https://b.example")[0], "https://b.example")
        self.refused({}, Origin="https://a.example")
        self.assertEqual(self.response.headers["Access-Control-Allow-Origin"], "https://a.example")

    def test_the_brains_caps_and_usage_records_apply(self):
        self.configure(turns_per_hour=1)
        self.chat("A secret wish", acts())
        self.assertIn("Try again", self.refused(body(), 429, "RATE_LIMITED"))
        self.assertGreater(int(self.response.headers["Retry-After"]), 3000)
        turn = self.env["ai.turn"].search([("user_id", "=", self.user.id)])
        self.assertEqual((turn.flow, turn.state, turn.tokens > 0), ("criteria", "done", True))
        self.assertFalse(self.env["ai.conversation"].search([("user_id", "=", self.user.id)]))

    def test_the_deadline(self):
        self.assertEqual(self.env["ai.settings"]._deadline(self.env["ai.flow.criteria"], in_worker=False), 45)
        self.configure(deadline=0.5)
        gate = threading.Event()
        self.addCleanup(gate.set)
        self.llm.script(acts(gate=gate))
        self.refused(body(), 500, "AI_PROCESSING_ERROR")

    def test_python_gives_the_same_bodies(self):
        answer = acts(update("fleet", importance="high"))
        self.llm.script(answer, answer)
        self.assertEqual(self.brain().criteria_chat(body()), self.post(body()))
        self.assertEqual(self.brain().criteria_chat({}), self.post({}, 400))
