import json

from odoo.tests import HttpCase, TransactionCase, new_test_user

from .scripted_model import API_KEY, ScriptedModel


class SamMixin:
    """Gives each test ``self.llm``, a scripted model that SAM is configured to use, and ``self.user``."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.user = new_test_user(cls.env, "sam_user", groups="base.group_user")

    def setUp(self):
        super().setUp()
        self.llm = ScriptedModel()
        self.addCleanup(self.llm.close)
        self.addCleanup(lambda: self.assertEqual(self.llm.faults, []))
        self.configure(base_url=self.llm.url, api_key=API_KEY)

    def configure(self, **settings):
        for name, value in settings.items():
            self.env["ir.config_parameter"].sudo().set_param(f"ai_sam_base.{name}", value)

    def brain(self, user=None):
        return self.env["ai.brain"].with_user(user or self.user)


class SamCase(SamMixin, TransactionCase):
    pass


class SamHttpCase(SamMixin, HttpCase):
    pass


class ToolMixin:
    def tool(self, name, user=None, context=None, **arguments):
        result = self.brain(user).call_tool(name, arguments, context)
        return json.loads(json.dumps(result, allow_nan=False))

    def ok(self, name, user=None, context=None, **arguments):
        result = self.tool(name, user, context, **arguments)
        self.assertNotIn("error", result)
        return result

    def error(self, name, user=None, context=None, **arguments):
        result = self.tool(name, user, context, **arguments)
        self.assertEqual(list(result), ["error"])
        return result["error"]

    def ids(self, model, domain, **arguments):
        result = self.ok("odoo_search", model=model, domain=domain, limit=200, fields=["id"], **arguments)
        return {record["id"] for record in result["records"]}
