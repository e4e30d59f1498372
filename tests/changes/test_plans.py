from unittest.mock import patch

from odoo.exceptions import UserError
from odoo.tests import new_test_user, tagged

from .common import AppsCase, rows_of, step, values_of

NEW_CUSTOMER = step("create", "res.partner", {"name": "Nordwind", "email": "post@nordwind.example"})


def quote(**values):
    lines = [{"product_id": "FURN_8888", "product_uom_qty": 2}]
    return step("create", "sale.order", {"partner_id": {"step": 1}, "order_line": lines, **values})


def press(model, name, number, values=None):
    return step("button", model, values, name=name, ids={"step": number})


@tagged("post_install", "-at_install", "sam_apps")
class TestPlans(AppsCase):
    def to_cash(self, orders):
        (self.lamp | self.chair).invoice_policy = "order"
        steps = [step("button", orders, name="Confirm"), step("button", orders, name="Create Invoice")]
        return self.propose(*steps, press("account.move", "Post", 2), press("account.move", "Pay", 2))

    def test_the_card_lists_the_steps_and_undo_takes_all_back(self):
        proposal = self.propose(NEW_CUSTOMER, quote())
        [later] = proposal.get_card()["later"]
        shown = {"partner_id": "What step 1 creates", "order_line": "Add: Product FURN_8888; Quantity 2"}
        self.assertEqual((later["number"], values_of(later["deeds"][0])), (2, shown))
        card = proposal.apply()
        customer, order = (self.env[item["model"]].browse(item["id"]) for item in card["items"])
        self.assertEqual((order.partner_id, card["steps"]), (customer, {"new,1": [1], "new,2": [2]}))
        self.assertIn("amount_total", rows_of(card["items"][1]))
        proposal.undo()
        self.assertFalse(customer.exists() or order.exists())

    def test_a_mistake_in_a_later_step_is_found_before_apply(self):
        mistakes = {
            "Flying Carpet": quote(order_line=[{"product_id": "Flying Carpet"}]),
            "is not a date": quote(validity_date="soon"),
            "no readable field": quote(colour="red"),
            "takes a res.users": quote(user_id={"step": 1}),
            "bank accounts": step("create", "account.move", {"partner_id": {"step": 1}, "partner_bank_id": 1}),
            "has no button": press("res.partner", "Teleport", 1),
            "an earlier create or button": quote(partner_id={"step": 2}),
        }
        for words, mistaken in mistakes.items():
            with self.subTest(words):
                self.assertIn(words, self.refused(NEW_CUSTOMER, mistaken))

    def test_it_stops_before_money_moves_and_a_cancel_ends_it(self):
        order = self.quotation()
        proposal = self.to_cash(order)
        card, invoice = proposal.apply(), order.invoice_ids
        question = card["questions"][-1]
        self.assertEqual((card["state"], invoice.state, invoice.payment_state), ("waiting", "posted", "not_paid"))
        self.assertIn(f"{invoice.amount_total:,.2f}", values_of(question["card"])["amount"])
        self.assertEqual(proposal.cancel_dialog(question["key"])["state"], "applied")
        self.assertFalse(invoice.matched_payment_ids)

    def test_an_unticked_record_is_left_out_of_every_step(self):
        kept, unticked = self.quotation(), self.quotation()
        self.to_cash(kept | unticked).apply(skipped=[f"sale.order,{unticked.id}"])
        self.assertEqual((kept.invoice_ids.state, unticked.state, unticked.invoice_ids.ids), ("posted", "draft", []))

    def test_after_a_failed_step_the_card_says_what_stands(self):
        order = self.quotation()
        proposal = self.to_cash(order)
        (self.lamp | self.chair).invoice_policy = "delivery"
        card = proposal.apply()
        self.assertEqual((card["state"], order.state, order.invoice_ids.ids), ("applied", "sale", []))
        self.assertEqual([later["number"] for later in card["later"]][-2:], [3, 4])
        self.assertTrue(card["error"] or card["items"][-1]["result"]["error"])
        self.assertIn("Step 4 has not been done", proposal._status())
        self.assertEqual(proposal.apply()["later"], card["later"])

    def test_a_step_on_what_was_not_created_is_not_guessed(self):
        order = self.quotation()
        card = self.applied(step("button", order, name="Confirm"), press("sale.order", "Cancel", 1)).get_card()
        self.assertEqual(order.state, "sale")
        self.assertIn("Step 1 has created no Sales Order", card["error"])

    def test_each_button_is_credited_with_its_own_records(self):
        first, second = self.quotation(), self.quotation()
        steps = [step("button", order, name="Confirm") for order in (first, second)]
        self.applied(*steps, step("update", "stock.picking", {"origin": "Mine"}, ids={"step": 1}))
        self.assertEqual((first.picking_ids.origin, second.picking_ids.origin), ("Mine", second.name))

    def test_odoos_cron_goes_on_with_a_plan_that_outlasts_the_request(self):
        proposal = self.propose(NEW_CUSTOMER, quote(), step("button", "sale.order", name="Confirm"))
        with patch.object(type(proposal), "_request_seconds", return_value=0):
            self.assertEqual(proposal.apply()["state"], "running")
        while proposal.state == "running":
            proposal.sudo()._advance()
        order = self.env["sale.order"].browse(proposal.get_card()["items"][-1]["id"])
        self.assertEqual((proposal.state, order.state, order.partner_id.name), ("applied", "sale", "Nordwind"))

    def test_a_rule_that_fills_in_more_does_not_end_a_plan(self):
        model = self.env["ir.model"]._get("sale.order")
        rule = self.env["base.automation"].create({"name": "Terms", "model_id": model.id, "trigger": "on_create"})
        code = "record.order_line.write({'price_unit': 1})"
        rule.action_server_ids.create(
            {"name": "Terms", "model_id": model.id, "state": "code", "code": code, "base_automation_id": rule.id}
        )
        self.addCleanup(rule._unregister_hook)
        item = self.applied(NEW_CUSTOMER, quote()).get_card()["items"][1]
        self.assertEqual((item["result"]["error"], rows_of(item["lines"][0])["price_unit"][1]), (None, "1.00"))
        priced = quote(order_line=[{"product_id": "FURN_8888", "price_unit": 9}])
        item = self.applied(NEW_CUSTOMER, priced).get_card()["items"][1]
        self.assertIn("Odoo would not store", item["result"]["error"])

    def test_what_an_edit_sets_off_is_not_credited_to_a_button(self):
        delivered, draft = self.delivered().sale_id, self.quotation()
        more = step("update", delivered, {"order_line": [{"product_id": "FURN_8888"}]})
        mark = step("update", "stock.picking", {"origin": "Mine"}, ids={"step": 2})
        self.applied(more, step("button", draft, name="Confirm"), mark)
        self.assertEqual(delivered.picking_ids.mapped("origin"), [delivered.name] * 2)
        self.assertEqual(draft.picking_ids.origin, "Mine")

    def test_advice_on_a_failed_step_is_for_the_model_and_not_on_the_card(self):
        lines = {"move_ids": {"update": [{"line": 9, "quantity": 1}]}}
        edit = step("update", "stock.picking", lines, ids={"step": 1})
        proposal = self.applied(step("button", self.quotation(), name="Confirm"), edit)
        self.assertRegex(proposal.get_card()["error"], "^Step 2 could not be done.*Ask SAM again.$")
        self.assertIn("move_ids", proposal._status())

    def test_an_email_that_only_saving_reveals_waits_for_continue(self):
        model = self.env["ir.model"]._get("sale.order")
        rule = self.env["base.automation"].create({"name": "Hi", "model_id": model.id, "trigger": "on_create"})
        code = "record.message_post(body='Hi', message_type='comment', partner_ids=record.partner_id.ids)"
        rule.action_server_ids.create(
            {"name": "Hi", "model_id": model.id, "state": "code", "code": code, "base_automation_id": rule.id}
        )
        self.addCleanup(rule._unregister_hook)
        proposal = self.applied(NEW_CUSTOMER, quote())
        card = proposal.get_card()
        self.assertEqual((card["state"], card["outcome"]["emails"]), ("waiting", []))
        self.assertEqual([one["name"] for one in card["items"][1]["recipients"]], ["Nordwind"])
        card = proposal.continue_dialog("step,2")
        self.assertEqual((card["state"], card["outcome"]["emails"][0]["to"]), ("applied", "Nordwind"))

    def test_calls_are_understood_as_a_model_first_writes_them(self):
        invoice, order = self.posted_invoices(100), self.quotation()
        [deed] = self.item(self.propose(step("button", invoice, name="Register Payment")))["deeds"]
        self.assertEqual(deed["label"], "Press Pay")
        [deed] = self.item(self.propose(step("message", order, {"body": "Hello"}, name="Quotation")))["deeds"]
        self.assertEqual(deed["rows"][-1]["new"], "Quotation / Order")
        steps = [step("button", order, name="Confirm"), press("sale.order", "Create Invoice", 1)]
        self.assertIn("with the ids of step 1", self.ok("odoo_change", steps=steps)["notes"][0])
        self.assertIn("not a sale.order", self.refused(NEW_CUSTOMER, press("sale.order", "Confirm", 1)))
        self.applied(step("update", order, {"origin": "Fair"}), press("sale.order", "Confirm", 1))
        self.assertEqual((order.origin, order.state), ("Fair", "sale"))

    def test_a_later_step_shows_every_row_and_the_whole_of_a_text(self):
        leads = self.env["crm.lead"].create([{"name": f"Fair {number}"} for number in range(25)])
        table = {"model": "crm.lead", "fields": ["name"], "domain": [["id", "in", leads.ids]]}
        rows = {"tables": {"t": table}, "sql": "SELECT id, id AS expected_revenue FROM t"}
        values = {"partner_id": {"step": 1}, "description": "Word " * 500 + "end"}
        [later] = self.propose(NEW_CUSTOMER, step("update", "crm.lead", values, rows=rows)).get_card()["later"]
        self.assertEqual((len(later["names"]), len(later["deeds"])), (25, 25))
        self.assertEqual(values_of(later["deeds"][-1])["description"], values["description"])

    def test_a_project_manager_with_no_sales_rights_starts_a_project(self):
        manager = new_test_user(self.env, "manager", groups="base.group_user,project.group_project_manager")
        task = step("create", "project.task", {"name": "Pack", "project_id": {"step": 1}})
        card = self.applied(step("create", "project.project", {"name": "Move"}), task, user=manager).get_card()
        self.assertEqual(self.env["project.project"].browse(card["items"][0]["id"]).task_ids.name, "Pack")

    def test_it_stops_before_an_online_payment_is_captured(self):
        order, provider = self.quotation(), self.env.ref("payment.payment_provider_stripe")
        values = {"provider_id": provider.id, "payment_method_id": self.env.ref("payment.payment_method_card").id}
        values |= {"amount": 50, "currency_id": order.currency_id.id, "partner_id": self.customer.id}
        order.transaction_ids = self.env["payment.transaction"].create({**values, "reference": "Held"})
        order.transaction_ids._write({"state": "authorized"})
        self.env.invalidate_all()
        steps = [step("button", order, name=name) for name in ("Confirm", "Capture Transaction")]
        [question] = self.applied(*steps).get_card()["questions"]
        self.assertEqual((question["is_pause"], order.transaction_ids.state), (True, "authorized"))

    def test_a_first_step_that_changes_nothing_does_not_hide_the_rest(self):
        lead = self.lead(partner_id=self.customer.id)
        steps = step("update", lead, {"name": lead.name}), step("message", lead, {"body": "Hello"})
        self.assertIn("before step 2", self.refused(*steps))

    def test_a_new_product_can_be_sold_in_the_same_plan(self):
        lines = [{"product_id": {"step": 1}}]
        steps = [step("create", "product.template", {"name": "Kite", "list_price": 12})]
        card = self.applied(*steps, quote(partner_id=self.customer.id, order_line=lines)).get_card()
        self.assertEqual(self.env["sale.order"].browse(card["items"][1]["id"]).order_line.product_id.name, "Kite")


