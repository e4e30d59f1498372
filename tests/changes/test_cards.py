"""Edits: the card is checked against what Odoo stores, and Undo is whole or announced."""

from odoo import Command
from odoo.exceptions import UserError
from odoo.tests import new_test_user, tagged
from odoo.tools import mute_logger

from .common import AppsCase, rows_of, step

RICH = (
    '<p>Call <a href="https://example.com/ann">Ann</a> about the <b>blue</b> desks.</p>'
    '<p><img src="/web/image/1"></p><table class="table"><tbody><tr><td>Desk</td><td>4</td></tr></tbody></table>'
)


@tagged("post_install", "-at_install", "sam_apps")
class TestTrueCards(AppsCase):
    def automate(self, model, code, domain="[]"):
        model_id = self.env["ir.model"]._get_id(model)
        action = {"name": "Zeta", "model_id": model_id, "state": "code", "code": code}
        values = {"name": "Zeta", "model_id": model_id, "trigger": "on_create_or_write", "filter_domain": domain}
        self.env["base.automation"].create({**values, "action_server_ids": [Command.create(action)]})
        self.addCleanup(self.env["base.automation"]._unregister_hook)

    def test_a_value_that_odoo_stores_otherwise_is_rolled_back_and_shown(self):
        lead = self.lead(expected_revenue=5)
        self.automate("crm.lead", "record.write({'expected_revenue': 1000, 'priority': '3'})")
        proposal = self.propose(step("update", lead, {"expected_revenue": 4321}))
        messages = lead.message_ids
        card = proposal.click("apply")
        self.assertEqual((lead.expected_revenue, lead.priority, lead.message_ids), (5, "0", messages))
        self.assertEqual((proposal.state, card["state"], card["error"]), ("discarded", "proposed", None))
        expected = {"expected_revenue": ("$\xa05.00", "$\xa01,000.00"), "priority": ("Low", "Very High")}
        self.assertEqual(rows_of(card["items"][0]), expected)
        self.assertRegex(" ".join(card["corrections"]), "stores Expected Revenue as .*1,000.*4,321.*also sets Priority")
        true = proposal.browse(card["id"])
        self.assertIn("rolled back", true._status())
        self.assertEqual((true.apply()["state"], lead.expected_revenue), ("applied", 1000))

    def test_a_line_that_saving_adds_is_shown_first(self):
        code = f"record.write({{'origin': 'x', 'order_line': [(0, 0, {{'product_id': {self.chair.id}}})]}})"
        self.automate("sale.order", code, "[('origin', '=', False)]")
        count = self.env["sale.order"].search_count([])
        values = {"partner_id": "Azure Interior", "order_line": [{"product_id": self.lamp.id}]}
        proposal = self.propose(step("create", "sale.order", values))
        self.assertRaisesRegex(UserError, "(?s)Odoo stores Total.*adds the line .*Office Chair", proposal.apply)
        self.assertEqual(self.env["sale.order"].search_count([]), count)
        true = proposal._latest()
        self.assertEqual(len(self.item(true)["lines"]), 2)
        true.apply()
        self.assertEqual(self.created(true).order_line.product_id, self.lamp | self.chair)

    def test_an_email_to_a_customer_is_announced_and_listed(self):
        values = {"name": "Zeta", "start": "today +3d", "partner_ids": {"add": [self.customer.id]}}
        proposal = self.propose(step("create", "calendar.event", values))
        self.assertEqual([one["name"] for one in self.item(proposal)["recipients"]], ["Azure Interior"])
        [email] = proposal.apply()["outcome"]["emails"]
        self.assertEqual((email["to"], "Zeta" in email["subject"]), ("Azure Interior", True))
        self.assertIn("An email went to Azure Interior", proposal._status())

    def test_an_email_that_nothing_foresaw_stops_the_first_apply(self):
        lead = self.lead()
        self.automate("crm.lead", "env['mail.mail'].sudo().create({'email_to': 'ann@example.com', 'subject': 'Hi'})")
        proposal = self.propose(step("update", lead, {"priority": "1"}))
        self.assertRaisesRegex(UserError, "sends an email to ann@example.com", proposal.apply)
        self.assertFalse(self.env["mail.mail"].search([("email_to", "=", "ann@example.com")]))
        self.assertEqual(proposal._latest().apply()["outcome"]["emails"], [{"to": "ann@example.com", "subject": "Hi"}])

    def test_the_outcome_holds_what_else_changed_and_nothing_older(self):
        self.env.ref("base.res_partner_2").city = "Before"
        proposal = self.applied(step("update", self.lead(partner_id=self.customer.id), {"email_from": "z@example.com"}))
        [group] = [group for group in proposal.get_card()["outcome"]["groups"] if group["model"] == "res.partner"]
        self.assertEqual((group["kind"], group["ids"]), ("changed", self.customer.ids))

    def test_a_random_default_does_not_make_the_card_stale(self):
        for number in range(3):
            self.assertEqual(self.applied(step("create", "crm.tag", {"name": f"Zeta {number}"})).state, "applied")

    def test_a_private_value_that_changes_as_a_result_is_not_told_to_the_model(self):
        employee = self.env["hr.employee"].create({"name": "Zeta"})
        result = self.ok("odoo_change", steps=[step("update", employee, {"private_state_id": "Ontario"})])
        proposal = self.env["ai.proposal"].with_user(self.user).browse(result["proposal"])
        self.assertEqual(rows_of(self.item(proposal))["private_country_id"][1], "Canada")
        self.assertNotIn("Canada", str(result))

    def test_both_ends_of_a_range_can_be_set(self):
        project = self.env["project.project"].create({"name": "Zeta", "date_start": "2027-01-04", "date": "2027-02-01"})
        proposal = self.applied(step("update", project, {"date": "2027-03-01"}))
        self.assertEqual((str(project.date_start), str(project.date)), ("2027-01-04", "2027-03-01"))
        expected = {"date": ("Feb 1, 2027", "Mar 1, 2027"), "date_start": (None, "Jan 4, 2027")}
        self.assertEqual(rows_of(self.item(proposal)), expected)

    def test_a_date_is_the_day_that_was_written(self):
        self.user.tz = "America/Los_Angeles"
        lead = self.lead()
        self.applied(step("update", lead, {"date_deadline": "2027-03-05T00:00:00.000Z"}))
        self.assertEqual(str(lead.date_deadline), "2027-03-05")

    def test_rich_text_keeps_what_was_not_edited(self):
        lead = self.lead(description=RICH)
        [read] = self.ok("odoo_read", model="crm.lead", ids=lead.ids, fields=["description"])["records"]
        for value in (read["description"].replace("desks", "chairs"), {"replace": "desks", "with": "chairs"}):
            proposal = self.applied(step("update", lead, {"description": value}))
            self.assertEqual(str(lead.description), RICH.replace("desks", "chairs"))
            proposal.undo()
        proposal = self.applied(step("update", lead, {"description": "Nothing more to do."}))
        old, new = rows_of(self.item(proposal))["description"]
        self.assertEqual((old.count("example.com/ann"), new), (1, "Nothing more to do.\n[picture]"))

    def test_a_small_edit_leaves_the_rest_of_a_text_as_it_is(self):
        link, red = (
            '<p>Call <a href="https://example.com">Bobb</a></p>',
            '<p style="color:red">Pay 2*3*4</p><p>1. first</p>',
        )
        for html, old, new, stored in (
            (link, "Call", "Please send an email today to", None),
            (link, "Bobb", "Bob", None),
            (link, "Call", "**Ring** up", "<strong>Ring</strong> up"),
            (red, "Pay", "Paid", None),
        ):
            lead = self.lead(description=html)
            self.applied(step("update", lead, {"description": {"replace": old, "with": new}}))
            self.assertEqual(str(lead.description), html.replace(old, stored or new))

    def test_a_number_that_saving_draws_does_not_correct_the_card_for_ever(self):
        self.env["ir.sequence"].create({"name": "Zeta", "code": "zeta"})
        proposal = self.propose(step("update", self.lead(), {"priority": "2"}))
        self.automate("crm.lead", "record.write({'function': env['ir.sequence'].next_by_code('zeta')})")
        cards = [proposal._latest().click("apply") for _attempt in range(3)]
        self.assertEqual([card["state"] for card in cards], ["proposed", "proposed", "applied"])
        self.assertEqual(rows_of(cards[1]["items"][0])["function"][1], "(set by Odoo on saving)")

    def test_an_all_day_meeting_with_only_a_start_is_one_day(self):
        for start in ("today -10d", "today +10d"):
            values = {"name": "Zeta", "allday": True, "start_date": start}
            meeting = self.created(self.applied(step("create", "calendar.event", values)))
            self.assertEqual(meeting.stop_date, meeting.start_date)
        self.assertIn("after the end", self.refused(step("update", meeting, {"stop_date": "today"})))

    def test_undo_restores_a_transfers_lines(self):
        moves = [{"product_id": product.id, "product_uom_qty": 2} for product in (self.lamp, self.chair)]
        values = {"picking_type_id": self.env.ref("stock.picking_type_out").id, "move_ids": moves}
        transfer = self.created(self.applied(step("create", "stock.picking", values)))
        lamps, chairs = transfer.move_ids
        edit = {"update": [{"id": lamps.id, "product_uom_qty": 5}], "remove": chairs.ids}
        self.applied(step("update", transfer, {"move_ids": edit})).undo()
        self.assertEqual(
            [(move.product_id, move.product_uom_qty) for move in transfer.move_ids], [(self.lamp, 2), (self.chair, 2)]
        )

    def test_undo_leaves_archived_what_was_and_lists_its_own_emails(self):
        project = self.env["project.project"].create({"name": "Zeta"})
        tasks = self.env["project.task"].create(
            [{"name": "Zeta", "project_id": project.id, "active": on} for on in (True, False)]
        )
        self.applied(step("update", project, {"active": False})).undo()
        self.assertEqual(tasks.mapped("active"), [True, False])
        values = {"name": "Zeta", "start": "today +3d", "partner_ids": {"add": [self.customer.id]}}
        meeting = self.created(self.applied(step("create", "calendar.event", values)))
        card = self.applied(step("update", meeting, {"start": "today +4d"})).undo()
        self.assertEqual(len(card["outcome"]["emails"]), 2)

    def test_the_log_hides_a_line_that_its_reader_may_not_see(self):
        order = self.quotation()
        proposal = self.applied(
            step("update", order, {"order_line": [{"product_id": self.lamp.id, "name": "Secret"}] * 2})
        )
        hidden = {"name": "Hidden", "model_id": self.env["ir.model"]._get_id("sale.order.line")}
        self.env["ir.rule"].create({**hidden, "domain_force": f"[('id', '!=', {order.order_line[-1].id})]"})
        groups = "ai_sam_base.group_sam_manager,sales_team.group_sale_manager"
        [line] = self.item(proposal.with_user(new_test_user(self.env, "sam_auditor", groups=groups)))["lines"]
        self.assertEqual(line["id"], order.order_line[-2].id)

    def test_html_and_markdown_are_stored_formatted_and_safe(self):
        lead = self.lead()
        html = '<p>Is <b>urgent</b><script>alert(1)</script><img src="https://example.com/x"></p><ul><li>One</li></ul>'
        for text, bold in ((html, "<b>urgent</b>"), ("Is **urgent**\n- One", "<strong>urgent</strong>")):
            proposal = self.applied(step("note", lead, {"body": text}), step("update", lead, {"description": text}))
            self.assertEqual(self.item(proposal)["deeds"][0]["text"], "Is urgent\n• One")
            note = lead.message_ids.filtered(lambda message: message.message_type == "comment")[0]
            for stored in (note.body, lead.description):
                self.assertRegex(stored, f"(?s){bold}.*<li>One</li>")
                self.assertNotRegex(stored, "script|img")
            proposal.undo()

    def test_on_a_new_record_a_plain_list_is_the_whole_list(self):
        default, reduced = self.env["account.tax"].create(
            [{"name": "Zeta", "amount": 15}, {"name": "6% reduced", "amount": 6}]
        )
        product = self.env["product.product"].create({"name": "Zeta", "list_price": 100, "taxes_id": default.ids})
        for taxes, total in ((["6% reduced"], 106), ([], 100), ({"add": ["6% reduced"]}, 121)):
            values = {"partner_id": self.customer.id, "order_line": [{"product_id": product.id, "tax_ids": taxes}]}
            self.assertEqual(self.created(self.applied(step("create", "sale.order", values))).amount_total, total)
        task = {"name": "Zeta", "project_id": "Research & Development", "user_ids": ["Marc Demo"]}
        context = {"url": "/odoo/my-tasks"}
        self.assertEqual(
            self.created(self.applied(step("create", "project.task", task), context=context)).user_ids, self.demo
        )

    def test_a_name_that_only_partly_fits_selects_nothing(self):
        products = [("Zeta Replacement", False, True), ("Old", "HG-40", False), ("New", "HG-400", True)]
        self.env["product.product"].create([{"name": n, "default_code": c, "active": a} for n, c, a in products])
        order = self.quotation()
        for name, error in (("Placement", "nothing named.*Zeta Replacement"), ("HG-40", "archived.*HG-400")):
            self.assertRegex(self.refused(step("update", order, {"order_line": [{"product_id": name}]})), error)

    def test_a_tax_is_found_by_a_name_with_a_per_cent_sign(self):
        line = {"name": "Work", "price_unit": 100, "tax_ids": ["15%"]}
        values = {
            "move_type": "in_invoice",
            "invoice_date": "today",
            "partner_id": self.customer.id,
            "invoice_line_ids": [line],
        }
        self.assertEqual(self.created(self.applied(step("create", "account.move", values))).amount_total, 115)

    def test_a_combo_is_refused_with_a_link_to_the_form(self):
        order = self.quotation()
        for field in ("product_id", "product_template_id"):
            error = self.refused(step("update", order, {"order_line": [{field: "Office Combo"}]}))
            self.assertRegex(error, f"choices to make.*/odoo/sale.order/{order.id}$")
        self.applied(step("update", order, {"order_line": [{"product_template_id": "Screw Driver"}]}))
        self.assertEqual(order.order_line[-1].product_id.name, "Screw Driver")

    @mute_logger("odoo.sql_db")
    def test_what_only_saving_refuses_is_explained(self):
        lead = self.lead(user_id=self.demo.id)
        card = self.propose(step("update", lead, {"user_id": self.user.id}), user=self.demo).click("apply")
        self.assertIn("could no longer see Zeta", card["error"])
        self.assertEqual(lead.user_id, self.demo)
        rule = step("create", "stock.warehouse.orderpoint", {"product_id": self.chair.id, "product_min_qty": 1})
        self.env["stock.warehouse.orderpoint"].search([("product_id", "=", self.chair.id)]).unlink()
        self.applied(rule)
        self.assertIn("already exists", self.propose(rule).click("apply")["error"])

    def test_a_removed_line_comes_back_whole_and_in_its_place(self):
        order = self.order()
        invoice = order._create_invoices()
        before = [(line.name, line.sale_line_ids) for line in invoice.invoice_line_ids]
        proposal = self.applied(
            step("update", invoice, {"invoice_line_ids": {"remove": invoice.invoice_line_ids[:1].ids}})
        )
        self.assertEqual((self.item(proposal)["no_undo"], order.invoice_status), ("", "to invoice"))
        self.assertEqual(proposal.undo()["items"][0]["result"]["kept"], [])
        self.env.invalidate_all()
        self.assertEqual(
            [(line.name, line.sale_line_ids) for line in invoice.invoice_line_ids.sorted("sequence, id")], before
        )
        self.assertEqual(order.invoice_status, "invoiced")

    def test_what_undo_cannot_take_back_is_marked_before_apply(self):
        order = self.order()
        proposal = self.propose(step("update", order, {"order_line": [{"product_id": self.lamp.id}]}))
        self.assertIn("cannot be undone", self.item(proposal)["no_undo"])
        self.assertFalse(proposal.apply()["can_undo"])
        order._action_cancel()
        order.action_draft()
        removing = self.propose(step("update", order, {"order_line": {"remove": order.order_line[:1].ids}}))
        self.assertIn("refer to a line", self.item(removing)["no_undo"])

    def test_undo_takes_back_the_date_that_archiving_set(self):
        lead = self.lead()
        proposal = self.applied(step("update", lead, {"active": False}))
        self.assertTrue(lead.date_closed)
        self.assertEqual(proposal.undo()["items"][0]["result"]["kept"], [])
        self.assertEqual((lead.active, lead.date_closed), (True, False))

    def test_undo_keeps_what_an_invoice_has_used(self):
        order, terms = self.order(), self.env.ref("account.account_payment_term_45days")
        proposal = self.applied(step("update", order, {"payment_term_id": terms.id}))
        order._create_invoices().action_post()
        self.assertRaisesRegex(UserError, "used since", proposal.undo)
        self.assertEqual(order.payment_term_id, terms)
