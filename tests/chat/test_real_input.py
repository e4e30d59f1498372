import json

from odoo.tests import tagged

from ..common import SamHttpCase
from ..real_input import browsing
from ..scripted_model import call, fail, say
from .test_panel_tours import PanelCase

FINISHED = ".o_sam_exchange:last-of-type:not([data-state=running])"
# The page's calls of one method wait for `release()`, as they would for a slow server.
HOLD = """{
    const held = new Promise((resolve) => (window.release = resolve));
    const { open, send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.open = function (method, url) {
        this.isHeld = url.endsWith("/%s");
        return open.apply(this, arguments);
    };
    XMLHttpRequest.prototype.send = function (body) {
        this.isHeld ? held.then(() => send.call(this, body)) : send.call(this, body);
    };
}"""


def open_panel(page):
    page.click(".o_sam_toggle")
    page.wait_for(".o_sam_chip span")


def ask(page, text):
    page.click(".o_sam_input")
    page.type(text)
    page.press("Enter")
    page.wait_for(FINISHED, text)


@tagged("post_install", "-at_install", "sam_apps")
class TestKeysInApps(SamHttpCase):
    browser_size = "1600x900"

    def test_a_question_typed_after_a_lines_price_goes_to_sam(self):
        product = self.env["product.product"].create({"name": "Zeta Desk", "list_price": 10, "taxes_id": False})
        values = {"partner_id": self.env.user.partner_id.id, "user_id": self.env.ref("base.user_demo").id}
        order = self.env["sale.order"].create({**values, "order_line": [(0, 0, {"product_id": product.id})]})
        products = self.env["product.product"].search_count([])
        self.llm.script(say("Fine."))
        with browsing(self, f"/odoo/orders/{order.id}", "demo") as page:
            open_panel(page)
            page.click(".o_data_row td[name=price_unit]")
            page.replace(".o_selected_row [name=price_unit] input", "777")
            page.click(".o_sam_input")
            page.type("Is this ")
            page.wait_for(".o_data_row [name=price_subtotal]", "777")
            page.settle()
            page.type("right?")
            self.assertEqual(page.read(".o_sam_input", "value"), "Is this right?")
            page.press("Enter")
            page.wait_for(FINISHED, "Fine.")
            page.click(".o_data_row td[name=product_uom_qty]")
            page.until("Boolean(document.activeElement.closest('[name=product_uom_qty]'))")
            page.click(".o_form_button_save")
            page.wait_for(".o_form_saved")
        self.assertRecordValues(order.order_line, [{"product_id": product.id, "price_unit": 777}])
        self.assertEqual(self.env["product.product"].search_count([]), products)

    def test_no_key_in_the_panel_acts_on_a_dialog_or_the_view(self):
        lead = self.env["crm.lead"].create({"name": "Zeta deal", "type": "opportunity"})
        self.llm.default = say("Fine.")
        with browsing(self, f"/odoo/crm/{lead.id}", "admin") as page:
            open_panel(page)
            page.evaluate("document.addEventListener('click', (event) => (window.clicked = event.target.outerHTML))")
            page.click(".o_form_statusbar button", "Lost")
            page.wait_for(".modal .o_form_view")
            page.click(".o_sam_input")
            page.evaluate("window.clicked = null")
            page.type("Why?")
            page.press("Control+Enter")
            page.wait_for(FINISHED, "Fine.")
            page.press("Alt+q")
            page.settle()
            self.assertIsNone(page.evaluate("window.clicked"))
            page.click(".modal .btn-close")
            page.click(".o_sam_panel h2")
            page.evaluate("document.querySelector('.o_form_statusbar button').accessKey = 'j'; window.clicked = null")
            for chord in ("Alt+j", "Alt+w", "Alt+l", "Alt+c", "Alt+n"):
                page.press(chord)
            page.settle()
            self.assertIsNone(page.evaluate("window.clicked"))
            page.press("Alt+Shift+s")
            page.until("!document.querySelector('.o_sam_panel')")
        self.assertRecordValues(lead, [{"active": True, "won_status": "pending"}])


