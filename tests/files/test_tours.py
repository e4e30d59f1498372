import re

from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, say, tool_results
from . import samples


@tagged("post_install", "-at_install", "sam_apps")
class TestFileTours(SamHttpCase):
    browser_size = "1600x900"

    def tour(self, url, name, login):
        self.configure(query_timeout=120)
        # Requests share one cursor in a test, and give up on it while a busy machine builds the first prompt.
        self.brain(self.env.ref(f"base.user_{login}")).gather_context({"url": url})
        self.start_tour(url, name, login=login, timeout=300)

    def test_a_chart_and_its_download(self):
        countries = [self.env.ref(f"base.{code}") for code in ("be", "fr", "be")]
        self.env["res.partner"].create([{"name": "Zeta", "ref": "sam", "country_id": one.id} for one in countries])
        action = {"name": "Zetas", "res_model": "res.partner", "path": "sam-zetas", "domain": "[('ref', '=', 'sam')]"}
        self.env["ir.actions.act_window"].create(action)
        self.llm.script(
            call("odoo_search", {"model": "res.partner"}),
            say("Listed."),
            call("odoo_aggregate", {"model": "res.partner", "group_by": ["country_id"], "chart": "bar"}),
            say("Belgium leads."),
        )
        self.env.ref("base.user_demo").group_ids += self.env.ref("base.group_allow_export")
        self.tour("/odoo/sam-zetas", "sam_chart", "demo")

    def test_a_dropped_pdf_becomes_a_bill(self):
        self.env["res.partner"].create({"name": "Zeta Paper"})
        content = samples.pdf("Zeta Paper\nInvoice ZP-4471 of 2026-01-31\nCopy paper: 12 x 4.50")
        self.env["ir.attachment"].create({"name": "bill.pdf", "url": "/sam_bill.pdf", "raw": content, "public": True})

        def propose(request):
            """From the text that the model was given."""
            reading = r"1\]\\n(.+?)\\nInvoice (\S+) of (\S+?)\\n(.+?): (\d+) x ([\d.]+)"
            vendor, ref, day, label, quantity, price = re.search(reading, request["messages"][-1]["content"]).groups()
            line = {"name": label, "quantity": int(quantity), "price_unit": float(price)}
            values = {"move_type": "in_invoice", "partner_id": vendor, "ref": ref}
            values |= {"invoice_date": day, "invoice_line_ids": [line]}
            return call("odoo_change", {"steps": [{"op": "create", "model": "account.move", "values": values}]})

        self.llm.script(propose, lambda request: say(tool_results(request)[0].get("error", "Press Apply.")))
        self.tour("/odoo/vendor-bills", "sam_files", "admin")
        bill = self.env["account.move"].search([("ref", "=", "ZP-4471")])
        self.assertEqual((bill.move_type, bill.state, bill.amount_untaxed), ("in_invoice", "draft", 54))
        self.env["ai.conversation"].search([]).unlink()
        self.assertEqual(bill.message_main_attachment_id.raw, content)
