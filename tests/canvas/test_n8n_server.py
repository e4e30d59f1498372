"""Against a real n8n, which ``./sam test n8n`` starts."""

import json
import os
import uuid

from odoo.exceptions import UserError
from odoo.tests import new_test_user, tagged

from ..common import SamCase
from .common import add, branching_webhook, connect, load_catalogue, oddities, update


@tagged("post_install", "-at_install", "-standard", "n8n")
class TestRealN8n(SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        load_catalogue(cls.env)
        cls.deployer = new_test_user(cls.env, "n8n_deployer", groups="ai_sam_base.group_sam_deployer")

    def setUp(self):
        super().setUp()
        self.configure(n8n_url=os.environ["SAM_N8N_URL"], n8n_api_key=os.environ["SAM_N8N_API_KEY"])
        self.canvas = self.env["canvas"].with_user(self.user).create({}).with_user(self.deployer)
        self.path = uuid.uuid4().hex

    def edit(self, *operations):
        result = self.brain().call_tool("canvas_edit", {"operations": list(operations)}, {"canvas_id": self.canvas.id})
        self.assertNotIn("error", result)

    def wizard(self, action):
        return self.canvas.env[action["res_model"]].browse(action["res_id"])

    def deploy(self):
        review = self.wizard(self.canvas.action_deploy())
        review.action_confirm()
        return review

    def call(self, **payload):
        wizard = self.wizard(self.canvas.action_test_run())
        wizard.payload = json.dumps(payload)
        wizard.action_run()
        return wizard

    def statuses(self, run):
        return [(node.name, node.status) for node in run.execution_id.node_run_ids]

    def test_both_branches_run_and_come_back(self):
        self.edit(*branching_webhook(self.path))
        self.deploy()
        self.assertEqual(self.canvas.state, "deployed")
        self.assertRaisesRegex(UserError, "Activate the workflow first", self.canvas.action_test_run)
        self.canvas.action_activate()
        for amount, branch in ((500, "Large"), (5, "Small")):
            run = self.call(amount=amount)
            self.assertEqual((run.http_status, json.loads(run.answer)), ("200", {"size": branch.lower()}))
            self.assertEqual(self.statuses(run), [("Webhook", "success"), ("If", "success"), (branch, "success")])
        self.canvas.action_fetch_executions()
        self.assertEqual(self.canvas.with_user(self.user).execution_ids.mapped("status"), ["success", "success"])
        self.assertEqual(set(self.canvas.editor_state()["lastRun"]), {"Webhook", "If", "Small"})
        self.canvas.action_deactivate()
        self.assertEqual(self.canvas.state, "deployed")

    def test_a_second_deployment_replaces_the_first_and_failures_name_their_node(self):
        self.edit(*branching_webhook(self.path))
        self.deploy()
        self.canvas.action_activate()
        first = self.canvas.deployment_id.n8n_id
        self.edit(add("stopAndError", "Stop", errorMessage="Too large"), connect("Large", "Stop"))
        self.assertTrue(self.canvas.has_undeployed_changes)
        self.assertRecordValues(self.deploy(), [{"is_live": True, "changed_in_n8n": False}])
        self.assertEqual(self.canvas.deployment_id.n8n_id, first)
        run = self.call(amount=500)
        self.assertRecordValues(run, [{"http_status": "500", "status": "error", "error": "Too large"}])
        self.assertEqual(self.statuses(run)[-1], ("Stop", "error"))

    def test_a_get_webhook_without_a_path_that_answers_at_once(self):
        self.edit(add("webhook"), add("noOp", "End"), connect("Webhook", "End"))
        self.deploy()
        self.canvas.action_activate()
        self.assertEqual(self.statuses(self.call(a=1)), [("Webhook", "success"), ("End", "success")])

    def test_a_credential_attached_in_n8n_is_kept_and_guards_the_webhook(self):
        self.edit(*branching_webhook(self.path), update("Webhook", authentication="headerAuth"))
        self.deploy()
        deployment = self.canvas.deployment_id
        secret = {"name": "Shop", "type": "httpHeaderAuth", "data": {"name": "X-Shop", "value": "open sesame"}}
        credential = deployment._client()._api("POST", "credentials", json=secret)
        remote = {key: deployment._remote()[key] for key in ("name", "nodes", "connections", "settings")}
        remote["nodes"][0]["credentials"] = {"httpHeaderAuth": {"id": credential["id"], "name": "Shop"}}
        deployment._client().save(remote, deployment.n8n_id)
        self.assertRecordValues(
            self.deploy(), [{"changed_in_n8n": True, "credentials": "Shop [httpHeaderAuth] (Webhook)"}]
        )
        self.canvas.action_activate()
        self.assertRecordValues(self.call(amount=1), [{"http_status": "403", "execution_id": False}])
        self.assertNotIn("Shop", self.canvas.json_definition)

    def test_an_imported_file_is_accepted(self):
        self.canvas = self.canvas.import_n8n(oddities())
        self.deploy()
        self.assertEqual(len(self.canvas.deployment_id._remote()["nodes"]), 12)

    def test_the_errors_of_n8n_are_shown(self):
        self.edit(add("webhook", path=self.path), add("slack"), connect("Webhook", "Slack"), update("Slack", text="Hi"))
        self.deploy()
        self.assertRaisesRegex(UserError, "(?s)n8n says: .*Slack.*credential", self.canvas.action_activate)
        self.assertEqual(self.canvas.state, "deployed")
        self.configure(n8n_api_key="wrong")
        self.assertRaisesRegex(UserError, "did not accept the API key", self.canvas.action_deploy)