@tagged("post_install", "-at_install", "sam_once")
class TestRealInput(PanelCase):
    def browse(self, path="/odoo/sam-zetas", login="sam_user"):
        return browsing(self, path, login)

    def test_a_view_that_loads_late_leaves_the_focus_in_the_panel(self):
        with self.browse() as page:
            open_panel(page)
            page.evaluate(HOLD % "onchange")
            page.click(".o_list_button_add")
            page.click(".o_sam_input")
            page.type("What do ")
            page.evaluate("release()")
            page.wait_for(".o_form_view")
            page.settle()
            page.type("I need?")
            self.assertEqual(page.read(".o_sam_input", "value"), "What do I need?")
            page.click(".o_back_button")
            page.until("document.activeElement.matches('.o_searchview_input')")

    def test_a_dialog_that_opens_late_leaves_the_focus_in_the_panel(self):
        with self.browse() as page:
            open_panel(page)
            page.type("What do ")
            wizard = {"type": "ir.actions.act_window", "res_model": "res.partner", "views": [[False, "form"]]}
            page.evaluate(
                f"odoo.__WOWL_DEBUG__.root.env.services.action.doAction({json.dumps(wizard | {'target': 'new'})})"
            )
            page.wait_for(".modal .o_form_view")
            page.settle()
            page.type("I need?")
            self.assertEqual(page.read(".o_sam_input", "value"), "What do I need?")
            page.replace(".modal [name=name] input", "Zeta")
            self.assertEqual(page.read(".modal [name=name] input", "value"), "Zeta")

    def test_the_inspector_shows_what_a_grouped_list_sends(self):
        self.env["ir.actions.act_window"].search([("path", "=", "sam-zetas")]).context = "{'group_by': 'type'}"
        self.llm.script(say("Two."))
        with self.browse(login="admin") as page:
            page.wait_for(".o_group_header")
            open_panel(page)
            page.type("How many?")
            page.click(".o_sam_inspect")
            page.click("summary", "JSON")
            shown = json.loads(page.read(".o_sam_inspector_body"))
            page.evaluate("history.back()")
            page.wait_for(".o_sam_chip", "Zetas")
            page.wait_for(".o_group_header")
            page.click(".o_sam_send")
            page.wait_for(FINISHED, "Two.")
        [sent] = self.llm.requests
        for request in (shown, sent):
            self.assertRegex(request["messages"].pop()["content"], r"^How many\?")
        self.assertIn("Grouped by", sent["messages"][0]["content"])
        self.assertEqual(shown, sent)

    def test_trying_again_asks_about_the_record_that_a_new_form_became(self):
        self.llm.script(fail(400, "Down"), say("Up again."))
        with self.browse("/odoo/sam-zetas/new") as page:
            page.replace("[name=name] input", "Zeta Three")
            open_panel(page)
            ask(page, "Who is this?")
            page.click(".o_form_button_save")
            page.wait_for(".o_sam_place", "Zeta Three")
        with self.browse() as page:  # another browser, which never saw the form
            open_panel(page)
            page.click(".o_sam_show_history")
            page.click(".o_sam_conversation", "Who is this?")
            page.click(".o_sam_retry")
            page.wait_for(FINISHED, "Up again.")
            self.assertEqual(page.read(".o_sam_place"), "Contact Zeta Three")
        self.assertRegex(self.llm.requests[1]["messages"][0]["content"], "Open record: .*Zeta Three")

    def test_the_start_of_an_answer_stays_in_view(self):
        self.llm.script(*[call("odoo_search", {"model": "res.country", "limit": 10}), say("Here they are.")] * 2)
        self.browser_size = "1366x600"
        top = "getBoundingClientRect().top"
        with self.browse() as page:
            open_panel(page)
            for question in ("Which countries?", "Once more?"):
                ask(page, question)
                page.settle()
                offset = page.read(".o_sam_answer", top) - page.read(".o_sam_transcript", top)
                self.assertTrue(0 <= offset < page.read(".o_sam_transcript", "clientHeight") / 2, offset)

    def test_a_message_that_is_too_long_stays_in_the_input(self):
        self.llm.script(say("Read."))
        with self.browse() as page:
            open_panel(page)
            page.paste("word " * 4001)
            page.press("Enter")
            page.wait_for(".o_sam_too_long", "20,000")
            self.assertEqual(len(page.read(".o_sam_input", "value")), 20_005)
            self.assertFalse(page.has(".o_sam_exchange"))
            page.press("Control+a")
            page.paste("😀" * 20_000)
            page.press("Enter")
            page.wait_for(FINISHED, "Read.")

    def test_a_conversation_that_was_deleted_elsewhere(self):
        self.llm.default = say("Hello.")
        ids = [self.brain().chat(text)["conversation_id"] for text in ("First", "Second")]
        with self.browse() as page:
            open_panel(page)
            page.click(".o_sam_show_history")
            page.wait_for(".o_sam_conversation", "Second")
            page.evaluate(f"odoo.__WOWL_DEBUG__.root.env.services.orm.unlink('ai.conversation', {ids})")
            page.click(".o_sam_rename")
            page.type("Renamed")
            page.press("Enter")
            page.wait_for(".o_notification", "was deleted")
            page.click(".o_sam_delete")
            page.click(".modal .btn-primary")
            page.wait_for(".o_sam_no_conversation")
            self.assertFalse(page.has(".o_error_dialog"))

    def test_a_double_click_undoes_once(self):
        node = {"name": "Start", "type": "n8n-nodes-base.manualTrigger", "position": [0, 0], "parameters": {}}
        canvas = self.env["canvas"].with_user(self.user).import_n8n(json.dumps({"nodes": [node], "connections": {}}))
        operation = {"action": "remove_node", "node": "Start"}
        self.llm.script(call("canvas_edit", {"operations": [operation]}), say("Removed."))
        with self.browse(f"/odoo/workflows/{canvas.id}") as page:
            open_panel(page)
            ask(page, "Remove it")
            page.evaluate("""{
                const { open } = XMLHttpRequest.prototype;
                window.undos = 0;
                XMLHttpRequest.prototype.open = function (method, url) {
                    window.undos += url.endsWith("/undo");
                    return open.apply(this, arguments);
                };
            }""")
            page.evaluate(HOLD % "undo")
            page.click(".o_sam_undo", times=2)
            page.evaluate("odoo.__WOWL_DEBUG__.root.env.services.sam.thread.load()")
            page.evaluate("release()")
            page.wait_for(".o_sam_change", "Undone")
            self.assertEqual(page.evaluate("undos"), 1)
        self.assertEqual(canvas.node_ids.mapped("name"), ["Start"])

    def test_removing_the_key_and_a_large_limit_are_saved_together(self):
        with self.browse("/odoo/sam-settings", "admin") as page:
            page.replace("[name=sam_tokens_per_day] input", "5,000,000,000")
            page.click("button", "Remove it")
            page.until(f"!{page.find('button', 'Remove it')} || Boolean(document.querySelector('.modal'))")
            page.evaluate("window.isOld = true")
            page.click(".modal .btn-primary" if page.has(".modal") else ".o_form_button_save")
            page.until("!window.isOld")
            page.wait_for("[name=sam_tokens_per_day] input")
        settings = self.env["ai.settings"]
        self.assertEqual((settings._text("api_key"), settings._number("tokens_per_day")), ("", 5_000_000_000))
