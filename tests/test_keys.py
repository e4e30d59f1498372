import os
from unittest.mock import patch

from odoo.exceptions import UserError
from odoo.tests import tagged

from ..core.llm.types import OPENAI_URL
from .common import SamCase
from .scripted_model import API_KEY, Answer, ScriptedModel, say


@tagged("post_install", "-at_install")
class TestKeysBelongToHosts(SamCase):
    def setUp(self):
        super().setUp()
        self.other = ScriptedModel(say("Other"))
        self.addCleanup(self.other.close)
        self.llm.default = say("Own")
        self.admin = self.env.ref("base.user_admin")

    def save(self, **values):
        self.env["res.config.settings"].with_user(self.admin).create(values).set_values()

    def key(self):
        return self.env["ai.settings"]._endpoint(self.env["ai.flow.assistant"]).api_key

    def n8n(self):
        self.admin.group_ids |= self.env.ref("ai_sam_base.group_sam_deployer")
        return self.env["workflow.deployment"].with_user(self.admin)._client()

    def test_a_new_endpoint_does_not_get_the_old_key(self):
        self.save(sam_base_url=self.other.url)
        with self.assertRaisesRegex(UserError, "Enter this endpoint's API key"):
            self.brain().chat("Hello")
        self.assertNotIn(API_KEY, str(self.other.addresses[0][1]))
        self.save(sam_base_url=self.llm.url + "/")
        self.assertEqual(self.brain().chat("Hello")["message"], "Own")
        self.save(sam_base_url=self.other.url, sam_api_key=API_KEY)
        self.assertEqual(self.brain().chat("Hello")["message"], "Other")

    def test_a_host_is_its_scheme_name_and_port(self):
        self.save(sam_base_url="https://llm.example/v1", sam_api_key="one")
        keys = {"https://LLM.example:443/v2": "one", "http://llm.example/v1": "", "https://llm.example:8443/v1": ""}
        for url, key in {**keys, "https://llm.example@other.example/v1": "", False: ""}.items():
            self.configure(base_url=url)
            self.assertEqual(self.key(), key, url)

    def test_a_script_can_set_a_new_key_and_address_in_any_order(self):
        for key in ("one", "two"):
            self.save(sam_base_url=self.llm.url, sam_api_key="one")
            self.configure(api_key=key, base_url=self.other.url)
            self.assertEqual(self.key(), key)

    def test_the_environments_key_belongs_to_its_endpoint(self):
        self.configure(api_key=False)
        for home, url in (("", OPENAI_URL), (self.other.url, self.other.url)):
            with patch.dict(os.environ, OPENAI_API_KEY="env", OPENAI_BASE_URL=home):
                self.save(sam_base_url=self.llm.url)
                self.assertEqual(self.key(), "")
                self.save(sam_base_url=url)
                self.assertEqual(self.key(), "env")

    def test_a_redirect_takes_no_key_along(self):
        self.configure(base_url=f"{self.llm.url}?api-version=1")
        moved = {"Location": f"{self.other.url}/chat/completions"}
        self.llm.script(Answer(status=307, whole={"moved": True}, headers=moved))
        with self.assertRaises(UserError):
            self.brain().chat("Hello")
        self.assertNotIn(API_KEY, str(self.other.addresses[0][1]))

    def test_a_new_n8n_does_not_get_the_old_key(self):
        self.configure(n8n_url=self.llm.url, n8n_api_key="n8n-key")
        canvas = self.env["canvas"].create({"name": "Flow"})
        self.env["workflow.deployment"].create({"canvas_id": canvas.id, "server": self.llm.url, "n8n_id": "x"})
        self.assertEqual(self.n8n().key, "n8n-key")
        with patch.object(self.other, "describe", side_effect=AssertionError) as asked:
            self.save(sam_n8n_url=self.other.url)
        asked.assert_not_called()
        self.assertRaisesRegex(UserError, "goes to no other host", self.n8n)
        self.save(sam_n8n_api_key="new-key")
        self.assertEqual((self.n8n().url, self.n8n().key), (self.other.url, "new-key"))
