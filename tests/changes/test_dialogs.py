"""Buttons, their dialogs and selections: what the card shows is what happens."""

from datetime import timedelta
from unittest.mock import patch

from odoo import fields
from odoo.exceptions import UserError
from odoo.tests import Form, new_test_user, tagged
from odoo.tools import mute_logger

from ..common import SamHttpCase
from ..scripted_model import call, say
from .common import AppsCase, AppsMixin, rows_of, step, values_of


def outcome_of(card, kind="created"):
    return {group["model"]: group["ids"] for group in card["outcome"]["groups"] if group["kind"] == kind}


@tagged("post_install", "-at_install", "sam_apps")
class TestDialogs(AppsCase):
    def dialog(self, proposal):
        card = proposal.get_card()
        [deed] = [one["deed"] for one in card["selections"]] or card["items"][0]["deeds"]
        return deed["dialog"]

    def test_one_cheque_for_three_invoices_is_one_payment(self):
        for values in ({"amount": 3275}, {"group_payment": True}):
            invoices = self.posted_invoices(2000, 1000, 275)
            proposal = self.propose(step("button", invoices, values, name="Pay"))
            shown = values_of(self.dialog(proposal))
            self.assertEqual(
                (shown["amount"], shown["group_payment"], shown["journal_id"]), ("$ 3,275.00", "Yes", "Bank")
            )
            card = proposal.apply()
            payment = invoices.matched_payment_ids
            self.assertEqual((payment.mapped("amount"), card["state"]), ([3275], "applied"))
            self.assertEqual(outcome_of(card)["account.payment"], payment.ids)
            self.assertEqual(values_of(card["questions"][0]["card"])["communication"], payment.memo)
            self.assertIn(f"{payment.name} (id {payment.id})", proposal._status())

    def test_an_answer_may_quote_the_card_and_then_its_outcome(self):
        order = self.order()
        steps = [step("button", order, {"amount": 10}, name="Create Invoice")]
        self.llm.script(call("odoo_change", {"steps": steps}), *[say("A down payment of 10%, not $10.")] * 2)
        answer = self.brain().chat("Ask for a tenth")
        self.assertEqual(answer["unverified"], ["10"])
        self.env["ai.proposal"].with_user(self.user).browse(answer["parts"][0]["id"]).apply()
        self.llm.script(say(f"It is for ${order.invoice_ids.amount_total:,.2f}."))
        self.assertEqual(self.brain().chat("And?", None, answer["conversation_id"])["unverified"], [])

    def test_a_selections_dialog_follows_the_ticks(self):
        invoices = self.posted_invoices(2000, 1000, 275)
        proposal = self.propose(step("button", invoices, {"group_payment": True}, name="Pay"))
        proposal.tick([f"account.move,{invoices[1].id}"])
        self.assertEqual(values_of(self.dialog(proposal))["amount"], "$ 2,275.00")
        proposal.apply()
        self.assertEqual(invoices.matched_payment_ids.mapped("amount"), [2275])
        self.assertFalse(invoices[1].matched_payment_ids)

    def test_a_value_for_a_selection_does_not_bar_unticking(self):
        orders = self.order() | self.order()
        proposal = self.propose(step("button", orders, {"consolidated_billing": False}, name="Create Invoice"))
        card = proposal.click("tick", skipped=[f"sale.order,{orders[0].id}"])
        self.assertEqual((card["error"], proposal.apply()["state"]), (None, "waiting"))

    def test_invoices_are_confirmed_together_and_numbered_by_date(self):
        invoices = self.invoice() | self.invoice() | self.invoice()
        for invoice, days in zip(invoices, (0, 2, 1), strict=True):
            invoice.invoice_date = fields.Date.today() - timedelta(days=days)
        proposal = self.applied(step("button", invoices, name="Confirm"))
        self.assertEqual(invoices.sorted("name"), invoices.sorted("invoice_date"))
        self.assertIn(invoices[0].name, proposal.record_names)

    def test_a_write_off_account_opens_its_own_section(self):
        bank = self.env["account.journal"].search(
            [("type", "=", "bank"), ("company_id", "=", self.env.company.id)], limit=1
        )
        accounts = self.env["account.account"].search([("company_ids", "in", self.env.company.id)])
        bank.inbound_payment_method_line_ids.payment_account_id = accounts.filtered(
            lambda one: "Outstanding Receipts" in one.name
        )
        fees = accounts.filtered(lambda one: one.account_type == "expense")[0]
        invoice = self.posted_invoices(100)
        self.applied(step("button", invoice, {"writeoff_account_id": fees.id, "amount": 98}, name="Pay"))
        self.assertEqual((invoice.amount_residual, invoice.matched_payment_ids.amount), (0, 98))

    def test_a_dialog_that_would_delete_a_record_is_not_confirmed(self):
        leads = self.env["crm.lead"].union(
            *(self.lead(type="lead", email_from="zeta@example.com") for _number in range(2))
        )
        for lead in leads:
            card = self.propose(step("button", lead, name="Convert to Opportunity")).click("apply")
            self.assertIn("deletes a record", card["error"])
        self.assertEqual(leads.exists().mapped("type"), ["lead", "lead"])

    def test_continue_never_presses_discard(self):
        scrap = self.env["stock.scrap"].create({"product_id": self.lamp.id, "scrap_qty": 100_000})
        [question] = self.propose(step("button", scrap, name="Validate")).apply()["questions"]
        self.assertEqual((question["card"]["button"], question["card"]["buttons"]), (None, ["Confirm"]))

    def test_an_excluded_field_does_not_reach_the_model_through_a_dialog(self):
        field = self.env["ir.model.fields"]._get("account.move", "amount_residual")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        result = self.ok("odoo_change", steps=[step("button", self.posted_invoices(777), name="Pay")])
        self.assertRegex(str(result["preview"]), r"Amount \(amount\): \[hidden\]")

    def test_a_payment_made_meanwhile_makes_the_card_stale(self):
        invoice = self.posted_invoices(100)
        first, second = (self.propose(step("button", invoice, {"amount": 60}, name="Pay")) for _number in range(2))
        self.assertEqual(values_of(self.dialog(first))["amount"], "$ 60.00")
        first.apply()
        self.assertRaisesRegex(UserError, "since the preview", second.apply)
        self.assertIn("Mattress", self.refused(step("button", invoice, {"journal_id": "Mattress"}, name="Pay")))

    def test_consolidated_billing_makes_an_invoice_for_each_customer(self):
        customers = [self.customer, self.env.ref("base.res_partner_2")]
        orders = self.env["sale.order"].union(*(self.order(customer=customers[number % 2]) for number in range(5)))
        card = self.propose(step("button", orders, {"consolidated_billing": True}, name="Create Invoice")).apply()
        self.assertEqual(len(orders.invoice_ids), 2)
        self.assertEqual(outcome_of(card), {"account.move": sorted(orders.invoice_ids.ids)})

    def test_a_discount_is_in_per_cent_and_shows_the_new_total(self):
        self.env.ref("base.group_user").implied_ids |= self.env.ref("sale.group_discount_per_so_line")
        order = self.quotation()
        before = order.amount_total
        proposal = self.propose(step("button", order, {"discount_percentage": 1}, name="Discount"))
        self.assertEqual(values_of(self.dialog(proposal))["discount_percentage"], "1%")
        foreseen = rows_of(self.item(proposal)["deeds"][0])["amount_total"]
        self.assertEqual(order.amount_total, before)
        proposal.apply()
        self.assertEqual(order.order_line.mapped("discount"), [1, 1])
        self.assertEqual(foreseen, (f"$\xa0{before:,.2f}", f"$\xa0{order.amount_total:,.2f}"))
        self.assertEqual(rows_of(self.item(proposal)["result"])["amount_total"], foreseen)
        self.assertIn("Invalid", self.refused(step("button", order, {"discount_percentage": 150}, name="Discount")))

    def test_an_amount_is_never_repeated_where_only_the_form_has_the_button(self):
        self.env.ref("base.group_user").implied_ids |= self.env.ref("sale.group_discount_per_so_line")
        orders = self.quotation() | self.quotation()
        self.assertIn("once for each", self.refused(step("button", orders, {"discount_amount": 50}, name="Discount")))
        self.applied(step("button", orders, {"discount_percentage": "5%"}, name="Discount"))
        self.assertEqual(set(orders.order_line.mapped("discount")), {5})

    def test_a_return_is_tied_to_its_delivery(self):
        delivery = self.delivered()
        lines = [{"product_id": "Office Lamp", "quantity": 1}]
        proposal = self.propose(step("button", delivery, {"product_return_moves": lines}, name="Return"))
        shown = {line["name"]: values_of(line)["quantity"] for line in self.dialog(proposal)["lines"]}
        self.assertEqual(shown, {self.lamp.display_name: "1.00", self.chair.display_name: "0.00"})
        card = proposal.apply()
        [move], sent = delivery.return_ids.move_ids, delivery.move_ids[0]
        self.assertEqual(
            (move.origin_returned_move_id, move.sale_line_id, move.product_uom_qty), (sent, sent.sale_line_id, 1)
        )
        self.assertEqual(outcome_of(card)["stock.picking"], delivery.return_ids.ids)
        for unclear in ({"quantity": 1}, {"product_id": "Screw Driver", "quantity": 1}):
            error = self.refused(step("button", delivery, {"product_return_moves": [unclear]}, name="Return"))
            self.assertRegex(error, "which of the lines.*Office Lamp")

    def test_a_step_picks_one_of_a_dialogs_buttons(self):
        delivery = self.delivered()
        proposal = self.propose(step("button", delivery, {"button": "return all"}, name="Return"))
        self.assertEqual(self.dialog(proposal)["button"], "Return All")
        proposal.apply()
        self.assertEqual(delivery.return_ids.move_ids.mapped("product_uom_qty"), [2, 2])
        self.assertIn("It has: Return", self.refused(step("button", delivery, {"button": "Burn"}, name="Return")))

    def test_a_down_payment_shows_its_unit(self):
        order = self.order()
        proposal = self.propose(step("button", order, {"amount": 10}, name="Create Invoice"))
        expected = {"advance_payment_method": "Down payment (percentage)", "amount": "10.00%"}
        self.assertEqual(values_of(self.dialog(proposal)), expected)
        proposal.apply()
        self.assertAlmostEqual(order.invoice_ids.amount_total, order.amount_total / 10, 2)

    def partial_delivery(self, values=None):
        delivery = self.order(quantity=10).picking_ids
        lines = {"update": [{"id": move.id, "quantity": 4} for move in delivery.move_ids]}
        steps = step("update", delivery, {"move_ids": lines}), step("button", delivery, values, name="Validate")
        return delivery, self.applied(*steps)

    def test_apply_stops_at_a_dialog_that_the_card_did_not_show(self):
        delivery, proposal = self.partial_delivery()
        [question] = proposal.get_card()["questions"]
        self.assertEqual(
            (proposal.state, question["card"]["buttons"]), ("waiting", ["Create Backorder", "No Backorder"])
        )
        self.assertIn("processed less products", " ".join(question["card"]["texts"]))
        self.assertEqual((proposal.apply()["state"], delivery.state), ("waiting", "assigned"))
        self.assertIn("not done", proposal._status())
        self.assertNotIn("Validate", "".join(delivery.message_ids.mapped("body")))
        card = proposal.continue_dialog(question["key"])
        self.assertEqual((card["state"], delivery.state), ("applied", "done"))
        self.assertEqual(outcome_of(card)["stock.picking"], delivery.backorder_ids.ids)
        self.assertIn("Press Validate", delivery.message_ids[0].body)
        self.assertRaisesRegex(UserError, "no longer waiting", proposal.continue_dialog, question["key"])

    def test_a_dialog_whose_answer_the_card_showed_needs_no_continue(self):
        delivery, proposal = self.partial_delivery({"button": "No Backorder"})
        self.assertIn("button: No Backorder", self.item(proposal)["deeds"][0]["text"])
        self.assertEqual((proposal.state, delivery.state, delivery.backorder_ids.ids), ("applied", "done", []))

    def test_continue_takes_another_button_and_never_a_record_that_has_moved_on(self):
        delivery, proposal = self.partial_delivery()
        proposal.continue_dialog(f"stock.picking,{delivery.id}", "No Backorder")
        self.assertEqual((delivery.state, delivery.backorder_ids.ids), ("done", []))
        delivery, proposal = self.partial_delivery()
        delivery.action_cancel()
        self.assertIn("moved on", proposal.click("continue_dialog", key=f"stock.picking,{delivery.id}")["error"])
        self.assertEqual(proposal.get_card()["questions"][0]["state"], "cancelled")

    def test_a_dialog_that_has_changed_is_shown_again(self):
        invoice = self.posted_invoices(100)
        proposal = self.propose(step("button", invoice, name="Pay"))
        [question] = proposal.apply(open_dialogs=True)["questions"]
        self.applied(step("button", invoice, {"amount": 30}, name="Pay"))
        card = proposal.click("continue_dialog", key=question["key"])
        self.assertEqual((values_of(card["questions"][0]["card"])["amount"], card["state"]), ("$ 70.00", "waiting"))
        proposal.continue_dialog(question["key"])
        self.assertEqual(sorted(invoice.matched_payment_ids.mapped("amount")), [30, 70])

    def test_a_method_that_is_not_listed_is_not_called_by_the_preview(self):
        self.env.ref("ai_sam_base.button_invoice_pay").unlink()
        invoice = self.posted_invoices(100)
        with patch.object(type(invoice), "action_register_payment", self.fail):
            proposal = self.propose(step("button", invoice, {"amount": 10}, name="Pay"))
            wrong = self.propose(step("button", invoice, {"journal_id": "Mattress"}, name="Pay"))
        self.assertNotIn("dialog", self.item(proposal)["deeds"][0])
        [question] = proposal.apply()["questions"]
        self.assertEqual((values_of(question["card"])["amount"], invoice.matched_payment_ids.ids), ("$ 10.00", []))
        [unfilled] = wrong.apply()["questions"]
        self.assertEqual(unfilled["card"]["buttons"], [])
        self.assertNotIn("journal_id", unfilled["remark"])
        self.assertIn("Mattress", wrong._status())

    def test_the_composer_has_the_subject_and_the_body_and_is_left_to_the_user(self):
        order = self.quotation()
        self.env.company.external_report_layout_id = self.env.ref("web.external_layout_standard")
        proposal = self.propose(step("button", order, {"subject": "Hello", "body": "As **agreed**."}, name="Send"))
        shown = values_of(self.dialog(proposal))
        self.assertEqual(
            (shown["subject"], shown["body"], shown["partner_ids"]), ("Hello", "As agreed.", "Azure Interior")
        )
        [question] = proposal.apply()["questions"]
        self.assertRaisesRegex(UserError, "open it in Odoo", proposal.continue_dialog, question["key"], "Send")
        composer = Form.from_action(proposal.env, proposal.get_dialog_action(question["key"]))
        self.assertEqual((composer.subject, composer.body), ("Hello", "<p>As <strong>agreed</strong>.</p>"))
        self.assertEqual(order.state, "draft")

    def test_a_cancelled_dialog_is_not_applied_whatever_becomes_of_the_record(self):
        order = self.order()
        proposal = self.propose(step("button", order, name="Create Invoice"))
        [question] = proposal.apply(open_dialogs=True)["questions"]
        order.client_order_ref = "Edited"
        self.assertEqual(proposal.get_card()["state"], "waiting")
        card = proposal.cancel_dialog(question["key"])
        self.assertEqual(
            (card["state"], card["questions"][0]["state"], order.invoice_ids.ids), ("discarded", "cancelled", [])
        )
        self.assertIn("cancelled its dialog. Nothing was changed", proposal._status())

    def test_the_outcome_shows_a_reader_only_what_they_may_read(self):
        proposal = self.applied(step("button", self.order(), name="Create Invoice"))
        groups = "ai_sam_base.group_sam_manager,stock.group_stock_user"
        card = proposal.with_user(new_test_user(self.env, "sam_auditor", groups=groups)).get_card()
        self.assertEqual((list(outcome_of(proposal.get_card())), outcome_of(card)), (["account.move"], {}))


