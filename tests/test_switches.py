from odoo.exceptions import UserError
from odoo.tests import Form, tagged

from .mcp.common import McpCase, make_key
from .scripted_model import say

MENUS = {
    "canvas": ["menu_workflows", "menu_canvas", "menu_n8n_simple_node", "menu_n8n_catalogue_load"],
    "criteria": ["menu_sam_evaluation", "menu_sam_evaluation_key", "menu_sam_criteria_templates"],
    "blueprint": ["menu_sam_blueprint"],
}
MODELS = {"canvas": "canvas", "criteria": "ai.evaluation", "blueprint": "ai.blueprint"}


@tagged("post_install", "-at_install")
class TestSwitches(McpCase):
    def setUp(self):
        super().setUp()
        self.admin = self.env.ref("base.user_admin")

    def switch(self, feature, is_on):
        self.env["res.config.settings"].with_user(self.admin).create({f"group_sam_{feature}": is_on}).set_values()

    def in_menus(self):
        shown = self.env["ir.ui.menu"].with_user(self.admin).load_menus(False)
        return {
            name for name, menus in MENUS.items() for menu in menus if self.env.ref(f"ai_sam_base.{menu}").id in shown
        }

    def in_chats(self):
        introspect = self.env["ai.location.introspector"].with_user(self.user).introspect
        return {name for name, model in MODELS.items() if introspect({"model": model})["domain"] != "generic"}

    def test_each_hides_its_own_menus_and_domain(self):
        for feature in MENUS:
            self.assertEqual((self.in_menus(), self.in_chats()), (set(MENUS), set(MENUS)))
            self.switch(feature, False)
            others = set(MENUS) - {feature}
            self.assertEqual((self.in_menus(), self.in_chats()), (others, others))
            self.switch(feature, True)

    def test_a_form_offers_no_chat_that_is_off(self):
        for feature in ("criteria", "blueprint"):
            for is_on in (False, True):
                self.switch(feature, is_on)
                arch = self.env[MODELS[feature]].with_user(self.user).get_view()["arch"]
                self.assertEqual("sam_chat_button" in arch, is_on)

    def test_without_workflows_nothing_reaches_n8n(self):
        self.configure(n8n_url=self.llm.url, n8n_api_key="n8n-key")
        cron = self.env.ref("ai_sam_base.cron_workflow_status")
        for is_on in (False, True):
            self.switch("canvas", is_on)
            self.assertEqual((cron.active, "canvas_edit" in self.tools()), (is_on, is_on))
        self.switch("canvas", False)
        self.assertRaisesRegex(UserError, "are off", self.env["workflow.deployment"].with_user(self.admin)._client)

    def test_the_criteria_route_is_gone(self):
        headers = {"Authorization": f"Bearer {make_key(self.user, 'sam')}"}
        self.assertEqual(self.post({}, "/webhook/clarioo-criteria-chat", **headers).status_code, 400)
        self.switch("criteria", False)
        self.assertEqual(self.post({}, "/webhook/clarioo-criteria-chat", **headers).status_code, 404)
        self.assertEqual(self.brain().criteria_chat({})["error"]["code"], "NOT_FOUND")

    def test_the_dialog_warns_of_a_key_that_would_open_nothing(self):
        self.switch("criteria", False)
        self.configure(mcp_enabled=False)
        dialog = Form(
            self.env["res.users.apikeys.description"].with_user(self.user), "base.form_res_users_key_description"
        )
        for scope, warning in (("sam", "Evaluations are off"), ("sam_mcp", "SAM's MCP server is off"), ("all", "")):
            dialog.sam_scope = scope
            self.assertEqual((dialog.sam_obstacle or "").partition(".")[0], warning)

    def test_the_blueprint_routes_are_gone_and_its_record_stays(self):
        blueprint = self.env["ai.blueprint"].with_user(self.user).create({"name": "Kept"})
        self.authenticate("sam_user", "sam_user")
        self.assertEqual(self.url_open(f"/sam/blueprint/{blueprint.id}/export/md").status_code, 200)
        self.switch("blueprint", False)
        self.assertEqual(self.url_open(f"/sam/blueprint/{blueprint.id}/export/md").status_code, 404)
        self.assertRaisesRegex(UserError, "are off", blueprint.draft, "Invoices")
        self.llm.script(say("Hello"))
        self.assertEqual(
            self.brain().chat("Hi", {"model": blueprint._name, "record_id": blueprint.id})["message"], "Hello"
        )
