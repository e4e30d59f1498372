"""Against a real n8n, which ``./sam test n8n`` starts."""

import json
import os
from unittest.mock import patch

import requests

from odoo.exceptions import UserError
from odoo.tests import tagged

from ...core.canvas.client import Client
from ..common import SamCase
from .common import add, branching_webhook, connect, oddities, rough_file, update
from .real_n8n import RealN8nMixin


@tagged("post_install", "-at_install", "-standard", "n8n")
class TestRealN8n(RealN8nMixin, SamCase):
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

    def test_a_rough_file_deploys_whole_and_runs(self):
        self.canvas = self.canvas.with_user(self.user).import_n8n(rough_file(self.path)).with_user(self.deployer)
        self.go_live()
        self.assertEqual(self.canvas.deployment_id._remote()["nodeGroups"][0]["nodeIds"], ["a", "b"])
        self.assertEqual([name for name, _status in self.statuses(self.call())], ["Webhook", "A", "B", "C"])
        self.edit({"action": "remove_node", "node": "A"})
        self.deploy()
        self.assertEqual(self.canvas.deployment_id._remote()["nodeGroups"][0]["nodeIds"], ["b"])

    def test_a_deployment_whose_answer_is_lost_makes_one_workflow(self):
        send = requests.request

        def lose_answer(method, url, **options):
            answer = send(method, url, **options)
            if method in ("POST", "PUT"):
                answer.close()
                raise requests.Timeout
            return answer

        def confirm_twice(review):
            with patch("requests.request", lose_answer):
                self.assertRaisesRegex(UserError, "did not answer in time", review.action_confirm)
            review.action_confirm()

        self.edit(*branching_webhook(self.path))
        self.canvas.with_user(self.user).name = f"First {self.path}"
        with patch("requests.request", lose_answer):
            self.assertRaisesRegex(UserError, "did not answer in time", self.deploy)
        self.canvas.with_user(self.user).name = f"Second {self.path}"
        confirm_twice(self.wizard(self.canvas.action_deploy()))
        self.edit(update("Webhook", httpMethod="PUT"))
        confirm_twice(self.wizard(self.canvas.action_deploy()))
        listed = self.canvas.deployment_id._client()._api("GET", "workflows", "data", params={"limit": 250})["data"]
        self.assertEqual([row["id"] for row in listed if self.path in row["name"]], [self.canvas.deployment_id.n8n_id])

    def test_a_test_run_shows_its_own_execution_on_the_version_that_ran(self):
        self.edit(*branching_webhook(self.path))
        self.go_live()
        call_webhook = Client.call_webhook

        def among_others(client, method, path, payload, token):
            call_webhook(client, method, path, {"amount": 1}, "before")
            answer = call_webhook(client, method, path, payload, token)
            call_webhook(client, method, path, {"amount": 1}, "after")
            return answer

        with patch.object(Client, "call_webhook", among_others):
            self.assertEqual(self.statuses(self.call(amount=500))[-1], ("Large", "success"))
        self.edit({"action": "move_node", "node": "Large", "position": [900, 0]})
        self.assertEqual(set(self.canvas.editor_state()["lastRun"]), {"Webhook", "If", "Large"})
        self.edit(update("If", options={"ignoreCase": True}))
        self.assertTrue(self.call(amount=500).has_undeployed_changes)
        self.assertEqual(self.canvas.editor_state()["lastRun"], {})

    def test_a_version_saved_in_n8n_is_marked_and_keeps_its_ticks_if_it_does_the_same(self):
        self.edit(*branching_webhook(self.path))
        self.go_live()
        deployment = self.canvas.deployment_id
        remote = {key: deployment._remote()[key] for key in ("name", "nodes", "connections", "settings")}
        remote["nodes"][0]["position"] = [-400, 0]
        deployment._client().save(remote, deployment.n8n_id)
        self.assertTrue(self.call(amount=1).is_edited_in_n8n)
        self.assertEqual(set(self.canvas.editor_state()["lastRun"]), {"Webhook", "If", "Small"})

    def test_the_status_follows_n8n(self):
        self.edit(*branching_webhook(self.path))
        self.go_live()
        client, n8n_id = self.canvas.deployment_id._client(), self.canvas.deployment_id.n8n_id
        alias = os.environ["SAM_N8N_URL"].replace("127.0.0.1", "localhost")
        values = {"sam_n8n_url": alias, "sam_n8n_api_key": os.environ["SAM_N8N_API_KEY"]}
        self.env["res.config.settings"].create(values).set_values()
        self.env.invalidate_all()
        self.assertEqual(self.canvas.state, "active")
        client.set_active(n8n_id, False)
        self.assertTrue(self.canvas.editor_refresh_status())
        self.assertEqual(self.canvas.state, "deployed")
        self.canvas.with_user(self.user).action_archive()
        client.set_active(n8n_id, True)
        with self.enter_registry_test_mode():
            self.env.ref("ai_sam_base.cron_workflow_status").method_direct_trigger()
        self.env.invalidate_all()
        self.assertRecordValues(self.canvas, [{"state": "active", "active": True}])
        self.canvas.action_deactivate()
        client._api("POST", f"workflows/{n8n_id}/archive")
        self.assertIn("deleted", self.canvas.action_activate()["params"]["message"])
        self.assertRecordValues(self.canvas, [{"state": "draft", "is_deleted_in_n8n": True}])
        self.go_live()
        self.assertNotEqual(self.canvas.deployment_id.n8n_id, n8n_id)

    def test_a_copy_runs_beside_its_original_and_a_rival_is_named(self):
        self.edit(*branching_webhook(self.path))
        self.go_live()
        original = self.canvas
        rival = original.import_n8n(json.dumps(original.export_n8n()))
        self.assertIn("listens on this path", self.wizard(rival.action_deploy()).problems)
        self.canvas = original.copy()
        self.go_live()
        self.assertEqual((self.call(amount=1).status, original.state), ("success", "active"))
