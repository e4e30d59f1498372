import json
import os
import tempfile
from unittest.mock import patch

from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tests import tagged
from odoo.tools import config

from .common import SamCase
from .scripted_model import API_KEY, call, say


@tagged("post_install", "-at_install")
class TestSettings(SamCase):
    def settings(self, **values):
        return self.env["res.config.settings"].with_user(self.env.ref("base.user_admin")).create(values)

    def endpoint(self):
        return self.env["ai.settings"]._endpoint(self.env["ai.flow.assistant"])

    def test_settings_come_before_the_environment(self):
        with patch.dict(os.environ, OPENAI_BASE_URL="http://127.0.0.1:1/v1", OPENAI_API_KEY="other", SAM_MODEL="env"):
            self.assertEqual((self.endpoint().base_url, self.endpoint().model), (self.llm.url, "env"))
            self.configure(api_key=False, model="general")
            self.assertEqual((self.endpoint().api_key, self.endpoint().model), ("other", "general"))
            self.configure(model_assistant="own")
            self.assertEqual(self.endpoint().model, "own")

    def test_the_key_is_written_but_never_read_back(self):
        settings = self.settings(sam_api_key=" sk-new-key ")
        self.assertEqual(self.endpoint().api_key, "sk-new-key")
        self.assertNotIn("sk-new-key", str(settings.read()) + str(settings.default_get(list(settings._fields))))
        self.settings(sam_api_key=False).set_values()
        self.assertEqual(self.endpoint().api_key, "sk-new-key")
        settings.action_sam_remove_key()
        self.assertEqual(self.endpoint().api_key, "")

    def test_a_limit_of_zero_is_kept(self):
        self.settings(sam_turns_per_hour=0).set_values()
        self.assertRecordValues(self.settings(), [{"sam_turns_per_hour": 0, "sam_retention_days": 90}])

    def test_bad_values_are_refused(self):
        for values in ({"sam_base_url": "localhost:11434"}, {"sam_deadline": -1}, {"sam_api_key": "sk-é\n1"}):
            with self.assertRaises(ValidationError):
                self.settings(**values)

    def test_the_connection_test(self):
        self.llm.script(call("ping", {"word": "hello"}), say("No tools here"))
        settings = self.settings()
        self.assertEqual(
            [settings.action_sam_test_connection()["params"]["type"] for _each in range(2)], ["success", "warning"]
        )
        with self.assertRaises(AccessError):
            settings.with_user(self.user).action_sam_test_connection()
        with self.assertRaisesRegex(UserError, "API key"):
            self.settings(sam_api_key=API_KEY + "x").action_sam_test_connection()

    def test_the_deadline_stays_below_odoos_limit(self):
        self.configure(deadline=500)
        with patch.dict(config.options, limit_time_real=60):
            self.assertLess(self.env["ai.settings"]._deadline(self.env["ai.flow.assistant"], in_worker=True), 60)

    def test_the_panel_tells_of_a_local_model_until_settings_name_another(self):
        with tempfile.NamedTemporaryFile("w") as status:
            json.dump({"state": "preparing", "message": "Downloading"}, status)
            status.flush()
            with patch.dict(os.environ, SAM_MODEL_STATUS=status.name, OPENAI_BASE_URL=self.llm.url, SAM_MODEL="local"):
                self.configure(base_url=False, api_key=False)
                self.assertEqual(self.env["ai.panel"].with_user(self.user).describe_screen({})["notice"], "Downloading")
                self.configure(api_key=API_KEY)
                self.assertEqual(
                    (self.endpoint().base_url, self.endpoint().model), ("https://api.openai.com/v1", "gpt-4.1")
                )
