"""What opens is what was shown."""

from odoo.tests import tagged

from .common import AppsCase


@tagged("post_install", "-at_install", "sam_apps")
class TestSources(AppsCase):
    def opened(self, source, more=()):
        order = ", ".join(f"{term['name']} {'asc' if term['asc'] else 'desc'}" for term in source.get("order", ()))
        records = self.env[source["model"]].with_user(self.user).with_context(**source["context"])
        return records.search([*source["domain"], *more], order=order or None)

    def test_a_top_three(self):
        top = self.env["sale.order"].with_user(self.user).search([], order="amount_total desc, id", limit=3)
        result = self.result("odoo_search", model="sale.order", order="amount_total desc", limit=3)
        self.assertEqual(self.opened(result.source).ids, top.ids)
        self.assertIn(f"3 of {result.data['total']} rows", result.source["label"])
        page = self.result("odoo_search", model="sale.order", order="amount_total desc")
        self.assertEqual(len(self.opened(page.source)), page.data["total"])
        tables = {"t": {"model": "sale.order", "fields": ["name", "amount_total"]}}
        result = self.result("odoo_analyze", tables=tables, sql="SELECT name FROM t ORDER BY amount_total DESC LIMIT 3")
        self.assertEqual((self.opened(result.source).ids, result.data["columns"]), (top.ids, ["name"]))
        for key in ("x", "2"):
            sql = f"SELECT name, amount_total AS x FROM t ORDER BY {key} LIMIT 3"
            order = self.result("odoo_analyze", tables=tables, sql=sql).source["order"]
            self.assertEqual(order, [{"name": "amount_total", "asc": True}])

    def test_the_top_groups(self):
        query = {"group_by": ["partner_id"], "measures": ["amount_total:sum"], "order": "amount_total:sum desc"}
        result = self.result("odoo_aggregate", model="sale.order", **query, limit=2)
        orders = self.opened(result.source)
        self.assertEqual(set(orders.partner_id.ids), {group["partner_id"][0] for group in result.data["groups"]})
        self.assertEqual((result.source["view"], result.source["context"]["graph_order"]), ("graph", "DESC"))
        tables = {"t": {"model": "sale.order", "fields": ["partner_id", "amount_total"]}}
        sql = "SELECT partner_id__name FROM t GROUP BY partner_id ORDER BY sum(amount_total) DESC LIMIT 2"
        self.assertEqual(self.opened(self.result("odoo_analyze", tables=tables, sql=sql).source), orders)

    def test_an_average_opens_as_a_graph_only_if_odoo_draws_that_average(self):
        source = self.result(
            "odoo_aggregate", model="sale.order", group_by=["user_id"], measures=["amount_total:avg"]
        ).source
        self.assertEqual((source["view"], source["context"]["group_by"]), ("list", ["user_id"]))
        self.env.cr.execute("UPDATE crm_lead SET probability = coalesce(probability, 0)")
        source = self.result(
            "odoo_aggregate", model="crm.lead", group_by=["stage_id"], measures=["probability:avg"]
        ).source
        self.assertEqual((source["view"], source["context"]["graph_measure"]), ("graph", "probability"))

    def test_each_bar_opens_its_rows(self):
        for model, key, name in (
            ("crm.lead", "stage_id", "expected_revenue"),
            ("res.partner", "company_type", "color"),
        ):
            [chart] = self.result(
                "odoo_aggregate", model=model, group_by=[key], measures=[f"{name}:sum"], chart="bar"
            ).parts
            points = [point for plot in chart["plots"] for point in plot["series"][0]["points"]]
            self.assertGreater(len(points), 1)
            for point in points:
                self.assertAlmostEqual(
                    sum(self.opened(chart["source"], point["domain"]).mapped(name)), point["value"], 2
                )
