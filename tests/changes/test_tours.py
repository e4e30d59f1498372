from odoo.tests import tagged
from odoo.tools import mute_logger

from ..common import SamHttpCase
from ..real_input import browsing
from ..scripted_model import call, say
from .common import ChangeMixin, step


class ProposalTourCase(ChangeMixin, SamHttpCase):
    def script(self, *steps):
        for one in steps:
            self.llm.script(call("odoo_change", {"steps": [one]}), say("Check it, then press Apply."))

    def orders(self):
        first = self.env.ref("sale.sale_order_1")
        orders = first | first.copy({"date_order": "2020-01-01"})
        self.script(step("update", orders, {"order_line": [{"product_id": "Screw Driver", "product_uom_qty": 4}]}))
        return orders

    def tour(self, url, name):
        # Requests share one cursor in a test, and give up on it while a busy machine builds the first prompt.
        self.brain(self.env.ref("base.user_demo")).gather_context({"url": url})
        self.start_tour(url, name, login="demo", timeout=240)
        self.env.invalidate_all()


@tagged("post_install", "-at_install", "sam_apps")
class TestProposalTours(ProposalTourCase):
    browser_size = "1600x900"

    @mute_logger("odoo.http")
    def test_on_a_form_and_on_its_page(self):
        order, other = self.orders()
        self.script(
            step("update", "sale.order", {"client_order_ref": "PO-7"}), step("button", "sale.order", name="Cancel")
        )
        self.tour(f"/odoo/sales/{order.id}", "sam_proposal")
        self.assertEqual((len(order.order_line), len(other.order_line)), (3, 3))
        self.assertEqual((order.client_order_ref, order.state), ("PO-7", "draft"))

    def test_on_a_list_and_with_a_wizard(self):
        lead = self.env.ref("crm.crm_case_18")
        self.script(
            step("update", "crm.lead", {"expected_revenue": 4321}, scope="screen"), step("button", lead, name="Lost")
        )
        self.script(step("button", self.env.ref("crm.crm_case_19"), name="Lost"))
        self.tour("/odoo/crm?view_type=list", "sam_proposal_on_a_list")
        self.assertEqual((lead.expected_revenue, lead.lost_reason_id.name), (4321, "Too expensive"))
        self.assertTrue(self.env.ref("crm.crm_case_19").active)

    def test_an_undone_note_leaves_the_open_chatter(self):
        self.script(step("note", "sale.order", {"body": "They called"}))
        self.tour(f"/odoo/sales/{self.env.ref('sale.sale_order_1').id}", "sam_proposal_note")

    def test_a_page_keeps_its_ticks_and_no_stray_key_presses_apply(self):
        leads = self.env.ref("crm.crm_case_18") | self.env.ref("crm.crm_case_19")
        proposal = self.propose(step("update", leads, {"expected_revenue": 7}), user=self.env.ref("base.user_demo"))
        with browsing(self, f"/odoo/sam-proposals/{proposal.id}", "demo") as page:
            page.click(".o_sam_proposal_item .o-checkbox")
            page.wait_for(".o_sam_proposal[data-revision='1']")
            page.reload()
            page.wait_for(".o_sam_apply", "Apply 1 of 2")
            page.settle()
            page.type(" ")
            page.press("Enter")
            page.settle()
            self.assertTrue(page.has(".o_sam_proposal[aria-busy=false][data-state=proposed]"))
            page.click(".o_sam_apply", times=2)
            page.wait_for(".o_sam_undo")
        self.assertEqual([lead.expected_revenue == 7 for lead in leads.sorted()], [True, False])


@tagged("post_install", "-at_install", "sam_apps")
class TestProposalPhoneTour(ProposalTourCase):
    browser_size = "375x667"
    touch_enabled = True

    def test_at_phone_width(self):
        order, other = self.orders()
        self.tour(f"/odoo/sales/{order.id}", "sam_proposal_on_a_phone")
        self.assertEqual((len(order.order_line), len(other.order_line)), (3, 3))
        self.assertEqual(self.env["ai.proposal"].search([], limit=1).state, "undone")
