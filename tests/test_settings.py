import json
import os
import tempfile
from unittest.mock import patch

from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tests import Form, tagged
from odoo.tools import config, mute_logger

from ..core.llm.types import DEFAULT_MODEL
from .common import SamCase, SamHttpCase
from .scripted_model import API_KEY, ScriptedModel, call, say


@tagged("post_install", "-at_install")
class TestSettings(SamCase):
    def settings(self, **values):
        return self.env["res.config.settings"].with_user(self.env.ref("base.user_admin")).create(values)

    def endpoint(self):
        return self.env["ai.settings"]._endpoint(self.env["ai.flow.assistant"])

    def test_the_form_knows_the_default_model(self):
        self.assertEqual(Form(self.settings().browse()).sam_default_model, DEFAULT_MODEL)

    def test_settings_come_before_the_environment(self):
        with patch.dict(os.environ, OPENAI_BASE_URL="http://127.0.0.1:1/v1", OPENAI_API_KEY="other", SAM_MODEL="env"):
            self.assertEqual((self.endpoint().base_url, self.endpoint().model), (self.llm.url, "env"))
            self.configure(base_url=False, api_key=False, model="general")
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

    def test_a_huge_limit_is_kept_or_refused_by_its_name(self):
        self.settings(sam_tokens_per_day=5_000_000_000).set_values()
        self.assertEqual(self.settings().sam_tokens_per_day, 5_000_000_000)
        for name in ("sam_turns_per_hour", "sam_retention_days", "sam_max_running_turns", "sam_criteria_limit"):
            label = self.settings()._fields[name].string
            self.assertRaisesRegex(ValidationError, f"{label} must be between", self.settings, **{name: 5 * 10**9})
            self.assertRaises(ValidationError, self.settings().write, {name: 5 * 10**9})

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

    def test_every_flow_has_the_one_default(self):
        flows = [self.env[name] for name in self.env.registry if name.startswith("ai.flow.")]
        self.assertEqual({self.env["ai.settings"]._endpoint(flow).model for flow in flows}, {DEFAULT_MODEL})

    def test_a_shutdown_is_announced_for_every_model_in_use(self):
        self.configure(model="new", model_blueprint="acme/old")
        self.llm.models = {"new": None, "acme/old": "2027-01-14", "unused": "2027-04-14"}
        self.llm.script(call("ping", {"word": "hello"}))
        result = self.settings().action_sam_test_connection()["params"]
        self.assertEqual(result["type"], "warning")
        self.assertRegex(result["message"], r"^The provider shuts acme/old down on 01/14/2027[^0-9]*$")
        listed = self.settings().get_sam_models({})
        self.assertEqual([model["name"] for model in listed], ["acme/old", "new", "unused"])
        self.assertEqual([bool(model["note"]) for model in listed], [True, False, True])
        with self.assertRaises(AccessError):
            self.settings().with_user(self.user).get_sam_models({})

    def test_the_stored_key_is_not_tried_on_another_host(self):
        other = ScriptedModel(call("ping", {"word": "hello"}))
        self.addCleanup(other.close)
        typed = {"sam_base_url": other.url.replace("127.0.0.1", "localhost"), "sam_api_key": False}
        with self.assertRaisesRegex(UserError, "Enter this endpoint's API key"):
            self.settings().action_sam_test_connection(typed)
        self.assertNotIn(API_KEY, str(other.addresses[0][1]))
        result = self.settings().action_sam_test_connection({**typed, "sam_api_key": API_KEY})
        self.assertEqual(result["params"]["type"], "success")
        with self.assertRaisesRegex(ValidationError, "web address"):
            self.settings().action_sam_test_connection({"sam_base_url": "localhost:11434"})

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
                    (self.endpoint().base_url, self.endpoint().model), ("https://api.openai.com/v1", DEFAULT_MODEL)
                )


@tagged("post_install", "-at_install", "sam_once")
class TestSettingsTour(SamHttpCase):
    @mute_logger("odoo.http")
    def test_unsaved_settings_are_tested_and_stay_unsaved(self):
        self.configure(api_key="sk-stored")
        self.llm.models = {"old": "2027-01-14", "new": None}
        self.llm.script(call("ping", {"word": "hello"}))
        self.start_tour("/odoo/sam-settings", "sam_settings", login="admin", timeout=180)
        self.assertEqual(self.llm.requests[-1]["model"], "old")
        self.assertEqual([self.env["ai.settings"]._text(name) for name in ("api_key", "model")], ["sk-stored", ""])
