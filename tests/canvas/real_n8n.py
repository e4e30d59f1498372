"""For tests against a real n8n, which ``./sam test n8n`` starts."""

import json
import os
import uuid

from odoo.tests import new_test_user

from .common import load_catalogue


class RealN8nMixin:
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

    def go_live(self):
        self.deploy()
        self.canvas.action_activate()

    def call(self, **payload):
        wizard = self.wizard(self.canvas.action_test_run())
        wizard.payload = json.dumps(payload)
        wizard.action_run()
        return wizard

    def statuses(self, run):
        return [(node.name, node.status) for node in run.execution_id.node_run_ids]
