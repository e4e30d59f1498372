import json

from odoo.fields import Command
from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, fail, say
from . import test_panel_tours

EDITABLE_LIST = '<list editable="bottom"><field name="name"/><field name="function"/></list>'
WIDE_TABLE = "\n".join("|" + f"{cell}|" * 9 for cell in ("Heading", "---", "Unbreakable"))


@tagged("post_install", "-at_install", "sam_once")
class TestTrustTours(test_panel_tours.PanelCase):
    browser_size = "1024x768"

    def test_no_text_and_no_place_is_lost(self):
        self.configure(turns_per_hour=5)
        self.llm.script(fail(400, "Down"), call("odoo_search", {"model": "res.partner"}))
        self.llm.default = say("Answered.")
        self.tour("sam_nothing_lost")
        said = [message["content"] for message in self.llm.requests[-1]["messages"][1:]]
        self.assertEqual([text.splitlines()[0] for text in said], ["Stopped at once", "Answered.", "Sent next"])

    def test_nothing_is_saved_or_dropped_unasked(self):
        self.env["ir.ui.view"].create({"model": "res.partner", "arch": EDITABLE_LIST, "priority": 0})
        action = self.env["ir.actions.act_window"].search([("path", "=", "sam-zetas")])
        action.view_mode = "list,kanban,form,graph,pivot"
        self.llm.script(call("odoo_search", {"model": "res.partner"}), say(WIDE_TABLE))
        self.tour("sam_nothing_saved_unasked")
        self.assertFalse(self.env["res.partner"].search([("function", "in", ["Half typed", "In a dialog"])]))


@tagged("post_install", "-at_install", "sam_once")
class TestPhoneControls(test_panel_tours.PanelCase):
    browser_size = "390x844"
    touch_enabled = True

    def test_the_wand_beside_ticked_cards_and_the_back_button(self):
        self.env["ir.actions.act_window"].search([("path", "=", "sam-zetas")]).view_mode = "kanban,form"
        self.tour("sam_phone_controls")


@tagged("post_install", "-at_install", "sam_apps")
class TestSalesTours(SamHttpCase):
    browser_size = "1600x900"

    def test_unsaved_lines_are_read_again_and_pass_the_gate(self):
        names = ("Zeta Axe", "Zeta Bow", "Zeta Cup", "Zeta Die")
        products = self.env["product.product"].create(
            [{"name": name, "list_price": 100, "taxes_id": False} for name in names]
        )
        lines = [Command.create({"product_id": product.id}) for product in products[:3]]
        order = self.env["sale.order"].create({"partner_id": self.user.partner_id.id, "order_line": lines})
        self.llm.script(fail(400, "Down"), say("Seen."), say("Seen."))
        self.start_tour(f"/odoo/orders/{order.id}", "sam_order_edits", login="admin", timeout=180)
        first, again, excluded = (json.dumps(request["messages"]) for request in self.llm.requests)
        self.assertIn("Unit Price from 100 to 222", first)
        for told in ("Unit Price from 100 to 333", "Quantity from 1 to 5", "Quantity from 1 to 2", "'Zeta Die'"):
            self.assertIn(told, again)
        self.assertIn("Total from 300 to 1133", again)
        self.assertNotIn("Qty To Deliver", again, "Only a widget knows this field")
        self.assertNotRegex(excluded, r"(to|=) (333|1133)\b")
        self.assertIn("Quantity from 1 to 5", excluded)
        self.assertEqual(order.amount_total, 300)

    def test_the_inspector_as_another_user_and_from_unsaved_settings(self):
        parameters = self.env["ir.config_parameter"]
        parameters.set_param("base_setup.show_effect", False)
        self.start_tour("/odoo/sales?debug=1", "sam_inspect_as_another", login="admin", timeout=240)
        self.assertTrue(parameters.get_param("base_setup.show_effect"))
