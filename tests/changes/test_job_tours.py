import math

from odoo.tests import JsonRpcException, tagged
from odoo.tools import mute_logger

from ..chat.test_real_input import ask, open_panel
from ..common import SamHttpCase
from ..real_input import browsing
from ..scripted_model import call, say
from .common import AppsMixin, step

IN_ANOTHER_TAB = """(async ({ orm }) => {
    const ids = await orm.search("ai.proposal", [], { limit: 1 });
    await orm.call("ai.proposal", "%s", [ids], { %s });
})(odoo.__WOWL_DEBUG__.root.env.services)"""


@tagged("post_install", "-at_install", "sam_apps")
class TestJobsInChromium(AppsMixin, SamHttpCase):
    browser_size = "1600x900"

    def comments(self, record):
        return record.message_ids.filtered(lambda message: message.message_type == "comment")

    def test_a_plan_with_a_payment_and_an_edited_message(self):
        (self.lamp | self.chair).invoice_policy = "order"
        self.demo.group_ids |= self.env.ref("account.group_account_invoice")
        order, invoice = self.quotation("demo"), {"ids": {"step": 2}}
        steps = [step("button", order, name="Confirm"), step("button", order, name="Create Invoice")]
        steps += [step("button", "account.move", name=name, **invoice) for name in ("Confirm", "Pay")]
        steps += [step("message", order, {"subject": "Paid", "body": "We have your $999."})]
        # No cron runs here, to which a busy machine would leave the rest.
        self.patch(type(self.env["ai.proposal"]), "_request_seconds", lambda _self: math.inf)
        self.llm.script(call("odoo_change", {"steps": steps}), say("Check it, then press Apply."))
        self.brain(self.demo).gather_context({"url": f"/odoo/sales/{order.id}"})
        with browsing(self, f"/odoo/sales/{order.id}", "demo") as page:
            open_panel(page)
            ask(page, "Do it all")
            page.wait_for(".o_sam_message_unverified", "999")
            page.wait_for(".o_sam_may_email", "Azure Interior")
            page.evaluate(IN_ANOTHER_TAB % ("edit_message", f'key: "5,{order.id}", subject: "Other", body: "Unseen"'))
            page.replace(".o_sam_message_body", "Thank you for paying.")
            page.click(".o_sam_apply")
            page.wait_for(".o_sam_proposal[data-state=proposed][aria-busy=false] .o_sam_proposal_error", "had changed")
            page.click(".o_sam_apply", times=2)
            page.wait_for(".o_sam_proposal[data-state=waiting] .o_sam_continue:not([disabled])")
            page.click(".o_sam_continue")
            page.wait_for(".o_sam_proposal_status", "Applied")
            page.wait_for(".o-mail-Message", "Thank you for paying.")
            page.wait_for(".o_sam_why_no_undo", "Pay cannot be undone")
        self.assertEqual((order.invoice_ids.payment_state, self.comments(order).subject), ("paid", "Paid"))

    def test_a_long_card_is_summed_up_and_searched(self):
        self.env["crm.lead"].create(
            [{"name": f"Fair {n}", "expected_revenue": n, "user_id": self.demo.id} for n in range(1, 131)]
        )
        table = {"model": "crm.lead", "fields": ["expected_revenue"], "domain": [["name", "like", "Fair "]]}
        rows = {"tables": {"t": table}, "sql": "SELECT id, expected_revenue * 2 AS expected_revenue FROM t"}
        proposal = self.propose(step("update", "crm.lead", rows=rows), user=self.demo)
        with browsing(self, f"/odoo/sam-proposals/{proposal.id}", "demo") as page:
            page.wait_for(".o_sam_proposal_summary", "Expected Revenue: 130 of 130 records")
            page.wait_for(".o_sam_proposal_more", "Show the other 30")
            page.replace(".o_sam_proposal_summary input", "fair 77")
            page.until("document.querySelectorAll('.o_sam_proposal_item').length === 1")
            page.click(".o_sam_proposal_item .o-checkbox")
            page.wait_for(".o_sam_apply", "129 of 130")
            # A tick that the server refuses must stop the Apply that is pressed right behind it.
            page.evaluate(IN_ANOTHER_TAB % ("tick", "skipped: []"))
            page.evaluate(
                "['.o_sam_tick_all input', '.o_sam_apply'].forEach((one) => document.querySelector(one).click())"
            )
            page.wait_for(".o_sam_proposal[aria-busy=false] .o_sam_proposal_error", "had changed")
        self.assertEqual(proposal.state, "proposed")

    def test_the_chatters_composer_is_rewritten_in_place_and_nothing_is_sent(self):
        lead = self.lead(partner_id=self.customer.id, user_id=self.demo.id)
        lead.message_post(
            body="When do you ship?", author_id=self.customer.id, message_type="email", subtype_xmlid="mail.mt_comment"
        )
        lead.message_post(body="They never pay", message_type="comment", subtype_xmlid="mail.mt_note")
        self.llm.script(say("We ship 12 boxes on Friday, for $480."))
        self.brain(self.demo).gather_context({"model": lead._name, "record_id": lead.id})
        with browsing(self, f"/odoo/crm/{lead.id}", "demo") as page:
            page.click(".o-mail-Chatter-sendMessage")
            page.click(".o-mail-Composer-input")
            page.type("12 boxes friday")
            page.click(".o-mail-Composer [name=sam-compose]", times=2)
            page.wait_for(".o_notification", "could not verify these figures: 480")
            self.assertEqual(page.read(".o-mail-Composer-input", "value"), "We ship 12 boxes on Friday, for $480.")
            page.click(".o_notification button", "Undo")
            self.assertEqual(page.read(".o-mail-Composer-input", "value"), "12 boxes friday")
        prompt = self.llm.requests[0]["messages"][0]["content"]
        self.assertEqual(("When do you ship?" in prompt, "never pay" in prompt), (True, False))
        self.assertEqual((len(self.comments(lead)), len(self.llm.requests)), (1, 1))

    def compose(self, record, draft="", is_note=False):
        self.authenticate("demo", "demo")
        screen = {"model": record._name, "record_id": record.id}
        return self.make_jsonrpc_request("/sam/compose", {"context_data": screen, "draft": draft, "is_note": is_note})

    def test_the_composer_knows_the_lines_and_needs_something_to_go_on(self):
        order = self.quotation("demo", quantity=12)
        with mute_logger("odoo.http"), self.assertRaises(JsonRpcException):
            self.compose(order)
        self.assertFalse(self.llm.requests)
        order.message_post(
            body="Can you do 10%?", author_id=self.customer.id, message_type="email", subtype_xmlid="mail.mt_comment"
        )
        self.llm.script(*[say("Azure asks 10% off 12 lamps at 40.00 USD.")] * 2)
        self.assertEqual([self.compose(order, is_note=kind)["unverified"] for kind in (False, True)], [["10%"], []])
        self.assertRegex(
            self.llm.requests[0]["messages"][0]["content"], r"(?s)Today is \w+day .*Its lines: .*Office Lamp"
        )
