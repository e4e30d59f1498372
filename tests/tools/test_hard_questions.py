"""For each awkward question, at most three calls whose result is the answer itself."""

import re

from odoo.tests import TransactionCase, tagged

from ..shared_cases import evaluate, load_cases, user_env
from .test_query_questions import POSTED, Asker

CONFIRMED = ["state", "=", "sale"]
OPEN_RFQ = ["state", "in", ["draft", "sent", "to approve"]]


class Analyst(Asker):
    def select(self, sql, fields, *domain, **tables):
        own = {"model": tables.pop("model", self.model), "fields": fields.split(), "domain": list(domain)}
        arguments = {"tables": {"t": own, **tables}, "sql": sql}
        self.results.append(self.env["ai.brain"].call_tool("odoo_analyze", arguments, self.context))
        return [row[0] for row in self.results[-1].get("rows", ())]

    def promised_discount(self):
        texts = [entry.get("message", "") for entry in self.call("odoo_history", id=self.id)["entries"]]
        return int(re.search(r"(\d+)% discount", " ".join(texts))[1])

    def place(self, words):
        self.results.append(self.env["ai.brain"].call_tool("odoo_find", {"search": words}, self.context))
        return self.results[-1]["places"][0]["path"].rpartition(" > ")[2]


ANSWERS = {
    "h01": lambda ask: ask.select(
        "SELECT round(100 * sum(iif(user_id__name = 'Marc Demo', amount_untaxed, 0)) / sum(amount_untaxed), 2) FROM t",
        "user_id amount_untaxed",
    )[0],
    "h03": lambda ask: ask.select("SELECT round(median(amount_total), 2) FROM t", "amount_total")[0],
    "h05": lambda ask: ask.select(
        "SELECT round(sum(price_subtotal) / sum(product_uom_qty), 2) FROM t",
        "price_subtotal product_uom_qty",
        CONFIRMED,
        ["product_id.name", "ilike", "Acoustic Bloc Screen"],
        model="sale.order.line",
    )[0],
    "h07": lambda ask: ask.select(
        "SELECT round(total(iif(invoice_date >= date('now', 'start of month'), 1, -1) * amount_untaxed_signed), 2) "
        "FROM t",
        "invoice_date amount_untaxed_signed",
        POSTED,
        ["invoice_date", ">=", "today =1d -1m"],
        ["invoice_date", "<", "today =1d +1m"],
    )[0],
    "h09": lambda ask: ask.select(
        "SELECT partner_id__name FROM t GROUP BY partner_id HAVING sum(amount_total_signed) > 5000 ORDER BY 1",
        "partner_id amount_total_signed",
    ),
    "h11": lambda ask: ask.select(
        "SELECT name FROM t WHERE date(date_done) > date(scheduled_date) ORDER BY 1",
        "name date_done scheduled_date",
        ["state", "=", "done"],
    ),
    "h13": lambda ask: ask.select(
        "SELECT julianday(date(date_done)) - julianday(date(scheduled_date)) FROM t", "date_done scheduled_date"
    )[0],
    "h15": lambda ask: ask.figure("product_id:count_distinct", model="purchase.order.line", scope="screen"),
    "h17": lambda ask: ask.select(
        "SELECT name FROM t WHERE id NOT IN "
        "(SELECT partner_id FROM o UNION SELECT partner_id__commercial_partner_id FROM o) ORDER BY 1",
        "name",
        o={"model": "sale.order", "fields": ["partner_id", "partner_id.commercial_partner_id"]},
    ),
    "h19": lambda ask: ask.figure(
        "price_subtotal:sum", CONFIRMED, ["product_id.categ_id", "=", "Home Construction"], model="sale.order.line"
    ),
    "h21": lambda ask: ask.total(["partner_id", "=", "Gemini Furniture"]),
    "h23": lambda ask: ask.figure(
        "amount_untaxed_signed:sum",
        POSTED,
        ["move_type", "in", ["out_invoice", "out_refund"]],
        ["partner_id", "=", "Acme Corporation"],
        scope="all",
    ),
    "h25": lambda ask: ask.figure(
        "product_qty:sum", ["state", "=", "purchase"], ["product_id", "=", "Flipover"], model="purchase.order.line"
    ),
    "h27": lambda ask: ask.figure(
        "price_subtotal:sum",
        POSTED,
        ["move_type", "in", ["out_invoice", "out_refund"]],
        ["product_id", "=", "Four Person Desk"],
        model="account.invoice.report",
    ),
    "h29": lambda ask: ask.figure(
        "amount_residual:sum",
        ["parent_state", "=", "posted"],
        ["account_id.account_type", "=", "asset_receivable"],
        ["amount_residual", ">", 0],
        ["date_maturity", "<", "today"],
        model="account.move.line",
    ),
    "h31": lambda ask: ask.call("odoo_aggregate", domain=[["won_status", "=", "lost"]], scope="all")["total"],
    "h33": lambda ask: ask.figure("amount_total:sum", ["partner_id", "=", "gemeni furnature"]),
    "h35": lambda ask: ask.total(["amount_total", ">", 10000]),
    "h37": lambda ask: ask.top("partner_id", "__count", OPEN_RFQ)[1],
    "h39": lambda ask: ask.call("odoo_aggregate", model="purchase.order", domain=[OPEN_RFQ])["total"],
    "h41": lambda ask: ask.select(
        "SELECT sum(product_uom_qty - qty_delivered) FROM t",
        "product_uom_qty qty_delivered",
        ["order_id", "=", ask.id],
        ["product_id", "=", "Furniture Assembly"],
        model="sale.order.line",
    )[0],
    "h43": Analyst.promised_discount,
    "h45": lambda ask: ask.place("where do I set up payment terms"),
    "h47": lambda ask: ask.figure("quantity:sum", ["location_id", "child_of", "WH/Stock/Shelf 2"], model="stock.quant"),
}


@tagged("post_install", "-at_install", "sam_apps")
class TestHardQuestions(TransactionCase):
    def test_three_calls_at_most_give_each_answer(self):
        for case in load_cases("hard"):
            with self.subTest(case["id"]):
                env = user_env(self.env, case["login"])
                # The oracles take their days in UTC.
                ask = Analyst(env(context={**env.context, "tz": "UTC"}), case)
                self.assertEqual(ANSWERS[case["id"]](ask), evaluate(ask.env, case), ask.results)
                self.assertLessEqual(len(ask.results), 3)
