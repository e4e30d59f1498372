import re

from odoo.tests import TransactionCase, tagged

from ..shared_cases import case_url, load_cases, needed_fields, user_env

# In these the user had changed the filter, or came by a button whose filter the URL does not hold.
ROWS_AFTER_CLICKS = ("loc07", "loc47", "loc82", "loc83")


@tagged("post_install", "-at_install", "sam_apps")
class TestIntrospectorOnDemoData(TransactionCase):
    def look(self, login, **context_data):
        return user_env(self.env, login)["ai.location.introspector"].introspect(context_data)

    def test_captured_locations(self):
        for case in load_cases("locations"):
            with self.subTest(case["id"]):
                location = self.look(case["login"], url=case_url(self.env, case))["location"]
                record_id = case["record"] and self.env.ref(case["record"]).id
                self.assertEqual(
                    [location["model"], location["record_id"], location["view_type"]],
                    [case["model"], record_id, case["view_type"]],
                )
                if "rows_seen" in case and case["id"] not in ROWS_AFTER_CLICKS:
                    self.assertEqual(location["record_count"], case["rows_seen"])

    def test_every_menu_describes_only_what_the_user_can_read(self):
        actions = self.env["ir.ui.menu"].search([("action", "!=", False)]).mapped(lambda menu: menu.action.id)
        self.assertGreater(len(actions), 150)
        for login in ("admin", "demo"):
            env = user_env(self.env, login)
            for action_id in actions:
                with self.subTest(login=login, action=action_id):
                    result = self.look(login, action_id=action_id)
                    for model, names in result["knowledge"]["fields_in_prompt"].items():
                        self.assertLessEqual(set(names), set(env[model].fields_get(names, ["type"])))
                    # A value in the screen's own filter, such as res_model = "hr.employee", describes nothing.
                    text = re.sub(r"(?m)^Filter: .*", "", result["prompt_section"])
                    named = set(re.findall(r"\w+(?:\.\w+)+", text)) | {result["location"]["model"]}
                    self.assertEqual([name for name in named if name in env and not env[name].has_access("read")], [])

    def test_every_mapped_server_action_has_a_count(self):
        for rule in self.env["ai.location.action"].search([("window_action", "!=", False)]):
            with self.subTest(rule.source):
                self.assertIsInstance(self.look("admin", action=rule.source)["location"]["record_count"], int)

    def test_the_prompt_lists_the_fields_that_questions_need(self):
        own, every = [], []
        for case in (case for case in load_cases("questions") + load_cases("everyday") if case["oracle"]):
            result = self.look(case["login"], url=case_url(self.env, case))
            blocks = dict(re.findall(r"(?s)\*\*([\w.]+)\*\*(.*?)(?=\n\*\*|\n###)", result["prompt_section"]))
            for model, _dot, name in (need.rpartition(".") for need in case["needs"]):
                listed = bool(re.search(rf" {name}\b", blocks.get(model, "")))
                every.append(listed)
                own += [listed] * (model == case["model"])
        self.assertGreaterEqual(sum(own) / len(own), 0.98)
        self.assertGreaterEqual(sum(every) / len(every), 0.95)

    def test_the_prompt_lists_the_fields_of_questions_written_without_sight_of_it(self):
        listed = []
        for case in (case for case in load_cases("blind") if case["oracle"]):
            result = self.look(case["login"], url=case_url(self.env, case))
            if model := result["location"]["model"]:
                described = result["knowledge"]["fields_in_prompt"].get(model, ())
                listed += [name in described for name in needed_fields(self.env, case, model)]
        self.assertGreater(len(listed), 200)
        self.assertGreaterEqual(sum(listed) / len(listed), 0.98)

    def test_the_prompt_has_what_the_screen_shows_most_prominently(self):
        def summary(record):
            return self.look("admin", model=record._name, record_id=record.id, view_type="form")["prompt_section"]

        invoice = user_env(self.env, "admin")["account.move"].search([("move_type", "=", "out_invoice")])[0]
        self.assertRegex(summary(invoice), r'Open record.*"payment_state":"\w')
        self.assertNotIn("amount_paid", summary(invoice))
        product = self.env.ref("product.product_product_6").with_context(allowed_company_ids=self.env.company.ids)
        for record in (product, product.product_tmpl_id):
            self.assertIn(f'"qty_available":{product.qty_available}', summary(record))
        self.assertIn(" activity_type_id>", self.look("admin", action="mail.mail_activity_action")["prompt_section"])

    def test_the_business_domains(self):
        paths = {
            "crm": "crm",
            "orders": "sales",
            "purchase": "purchase",
            "inventory": "inventory",
            "calendar": "generic",
        }
        paths |= {"customer-invoices": "accounting", "project": "project", "employees": "hr", "contacts": "contacts"}
        self.assertEqual({path: self.look("admin", url=f"/odoo/{path}")["domain"] for path in paths}, paths)

    def test_a_server_action_resolves_to_the_model_it_shows(self):
        introspector = user_env(self.env, "demo")["ai.location.introspector"]
        action = self.env.ref("crm.action_your_pipeline")
        self.assertEqual(introspector.resolve_action_to_model(action.id), {"model": "crm.lead", "name": "Pipeline"})

    def test_knowledge_is_live(self):
        self.look("admin", url="/odoo/crm")
        self.env["crm.stage"].create({"name": "Haggling"})
        self.assertIn("Haggling", self.look("admin", url="/odoo/crm")["prompt_section"])

    def test_buttons_are_those_that_the_form_shows(self):
        def buttons(xmlid):
            result = self.look("admin", url=f"/odoo/orders/{self.env.ref(xmlid).id}")
            return [item["name"] for item in result["capabilities"] if item["kind"] == "button"]

        self.assertIn("action_confirm", buttons("sale.sale_order_3"))
        self.assertNotIn("action_confirm", buttons("sale.sale_order_4"))

    def test_every_order_has_its_buttons_in_the_prompt(self):
        for model in ("sale.order", "purchase.order"):
            for order in user_env(self.env, "admin")[model].search([]):
                with self.subTest(order.name):
                    text = self.look("admin", model=model, record_id=order.id, view_type="form")["prompt_section"]
                    [buttons] = re.findall(r"(?m)^Buttons: .*", text)
                    self.assertEqual("Confirm" in buttons, order.state in ("draft", "sent"), buttons)

    def test_a_forms_warnings_are_those_on_screen(self):
        order = self.env.ref("sale.sale_order_3")
        url = f"/odoo/orders/{order.id}"
        self.assertNotIn("Warnings", self.look("admin", url=url)["prompt_section"])
        self.env.ref("base.user_admin").group_ids |= self.env.ref("sale.group_warning_sale")
        order.partner_id.sale_warn_msg = "Cash only"
        order.order_line.product_id[0].active = False
        self.env.invalidate_all()
        self.assertRegex(self.look("admin", url=url)["prompt_section"], "Warnings on the form.*Cash only.*archived")
        field = self.env["ir.model.fields"]._get("res.partner", "sale_warn_msg")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.assertNotIn("Cash only", self.look("admin", url=url)["prompt_section"])

    def test_the_prompt_spends_nothing_on_backstage_fields(self):
        text = self.look("admin", url="/odoo/customer-invoices")["prompt_section"]
        self.assertNotRegex(text, r"qr_code_method|sequence_prefix|utm\.")
        self.assertIn("date_maturity", text)
