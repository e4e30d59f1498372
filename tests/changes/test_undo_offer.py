from odoo.exceptions import UserError
from odoo.tests import tagged

from .common import AppsCase, step
from .test_plans import NEW_CUSTOMER, press, quote


@tagged("post_install", "-at_install", "sam_apps")
class TestUndoOffer(AppsCase):
    def assert_no_undo(self, proposal, pattern):
        card = proposal.get_card()
        self.assertFalse(card["can_undo"])
        self.assertRegex("\n".join(card["why_no_undo"]), pattern)
        self.assertRaisesRegex(UserError, "Nothing could be undone", proposal.undo)

    def test_not_for_steps_that_a_later_button_or_message_builds_on(self):
        confirmed = self.applied(NEW_CUSTOMER, quote(), press("sale.order", "Confirm", 2))
        self.assert_no_undo(confirmed, "Confirm cannot be undone.\n.*Status.*\nNordwind: .*used since")
        lead = step("create", "crm.lead", {"name": "Eta", "partner_id": self.customer.id})
        written_to = self.applied(lead, step("message", "crm.lead", {"body": "Welcome"}))
        written_to.continue_dialog("step,2")
        self.assert_no_undo(written_to, "cannot be called back.\nEta: ")

    def test_a_lone_button_says_why(self):
        self.assert_no_undo(self.applied(step("button", self.quotation(), name="Confirm")), "^Confirm cannot be undone")

    def test_it_follows_what_becomes_of_the_record(self):
        lead = self.lead(user_id=self.demo.id)
        proposal = self.applied(step("update", lead, {"name": "Eta"}), user=self.demo)
        lead.name = "Theta"
        self.assert_no_undo(proposal, "changed since: Opportunity")
        lead.name = "Eta"
        self.assertEqual([proposal.get_card()[key] for key in ("can_undo", "why_no_undo")], [True, []])
        self.demo.group_ids -= self.env.ref("sales_team.group_sale_salesman_all_leads")
        lead.user_id = self.user
        self.assert_no_undo(proposal, "may not change")
        lead.unlink()
        self.assert_no_undo(proposal, "no longer exists")

    def test_not_for_an_activity_that_is_done(self):
        lead = self.lead()
        proposal = self.applied(step("activity", lead, {"summary": "Call"}))
        lead.activity_ids.action_done()
        self.assert_no_undo(proposal, "done since")

    def test_not_for_a_new_record_that_can_be_neither_deleted_nor_archived(self):
        self.env["ir.model.access"].search([("model_id.model", "=", "crm.tag")]).perm_unlink = False
        self.assert_no_undo(self.applied(step("create", "crm.tag", {"name": "Zeta"})), "cannot be undone")

    def test_it_stays_while_any_step_can_be_undone(self):
        lead = self.lead()
        proposal = self.applied(step("update", lead, {"name": "Eta"}), step("button", self.quotation(), name="Confirm"))
        self.assertTrue(proposal.get_card()["can_undo"])
        proposal.undo()
        self.assertEqual(lead.name, "Zeta")

    def test_steps_of_alternating_kinds_are_undone_from_last_to_first(self):
        contact = step("create", "res.partner", {"name": "Ann"})
        card = self.applied(NEW_CUSTOMER, quote(), contact).undo()
        self.assertEqual([item["result"]["exists"] for item in card["items"]], [False] * 3)

    def test_it_outlives_a_field_that_has_gone_with_its_app(self):
        lead = self.lead()
        proposal = self.applied(step("update", lead, {"name": "Eta"}))
        traces = proposal.sudo().traces
        [trace] = traces.values()
        trace["written"].append("x_gone")
        for when in ("before", "after"):
            trace[when]["values"]["x_gone"], trace[when]["lines"]["x_gone_ids"] = when, {}
        proposal.sudo().traces = traces
        self.assertTrue(proposal.get_card()["can_undo"])
        proposal.undo()
        self.assertEqual(lead.name, "Zeta")

    def test_the_card_opens_once_its_language_is_switched_off(self):
        proposal = self.applied(step("update", self.lead(), {"name": "Eta"}))
        request = proposal.sudo().request
        request["context"]["lang"] = "tlh"
        proposal.sudo().request = request
        self.assertRegex(proposal.get_card()["why_no_undo"][0], "language code: tlh")
