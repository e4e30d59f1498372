import secrets
from concurrent.futures import ThreadPoolExecutor

import requests

from odoo.tests import tagged

from odoo.addons.base.models.res_users import INDEX_SIZE, KEY_CRYPT_CONTEXT

from ..blueprint.common import CHAIN, drafts
from ..real_servers import wait_for
from ..server_case import ServerCase
from .common import acts, body, update

OPEN_TRANSACTIONS = """SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
                       AND backend_type = 'client backend' AND xact_start IS NOT NULL"""


@tagged("post_install", "-at_install", "sam_once")
class TestStructuredFlowsOnServer(ServerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser = cls.log_in(cls.start_node().url)

    def while_the_model_thinks(self, send, edit=lambda: None):
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(send)
            try:
                wait_for(lambda: self.llm.requests, "the model to be asked")
                wait_for(lambda: not self.sql(OPEN_TRANSACTIONS), "every transaction to end")
                edit()
                self.assertEqual(self.turn_states(), ["running"])
            finally:
                self.gate.set()
            return future.result()

    def test_the_webhook_holds_no_transaction(self):
        key = secrets.token_hex(20)
        self.sql(
            "INSERT INTO res_users_apikeys (name, user_id, scope, index, key) "
            "SELECT 'test', id, 'sam', %s, %s FROM res_users WHERE login = 'admin'",
            key[:INDEX_SIZE],
            KEY_CRYPT_CONTEXT.hash(key),
        )
        self.llm.script(acts(update("fleet", importance="high"), gate=self.gate))
        url, headers = f"{self.browser.url}/webhook/clarioo-criteria-chat", {"Authorization": f"Bearer {key}"}
        response = self.while_the_model_thinks(lambda: requests.post(url, json=body(), headers=headers, timeout=90))
        self.assertEqual(response.json()["actions"][0]["criterion"]["id"], "crit-002")

    def test_a_criterion_saved_meanwhile_is_not_overwritten(self):
        project = self.browser.call("ai.evaluation", "create", {"name": "Vans"})
        fleet = self.browser.call("ai.criterion", "create", {"name": "Fleet Tracking", "evaluation_id": project})
        self.llm.script(acts(update("fleet", importance="high"), gate=self.gate))
        done = self.while_the_model_thinks(
            lambda: self.browser.send(**self.question(context_data={"model": "ai.evaluation", "record_id": project})),
            lambda: self.browser.call("ai.criterion", "write", [fleet], {"importance": "low"}),
        )
        self.assertIn("changed nothing", done["message"])
        self.assertEqual(self.sql("SELECT importance FROM ai_criterion WHERE id = %s", fleet), [("low",)])

    def test_a_section_saved_meanwhile_is_not_overwritten(self):
        blueprint = self.browser.call("ai.blueprint", "create", {"name": "Invoices"})
        answer = drafts(CHAIN, systems="Model", exceptions="Model")
        answer.gate = self.gate
        self.llm.script(answer)
        result = self.while_the_model_thinks(
            lambda: self.browser.rpc(f"/sam/blueprint/{blueprint}/draft", message="Go on"),
            lambda: self.browser.call("ai.blueprint", "write", [blueprint], {"systems": "Mine"}),
        )
        self.assertEqual(len(result["blueprint"]["steps"]), 3)
        stored = self.sql("SELECT systems, exceptions FROM ai_blueprint WHERE id = %s", blueprint)
        self.assertEqual(stored, [("Mine", "Model")])
