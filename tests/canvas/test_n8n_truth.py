"""What SAM says of a run and of a deployment is what a real n8n did."""

import json
import time

import requests

from odoo.exceptions import UserError
from odoo.tests import tagged

from ..common import SamCase, SamHttpCase
from .common import add, branching_webhook, connect, update
from .editor_page import editing
from .real_n8n import RealN8nMixin


@tagged("post_install", "-at_install", "-standard", "n8n")
class TestTruthOfN8n(RealN8nMixin, SamCase):
    def go_live_with(self, step, **hook):
        self.edit(add("webhook", "Webhook", path=self.path, **hook), step, connect("Webhook", step["name"]))
        self.go_live()

    def test_a_run_that_goes_on_after_its_answer(self):
        self.go_live_with(add("wait", "Wait", amount=16, unit="seconds"))
        run = self.call()
        self.assertIn(run.status, ("running", "success"))
        while run.status == "running":
            time.sleep(1)
            run.action_refresh()
        self.assertEqual(self.statuses(run), [("Webhook", "success"), ("Wait", "success")])

    def test_a_run_that_is_put_to_sleep(self):
        self.go_live_with(add("wait", "Wait", amount=2, unit="hours"))
        self.assertEqual(self.call().status, "waiting")

    def test_a_run_that_answers_too_late(self):
        self.go_live_with(add("wait", "Wait", amount=35, unit="seconds"), responseMode="lastNode")
        run = self.call()
        self.assertRecordValues(run, [{"http_status": False, "status": "success"}])
        self.assertIn("did not answer in time", run.trouble)

    def test_a_run_that_answers_with_an_error(self):
        self.go_live_with(add("respondToWebhook", "No", options={"responseCode": 400}), responseMode="responseNode")
        self.assertRecordValues(self.call(), [{"http_status": "400", "status": "success"}])

    def test_a_query_has_its_values_or_is_refused(self):
        self.go_live_with(add("noOp", "End"), responseMode="lastNode")
        query = json.loads(self.call(name="Ann", paid=True, lines=[1, 2]).answer)["query"]
        self.assertEqual(query, {"name": "Ann", "paid": "true", "lines": ["1", "2"]})
        self.assertRaisesRegex(UserError, 'cannot hold "order"', self.call, order={"total": 5})

    def test_a_method_that_is_an_expression_and_the_address_that_is_shown(self):
        self.go_live_with(add("noOp", "End"), httpMethod='={{ "POST" }}')
        self.assertEqual(self.call().status, "success")
        method, url = self.canvas.webhook_addresses.split()
        self.assertEqual((method, requests.request(method, url, timeout=30).status_code), ("POST", 200))
        self.edit(update("Webhook", httpMethod='={{ "post".toUpperCase() }}'))
        self.deploy()
        self.assertRaisesRegex(UserError, "is an expression", self.call)
        self.canvas.action_deactivate()
        self.assertFalse(self.canvas.webhook_addresses)

    def test_a_version_that_n8n_keeps_but_does_not_publish(self):
        self.edit(*branching_webhook(self.path))
        self.go_live()
        self.edit(add("slack", "Slack", text="Hi"), connect("Large", "Slack"))
        for _try in range(2):
            review = self.wizard(self.canvas.action_deploy())
            self.assertFalse(review.changed_in_n8n)
            self.assertRegex(review.action_confirm()["params"]["message"], "(?s)earlier one runs on.*Slack")
            self.assertEqual(self.statuses(self.call(amount=500))[-1], ("Large", "success"))
            truth = {"state": "active", "has_undeployed_changes": True, "is_edited_in_n8n": False}
            self.assertRecordValues(self.canvas, [truth])
        self.edit({"action": "remove_node", "node": "Slack"})
        self.assertFalse(self.deploy().changed_in_n8n)
        self.assertRecordValues(self.canvas, [truth | {"has_undeployed_changes": False}])

    def test_a_setting_that_is_removed_here_goes_and_one_made_in_n8n_stays(self):
        def configure(**settings):
            stored = json.loads(self.canvas.json_definition) | {"settings": {"executionOrder": "v1", **settings}}
            self.canvas.with_user(self.user).json_definition = json.dumps(stored)
            self.deploy()
            return self.canvas.deployment_id._remote()

        self.edit(*branching_webhook(self.path))
        remote = configure(timezone="Asia/Tokyo", executionTimeout=60, saveDataSuccessExecution="none")
        body = {key: remote[key] for key in ("name", "nodes", "connections")}
        self.canvas.deployment_id._client().save(body | {"settings": {"errorWorkflow": "theirs"}}, remote["id"])
        settings = configure()["settings"]
        self.assertFalse({"timezone", "executionTimeout"} & set(settings), settings)
        self.assertEqual((settings["saveDataSuccessExecution"], settings["errorWorkflow"]), ("all", "theirs"))

    def test_what_was_published_in_n8n_cannot_be_deleted(self):
        self.edit(*branching_webhook(self.path))
        self.deploy()
        client, n8n_id = self.canvas.deployment_id._client(), self.canvas.deployment_id.n8n_id
        own = self.canvas.with_user(self.user)
        client.set_active(n8n_id, True)
        self.assertRaisesRegex(UserError, "was activated in n8n", own.unlink)
        self.assertRaisesRegex(UserError, "no deployment on an n8n that is out", self.canvas.action_forget_deployment)
        client.set_active(n8n_id, False)
        own.unlink()
        self.assertFalse(own.exists())


@tagged("post_install", "-at_install", "-standard", "n8n")
class TestTruthOnScreen(RealN8nMixin, SamHttpCase):
    browser_size = "1600x1000"

    def test_the_address_a_long_run_and_a_refused_version(self):
        wait = add("wait", "Wait", amount=16, unit="seconds")
        self.edit(add("webhook", "Webhook", path=self.path), wait, connect("Webhook", "Wait"))
        self.go_live()
        self.edit(add("slack", "Slack"), connect("Wait", "Slack"))
        with editing(self, self.canvas, self.deployer.login) as page:
            page.wait_for("[name=webhook_addresses]", f"/webhook/{self.path}")
            page.click("button[name=action_deploy]")
            page.click(".modal button[name=action_confirm]")
            page.wait_for(".o_notification", "earlier one runs on")
            page.until("!document.querySelector('.modal')")
            self.assertTrue(page.has(".badge", "Changed since deployment"))
            page.click("button[name=action_test_run]")
            page.click(".modal button[name=action_run]")
            page.wait_for(".modal [name=status]")
            while not page.has(".modal [name=status]", "Succeeded"):
                page.click(".modal button[name=action_refresh]")
                time.sleep(3)
