import os
from unittest.mock import patch

from odoo.exceptions import UserError
from odoo.modules.neutralize import get_neutralization_queries
from odoo.tests import tagged

from .mcp.common import McpCase, make_key
from .scripted_model import API_KEY, say


@tagged("post_install", "-at_install")
class TestNeutralizedCopy(McpCase):
    def setUp(self):
        super().setUp()
        self.admin = self.env.ref("base.user_admin")
        self.llm.default = say("Hello")

    def neutralize(self):
        self.env.flush_all()
        for query in get_neutralization_queries(["base", "ai_sam_base"]):
            self.env.cr.execute(query)
        self.env.invalidate_all()
        self.env.registry.clear_cache("stable")

    def test_it_calls_no_provider_until_it_is_given_its_own(self):
        with patch.dict(os.environ, OPENAI_BASE_URL=self.llm.url, OPENAI_API_KEY=API_KEY):
            self.neutralize()
            self.assertRaisesRegex(UserError, "neutralized copy", self.brain().chat, "Hi")
            settings = self.env["res.config.settings"].with_user(self.admin).create({})
            self.assertRaisesRegex(UserError, "neutralized copy", settings.action_sam_test_connection)
            self.assertEqual(self.llm.requests, [])
            self.configure(base_url=self.llm.url)
            self.assertEqual(self.env["ai.settings"]._api_key(), "")
            self.configure(api_key=API_KEY)
            self.assertEqual(self.brain().chat("Hi")["message"], "Hello")

    def test_it_calls_no_n8n(self):
        self.configure(n8n_url=self.llm.url, n8n_api_key="n8n-key")
        canvas = self.env["canvas"].with_user(self.user).create({"name": "Flow"})
        values = {"canvas_id": canvas.id, "server": self.llm.url, "n8n_id": "x", "is_active": True}
        deployment = self.env["workflow.deployment"].create(values).with_user(self.admin)
        self.assertEqual(deployment._client().key, "n8n-key")
        self.neutralize()
        self.assertRaisesRegex(UserError, "No n8n is connected", deployment._set_active, False)
        self.assertFalse(self.env["ir.config_parameter"].search([("key", "=like", "ai_sam_base.%api_key%")]))
        canvas.unlink()

    def test_only_sams_keys_are_dead(self):
        for scope in ("sam", "sam_mcp_read", "rpc"):
            make_key(self.user, scope)
        self.assertTrue(self.tools())
        self.neutralize()
        self.assertEqual(self.send("tools/list").status_code, 401)
        self.assertEqual(self.user.api_key_ids.mapped("scope"), ["rpc"])
