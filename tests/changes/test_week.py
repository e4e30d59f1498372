"""Twenty-five jobs of a working week, each done by one proposal and by hand, by a user with only that job's rights."""

import base64
from datetime import date, datetime, time, timedelta

from odoo import Command
from odoo.tests import Form, new_test_user, tagged

from ..shared_cases import user_env
from .common import AppsCase, step
from .trials import TrialMixin, differences

GROUPS = {
    "sales": "sales_team.group_sale_manager,base.group_partner_manager,sale.group_discount_per_so_line",
    "cash": "sales_team.group_sale_salesman_all_leads,stock.group_stock_user,account.group_account_invoice",
    "prices": "sales_team.group_sale_manager,product.group_product_manager",
    "books": "account.group_account_user,analytic.group_analytic_accounting,sales_team.group_sale_salesman_all_leads",
    "stores": "stock.group_stock_manager,purchase.group_purchase_user,product.group_product_manager,"
    "stock.group_stock_multi_locations,account.group_account_invoice,mrp.group_mrp_user",
    "people": "project.group_project_manager,hr_timesheet.group_hr_timesheet_user,hr_holidays.group_hr_holidays_user,"
    "sales_team.group_sale_salesman",  # without which Odoo's form of a new project fails
    "owner": "hr_expense.group_hr_expense_manager",
}
# Drawn at random.
UNCOMPARED = ("access_token", "videocall_location")
COMMENT = {"message_type": "comment", "subtype_xmlid": "mail.mt_comment"}
TODAY = date.today()
MONDAY = TODAY + timedelta(weeks=6, days=-TODAY.weekday())


def made_by(number):
    return {"step": number}


def press(target, name, values=None, of=None):
    return step("button", target, values, name=name, **({"ids": made_by(of)} if of else {}))


def answer(env, action, method, **values):
    """Fills in the dialog that a button returned, and presses one of its own."""
    with Form.from_action(env, action) as form:
        for name, value in values.items():
            form[name] = value
    return getattr(form.record.with_context(action.get("context") or {}), method)()


def dialog(records, model, method, **values):
    context = {"active_model": records._name, "active_id": records[:1].id, "active_ids": records.ids}
    action = {"type": "ir.actions.act_window", "res_model": model, "views": [(False, "form")], "context": context}
    return answer(records.env, action, method, **values)


def create(records, lines=None, **values):
    with Form(records) as form:
        for name, value in values.items():
            form[name] = value
        for field, items in (lines or {}).items():
            for item in items:
                with form[field].new() as line:
                    for name, value in item.items():
                        line[name] = value
    return form.record


