import re

import polib

from odoo import fields
from odoo.tests import tagged

from ...dev import translations
from ..changes.common import ChangeMixin, step
from ..common import SamHttpCase
from ..languages import activate, catalogue
from ..real_input import browsing
from ..scripted_model import call, say

# Keeps every text that SAM shows or says to a screen reader, also one that is there only for a moment.
WATCH = """
    window.samTexts = new Set();
    new MutationObserver(() => {
        for (const element of document.querySelectorAll(".o_sam_toggle, .o_sam_panel, .o_sam_panel *")) {
            const labels = ["title", "aria-label", "placeholder"].map((name) => element.getAttribute(name));
            const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
            [...labels, ...texts.map((node) => node.data)].forEach((text) => text && samTexts.add(text.trim()));
        }
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
"""
CHART_QUESTION, CHART_ANSWER = "Montre le total par statut", "Voici le graphique."
CHANGE_QUESTION, CHANGE_ANSWER = "Mets la référence Hiver", "Vérifiez, puis appliquez."


def words_of(*texts):
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"%\(\w+\)s", "", " ".join(texts)).lower()))


@tagged("post_install", "-at_install", "sam_apps", "sam_once")
class TestFrenchTour(ChangeMixin, SamHttpCase):
    browser_size = "1600x900"
    lang = "fr_FR"

    def test_no_english_is_on_the_screen(self):
        activate(self.env, [self.lang], ["sale"])
        demo, order = self.env.ref("base.user_demo"), self.env.ref("sale.sale_order_1")
        demo.lang = self.lang
        tomorrow = fields.Date.add(fields.Date.today(), days=1)
        self.env["sale.order"].create(
            {"partner_id": order.partner_id.id, "user_id": demo.id, "validity_date": tomorrow}
        )
        self.configure(query_timeout=120)
        rows = {"model": "sale.order", "domain": [["date_order", ">=", "2020-01-31"], ["state", "!=", "cancel"]]}
        self.llm.script(
            call("odoo_aggregate", {**rows, "group_by": ["state"], "measures": ["amount_total:sum"], "chart": "bar"}),
            say(CHART_ANSWER),
            call("odoo_change", {"steps": [step("update", order, {"client_order_ref": "Hiver"})]}),
            say(CHANGE_ANSWER),
        )
        # Requests share one cursor in a test, and give up on it while a busy machine builds the first prompt.
        self.brain(demo).with_context(lang=self.lang).gather_context({"url": "/odoo/sales"})
        with browsing(self, "/odoo/sales", "demo") as page:
            page.wait_for(".o_data_row")
            page.evaluate(WATCH)
            page.click(".o_sam_toggle")
            page.wait_for(".o_sam_chip span")
            page.wait_for(".o_sam_today_line", "Mes devis qui expirent")
            self.get_a_chart(page)
            self.pin_the_chart(page)
            self.apply_a_proposal(page)
            shown = page.evaluate("[...samTexts]")
        self.assertEqual(order.client_order_ref, "Hiver")
        self.assertEqual(self.env["ai.sam.question"].search([("user_id", "=", demo.id)]).name, CHART_QUESTION)
        self.assertLessEqual({"Aujourd’hui", "Graphique", "Épinglé", "Pas encore appliqué", "Appliqué"}, set(shown))
        data = [CHART_QUESTION, CHART_ANSWER, CHANGE_QUESTION, CHANGE_ANSWER, order.name]
        data += [order.partner_id.name, order.company_id.name, order.currency_id.name]
        planted = ["Count these by Statut", "Apply", "Never extracted"]
        self.assertEqual(self.english_among([*shown, *planted], data), planted)

    def ask(self, page, question, answer):
        page.click(".o_sam_input")
        page.paste(question)
        page.press("Enter")
        page.wait_for(".o_sam_exchange[data-state=done] .o_sam_answer", answer)

    def get_a_chart(self, page):
        self.ask(page, CHART_QUESTION, CHART_ANSWER)
        page.wait_for(".o_sam_plot canvas")
        page.click(".o_sam_chart_switch")
        page.wait_for(".o_sam_table")

    def pin_the_chart(self, page):
        page.click(".o_sam_pin")
        page.wait_for(".o_sam_pinned .o_sam_pin_note")

    def apply_a_proposal(self, page):
        self.ask(page, CHANGE_QUESTION, CHANGE_ANSWER)
        page.click(".o_sam_apply:enabled")
        page.wait_for(".o_sam_undo")

    def english_among(self, texts, data):
        """A text is English if it is a message that has a translation, or has a word that is neither French nor data.

        So that a missing translation fails nothing, the words of such a message pass.
        """
        own = {entry.msgid: entry.msgid for entry in polib.pofile(translations.TEMPLATE)} | catalogue(self.lang)
        french = words_of(*own.values(), *catalogue(self.lang, "sale").values(), *data)
        sources = own.keys() - own.values()
        return [text for text in texts if text in sources or words_of(text) - french]