@tagged("post_install", "-at_install", "sam_apps")
class TestMenusAndRows(AppsCase):
    def rows(self, sql, model="product.template", fields=("list_price",), **table):
        return {"tables": {"t": {"model": model, "fields": list(fields), **table}}, "sql": sql}

    def test_code_runs_only_where_the_users_own_menu_has_it(self):
        lead, model = self.lead(user_id=self.demo.id), self.env["ir.model"]._get("crm.lead")
        values = {"name": "Flag", "model_id": model.id, "state": "code", "code": "records.write({'priority': '3'})"}
        action = self.env["ir.actions.server"].create(values)
        for name in ("Flag", str(action.id)):
            self.assertIn("has no button", self.refused(step("button", lead, name=name), user=self.demo))
        action.write({"binding_model_id": model.id, "group_ids": self.env.ref("base.group_system").ids})
        self.assertIn("has no button", self.refused(step("button", lead, name="Flag"), user=self.demo))
        self.applied(step("button", lead, name="Flag"))
        self.assertEqual(lead.priority, "3")

    def test_the_contact_of_a_user_is_merged_only_by_hand(self):
        twin = self.env["res.partner"].create({"name": "Marc", "email": "stranger@example.com"})
        proposal = self.applied(step("button", twin | self.demo.partner_id, {"dst_partner_id": twin.id}, name="Merge"))
        self.assertEqual((proposal.state, proposal.get_card()["questions"][0]["card"]["buttons"]), ("waiting", []))

    def test_computed_rows_are_undone_and_never_renewed_from_old_figures(self):
        products = (self.lamp | self.chair).product_tmpl_id
        before = products.mapped("list_price")
        rows = self.rows("SELECT id, list_price * 1.1 AS list_price FROM t", domain=[["id", "in", products.ids]])
        proposal = self.applied(step("update", "product.template", rows=rows))
        self.assertEqual(products.mapped("list_price"), [round(price * 1.1, 6) for price in before])
        proposal.undo()
        self.assertEqual(products.mapped("list_price"), before)
        proposal = self.propose(step("update", "product.template", rows=rows))
        products[0].list_price = 1
        self.assertRaisesRegex(UserError, "changed since", proposal.apply)
        self.assertRaisesRegex(UserError, "Ask SAM again", proposal.renew)

    def test_the_prices_of_many_products_share_one_onchange(self):
        products = self.env["product.template"].create([{"name": "Bolt", "list_price": n} for n in range(1, 13)])
        rows = self.rows("SELECT id, list_price * 2 AS list_price FROM t", domain=[["id", "in", products.ids]])
        with patch.object(type(products), "onchange", autospec=True, side_effect=type(products).onchange) as onchange:
            self.applied(step("update", "product.template", rows=rows))
        self.assertEqual(products.product_variant_ids.mapped("lst_price"), list(range(2, 26, 2)))
        self.assertEqual(onchange.call_count, 2)  # the sample, in the preview and on Apply

    def test_rows_that_could_hit_other_records_are_refused(self):
        refusals = {
            "ids of product.product": self.rows("SELECT id, 1 AS list_price FROM t", "product.product"),
            "ids of product.category": self.rows("SELECT categ_id AS id, 1 AS list_price FROM t", fields=["categ_id"]),
            "an id of its own": self.rows("SELECT t.id, 1 AS list_price FROM t, (SELECT 1 UNION SELECT 2)"),
            "a column id": self.rows("SELECT list_price FROM t"),
            "no rows": self.rows("SELECT id, list_price FROM t WHERE id < 0"),
            "more than 2000": self.rows("SELECT a.id, a.list_price FROM t a, t b, t c"),
        }
        for words, rows in refusals.items():
            with self.subTest(words):
                self.assertIn(words, self.refused(step("update", "product.template", rows=rows)))

    def test_properties_are_set_by_label_and_undone(self):
        team = self.env.ref("sales_team.team_sales_department")
        team.lead_properties_definition = [
            {"name": "a", "string": "Seats", "type": "integer"},
            {"name": "b", "string": "Tier", "type": "selection", "selection": [["g", "Gold"], ["s", "Silver"]]},
            {"name": "c", "string": "Reseller", "type": "many2one", "comodel": "res.partner"},
        ]
        lead = self.lead(team_id=team.id, lead_properties={"a": 3, "c": self.demo.partner_id.id})
        values = {"lead_properties": {"tier": "Gold"}, "lead_properties.Reseller": self.customer.name}
        proposal = self.applied(step("update", lead, values))
        shown = (
            f"Seats: 3\nReseller: {self.demo.partner_id.display_name}",
            "Seats: 3\nTier: Gold\nReseller: Azure Interior",
        )
        self.assertEqual(rows_of(self.item(proposal))["lead_properties"], shown)
        self.assertEqual([lead.lead_properties[key] for key in "abc"], [3, "Gold", self.customer])
        proposal.undo()
        self.assertEqual([lead.lead_properties[key] for key in "abc"], [3, False, self.demo.partner_id])
        self.assertIn("Seats, Tier, Reseller", self.refused(step("update", lead, {"lead_properties": {"Size": 1}})))

    def test_a_bill_says_what_its_tax_and_its_cost_centre_lack(self):
        clerk = new_test_user(self.env, "clerk", groups="base.group_user,account.group_account_invoice")
        line, bill = {"name": "Advice", "price_unit": 100}, {"move_type": "in_invoice", "partner_id": self.customer.id}
        untaxed = step("create", "account.move", bill | {"invoice_line_ids": [line], "amount_tax": 15})
        self.assertIn("tax_ids", self.refused(untaxed, user=clerk))
        line["analytic_distribution"] = "Legal"
        shared = step("create", "account.move", bill | {"invoice_line_ids": [line]})
        self.assertIn("not on this user's form", self.refused(shared, user=clerk))

    def test_a_count_sets_the_stock_and_never_adds_to_it(self):
        bolt = self.env["product.product"].create({"name": "Bolt", "is_storable": True})
        stock = self.env.ref("stock.stock_location_stock")
        count = step("create", "stock.quant", {"product_id": "Bolt", "location_id": stock.id, "inventory_quantity": 37})
        self.applied(count, step("button", "stock.quant", name="Apply"))
        self.assertEqual(bolt.qty_available, 37)
        self.assertIn("has a row there already", self.refused(count))
        quant = bolt.stock_quant_ids.filtered(lambda one: one.location_id == stock)
        self.applied(step("update", quant, {"inventory_quantity": 0}), step("button", quant, name="Apply"))
        self.assertEqual(bolt.qty_available, 0)
