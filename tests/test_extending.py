import re
from pathlib import Path

from lxml import etree

from odoo.orm.model_classes import add_to_registry
from odoo.tests import tagged
from odoo.tools.convert import xml_import

from .common import SamCase
from .scripted_model import call, say, tool_results

PAGE = Path(__file__).parent.parent / "docs" / "extending.md"


@tagged("post_install", "-at_install")
class TestExtending(SamCase):
    def install_the_example(self):
        python, xml = re.findall(r"(?s)```\w+\n(.*?)```", PAGE.read_text(encoding="utf-8"))
        namespace = {"__name__": "odoo.addons.sam_countries.models.ai_tool_dialling_code"}
        exec(python, namespace)
        tool = add_to_registry(self.registry, namespace["AiToolDiallingCode"])
        self.addCleanup(self.registry.__delitem__, tool._name)
        self.registry._setup_models__(self.env.cr, [tool._name])
        xml_import(self.env, "sam_countries", {}, "init").parse(etree.fromstring(xml))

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
