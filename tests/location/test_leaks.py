import base64
import json

from odoo.tests import Form, tagged

from ..common import SamCase, SamHttpCase, ToolMixin
from ..real_input import browsing
from ..scripted_model import say


class LeakCase(ToolMixin, SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.admin = cls.user = cls.env.ref("base.user_admin")

    def field(self, model, name):
        return self.env["ir.model.fields"]._get(model, name)

    def exclude(self, model, name=None):
        values = {"model_id": self.env["ir.model"]._get_id(model), "field_id": name and self.field(model, name).id}
        return self.env["ai.exclusion"].with_user(self.admin).create(values)

    def sent_on(self, record, **context):
        """All that goes to the provider with a greeting on this record's form."""
        self.llm.script(say("Hello."))
        self.brain().chat("Hello", {"model": record._name, "record_id": record.id, "view_type": "form", **context})
        return json.dumps(self.llm.requests[-1], ensure_ascii=False)


@tagged("post_install", "-at_install")
class TestSecretFiles(LeakCase):
    def attach(self, text, **owner):
        return self.env["ir.attachment"].create({"name": "a.txt", "datas": base64.b64encode(text), **owner})

    def test_the_files_of_secret_records_and_of_file_fields_are_secret(self):
        parameter = self.env["ir.config_parameter"].search([], limit=1)
        partner = {"res_model": "res.partner", "res_id": self.admin.partner_id.id}
        secret = self.attach(b"zeta PRIVATE KEY one", res_model=parameter._name, res_id=parameter.id)
        secret |= self.attach(b"zeta PRIVATE KEY two", res_model="change.password.wizard")
        secret |= self.attach(b"zeta PRIVATE KEY three", res_field="image_1920", **partner)
        plain = self.attach(b"zeta price list", **partner)
        self.assertIn("PRIVATE KEY", secret[0].index_content)
        text = ["index_content", "ilike", "zeta"]
        for domain in ([text], [["id", "in", (secret | plain).ids]], [text, ["res_field", "!=", "none"]]):
            self.assertEqual(self.ids("ir.attachment", domain), {plain.id})
        groups = self.ok("odoo_aggregate", model="ir.attachment", domain=[text], group_by=["index_content"])
        self.assertNotIn("PRIVATE", json.dumps(groups))
        for attachment in secret:
            self.error("odoo_read", model="ir.attachment", ids=attachment.ids, fields=["index_content"])
            self.error("odoo_attachment", id=attachment.id)
            self.assertNotRegex(self.sent_on(attachment, unsaved={"index_content": "x"}), "Open record|PRIVATE")


@tagged("post_install", "-at_install", "sam_apps")
class TestLeaks(LeakCase):
    def order(self):
        customer = self.env["res.partner"].create({"name": "Quillon Works", "phone": "+32 470 12 34 56"})
        line = {"product_id": self.env.ref("product.product_product_4").id, "price_unit": 731.5, "tax_ids": False}
        order = self.env["sale.order"].create({"partner_id": customer.id, "order_line": [(0, 0, line)]})
        self.env.flush_all()
        return order

    def everything_on(self, order):
        """What the form and every readable field of the order, its lines and their report give."""
        found = [self.sent_on(order), self.ok("odoo_read", model=order._name, ids=order.ids)]
        report = self.env["sale.report"].search([("name", "=", order.name)])
        return json.dumps(found) + self.all_fields(order, order.order_line, report)

    def all_fields(self, *recordsets):
        found = []
        for records in recordsets:
            names = self.env["ai.schema"].with_user(self.admin)._describe(records._name).fields
            names = [name for name in names if not name.startswith(("message_", "activity_"))]
            for start in range(0, len(names), 20):
                found.append(
                    self.ok("odoo_read", model=records._name, ids=records.ids, fields=names[start : start + 20])
                )
        return json.dumps(found)

    def test_a_link_does_not_lead_to_a_secret_records_file(self):
        file = {"name": "key.txt", "raw": b"PRIVATE KEY", "res_model": "ir.config_parameter", "res_id": 1}
        message = self.admin.partner_id.message_post(body="Hello")
        message.attachment_ids = self.env["ir.attachment"].create(file)
        fields = ["attachment_ids", "attachment_ids.index_content"]
        found = self.ok("odoo_read", model="mail.message", ids=message.ids, fields=fields)
        self.assertNotRegex(json.dumps(found), "PRIVATE|key.txt")
        text = ["index_content", "ilike", "PRIVATE KEY"]
        for condition in (["attachment_ids", "any", [text]], [f"attachment_ids.{text[0]}", *text[1:]]):
            self.assertEqual(self.ids("mail.message", [condition]), set())

    def test_a_link_leads_to_an_invoices_own_pdf(self):
        invoice = self.env["account.move"].create({"move_type": "out_invoice"})
        owner = {"res_model": invoice._name, "res_id": invoice.id, "res_field": "invoice_pdf_report_file"}
        message = invoice.message_post(body="Sent")
        message.attachment_ids = self.env["ir.attachment"].create({"name": "INV.txt", "raw": b"Due", **owner})
        self.assertIn(
            "INV.txt", str(self.ok("odoo_read", model="mail.message", ids=message.ids, fields=["attachment_ids"]))
        )

    def test_no_link_leads_to_the_messages_of_an_excluded_model(self):
        lead = self.env["crm.lead"].create({"name": "Deal"})
        reader = self.env.ref("base.partner_demo")
        message = lead.message_post(body="Quillon", subject="Quillon", partner_ids=reader.ids, message_type="comment")
        rows = {"model": "mail.notification", "domain": [["mail_message_id", "=", message.id]]}
        path = "mail_message_id.subject"

        def told():
            results = [
                self.ok("odoo_search", **rows, fields=["mail_message_id"]),
                self.ok("odoo_search", **rows, fields=[path]),
                self.ok("odoo_aggregate", **rows, group_by=[path]),
                self.ok("odoo_analyze", tables={"sent": {**rows, "fields": [path]}}, sql="SELECT * FROM sent"),
            ]
            found = self.ids("mail.notification", [[path, "=", "Quillon"]])
            return ["Quillon" in str(result) for result in results] + [bool(found)]

        self.assertEqual(told(), [True] * 5)
        self.exclude("crm.lead")
        self.assertEqual(told(), [False] * 5)

    def test_an_excluded_partner_is_not_on_a_documents_lines(self):
        vendor = self.env["res.partner"].create({"name": "Quillon Works"})
        self.env["res.partner.bank"].create({"partner_id": vendor.id, "acc_number": "123456"})
        product = self.env["product.product"].create(
            {"name": "Bolt", "seller_ids": [(0, 0, {"partner_id": vendor.id})]}
        )
        lines = [(0, 0, {"product_id": product.id})]
        order = self.env["purchase.order"].create({"partner_id": vendor.id, "order_line": lines})
        bill = {"move_type": "in_invoice", "partner_id": vendor.id, "invoice_line_ids": lines}
        bill = self.env["account.move"].create(bill)
        self.assertIn("Quillon", self.all_fields(bill.line_ids))
        for document, lines in ((order, order.order_line), (bill, bill.line_ids)):
            self.exclude(document._name, "partner_id")
            self.assertNotIn("Quillon", self.all_fields(document, lines))
        self.error("odoo_search", model="account.move", fields=["partner_bank_id.partner_id"])
        self.ok("odoo_search", model="account.move", fields=["invoice_user_id", "company_id", "amount_total"])

    def test_copies_that_declare_no_dependency_are_excluded_too(self):
        for excluded, copies, kept in (
            ("sale.order:date_order", "sale.report:date", "sale.report:price_total"),
            ("product.template:standard_price", "product.product:standard_price", "product.product:lst_price"),
            ("account.move:amount_total", "account.move:amount_total_signed", "account.move:invoice_date"),
            (
                "account.move.line:price_unit",
                "account.move.line:credit account.move:amount_total",
                "sale.order:amount_total",
            ),
            (
                "sale.order.line:product_id",
                "sale.order.line:product_template_id sale.report:product_tmpl_id",
                "sale.order.line:order_id",
            ),
            ("hr.employee:birthday", "hr.employee:birthday_public_display_string", "hr.employee:name"),
        ):
            with self.subTest(excluded):
                exclusion = self.exclude(*excluded.split(":"))
                for copy in (*copies.split(), kept):
                    model, name = copy.split(":")
                    self.assertEqual(
                        "error" in self.tool("odoo_search", model=model, fields=[name]), copy != kept, copy
                    )
                exclusion.unlink()

    def test_private_and_pay_fields_go_only_to_a_call_that_names_them(self):
        values = {"private_email": "zed@home.example", "private_street": "Quillon Lane", "ssnid": "Quillon-1"}
        values |= {"birthday": "1971-03-09", "additional_note": "Quillon", "emergency_contact": "Quillon"}
        values |= {"departure_description": "Quillon"}  # which Odoo copies into the chatter
        user = self.env.ref("base.user_demo")
        employee = user.employee_id
        employee.write({**values, "wage": 7313, "work_email": "zed@work.example"})
        self.env.cr.precommit.run()  # the chatter's record of the change
        unasked = [
            self.sent_on(employee),
            self.sent_on(employee, unsaved={"private_phone": "Quillon-2", "wage": 7313.5}),
            self.sent_on(employee.version_id),
            self.sent_on(user),
            self.ok("odoo_read", model="hr.employee", ids=employee.ids),
            self.ok("odoo_search", model="hr.employee"),
            self.ok("odoo_search", model="hr.version", limit=100),
        ]
        history = self.ok("odoo_history", model="hr.employee", id=employee.id)["entries"]
        unasked.append([entry for entry in history if "field" in entry])
        for sent in unasked:
            self.assertNotRegex(str(sent), "home.example|Quillon|1971|7313")
        self.assertIn("zed@work.example", unasked[0])
        self.assertIn("Private Phone was edited", unasked[1])
        [asked] = self.ok("odoo_read", model="hr.employee", ids=employee.ids, fields=["wage", "birthday"])["records"]
        self.assertEqual((asked["wage"], asked["birthday"]), (7313, "1971-03-09"))
        self.assertIn("1971", str(self.ok("odoo_history", model="hr.employee", id=employee.id, field="birthday")))

    def test_an_excluded_customer_is_in_no_name_and_no_other_link(self):
        order = self.order()
        self.assertIn("Quillon", self.everything_on(order))
        self.exclude("sale.order", "partner_id")
        self.assertNotIn("Quillon", self.everything_on(order))
        self.error("odoo_search", model="res.partner", domain=[["sale_order_ids.name", "=", order.name]])
        self.ok("odoo_search", model="purchase.report", fields=["partner_id"])

    def test_an_excluded_name_is_not_in_the_names_made_from_it(self):
        order = self.order()
        self.exclude("res.partner", "name")
        self.assertNotIn("Quillon", str(self.ok("odoo_read", model="sale.order.line", ids=order.order_line.ids)))

    def test_an_excluded_price_is_in_no_amount(self):
        order = self.order()
        self.assertIn("731.5", self.everything_on(order))
        self.exclude("sale.order.line", "price_unit")
        self.assertNotIn("731.5", self.everything_on(order))
        self.ok("odoo_search", model="sale.order.line", fields=["product_uom_qty", "product_id"])

    def test_no_search_tests_an_excluded_field(self):
        order = self.order()
        order.partner_id.write({"vat": "BE0477472701"})
        by_phone, by_vat = [["phone_mobile_search", "ilike", "470123456"]], [["partner_id", "ilike", "BE0477472701"]]
        self.assertEqual(self.ids("res.partner", by_phone), {order.partner_id.id})
        self.assertIn(order.id, self.ids("sale.order", by_vat))
        self.exclude("res.partner", "phone")
        self.exclude("res.partner", "vat")
        for model in ("res.partner", "res.users", "crm.lead"):
            self.assertIn("refused", self.error("odoo_search", model=model, domain=by_phone))
        self.assertEqual(self.ids("sale.order", by_vat), set())
        self.error("odoo_search", model="sale.order", domain=[["partner_id", "=", "BE0477472701"]])
        self.assertEqual(self.ids("sale.order", [["partner_id", "ilike", "Quillon"]]), {order.id})
        self.assertNotIn(order.id, self.ids("sale.order", [["partner_id", "not ilike", "Quillon"]]))

    def test_what_is_unticked_stays_readable(self):
        total = self.field("sale.order", "amount_total")
        with Form(self.env["ai.exclusion"].with_user(self.admin)) as form:
            form.model_id = self.env["ir.model"]._get("sale.order.line")
            form.field_id = self.field("sale.order.line", "price_unit")
            self.assertIn(self.field("sale.order.line", "price_subtotal"), form.also_excluded_ids)
            form.also_excluded_ids.remove(id=total.id)
        self.ok("odoo_search", model="sale.order", fields=["amount_total"])
        self.error("odoo_search", model="sale.order", fields=["amount_untaxed"])
        with Form(form.record) as form:
            form.field_id = self.field("sale.order.line", "discount")
        self.assertIn(self.field("sale.order.line", "price_subtotal"), form.record.also_excluded_ids)


@tagged("post_install", "-at_install", "sam_apps")
class TestExclusionForm(SamHttpCase):
    def test_the_form_lists_what_gives_the_field_away_ticked(self):
        with browsing(self, "/odoo/sam-exclusions/new", "admin") as page:
            for name, typed, label in (
                ("model_id", "sale.order.line", "Sales Order Line"),
                ("field_id", "Unit Pri", "Unit Price ("),
            ):
                page.replace(f"[name={name}] input", typed)
                page.until(f"document.querySelector('[name={name}] .dropdown-item')?.textContent.startsWith('{label}')")
                page.click(f"[name={name}] .o-autocomplete--dropdown-item:first-child")
            page.wait_for(".form-check:has(:checked)", "Subtotal (Sales Order Line)")
            page.click(".form-check label", "Taxes (Sales Order)")
            page.click(".o_form_button_save")
            page.wait_for(".o_form_saved")
        exclusion = self.env["ai.exclusion"].search([])
        self.assertEqual(
            (exclusion.field_id.name, exclusion.allowed_ids.mapped("name")), ("price_unit", ["amount_tax"])
        )
