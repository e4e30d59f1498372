import re
import threading

from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, fail, say, tool_results

FORM = '<form><sheet><group><field name="name"/><field name="function"/></group></sheet></form>'


class PanelCase(SamHttpCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.user.group_ids |= cls.env.ref("base.group_partner_manager")
        cls.one, cls.two = cls.env["res.partner"].create([{"name": f"Zeta {n}", "ref": "sam"} for n in ("One", "Two")])
        cls.env["ir.ui.view"].create({"model": "res.partner", "arch": FORM, "priority": 0})
        action = {"name": "Zetas", "res_model": "res.partner", "path": "sam-zetas", "domain": "[('ref', '=', 'sam')]"}
        cls.env["ir.actions.act_window"].create(action)

    def tour(self, name, login="sam_user"):
        self.start_tour("/odoo/sam-zetas", name, login=login, timeout=180)


@tagged("post_install", "-at_install")
class TestPanelTours(PanelCase):
    def test_asking_and_checking(self):
        self.llm.script(
            call("odoo_search", {"model": "res.partner"}),
            say("| Name |\n|---|\n| Zeta One |\n| Zeta Two |", seconds=0.3),
            *[say("The job position, 42,518 times.")] * 2,
            call("odoo_aggregate", {"model": "res.partner", "group_by": ["type"]}),
            say("Grouped."),
        )
        self.tour("sam_panel")
        self.assertRegex(self.llm.requests[2]["messages"][0]["content"], "not saved yet.*Half typed")
        self.assertFalse(self.two.function)

    def test_conversations(self):
        quick_was_asked, never = threading.Event(), threading.Event()
        self.addCleanup(never.set)
        self.llm.script(
            say("Slow answer for A", gate=quick_was_asked),
            lambda request: quick_was_asked.set() or say("Quick answer"),
            say("Partial text", gate=never),
            fail(400, "No"),
            say("Recovered"),
        )
        self.tour("sam_conversations")
        conversation = self.env["ai.conversation"].search([("user_id", "=", self.user.id)])
        self.assertEqual(conversation.name, "Renamed")
        said = ["Slow question", "Slow answer for A", "Never mind", "Partial", "Will this fail?", "Recovered"]
        self.assertEqual(conversation.message_ids.mapped("content"), said)

    def test_hostile_text_stays_inert(self):
        name = self.one.name = "<img src=/sam_probe onerror=window.samRan=1>"
        answer = (
            f"{name} <script>window.samRan=1</script> [a](javascript:window.samRan=1) ![b]({self.base_url()}/sam_probe)"
        )
        self.llm.script(call("odoo_read", {"model": "res.partner", "ids": self.one.ids}), say(answer, seconds=0.5))
        self.tour("sam_inert")

    def test_the_inspector(self):
        self.tour("sam_inspector", login="admin")


@tagged("post_install", "-at_install", "sam_once")
class TestPhoneTour(PanelCase):
    browser_size = "375x667"
    touch_enabled = True

    def test_phone_width(self):
        self.llm.script(call("odoo_search", {"model": "res.partner"}), say("Two."))
        self.tour("sam_phone")


def count_in_scope(request):
    if request["messages"][-1]["role"] == "tool":
        return say(str(tool_results(request)[-1].get("total")))
    model = re.search(r"view of ([\w.]+),", request["messages"][0]["content"])[1]
    scope = request["messages"][-1]["content"].splitlines()[0]
    return call("odoo_search", {"model": model, "scope": scope, "limit": 1})


@tagged("post_install", "-at_install", "sam_apps")
class TestScreenTours(SamHttpCase):
    browser_size = "1600x900"

    def tour(self, url, name, **options):
        self.llm.default = count_in_scope
        self.start_tour(url, name, login="admin", timeout=240, **options)

    def test_the_chip_and_the_tools_equal_the_pager(self):
        self.tour("/odoo/orders", "sam_screens")

    def test_sample_rows_count_as_none(self):
        self.env.ref("sale.action_orders").domain = "[('id', '=', 0)]"
        self.tour("/odoo/orders", "sam_sample_rows")

    def test_a_second_company_and_select_all(self):
        companies = self.env.ref("base.main_company") | self.env.ref("l10n_us.demo_company_us")
        self.env.ref("account.action_move_out_invoice").limit = 5
        self.tour("/odoo/customer-invoices", "sam_companies", cookies={"cids": "-".join(map(str, companies.ids))})

    def test_a_wizard_and_a_chart(self):
        self.tour(f"/odoo/orders/{self.env.ref('sale.sale_order_7').id}", "sam_wizard_and_chart")
        self.assertRegex(
            self.llm.requests[0]["messages"][0]["content"], r"(?s)graph view of sale.report.*Grouped by.*Measures"
        )
