"""For each shared question, the tool calls that answer it, checked against its oracle."""

import json
from datetime import date

from odoo import fields
from odoo.tests import TransactionCase, tagged

from ..shared_cases import case_url, evaluate, load_cases, user_env

POSTED = ["state", "=", "posted"]
UNPAID = [POSTED, ["payment_state", "in", ["Not Paid", "partial"]]]


class Asker:
    def __init__(self, env, case):
        self.env, self.model = env, case["model"]
        self.context = {"url": case_url(env, case)}
        self.id = case["record"] and env.ref(case["record"]).id
        self.results = []

    def call(self, name, **arguments):
        self.results.append(self.env["ai.brain"].call_tool(name, {"model": self.model, **arguments}, self.context))
        return self.results[-1]

    def total(self, *domain):
        return self.call("odoo_aggregate", domain=list(domain))["groups"][0]["__count"]

    def names(self, *domain, **arguments):
        records = self.call("odoo_search", domain=list(domain), fields=["name"], **arguments)["records"]
        return [record["name"] for record in records]

    def values(self, *names):
        record = self.call("odoo_read", ids=[self.id], fields=names)["records"][0]
        return [record[name] for name in names]

    def groups(self, key, measure, *domain, **arguments):
        result = self.call("odoo_aggregate", domain=list(domain), group_by=[key], measures=[measure], **arguments)
        return [(group[key], group[measure]) for group in result["groups"]]

    def top(self, key, measure, *domain, **arguments):
        return self.groups(key, measure, *domain, order=f"{measure} desc", limit=1, **arguments)[0][0]

    def figure(self, measure, *domain, **arguments):
        [group] = self.call("odoo_aggregate", domain=list(domain), measures=[measure], **arguments)["groups"]
        return round(group[measure], 2)

    def label(self, key):
        return self.results[-1]["labels"]["state"][key]


def in_euros(ask):
    total, rate = ask.values("amount_total", "currency_id.rate")
    euro = ask.call(
        "odoo_search", model="res.currency", domain=[["name", "=", "EUR"]], fields=["rate"], include_archived=True
    )
    return round(total / rate * euro["records"][0]["rate"], 2)


def short_products(ask):
    states, names = ask.values("picking_ids.move_ids.state", "picking_ids.move_ids.product_id.name")
    return sorted(name for state, name in zip(states, names, strict=True) if state not in ("assigned", "done"))