@tagged("post_install", "-at_install", "sam_apps")
class TestOdoosOwnDialog(AppsMixin, SamHttpCase):
    def press(self, action, wizard, method):
        parameters = {
            "model": wizard._name,
            "method": method,
            "args": [wizard.ids],
            "kwargs": {"context": action["context"]},
        }
        return self.make_jsonrpc_request("/web/dataset/call_button", parameters)

    @mute_logger("odoo.http")
    def test_what_the_user_makes_of_it_is_seen(self):
        order = self.order()
        proposal = self.propose(step("button", order, name="Create Invoice"))
        [question] = proposal.apply(open_dialogs=True)["questions"]
        action = proposal.get_dialog_action(question["key"])
        with Form.from_action(proposal.env, action) as form:
            form.advance_payment_method = "fixed"
            form.fixed_amount = 100
        self.authenticate("admin", "admin")
        self.press(action, form.record, "view_draft_invoices")
        self.assertEqual(proposal.state, "waiting")
        self.assertEqual(self.press(action, form.record, "create_invoices")["res_id"], order.invoice_ids.id)
        card = proposal.cancel_dialog(question["key"])
        [question] = card["questions"]
        self.assertEqual((card["state"], question["answer"]), ("applied", "Create Draft"))
        self.assertEqual(values_of(question["card"])["fixed_amount"], "$ 100.00")
        self.assertEqual(outcome_of(card), {"account.move": order.invoice_ids.ids})
        self.assertRegex(proposal._status(), "completed with Create Draft.*Created 1 of account.move")
        # The same dialog, in a second tab.
        with self.assertRaisesRegex(Exception, "UserError"):
            self.press(action, form.record, "create_invoices")
        self.assertEqual(len(order.invoice_ids), 1)

    def test_it_opens_with_the_lines_that_were_asked_for(self):
        delivery = self.delivered()
        lines = {"update": [{"line": 2, "quantity": 1}]}
        proposal = self.propose(step("button", delivery, {"product_return_moves": lines}, name="Return"))
        [question] = proposal.apply(open_dialogs=True)["questions"]
        action = proposal.get_dialog_action(question["key"])
        self.authenticate("admin", "admin")
        self.press(action, Form.from_action(proposal.env, action).save(), "action_create_returns")
        self.assertEqual(delivery.return_ids.move_ids.origin_returned_move_id, delivery.move_ids[1])
