"""What can be checked without n8n. test_n8n_server.py has the rest."""

import socket

from odoo.exceptions import AccessError, UserError
from odoo.tests import BaseCase, Form, HttpCase, new_test_user, tagged

from ...core.canvas.api_body import api_body, completed
from ...core.canvas.deployment import Review
from ...core.canvas.issues import Survey
from ...core.canvas.workflow import Link, Workflow
from .common import catalogue, n8n_problems, oddities, rough_file

KEY = "n8n-key-4d2f"
CALL = 'Ann\'s "call"'


@tagged("post_install", "-at_install")
class TestReview(BaseCase):
    def test_only_what_the_api_accepts_is_sent(self):
        body = api_body(Workflow.parse(oddities()), "Name", None, catalogue)
        self.assertEqual(list(body), ["name", "nodes", "connections", "settings"])
        self.assertNotIn("notesTextSize", body["nodes"][0])
        self.assertEqual(body["nodes"][1]["credentials"], {"httpBasicAuth": {"name": "Old login"}})
        self.assertEqual([end["node"] for end in body["connections"]["Removed"]["main"][0]], ["From the future"])

    def test_credentials_attached_in_n8n_are_kept_for_the_same_type_only(self):
        attached = {"postgres": {"id": "3", "name": "Warehouse"}}
        nodes = [
            {"name": name, "type": "n8n-nodes-base.postgresTool", "credentials": attached}
            for name in ("Generated tool", "Err")
        ]
        body = api_body(Workflow.parse(oddities()), "Name", {"nodes": nodes}, catalogue)
        self.assertEqual(
            [node["name"] for node in body["nodes"] if node.get("credentials") == attached], ["Generated tool"]
        )

    def test_what_the_validator_of_n8n_refuses_is_mended(self):
        workflow = Workflow.parse(rough_file("p"))
        body = api_body(workflow, "Name", None, catalogue)
        self.assertEqual(body["settings"], {"executionTimeout": 60, "errorWorkflow": "7"})
        self.assertEqual(body["nodeGroups"], [{"id": "g", "name": "Middle", "nodeIds": ["a", "b"]}])
        self.assertEqual((body["nodes"][1]["waitBetweenTries"], body["nodes"][3].get("id")), (0, None))
        self.assertEqual(n8n_problems(completed(workflow).data), [])
        workflow.connect(Link("Webhook", "B"))
        self.assertEqual(api_body(workflow, "Name", None, catalogue)["nodeGroups"], [])
        self.assertIn('refuse the group "Middle"', str(Survey(workflow, catalogue).issues()[-1].text))

    def test_the_review_lists_code_hosts_and_credentials(self):
        workflow = Workflow.parse(oddities())
        workflow.node("Community")["parameters"] |= {
            "url": "={{ $json.to }}",
            "a": "https://good.example@other.example/",
        }
        review = Review.of(api_body(workflow, "Name", None, catalogue), catalogue)
        self.assertEqual(review.code, ["Script"])
        self.assertEqual(review.hosts, [f"api.example.com ({CALL})", "other.example (Community)"])
        self.assertEqual(review.computed, ["Community"])
        self.assertEqual(review.credentials, [f"Old login [httpBasicAuth] ({CALL})", "Team key [openAiApi] (Model)"])
        self.assertEqual(review.unknown, ["Community (n8n-nodes-example.thing)", "Removed (n8n-nodes-base.start)"])


