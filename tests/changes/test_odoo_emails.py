from unittest.mock import patch

from odoo import Command
from odoo.tests import tagged

from .common import AppsCase, step
from .test_plans import NEW_CUSTOMER, press, quote


def names(recipients):
    return [one["name"] for one in recipients]


@tagged("post_install", "-at_install", "sam_apps")
class TestOdooEmails(AppsCase):
    def setUp(self):
        super().setUp()
        # In a test Odoo sends at once what it otherwise sends after the commit.
        self.patch(type(self.env["mail.mail"]), "send_after_commit", lambda _mails: None)
        self.outsider = self.env["res.partner"].create({"name": "Olga", "email": "olga@example.com"})

    def states(self, contact):
        return self.env["mail.mail"].search([("recipient_ids", "in", contact.ids)]).mapped("state")

    def email_when(self, model, domain, contacts):
        code = f"record.message_post(subject='News', body='Hi', message_type='comment', partner_ids={contacts})"
        self.run_when(model, domain, code)

    def run_when(self, model, domain, code):
        model_id = self.env["ir.model"]._get_id(model)
        action = Command.create({"name": "News", "model_id": model_id, "state": "code", "code": code})
        values = {"name": "News", "model_id": model_id, "trigger": "on_create_or_write", "action_server_ids": [action]}
        self.env["base.automation"].create(
            {**values, "filter_domain": str([domain]), "filter_pre_domain": str(["!", domain])}
        )
        self.addCleanup(self.env["base.automation"]._unregister_hook)

    def test_a_button_names_the_customer_and_its_email_to_them_goes(self):
        self.env.company.stock_move_email_validation = True
        delivery = self.order(customer=self.outsider).picking_ids
        delivery.message_subscribe((self.customer | self.demo.partner_id).ids)
        delivery.move_ids.quantity = 2
        proposal = self.propose(step("button", delivery, name="Validate"))
        self.assertEqual(names(self.item(proposal)["deeds"][0]["may_email"]), ["Azure Interior", "Olga"])
        outcome = proposal.apply()["outcome"]
        self.assertIn("Olga", [email["to"] for email in outcome["emails"]])
        self.assertEqual((outcome["held"], self.states(self.outsider)), ([], ["outgoing"]))

    def test_a_buttons_email_to_anyone_else_waits_for_send(self):
        order = self.quotation()
        self.email_when("sale.order", ("state", "=", "sale"), self.outsider.ids)
        proposal = self.applied(step("button", order, name="Confirm"))
        email, outcome = {"to": "Olga", "subject": "News"}, proposal.get_card()["outcome"]
        self.assertEqual((order.state, outcome["emails"], outcome["held"]), ("sale", [], [email]))
        self.assertEqual(self.states(self.outsider), ["cancel"])
        self.assertIn("email to Olga is not sent", proposal._status())
        for _twice in range(2):
            outcome = proposal.click("send_emails")["outcome"]
            self.assertEqual((outcome["emails"], outcome["held"]), ([email], []))
            self.assertEqual(self.states(self.outsider), ["outgoing"])

    def test_so_does_that_of_a_dialog_which_is_continued(self):
        lead = self.lead()
        self.email_when("crm.lead", ("probability", "=", 0), self.outsider.ids)
        proposal = self.propose(step("button", lead, name="Lost"))
        [question] = proposal.apply(open_dialogs=True)["questions"]
        self.assertTrue(proposal.continue_dialog(question["key"])["outcome"]["held"])
        self.assertEqual(set(self.states(self.outsider)), {"cancel"})

    def test_a_later_step_may_email_only_those_whom_the_card_named_before_apply(self):
        order = self.quotation()
        self.email_when("sale.order", ("state", "=", "sale"), "record.partner_id.ids")
        proposal = self.propose(
            NEW_CUSTOMER, quote(), step("button", order, name="Confirm"), press("sale.order", "Confirm", 2)
        )
        shown = [names(later["deeds"][0]["may_email"]) for later in proposal.get_card()["later"][1:]]
        self.assertEqual(shown, [["Azure Interior"], []])
        outcome = proposal.apply()["outcome"]
        self.assertEqual(
            [[one["to"] for one in outcome[kind]] for kind in ("emails", "held")], [["Azure Interior"], ["Nordwind"]]
        )

    def test_a_new_stage_names_the_follower_who_hears_of_it(self):
        lead = self.lead()
        lead.message_subscribe(self.outsider.ids, self.env.ref("crm.mt_lead_stage").ids)
        self.assertEqual(self.item(self.propose(step("update", lead, {"name": "Eta"})))["recipients"], [])
        proposal = self.propose(step("update", lead, {"stage_id": "Proposition"}))
        self.assertEqual(names(self.item(proposal)["recipients"]), ["Olga"])
        self.assertEqual([email["to"] for email in proposal.apply()["outcome"]["emails"]], ["Olga"])

    def test_the_email_of_an_undo_waits_for_send(self):
        lead = self.lead()
        proposal = self.applied(step("update", lead, {"name": "Eta"}))
        self.email_when("crm.lead", ("name", "=", "Zeta"), self.outsider.ids)
        self.assertEqual(proposal.undo()["outcome"]["held"], [{"to": "Olga", "subject": "News"}])
        self.assertEqual((lead.name, self.states(self.outsider)), ("Zeta", ["cancel"]))

    def test_undo_keeps_the_held_email_of_a_button_that_stands(self):
        order, lead = self.quotation(), self.lead()
        self.email_when("sale.order", ("state", "=", "sale"), self.outsider.ids)
        proposal = self.applied(step("update", lead, {"name": "Eta"}), step("button", order, name="Confirm"))
        self.assertEqual(proposal.undo()["outcome"]["held"], [{"to": "Olga", "subject": "News"}])
        proposal.send_emails()
        self.assertEqual((lead.name, order.state, self.states(self.outsider)), ("Zeta", "sale", ["outgoing"]))

    def test_send_works_though_the_mail_server_was_down_at_apply(self):
        self.email_when("sale.order", ("state", "=", "sale"), self.outsider.ids)
        proposal = self.applied(step("button", self.quotation(), name="Confirm"))
        with patch.object(type(self.env["ir.mail_server"]), "_connect__", side_effect=OSError("down")):
            self.env["mail.mail"].search([("recipient_ids", "in", self.outsider.ids)]).send()
        proposal.send_emails()
        self.assertEqual(self.states(self.outsider), ["outgoing"])

    def test_a_held_email_that_was_deleted_is_not_told_as_sent(self):
        self.email_when("sale.order", ("state", "=", "sale"), self.outsider.ids)
        proposal = self.applied(step("button", self.quotation(), name="Confirm"))
        self.env["mail.mail"].search([("recipient_ids", "in", self.outsider.ids)]).unlink()
        outcome = proposal.send_emails()["outcome"]
        self.assertEqual((outcome["emails"], outcome["held"]), ([], []))

    def test_a_follower_with_no_address_stops_nothing(self):
        follower = self.env["res.partner"].create({"name": "Ann"})
        self.env.company.stock_move_email_validation = True
        delivery, lead = self.order(customer=self.outsider).picking_ids, self.lead()
        delivery.move_ids.quantity = 2
        delivery.message_subscribe(follower.ids)
        lead.message_subscribe(follower.ids, self.env.ref("crm.mt_lead_stage").ids)
        steps = step("update", lead, {"stage_id": "Proposition"}), step("button", delivery, name="Validate")
        outcome = self.applied(*steps).get_card()["outcome"]
        self.assertEqual((outcome["held"], self.states(self.outsider)), ([], ["outgoing"]))

    def test_the_bare_address_of_a_named_contact_is_named_too(self):
        order = self.quotation()
        order.partner_id = self.outsider
        mails = [{"email_to": address} for address in ("Olga <Olga@example.com>", "other@example.com")]
        self.run_when("sale.order", ("state", "=", "sale"), f"env['mail.mail'].sudo().create({mails})")
        outcome = self.applied(step("button", order, name="Confirm")).get_card()["outcome"]
        told = [[one["to"] for one in outcome[kind]] for kind in ("emails", "held")]
        self.assertEqual(told, [["Olga@example.com"], ["other@example.com"]])