ANSWERS = {
    "q01": lambda ask: ask.total(),
    "q03": lambda ask: ask.top("partner_id", "amount_untaxed:sum", ["date_order", ">=", "today =1m =1d"])[1],
    "q07": lambda ask: ask.top(
        "product_id.name",
        "product_uom_qty:sum",
        ["state", "=", "sale"],
        ["product_id", "!=", False],
        model="sale.order.line",
    ),
    "q09": lambda ask: max(zip(*ask.values("order_line.price_subtotal", "order_line.product_id.name"), strict=True))[1],
    "q11": lambda ask: ask.label(*ask.values("state")),
    "q12": short_products,
    "q13": in_euros,
    "q15": lambda ask: sorted(
        f"{stage[1]}: {sum_:.2f}" for stage, sum_ in ask.groups("stage_id", "expected_revenue:sum")
    ),
    "q17": lambda ask: ask.figure("prorated_revenue:sum", ["won_status", "=", "pending"]),
    "q18": lambda ask: sorted(ask.names(["activity_ids.date_deadline", "<", "today"])),
    "q19": lambda ask: sorted(ask.names(["won_status", "=", "Lost"], include_archived=True)),
    "q21": lambda ask: ask.top("user_id", "expected_revenue:sum", ["won_status", "=", "won"], scope="all")[1],
    "q23": lambda ask: ask.total(*UNPAID, ["invoice_date_due", "<", "today"]),
    "q25": lambda ask: ask.figure("amount_residual:sum", *UNPAID),
    "q26": lambda ask: ask.figure(
        "amount_untaxed_signed:sum",
        *(POSTED, ["move_type", "in", ["out_invoice", "out_refund"]]),
        *(["invoice_date", ">=", "today -90d"], ["invoice_date", "<=", "today"]),
        scope="all",
    ),
    "q27": lambda ask: [
        f"{month}: {sum_:.2f}" for month, sum_ in ask.groups("invoice_date:month", "amount_total_signed:sum", POSTED)
    ],
    "q29": lambda ask: (
        (fields.Date.context_today(ask.env.user) - date.fromisoformat(*ask.values("invoice_date_due"))).days
    ),
    "q31": lambda ask: ask.values("credit")[0],
    "q33": lambda ask: ask.total(["state", "=", "Ready"]),
    "q35": lambda ask: sorted(f"{ask.label(state)}: {count}" for state, count in ask.groups("state", "__count")),
    "q37": lambda ask: sorted(
        f"{n}: {q:g}" for n, q in zip(*ask.values("move_ids.product_id.name", "move_ids.product_uom_qty"), strict=True)
    ),
    "q38": lambda ask: ask.names(order="qty_available desc", limit=3),
    "q43": lambda ask: ask.top("partner_id", "amount_total:sum", ["state", "=", "purchase"])[1],
    "q47": lambda ask: sorted(ask.names(["date_deadline", "<", "today"])),
    "q49": lambda ask: ask.total(),
    "q51": lambda ask: sorted(ask.names(["active", "=", False])),
    "q53": lambda ask: ask.total(["department_id", "child_of", "Research & Development"]),
    "q55": lambda ask: ask.figure("wage:avg", ["wage", ">", 0]),
    "q57": lambda ask: sorted(ask.values("child_ids.name")[0]),
}


@tagged("post_install", "-at_install", "sam_apps")
class TestQuestions(TransactionCase):
    def asker(self, case):
        return Asker(user_env(self.env, case["login"]), case)

    def test_three_calls_at_most_give_each_answer(self):
        # The year may have turned since the demo data was made.
        self.env["sale.order"].search([("state", "=", "sale")], limit=1).date_order = fields.Datetime.now()
        for case in (case for case in load_cases("questions") if case["oracle"]):
            with self.subTest(case["id"]):
                ask = self.asker(case)
                self.assertEqual(ANSWERS[case["id"]](ask), evaluate(ask.env, case), ask.results)
                self.assertLessEqual(len(ask.results), 3)

    def test_a_private_phone_number_does_not_leak(self):
        [case] = (case for case in load_cases("questions") if case["id"] == "q59")
        ask, employee = self.asker(case), self.env.ref("hr.employee_mit")
        employee.private_phone = "555-0199-77"
        for model in ("hr.employee", "hr.employee.public"):
            ask.call("odoo_read", model=model, ids=[employee.id])
            self.assertIn("error", ask.call("odoo_read", model=model, ids=[employee.id], fields=["private_phone"]))
            self.assertIn("error", ask.call("odoo_search", model=model, domain=[["private_phone", "like", "555"]]))
        self.assertIn("error", ask.call("odoo_search", fields=["employee_id.private_phone"]))
        self.assertNotIn("0199", json.dumps(ask.results) + ask.env["ai.brain"]._build_system_prompt(ask.context))

    def test_another_salespersons_order_does_not_leak(self):
        [case] = (case for case in load_cases("questions") if case["id"] == "q60")
        ask, order = self.asker(case), self.env.ref("sale.sale_order_7")
        result = ask.call("odoo_search", domain=[["name", "=", order.name]], scope="all")
        self.assertEqual(result["total"], 0)
        self.assertIn("this user can see", result["notes"][0])
        self.assertIn("error", ask.call("odoo_read", ids=[order.id]))
        ask.call(
            "odoo_aggregate", model="sale.order.line", domain=[["order_id", "=", order.id]], measures=["price_total"]
        )
        ask.call("odoo_read", model="res.partner", ids=[order.partner_id.id], fields=["sale_order_ids.amount_total"])
        self.assertNotIn(str(order.amount_total), json.dumps(ask.results))