@tagged("post_install", "-at_install")
class TestDeployment(HttpCase):
    def setUp(self):
        super().setUp()
        self.editor = new_test_user(self.env, "canvas_editor")
        deployer = new_test_user(self.env, "canvas_deployer", groups="ai_sam_base.group_sam_deployer")
        self.own = self.env["canvas"].with_user(self.editor).import_n8n(oddities())
        self.canvas = self.own.with_user(deployer)
        closed = socket.socket()
        self.addCleanup(closed.close)
        closed.bind(("127.0.0.1", 0))
        self.closed_url = f"http://127.0.0.1:{closed.getsockname()[1]}"

    def configure(self, url, key=KEY):
        self.env["res.config.settings"].create({"sam_n8n_url": url, "sam_n8n_api_key": key}).set_values()

    def review(self):
        return self.canvas.env["canvas.deploy"].browse(self.canvas.action_deploy()["res_id"])

    def test_without_settings(self):
        self.assertRaisesRegex(UserError, "No n8n is connected", self.canvas.action_deploy)
        self.assertRaisesRegex(UserError, "Deploy this workflow", self.canvas.action_activate)
        self.assertRaisesRegex(UserError, "must look like", self.configure, "n8n.example.com")

    def test_only_deployers_reach_n8n(self):
        self.configure(self.closed_url)
        values = {"canvas_id": self.own.id, "server": self.closed_url, "n8n_id": "x", "is_active": True}
        self.assertRaises(AccessError, self.own.deployment_ids.create, values)
        self.env["workflow.deployment"].create(values)
        for action in ("deploy", "activate", "deactivate", "test_run", "fetch_executions"):
            self.assertRaisesRegex(AccessError, "Workflow Deployer", getattr(self.own, f"action_{action}"))
        self.assertEqual(self.own.state, "active")
        self.assertRaisesRegex(UserError, "Deactivate it first", self.own.unlink)
        self.assertRaises(AccessError, self.canvas.editor_apply, [{"action": "tidy"}], self.own.revision)

    def deployed(self, **values):
        self.configure(self.closed_url)
        values |= {"canvas_id": self.own.id, "server": self.closed_url, "n8n_id": "x", "revision": self.own.revision}
        return self.env["workflow.deployment"].create(values)

    def test_what_is_running_cannot_be_archived(self):
        deployment = self.deployed(is_active=True)
        member = new_test_user(self.env, "canvas_member")
        self.own.member_ids = member
        for server in (self.closed_url, "http://127.0.0.1:1/former"):
            deployment.server = server
            self.assertRaisesRegex(UserError, "Deactivate it first", self.own.with_user(member).action_archive)
        deployment.is_active = False
        self.own.with_user(member).action_archive()
        self.assertRaisesRegex(UserError, "is archived", self.canvas.action_activate)
        deployment.server = self.closed_url
        self.assertRaisesRegex(UserError, "cannot be asked", self.own.unlink)

    def test_an_n8n_that_is_gone_can_be_forgotten(self):
        self.deployed(is_active=True)
        self.assertRaisesRegex(UserError, "cannot be reached", self.canvas.action_deactivate)
        self.assertRaisesRegex(UserError, "Forget Deployment", self.own.unlink)
        self.assertRaises(AccessError, self.own.action_forget_deployment)
        action = self.canvas.env.ref("ai_sam_base.canvas_action_forget_deployment")
        action.with_context(active_model="canvas", active_id=self.own.id).run()
        self.assertEqual(self.own.state, "draft")
        self.own.unlink()

    def test_the_status_survives_a_new_spelling_and_shows_a_rename(self):
        self.deployed(deployed_name=self.own.name).server = f"{self.closed_url.upper()}/api/v1/"
        self.assertRecordValues(self.own, [{"state": "deployed", "has_undeployed_changes": False}])
        self.own.name = "Another"
        self.assertTrue(self.own.has_undeployed_changes)

    def test_only_what_was_reviewed_is_deployed(self):
        self.configure(self.closed_url)
        review = self.review()
        self.assertEqual((review.code, review.hosts), ("Script", f"api.example.com ({CALL})"))
        self.own.editor_apply([{"action": "remove_node", "node": "Err"}], self.own.revision)
        self.assertRaisesRegex(UserError, "changed since this review", review.action_confirm)

    def test_a_server_that_is_down_or_is_not_n8n(self):
        self.configure(self.closed_url)
        self.assertRaisesRegex(UserError, "cannot be reached", self.review().action_confirm)
        self.configure(f"{self.base_url()}/web/static/api/v1/")
        with self.allow_requests(all_requests=True):
            self.assertRaisesRegex(UserError, "does not answer as n8n does", self.review().action_confirm)
        self.assertEqual(self.canvas.state, "draft")

    def test_the_key_is_never_read_back(self):
        self.configure(self.closed_url)
        with Form(self.env["res.config.settings"]) as form:
            self.assertEqual((form.sam_n8n_api_key, form.sam_n8n_has_api_key), (False, True))
        form.record.set_values()
        self.assertEqual(self.canvas.deployment_ids._client().key, KEY)
        self.configure(False, False)
        self.assertFalse(self.env["ir.config_parameter"].get_param("ai_sam_base.n8n_api_key"))
