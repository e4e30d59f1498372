import re
from pathlib import Path

from lxml import etree

from odoo.exceptions import UserError
from odoo.orm import model_classes
from odoo.tests import tagged
from odoo.tools.convert import xml_import

from .common import SamCase
from .scripted_model import call, say, tool_results

PAGE = Path(__file__).parent.parent / "docs" / "extending.md"
WRITING = """
    _readonly = False

    def _run(self, arguments, context):
        from odoo.addons.ai_sam_base.core.flow import Change

        self.env.user.signature = "<p>Changed</p>"
        change = Change("res.users", self.env.uid, ["Signed"], {"was": "<p>Before</p>"})
        return ToolResult({"count": 1250}, change=change)
"""
UNDO = """
    def _undo(self, record, data):
        record.signature = data["was"]
"""


@tagged("post_install", "-at_install")
class TestExtending(SamCase):
    def add_model(self, python, name):
        namespace = {"__name__": "odoo.addons.sam_countries.models.example"}
        exec(python, namespace)
        model = model_classes.add_to_registry(self.registry, namespace[name])
        self.addCleanup(self.registry.clear_cache)
        self.addCleanup(self.registry.__delitem__, model._name)
        self.registry._setup_models__(self.env.cr, [model._name])
        self.registry.clear_cache()

    def install(self, python, xml):
        self.add_model(python, "AiToolDiallingCode")
        xml_import(self.env, "sam_countries", {}, "init").parse(etree.fromstring(xml))

    def install_the_example(self, more=""):
        python, xml = re.findall(r"(?s)```\w+\n(.*?)```", PAGE.read_text(encoding="utf-8"))
        self.install(python + more, xml)

    def rename_through_the_tool(self):
        self.llm.script(call("dialling_code", {"code": 32}), say("I changed 1,250 things."))
        done = self.brain().chat("Go", {"model": "res.country"})
        self.assertEqual((done["unverified"], self.user.signature), ([], "<p>Changed</p>"))
        [part] = done["parts"]
        return self.env["ai.change"].with_user(self.user).browse(part["id"])

    def test_a_report_is_one_file(self):
        page = PAGE.with_name("reports.md").read_text(encoding="utf-8")
        self.add_model(re.findall(r"(?s)```python\n(.*?)```", page)[-1], "AiReportNewContacts")
        self.env["res.partner"].create([{"name": "x", "country_id": self.env.ref("base.tv").id}] * 2)
        result = self.brain().call_tool("odoo_report", {"report": "new_contacts", "date_from": "today -2d"})
        self.assertIn(["Tuvalu", 2], result["rows"])

    def test_a_writing_tool_backs_its_figures_and_undoes_its_change(self):
        self.install_the_example(WRITING + UNDO)
        self.rename_through_the_tool().undo()
        self.assertEqual(self.user.signature, "<p>Before</p>")

    def test_a_change_without_an_undo_is_refused_in_words(self):
        self.install_the_example(WRITING)
        self.assertRaisesRegex(UserError, "cannot be undone", self.rename_through_the_tool().undo)

    def test_a_tool_needs_no_screen_but_the_group_and_room_in_the_limits(self):
        self.install_the_example()
        self.assertEqual(self.brain().call_tool("dialling_code", {"code": 32}), {"countries": ["Belgium"]})
        self.configure(turns_per_hour="1")
        self.llm.script(call("dialling_code", {"code": 32}), say("Belgium."))
        self.brain().chat("Who has +32?", {"model": "res.country"})
        self.assertEqual(tool_results(self.llm.requests[-1]), [{"countries": ["Belgium"]}])
        self.assertIn("limit", self.brain().call_tool("dialling_code", {"code": 32})["error"])
        self.configure(turns_per_hour="0")
        self.env.ref("base.group_user").implied_ids -= self.env.ref("ai_sam_base.group_sam_user")
        self.assertIn("no access", self.brain().call_tool("dialling_code", {"code": 32})["error"])

    def test_an_upgrade_renews_what_nobody_edited(self):
        sales = self.env.ref("ai_sam_base.domain_sales").with_context(install_module="ai_sam_base")
        sales.description = "Ours"
        for guidance in ("Better", "Best"):
            sales._load_records_write({"description": "New", "guidance": guidance})
            self.assertEqual((sales.description, sales.guidance), ("Ours", guidance))

    def test_the_documented_addon_adds_a_domain_and_a_tool(self):
        self.install_the_example()
        screen = {"model": "res.country"}
        self.llm.script(call("dialling_code", {"code": 999}), call("dialling_code", {"code": "32"}), say("Belgium."))
        self.assertEqual(self.brain().chat("Who has +32?", screen)["message"], "Belgium.")
        failed, found = tool_results(self.llm.requests[-1])
        self.assertEqual((failed["error"][:10], found), ("No country", {"countries": ["Belgium"]}))
        self.assertIn("## PLATFORM CONTEXT: Countries", self.llm.requests[0]["messages"][0]["content"])
        self.assertIn("error", self.brain().call_tool("dialling_code", {"code": 32}, {"model": "res.partner"}))

    def test_a_tool_that_is_not_available_is_neither_offered_nor_run(self):
        self.install_the_example()
        self.patch(self.registry["ai.tool.dialling_code"], "_is_available", lambda tool: tool.env.user != self.user)
        screen = {"model": "res.country"}
        for user, is_offered in ((self.user, False), (self.env.ref("base.user_admin"), True)):
            names = [tool["function"]["name"] for tool in self.brain(user).get_tools(screen)]
            self.assertEqual("dialling_code" in names, is_offered)
            for place in (screen, None):
                result = self.brain(user).call_tool("dialling_code", {"code": 32}, place)
                self.assertEqual("countries" in result, is_offered)