@tagged("post_install", "-at_install", "sam_more")
class TestWeek(TrialMixin, AppsCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.staff = {
            job: new_test_user(cls.env, job, f"base.group_user,{groups}", tz="UTC") for job, groups in GROUPS.items()
        }
        cls.vendor = cls.env.ref("base.res_partner_1")
        cls.stock = cls.env.ref("stock.stock_location_stock")
        cls.env.company.stock_text_confirmation = False
        values = {"is_storable": True, "invoice_policy": "order", "list_price": 100, "standard_price": 60}
        cls.bolt, cls.nut = cls.env["product.product"].create([{"name": name, **values} for name in ("Bolt", "Nut")])
        cls.env["stock.quant"]._update_available_quantity(cls.bolt, cls.stock, 50)

    def job(self, who, steps, by_hand, continues=0, context=None):
        """Returns the last card, and the tables that both ways wrote to."""
        self.env.cr.flush()
        user = self.staff[who]
        with self.trial() as ours:
            proposal = self.propose(*steps, user=user, context=context)
            card = proposal.apply()
            for _continue in range(continues):
                self.assertEqual(card["state"], "waiting", proposal._status())
                card = proposal.continue_dialog(card["questions"][-1]["key"])
            errors = [card["error"], *(item["result"]["error"] for item in card["items"])]
            self.assertEqual((card["state"], card["later"], any(errors)), ("applied", [], False), proposal._status())
        with self.trial() as theirs:
            by_hand(user_env(self.env, user.login))
        differing = sorted(key for key in differences(ours, theirs) if key[2] not in UNCOMPARED)
        self.assertEqual({key: (ours.get(key), theirs.get(key)) for key in differing[:12]}, {})
        return card, {table for table, _row, _column in ours}

    def account(self, kind):
        domain = [("account_type", "=", kind), ("company_ids", "in", self.env.company.ids)]
        return self.env["account.account"].search(domain, limit=1)

    def sold(self, quantity=5, **values):
        line = Command.create({"product_id": self.bolt.id, "product_uom_qty": quantity})
        return self.env["sale.order"].create({"partner_id": self.customer.id, "order_line": [line], **values})

    def invoiced(self, quantity=5):
        order = self.sold(quantity)
        order.action_confirm()
        invoice = order._create_invoices()
        invoice.action_post()
        return invoice

    def test_a_quote_for_a_new_customer(self):
        products = (self.bolt, self.nut, self.lamp)
        lines = [{"product_id": one.display_name, "product_uom_qty": 2, "discount": 10} for one in products]
        steps = [
            step("create", "res.partner", {"name": "Nordwind", "is_company": True}),
            step("create", "res.partner", {"name": "Ines Falk", "is_company": False, "parent_id": made_by(1)}),
            step("create", "sale.order", {"partner_id": made_by(2), "order_line": lines}),
        ]

        def by_hand(env):
            company = create(env["res.partner"], name="Nordwind", company_type="company")
            contact = create(env["res.partner"], name="Ines Falk", company_type="person", parent_id=company)
            typed = [{"product_id": product, "product_uom_qty": 2, "discount": 10} for product in products]
            create(env["sale.order"], {"order_line": typed}, partner_id=contact)

        self.assertIn("sale_order_line", self.job("sales", steps, by_hand)[1])

    def test_quote_to_cash(self):
        order = self.sold()
        steps = [press(order, "Confirm"), press("stock.picking", "Validate", of=1), press(order, "Create Invoice")]
        steps += [press("account.move", "Confirm", of=3), press("account.move", "Pay", of=3)]

        def by_hand(env):
            own = order.with_env(env)
            own.action_confirm()
            own.picking_ids.button_validate()
            dialog(own, "sale.advance.payment.inv", "create_invoices")
            own.invoice_ids.action_post()
            answer(env, own.invoice_ids.action_register_payment(), "action_create_payments")

        self.assertIn("account_payment", self.job("cash", steps, by_hand, continues=1)[1])

    def test_a_duplicate_with_another_quantity(self):
        order = self.sold(client_order_ref="PO-7", note="Ring twice")
        order.action_confirm()
        change = {"order_line": {"update": [{"product_id": "Bolt", "product_uom_qty": 8}]}}

        def by_hand(env):
            with Form(order.with_env(env).copy()) as form, form.order_line.edit(0) as line:
                line.product_uom_qty = 8

        steps = [press(order, "Duplicate"), step("update", "sale.order", change, ids=made_by(1))]
        self.assertIn("sale_order_line", self.job("sales", steps, by_hand)[1])

    def test_a_price_rise(self):
        category = self.env["product.category"].create({"name": "Fixings"})
        new = [
            {"name": f"Screw {number}", "list_price": 3 * number, "categ_id": category.id} for number in range(1, 61)
        ]
        products = self.env["product.template"].create(new)
        table = {"model": "product.template", "fields": ["list_price"], "domain": [["categ_id", "=", "Fixings"]]}
        rows = {"tables": {"p": table}, "sql": "SELECT id, round(list_price * 1.05, 2) AS list_price FROM p"}

        def by_hand(env):
            for product in products.with_env(env):
                product.list_price = round(product.list_price * 1.05, 2)

        card, _tables = self.job("prices", [step("update", "product.template", rows=rows)], by_hand)
        self.assertEqual(len(card["items"]), 60)

    def test_merging_contacts(self):
        twins = self.env["res.partner"].create([{"name": name, "email": "po@example.com"} for name in ("Po", "PO")])
        self.sold(partner_id=twins[1].id)

        def by_hand(env):
            dialog(twins.with_env(env), "base.partner.merge.automatic.wizard", "action_merge", dst_partner_id=twins[0])

        card, tables = self.job("sales", [press(twins, "Merge", {"dst_partner_id": twins[0].id})], by_hand)
        self.assertIn("sale_order", tables)
        self.assertIn("deletes the others", card["selections"][0]["deed"]["text"])

    def test_importing_a_list_but_for_the_known(self):
        visitors = [(f"Visitor {number}", f"v{number}@example.com") for number in range(12)]
        known = self.lead(email_from="V3@example.com", user_id=self.staff["sales"].id)
        text = "Name;Email\n" + "\n".join(map(";".join, visitors))
        values = {"name": "fair.csv", "datas": base64.b64encode(text.encode()), "res_model": "crm.lead"}
        file = self.env["ir.attachment"].create({**values, "res_id": known.id})
        tables = {"fair": {"attachment": file.id}, "leads": {"model": "crm.lead", "fields": ["email_from"]}}
        sql = """SELECT Name AS name, Email AS email_from FROM fair
                 WHERE NOT EXISTS (SELECT 1 FROM leads WHERE lower(email_from) = lower(Email))"""

        def by_hand(env):
            for name, email in visitors[:3] + visitors[4:]:
                create(env["crm.lead"], name=name, email_from=email)

        card, _tables = self.job("sales", [step("create", "crm.lead", rows={"tables": tables, "sql": sql})], by_hand)
        self.assertEqual(len(card["items"]), 11)

    def test_a_reply_and_the_quote_by_email(self):
        lead, order = self.lead(partner_id=self.customer.id), self.sold()
        steps = [step("message", lead, {"body": "We deliver in May."})]
        steps += [step("message", order, {"subject": "Our offer", "body": "Here it is."}, name="Quotation / Order")]

        def by_hand(env):
            lead.with_env(env).message_post(body="We deliver in May.", partner_ids=self.customer.ids, **COMMENT)
            action = order.with_env(env).with_context(check_document_layout=False).action_quotation_send()
            answer(env, action, "action_send_mail")

        card, tables = self.job("sales", steps, by_hand)
        self.assertIn("sale_order", tables)  # it counts as sent
        to_customer = [email for email in card["outcome"]["emails"] if email["to"] == self.customer.name]
        self.assertEqual([email["subject"] for email in to_customer], ["Zeta", "Our offer"])

    def test_losing_and_handing_over_deals(self):
        stale, others, me = self.lead() | self.lead(), self.lead() | self.lead(), self.staff["sales"]
        reason, call = self.env.ref("crm.lost_reason_1"), self.env.ref("mail.mail_activity_data_call")
        activity = {"activity_type_id": call.name, "summary": "Say hello", "date_deadline": str(MONDAY)}
        steps = [step("update", others, {"user_id": me.id}), step("activity", others, activity)]
        steps += [press(stale, "Lost", {"lost_reason_id": reason.name})]

        def by_hand(env):
            for lead in others.with_env(env).sorted():
                with Form(lead) as form:
                    form.user_id = me
            leads = stale.with_env(env).with_context(default_lead_ids=stale.ids)
            create(leads.env["crm.lead.lost"], lost_reason_id=reason).action_lost_reason_apply()
            options = {"activity_type_id": call.id, "user_id": me.id, "automated": False, "note": ""}
            for lead in others.with_env(env).sorted():
                lead.activity_schedule(date_deadline=MONDAY, summary="Say hello", **options)

        self.assertIn("mail_activity", self.job("sales", steps, by_hand)[1])

    def test_a_partial_payment_and_one_that_is_short_by_a_fee(self):
        partly, short = self.posted_invoices(1000, 500)
        fees = self.account("expense")
        # Odoo offers a write-off only for a payment that has an entry of its own.
        self.env["account.payment.method.line"].search(
            [("company_id", "=", self.env.company.id)]
        ).payment_account_id = self.account("asset_current")
        written_off = {"amount": 490, "payment_difference_handling": "reconcile"}
        steps = [
            press(partly, "Pay", {"amount": 400}),
            press(short, "Pay", {**written_off, "writeoff_account_id": fees.id}),
        ]

        def by_hand(env):
            answer(env, partly.with_env(env).action_register_payment(), "action_create_payments", amount=400)
            action = short.with_env(env).action_register_payment()
            answer(env, action, "action_create_payments", **written_off, writeoff_account_id=fees)

        self.assertIn("account_payment", self.job("books", steps, by_hand)[1])

    def test_an_outstanding_credit(self):
        invoice, other = self.posted_invoices(1000, 300)
        credit = other.copy({"move_type": "out_refund"})
        credit.action_post()
        line = credit.line_ids.filtered(lambda line: line.display_type == "payment_term")
        steps = [press(invoice, "Add Outstanding Credit", {"credit": credit.name})]
        _card, tables = self.job("books", steps, lambda env: invoice.with_env(env).js_assign_outstanding_line(line.id))
        self.assertIn("account_partial_reconcile", tables)

    def test_a_credit_note_for_two_of_five(self):
        invoice = self.invoiced()
        change = {"invoice_line_ids": {"update": [{"product_id": "Bolt", "quantity": 2}]}}
        steps = [press(invoice, "Credit Note", {"button": "Reverse"})]
        steps += [step("update", "account.move", change, ids=made_by(1)), press("account.move", "Confirm", of=1)]

        def by_hand(env):
            dialog(invoice.with_env(env), "account.move.reversal", "refund_moves")
            with Form(invoice.with_env(env).reversal_move_ids) as form, form.invoice_line_ids.edit(0) as line:
                line.quantity = 2
            form.record.action_post()

        self.assertIn("account_partial_reconcile", self.job("books", steps, by_hand)[1])

    def test_a_reminder_for_each_overdue_customer(self):
        self.posted_invoices(10, 20).invoice_date_due = TODAY - timedelta(days=9)
        overdue = [["move_type", "=", "out_invoice"], ["state", "=", "posted"], ["invoice_date_due", "<", "today"]]
        overdue += [["amount_residual", ">", 0]]
        table = {"model": "account.move", "fields": ["name", "commercial_partner_id"], "domain": overdue}
        sql = """SELECT commercial_partner_id AS id, 'Please pay ' || group_concat(name, ', ') AS body
                 FROM due GROUP BY commercial_partner_id"""
        due = user_env(self.env, "books")["account.move"].search(overdue).grouped("commercial_partner_id")

        def by_hand(_env):
            for customer in sorted(due, key=lambda one: one.id):
                customer.message_post(body="Please pay", partner_ids=customer.ids, **COMMENT)

        self.staff["books"].group_ids |= self.env.ref("base.group_partner_manager")
        reminders = step("message", "res.partner", {"subject": "Reminder"}, rows={"tables": {"due": table}, "sql": sql})
        card, _tables = self.job("books", [reminders], by_hand)
        sent = {item["id"]: item["deeds"][0]["message"]["body"] for item in card["items"]}
        self.assertEqual(
            {id_: set(text.removeprefix("Please pay ").split(", ")) for id_, text in sent.items()},
            {customer.id: set(invoices.mapped("name")) for customer, invoices in due.items()},
        )
        self.assertGreater(len(sent), 1)
        self.assertLessEqual({customer.name for customer in due}, {one["to"] for one in card["outcome"]["emails"]})

    def test_a_bill_with_its_cost_centre_and_its_own_tax(self):
        centre = self.env.ref("analytic.analytic_administratif")
        account = self.account("expense_direct_cost")
        tax = self.env.company.account_purchase_tax_id
        line = {"name": "Rent", "account_id": account.code, "price_unit": 99.99, "tax_ids": [tax.name]}
        values = {"move_type": "in_invoice", "partner_id": self.vendor.id, "invoice_date": str(TODAY)}
        values |= {"amount_tax": 15.02, "invoice_line_ids": [{**line, "analytic_distribution": centre.name}]}

        def by_hand(env):
            with Form(env["account.move"].with_context(default_move_type="in_invoice")) as form:
                form.partner_id, form.invoice_date = self.vendor, TODAY
                with form.invoice_line_ids.new() as typed:
                    typed.name, typed.account_id, typed.price_unit = "Rent", account, 99.99
                    typed.tax_ids.set(tax)
                    typed.analytic_distribution = {str(centre.id): 100}
            totals = form.record.tax_totals
            totals["subtotals"][0]["tax_groups"][0]["tax_amount_currency"] = 15.02
            form.record.with_context(skip_is_manually_modified=True).tax_totals = totals
            form.record.action_post()
            self.assertEqual(form.record.amount_total, 115.01)

        steps = [step("create", "account.move", values), press("account.move", "Confirm")]
        self.assertIn("account_analytic_line", self.job("books", steps, by_hand)[1])

    def test_an_accrual_and_its_reversal(self):
        cost, owed = self.account("expense"), self.account("liability_current")
        lines = [{"account_id": cost, "debit": 700}, {"account_id": owed, "credit": 700}]
        given = [{**line, "account_id": line["account_id"].id} for line in lines]
        steps = [step("create", "account.move", {"ref": "Accrual", "line_ids": given}), press("account.move", "Post")]
        steps += [press("account.move", "Reverse Entry", {"date": str(MONDAY)})]

        def by_hand(env):
            entry = create(env["account.move"], {"line_ids": lines}, ref="Accrual")
            entry.action_post()
            dialog(entry, "account.move.reversal", "refund_moves", date=MONDAY)

        card, _tables = self.job("books", steps, by_hand)
        self.assertEqual(
            [group["model"] for group in card["outcome"]["groups"] if group["kind"] == "created"], ["account.move"]
        )

    def test_printing_a_confirmed_order(self):
        order = self.sold()
        order.action_confirm()
        report = self.env.ref("sale.action_report_saleorder")
        card, tables = self.job("books", [press(order, report.name)], lambda _env: None)
        action = card["items"][0]["result"]["action"]
        self.assertEqual((action["report_name"], action["context"]["active_ids"]), (report.report_name, order.ids))
        self.assertEqual((tables, card["items"][0]["no_undo"]), (set(), ""))

    def test_invoicing_all_orders_and_paying_the_bills(self):
        orders = self.sold() | self.sold(3)
        orders.action_confirm()
        bill = {"move_type": "in_invoice", "invoice_date": TODAY, "partner_id": self.vendor.id}
        lines = [[Command.create({"name": "Work", "price_unit": amount})] for amount in (10, 20)]
        bills = self.env["account.move"].create([{**bill, "invoice_line_ids": one} for one in lines])
        bills.action_post()

        def by_hand(env):
            dialog(orders.with_env(env), "sale.advance.payment.inv", "create_invoices")
            self.assertEqual(len(orders.invoice_ids), 1)
            answer(env, bills.with_env(env).action_force_register_payment(), "action_create_payments")

        steps = [press(orders, "Create Invoice(s)"), press(bills, "Pay")]
        self.assertIn("account_payment", self.job("books", steps, by_hand, continues=1)[1])

    def test_procure_to_pay_with_a_backorder(self):
        self.nut.purchase_method = "receive"
        line = {"product_id": "Nut", "product_qty": 10, "price_unit": 4}
        received = {"move_ids": {"update": [{"product_id": "Nut", "quantity": 6}]}}
        steps = [step("create", "purchase.order", {"partner_id": self.vendor.id, "order_line": [line]})]
        steps += [press("purchase.order", "Confirm Order"), step("update", "stock.picking", received, ids=made_by(2))]
        steps += [press("stock.picking", "Validate", of=2), press("purchase.order", "Create Bills")]

        def by_hand(env):
            order = create(
                env["purchase.order"], {"order_line": [line | {"product_id": self.nut}]}, partner_id=self.vendor
            )
            order.with_context(validate_analytic=True).button_confirm()
            with Form(order.picking_ids) as form, form.move_ids.edit(0) as move:
                move.quantity = 6
            answer(env, order.picking_ids.button_validate(), "process")
            order.action_create_invoice()
            self.assertEqual(order.invoice_ids.invoice_line_ids.quantity, 6)

        self.assertIn("account_move_line", self.job("stores", steps, by_hand)[1])

    def test_a_count_and_a_scrap(self):
        quant = self.bolt.stock_quant_ids
        steps = [step("update", quant, {"inventory_quantity": 37}), press(quant, "Apply")]
        steps += [
            step("create", "stock.scrap", {"product_id": "Bolt", "scrap_qty": 2}),
            press("stock.scrap", "Validate"),
        ]

        def by_hand(env):
            counted = quant.with_env(env).with_context(inventory_mode=True)
            with Form(counted, "stock.view_stock_quant_tree_inventory_editable") as form:
                form.inventory_quantity = 37
            counted.action_apply_inventory()
            create(env["stock.scrap"], product_id=self.bolt, scrap_qty=2).action_validate()
            self.assertEqual(quant.quantity, 35)

        self.assertIn("stock_quant", self.job("stores", steps, by_hand)[1])

    def test_a_return_of_two(self):
        order = self.sold()
        order.action_confirm()
        delivery = order.picking_ids
        delivery.button_validate()
        returned = {"product_return_moves": [{"product_id": "Bolt", "quantity": 2}], "button": "Return"}

        def by_hand(env):
            context = {"active_model": delivery._name, "active_id": delivery.id, "active_ids": delivery.ids}
            wizard = env["stock.return.picking"].with_context(**context)
            with Form(wizard) as form, form.product_return_moves.edit(0) as line:
                line.quantity = 2
            env["stock.picking"].browse(form.record.action_create_returns()["res_id"]).button_validate()
            self.assertEqual(order.order_line.qty_delivered, 3)

        steps = [press(delivery, "Return", returned), press("stock.picking", "Validate", of=1)]
        self.assertIn("sale_order_line", self.job("stores", steps, by_hand)[1])

    def test_a_rule_a_vendor_price_and_a_move(self):
        shelf = self.env["stock.location"].create({"name": "Shelf Z", "location_id": self.stock.id})
        internal = self.stock.warehouse_id.int_type_id
        internal.active = True
        rule, price = {"product_min_qty": 5, "product_max_qty": 20}, {"price": 3.5, "min_qty": 10}
        move = {"picking_type_id": internal.id, "location_dest_id": shelf.id}
        move["move_ids"] = [{"product_id": "Bolt", "product_uom_qty": 10}]
        steps = [step("create", "stock.warehouse.orderpoint", {"product_id": "Bolt", **rule})]
        template, price["partner_id"] = self.bolt.product_tmpl_id, self.vendor.id
        steps += [step("update", template, {"seller_ids": {"add": [price]}})]
        steps += [step("create", "stock.picking", move), press("stock.picking", "Mark as Todo")]
        steps += [press("stock.picking", "Validate")]

        def by_hand(env):
            create(env["stock.warehouse.orderpoint"], product_id=self.bolt, **rule)
            create(template.with_env(env), {"seller_ids": [price | {"partner_id": self.vendor}]})
            lines = {"move_ids": [{"product_id": self.bolt, "product_uom_qty": 10}]}
            transfer = create(env["stock.picking"], lines, picking_type_id=internal, location_dest_id=shelf)
            transfer.action_confirm()
            transfer.button_validate()
            self.assertEqual(shelf.quant_ids.quantity, 10)

        self.assertIn("stock_quant", self.job("stores", steps, by_hand)[1])

    def test_manufacturing_three(self):
        parts = [Command.create({"product_id": self.bolt.id, "product_qty": 2})]
        self.env["mrp.bom"].create({"product_tmpl_id": self.nut.product_tmpl_id.id, "bom_line_ids": parts})
        steps = [step("create", "mrp.production", {"product_id": "Nut", "product_qty": 3})]
        steps += [press("mrp.production", "Confirm"), press("mrp.production", "Produce All")]

        def by_hand(env):
            order = create(env["mrp.production"], product_id=self.nut, product_qty=3)
            order.action_confirm()
            order.button_mark_done()
            self.assertEqual(self.nut.qty_available, 3)

        self.assertIn("stock_quant", self.job("stores", steps, by_hand)[1])

    def test_a_weeks_time(self):
        self.env["hr.employee"].create({"name": "Pat", "user_id": self.staff["people"].id})
        task = self.env.ref("project.project_1_task_1")
        days = [{"date": TODAY - timedelta(days=back), "name": "Plans", "unit_amount": 7.5} for back in range(5)]
        given = [{**day, "date": str(day["date"]), "unit_amount": "7:30"} for day in days]
        steps = [step("update", task, {"timesheet_ids": {"add": given}})]
        _card, tables = self.job("people", steps, lambda env: create(task.with_env(env), {"timesheet_ids": days}))
        self.assertIn("account_analytic_line", tables)

    def test_leave_approved_refused_and_entered(self):
        values = {"name": "Unpaid", "requires_allocation": False, "leave_validation_type": "hr"}
        kind, staff = (
            self.env["hr.leave.type"].create(values),
            self.env["hr.employee"].create([{"name": "A"}, {"name": "B"}]),
        )
        days = {"holiday_status_id": kind.id, "request_date_from": MONDAY, "request_date_to": MONDAY}
        good, bad = self.env["hr.leave"].create([{"employee_id": one.id, **days} for one in staff])
        tuesday = MONDAY + timedelta(days=1)
        sick = {"employee_id": staff[1].id, "holiday_status_id": kind.id, "request_date_from": str(tuesday)}
        view = "hr_holidays.hr_leave_view_form_manager"

        def by_hand(env):
            with Form(env["hr.leave"], view) as form:
                form.employee_id, form.holiday_status_id = staff[1], kind
                form.request_date_from = form.request_date_to = tuesday
            self.assertEqual(form.record.number_of_days, 1)
            good.with_env(env).action_approve()
            bad.with_env(env).action_refuse()

        steps = [step("create", "hr.leave", sick), press(good, "Validate"), press(bad, "Refuse")]
        screen = {"action": "hr_holidays.hr_leave_action_action_approve_department"}
        self.assertIn("hr_leave", self.job("people", steps, by_hand, context=screen)[1])

    def test_a_project_with_tasks_and_another_pushed_by_a_week(self):
        due, late = datetime.combine(MONDAY, time(12)), self.env["project.project"].create({"name": "Late"})
        old = [{"name": str(n), "project_id": late.id, "date_deadline": due + timedelta(days=n)} for n in range(3)]
        tasks = self.env["project.task"].create(old)
        table = {"model": "project.task", "fields": ["date_deadline"], "domain": [["project_id", "=", late.id]]}
        sql = "SELECT id, datetime(date_deadline, '+7 days') AS date_deadline FROM t"
        steps = [step("update", "project.task", rows={"tables": {"t": table}, "sql": sql})]
        steps += [step("create", "project.project", {"name": "Move"})]
        task = {"project_id": made_by(2), "user_ids": [self.demo.name], "date_deadline": str(due)}
        steps += [step("create", "project.task", {"name": f"Part {number}", **task}) for number in range(5)]

        def by_hand(env):
            project = create(env["project.project"], name="Move")
            for one in tasks.with_env(env):
                one.date_deadline += timedelta(days=7)
            for number in range(5):
                with Form(env["project.task"]) as form:
                    form.name, form.project_id, form.date_deadline = f"Part {number}", project, due
                    form.user_ids.set(self.demo)

        self.assertIn("project_task_user_rel", self.job("people", steps, by_hand)[1])

    def test_an_expense_approvals_and_a_meeting(self):
        owner, meals = self.staff["owner"], self.env.ref("hr_expense.expense_product_meal")
        staff = self.env["hr.employee"].create([{"name": "Odile", "user_id": owner.id}, {"name": "Tom"}])
        theirs = self.env["hr.expense"].create({"name": "Taxi", "employee_id": staff[1].id, "product_id": meals.id})
        theirs.write({"total_amount_currency": 30, "manager_id": owner.id})
        theirs.action_submit()
        start = datetime.combine(MONDAY, time(14))
        steps = [
            step("create", "hr.expense", {"name": "Déjeuner", "product_id": meals.id, "total_amount_currency": 84.5})
        ]
        meeting = {"name": "Visite", "start": str(start), "partner_ids": {"add": [self.customer.id]}}
        steps += [step("create", "calendar.event", meeting), press(theirs, "Approve")]

        def by_hand(env):
            create(env["hr.expense"], name="Déjeuner", product_id=meals, total_amount_currency=84.5)
            with Form(env["calendar.event"]) as form:
                form.name, form.start = "Visite", start
                form.partner_ids.add(self.customer)
            theirs.with_env(env).action_approve()

        self.assertIn("calendar_attendee", self.job("owner", steps, by_hand)[1])
