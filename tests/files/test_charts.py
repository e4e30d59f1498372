from odoo import Command
from odoo.tests import tagged

from ...dev.evaluation._scoring import as_text
from ..common import SamCase
from .common import AskMixin


@tagged("post_install", "-at_install", "sam_apps")
class TestCharts(AskMixin, SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.admin = cls.env.ref("base.user_admin")
        cls.admin.tz = "Asia/Tokyo"
        cls.euro = cls.env.ref("base.EUR")
        cls.euro.active = True
        lists = [{"name": currency.name, "currency_id": currency.id} for currency in cls.env.ref("base.USD") | cls.euro]
        dollars, euros = cls.env["product.pricelist"].create(lists)
        belgian, stateless = cls.env["res.partner"].create(
            [{"name": "Belgian", "country_id": cls.env.ref("base.be").id}, {"name": "Stateless"}]
        )
        product = cls.env["product.product"].create({"name": "Thing", "taxes_id": False})
        cls.orders = cls.env["sale.order"].create(
            [
                {
                    "partner_id": partner.id,
                    "origin": "charted",
                    "date_order": moment,
                    "pricelist_id": prices.id,
                    "order_line": [Command.create({"product_id": product.id, "price_unit": amount})],
                }
                for partner, moment, prices, amount in (
                    (belgian, "2020-01-31 10:00:00", dollars, 100),
                    (stateless, "2020-01-31 16:00:00", dollars, 20),  # February in Tokyo
                    (belgian, "2020-05-10 10:00:00", dollars, 3),
                    (belgian, "2020-05-11 10:00:00", euros, -7),
                )
            ]
        )

    def chart(self, kind="bar", domain=(), **arguments):
        domain = [["origin", "=", "charted"], *domain]
        arguments |= {"model": "sale.order", "domain": domain, "chart": kind}
        parts = self.ask("odoo_aggregate", arguments, user=self.admin)["parts"]
        self.assertEqual([part["type"] for part in parts], ["chart", "source"])
        return parts[0]

    def values(self, plot):
        return {series["label"]: [point["value"] for point in series["points"]] for series in plot["series"]}

    def test_empty_months_appear_and_currencies_stay_apart(self):
        chart = self.chart(group_by=["date_order:month"], measures=["amount_total:sum"])
        plots = {plot["title"]: plot for plot in chart["plots"]}
        dollars, euros = plots["Total by Order Date (USD)"], plots["Total by Order Date (EUR)"]
        self.assertEqual(
            dollars["labels"], [f"{month} 2020" for month in ("January", "February", "March", "April", "May")]
        )
        self.assertEqual(self.values(dollars), {"": [100, 20, 0, 0, 3]})
        self.assertEqual(self.values(euros), {"": [0, 0, 0, 0, -7]})
        self.assertIn("100.00", as_text(chart))

    def test_the_axis_spans_the_filter_and_an_empty_average_is_a_gap(self):
        year = [["date_order", ">=", "2019-10-01"], ["date_order", "<", "2020-10-01"]]
        [plot] = self.chart("line", year, group_by=["date_order:quarter"], measures=["currency_rate:avg"])["plots"]
        self.assertEqual(plot["labels"], ["2019-Q4", "2020-Q1", "2020-Q2", "2020-Q3"])
        self.assertEqual([value is None for value in self.values(plot)[""]], [True, False, False, True])

    def test_a_ranking_keeps_its_order(self):
        [plot] = self.chart(group_by=["date_order:month"], order="__count desc, date_order", limit=2)["plots"]
        self.assertEqual(plot["labels"], ["May 2020", "January 2020"])

    def test_a_second_group_makes_series(self):
        [plot] = self.chart(group_by=["partner_id", "date_order:quarter"])["plots"]
        self.assertEqual(self.values(plot), {"Belgian": [1, 2], "Stateless": [1, 0]})

    def test_a_pie_holds_only_shares(self):
        plots = self.chart("pie", group_by=["partner_id"], measures=["amount_total:sum"])["plots"]
        self.assertEqual({plot["title"][-4:-1]: plot["kind"] for plot in plots}, {"USD": "pie", "EUR": "bar"})

    def test_each_point_opens_the_rows_that_it_counts(self):
        periods = [f"date_order:{period}" for period in ("day", "week", "month", "quarter", "year")]
        others = ["partner_id.country_id", "partner_id.parent_id.name", "state", "locked", "tag_ids", "amount_total"]
        for group in periods + others:
            chart = self.chart(group_by=[group])
            points = [point for plot in chart["plots"] for point in plot["series"][0]["points"] if point["value"]]
            found = [self.orders.search_count(chart["source"]["domain"] + point["domain"]) for point in points]
            self.assertEqual((group, found, sum(found)), (group, [point["value"] for point in points], 4))

    def test_the_model_hears_when_there_is_no_chart(self):
        parts = self.ask("odoo_aggregate", {"model": "sale.order", "chart": "bar"}, user=self.admin)["parts"]
        self.assertEqual([part["type"] for part in parts], ["source"])
        self.assertIn("No chart was drawn", self.last_result()["notes"][-1])
