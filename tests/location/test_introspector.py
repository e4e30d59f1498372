import json
from datetime import timedelta

from odoo import Command, fields
from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tests import new_test_user, tagged

from ...core.text import estimate_tokens
from ..common import SamCase


@tagged("post_install", "-at_install")
class TestIntrospector(SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.admin = new_test_user(cls.env, "sam_admin", groups="base.group_system,base.group_partner_manager")
        cls.firm, cls.person, cls.other = cls.partners = cls.env["res.partner"].create(
            [
                {"name": "Zeta Firm", "is_company": True, "ref": "sam"},
                {"name": "Zeta Person", "function": "Baker", "ref": "sam"},
                {"name": "Zeta Other", "ref": "sam"},
            ]
        )
        cls.person.parent_id = cls.firm
        search = """<search>
            <field name="name"/><field name="parent_id"/>
            <field name="function" filter_domain="[('function', '=', self)]"/>
            <filter name="firms" string="Firms" domain="[('is_company', '=', True)]"/>
            <filter name="staff" string="Staff" domain="[('parent_id', '!=', False)]"/>
            <separator/>
            <filter name="created" date="create_date"/>
            <filter name="by_city" context="{'group_by': 'city'}"/>
        </search>"""
        view = cls.env["ir.ui.view"].create({"model": "res.partner", "arch": search, "priority": 99})
        cls.action = cls.env["ir.actions.act_window"].create(
            {
                "name": "Zetas",
                "res_model": "res.partner",
                "path": "sam-zetas",
                "domain": "[('ref', '=', 'sam')]",
                "search_view_id": view.id,
            }
        )

    def introspector(self, user=None):
        return self.env["ai.location.introspector"].with_user(user or self.user)

    def look(self, user=None, **context_data):
        result = self.introspector(user).introspect(context_data)
        self.assertEqual(json.loads(json.dumps(result, allow_nan=False)), result)
        return result

    def count_with(self, context):
        self.action.context = repr(context)
        return self.look(url="/odoo/sam-zetas")["location"]["record_count"]

    def test_a_plain_user_gets_a_full_result(self):
        result = self.look(url="/odoo/sam-zetas")
        location = result["location"]
        self.assertEqual(
            (result["domain"], location["model"], location["view_type"]), ("contacts", "res.partner", "list")
        )
        self.assertEqual((location["record_count"], location["record_count_capped"]), (3, False))
        self.assertTrue(result["prompt_section"].startswith("## PLATFORM CONTEXT: Contacts"))
        self.assertIn("email", result["knowledge"]["fields_in_prompt"]["res.partner"])
        self.assertEqual(result["capabilities"], [{"kind": "right", "name": "read"}])

    def test_default_filters_combine_as_in_the_client(self):
        self.assertEqual(self.count_with({"search_default_firms": 1}), 1)
        self.assertEqual(self.count_with({"search_default_firms": 1, "search_default_staff": 1}), 2)
        self.assertEqual(self.count_with({"search_default_firms": 1, "search_default_name": "Person"}), 0)
        self.assertEqual(self.count_with({"search_default_parent_id": [self.firm.id]}), 1)
        self.assertEqual(self.count_with({"search_default_function": "Baker", "search_default_firms": 0}), 1)
        self.assertEqual(self.count_with({"search_default_by_city": 1}), 3)
        self.assertEqual(self.look(url="/odoo/sam-zetas")["location"]["group_by"], ["city"])

    def test_a_default_date_filter(self):
        long_ago = fields.Datetime.now() - timedelta(days=800)
        self.env.cr.execute("UPDATE res_partner SET create_date = %s WHERE id = %s", (long_ago, self.other.id))
        self.assertEqual(self.count_with({"search_default_created": "year,year-1"}), 2)

    def test_a_saved_default_replaces_the_actions_filters(self):
        saved = {"name": "Mine", "model_id": "res.partner", "is_default": True, "action_id": self.action.id}
        self.env["ir.filters"].create({**saved, "domain": "[('is_company', '=', False)]", "user_ids": [self.user.id]})
        self.assertEqual(self.count_with({"search_default_firms": 1}), 2)
        self.assertEqual(self.look(self.admin, url="/odoo/sam-zetas")["location"]["record_count"], 1)

    def test_the_context_can_include_archived_rows(self):
        self.other.active = False
        self.assertEqual((self.count_with({}), self.count_with({"active_test": False})), (2, 3))

    def test_a_filter_that_cannot_be_worked_out_is_unknown(self):
        self.action.domain = "[('parent_id', '=', active_id)]"
        self.assertEqual(self.look(url=f"/odoo/{self.firm.id}/sam-zetas")["location"]["record_count"], 1)
        self.assertIsNone(self.look(url="/odoo/sam-zetas")["location"]["record_count"])
        for domain in ("state = draft", [["nope", "=", 1]], [["parent_id", "ANY!", []]], 7):
            self.assertIsNone(self.look(model="res.partner", search_domain=domain)["location"]["record_count"])

    def test_a_server_action_is_never_run(self):
        code = "env['res.partner'].create({'name': 'Ran'})\naction = {}"
        model = self.env["ir.model"]._get("res.partner")
        action = self.env["ir.actions.server"].create(
            {"name": "S", "model_id": model.id, "state": "code", "code": code}
        )
        location = self.look(action_id=action.id)["location"]
        self.assertEqual((location["search_domain"], location["record_count"]), (None, None))
        self.assertFalse(self.env["res.partner"].search([("name", "=", "Ran")]))

    def test_precedence(self):
        location = self.look(model="res.country", action_id=self.action.id, url="/odoo/res.users/1")["location"]
        self.assertEqual((location["model"], location["action_id"], location["record_id"]), ("res.country", None, None))
        self.assertEqual(self.look(action="sam-zetas", url="/odoo/res.users/1")["location"]["model"], "res.partner")

    def test_the_open_record_and_the_client_state(self):
        unsaved = {"city": "Lille", "nope": "x"}
        result = self.look(model="res.partner", record_id=str(self.person.id), unsaved=unsaved)
        self.assertEqual(result["location"]["unsaved"], {"city": "Lille"})
        self.assertRegex(result["prompt_section"], r"Open record.*Zeta Person.*Baker")

    def test_a_forbidden_record_looks_like_a_missing_one(self):
        rule = {
            "model_id": self.env["ir.model"]._get_id("res.partner"),
            "domain_force": f"[('id', '!=', {self.other.id})]",
        }
        self.env["ir.rule"].create(rule)
        forbidden = self.look(url=f"/odoo/sam-zetas/{self.other.id}")
        self.assertEqual(forbidden, self.look(url="/odoo/sam-zetas/99999999"))
        self.assertEqual((forbidden["location"]["record_id"], forbidden["location"]["record_count"]), (None, 2))

    def test_a_forbidden_model_is_not_named(self):
        action = self.env.ref("base.ir_cron_act")
        result = self.look(action_id=action.id)
        self.assertNotIn("ir.cron", json.dumps(result))
        self.assertNotIn(action.name, json.dumps(result))
        self.assertIsNone(self.introspector().resolve_action_to_model(action.id))
        self.assertIsNone(self.introspector().get_model_schema("ir.cron"))

    def test_values_of_any_type_give_a_result(self):
        keys = "url model record_id view_type action_id action menu_id search_domain facets group_by selected_ids"
        keys += " unsaved dialog_model allowed_company_ids node_id canvas_id view_context measures active_id"
        odd = [
            None,
            True,
            -1,
            10**30,
            1.5,
            float("nan"),
            "",
            "\x00",
            "\ud800",
            "a.b",
            "²",
            [],
            [[]],
            [{}],
            {"name": {}},
        ]
        for value in odd:
            self.assertEqual(self.introspector().introspect(value)["domain"], "generic")
            self.assertIsNone(self.introspector().get_model_schema(value))
            self.assertIsNone(self.introspector().resolve_action_to_model(value))
            for key in keys.split():
                with self.subTest(key=key, value=repr(value)):
                    self.assertEqual(self.look(**{"url": "/odoo/sam-zetas", key: value})["location"]["app"], None)

    def test_companies_cannot_be_widened(self):
        company = self.env["res.company"].create({"name": "Elsewhere"})
        self.other.company_id = company
        location = self.look(url="/odoo/sam-zetas", allowed_company_ids=[company.id], uid=1)["location"]
        self.assertEqual((location["company_ids"], location["record_count"]), (self.user.company_id.ids, 2))

    def test_outsiders_get_nothing(self):
        portal = new_test_user(self.env, "sam_portal", groups="base.group_portal")
        methods = (
            "introspect",
            "resolve_action_to_model",
            "get_model_schema",
            "get_domain_schemas",
            "format_schema_prompt",
        )
        for user in (portal, self.env.ref("base.public_user")):
            for method in methods:
                with self.assertRaises(AccessError):
                    getattr(self.introspector(user), method)("res.partner")

    def test_counts_are_bounded(self):
        states = self.look(model="res.country.state")
        self.assertEqual((states["location"]["record_count"], states["location"]["record_count_capped"]), (1000, True))
        self.assertIn("1,000+ rows", states["prompt_section"])

    def test_the_budget_holds_and_names_what_is_left_out(self):
        for budget in (150, 400, 1500):
            self.configure(prompt_budget=budget)
            result = self.look(model="res.partner", record_id=self.person.id)
            self.assertLessEqual(estimate_tokens(result["prompt_section"]), budget)
            self.assertIn("left out", result["prompt_section"].lower())

    def test_the_prompt_starts_the_same_on_every_record(self):
        first, second = (self.look(model="res.partner", record_id=p.id)["prompt_section"] for p in self.partners[:2])
        self.assertEqual(first.split("### Screen")[0], second.split("### Screen")[0])

    def test_a_custom_model_is_generic_and_changes_show_at_once(self):
        self.addCleanup(self.registry.reset_changes)
        link = {"name": "x_owner_id", "ttype": "many2one", "relation": "res.partner"}
        model = self.env["ir.model"].create({"name": "Boat", "model": "x_boat", "field_id": [Command.create(link)]})
        self.assertIsNone(self.look(url="/odoo/m-x_boat")["location"]["model"])
        access = {"name": "x", "model_id": model.id, "group_id": self.env.ref("base.group_user").id, "perm_read": True}
        self.env["ir.model.access"].create(access)
        result = self.look(url="/odoo/m-x_boat")
        self.assertEqual(
            (result["domain"], list(result["knowledge"]["fields_in_prompt"])), ("generic", ["x_boat", "res.partner"])
        )
        size = self.env["ir.model.fields"].create({"name": "x_size", "ttype": "char", "model_id": model.id})
        before = self.look(model="x_boat")["knowledge"]["fields_in_prompt"]["x_boat"].index("x_size")
        self.env["ir.ui.view"].create({"model": "x_boat", "arch": '<list><field name="x_size"/></list>'})
        self.assertLess(self.look(model="x_boat")["knowledge"]["fields_in_prompt"]["x_boat"].index("x_size"), before)
        size.field_description = "Tonnage"
        self.assertIn("x_size (Tonnage)", self.look(model="x_boat")["prompt_section"])

    def test_schemas_follow_field_groups_and_hide_secrets(self):
        def names(user, model):
            return {field["name"] for field in self.introspector(user).get_model_schema(model)["fields"]}

        self.assertIn("smtp_host", names(self.admin, "ir.mail_server"))
        self.assertNotIn("smtp_pass", names(self.admin, "ir.mail_server"))
        self.assertNotIn("password", names(self.admin, "res.users"))
        self.assertIsNone(self.introspector(self.admin).get_model_schema("ir.config_parameter"))
        self.assertLessEqual(
            names(self.user, "res.users"), set(self.env["res.users"].with_user(self.user).fields_get())
        )

    def test_an_administrator_edits_a_domain(self):
        domains = self.env["ai.location.domain"].with_user(self.admin)
        values = {"key": "geo", "name": "Geo", "primary_models": "res.lang, not.installed", "context_flags": "is_geo"}
        domain = domains.create({**values, "catalog_models": "res.country.group"})
        self.assertEqual([self.look(model="res.lang")["domain"], self.look(is_geo=True)["domain"]], ["geo", "geo"])
        schemas = self.introspector().get_domain_schemas("geo")
        self.assertEqual([model["model"] for model in schemas["primary_models"]], ["res.lang"])
        self.assertRegex(self.introspector().format_schema_prompt("geo"), r"(?s)^## PLATFORM CONTEXT: Geo.*res\.lang")
        domain.active = False
        self.assertEqual(self.look(model="res.lang")["domain"], "generic")
        with self.assertRaisesRegex(ValidationError, "ai.tool.nope"):
            domain.tools = "nope"

    def test_menu_words_choose_the_domain_without_a_model(self):
        action = self.env["ir.actions.client"].create({"name": "Board", "tag": "sam_board"})
        self.env["ir.ui.menu"].create({"name": "Sales board", "action": f"ir.actions.client,{action.id}"})
        result = self.look(url="/odoo/sam_board")
        self.assertEqual((result["domain"], result["location"]["app"]), ("sales", "Sales board"))

    def test_the_inspector_is_for_administrators_and_real_users(self):
        inspector = self.env["ai.location.debugger"].with_user(self.admin)
        report = inspector.explain("/odoo/sam-zetas", self.user.id)
        self.assertIn(report["prompt_section"], report["prompt"])
        self.assertIn(self.user.name, report["prompt"])
        with self.assertRaises(AccessError):
            inspector.with_user(self.user).explain("/odoo", self.user.id)
        self.user.active = False
        for user_id in (1, self.user.id, self.env.ref("base.public_user").id, "x"):
            with self.assertRaisesRegex(UserError, "active internal user"):
                inspector.with_context(active_test=False).explain("/odoo", user_id)
        with self.assertRaisesRegex(UserError, "not valid JSON"):
            inspector.explain("{nope", self.admin.id)
