"""Stock on a day, counted as Odoo counts it: today's quants, less what has moved since."""

from collections import defaultdict
from typing import Any, ClassVar

from odoo import fields, models
from odoo.fields import Domain

from ....core.tools.kinds import Kind
from ....core.tools.reports import Line, Measure, Sheet
from .ai_report import ReportRequest

QUANTS, MOVES = "stock.quant", "stock.move.line"
DIGITS = 6  # far finer than any unit, and coarser than what floats leave of a difference


class AiReportStock(models.AbstractModel):
    _name = "ai.report.stock"
    _inherit = ["ai.sam.report"]
    _description = "SAM Report: Stock"

    _reads = {
        QUANTS: ("product_id", "location_id", "quantity"),
        MOVES: ("product_id", "location_id", "location_dest_id", "quantity_product_uom", "date", "state"),
        "product.product": ("qty_available", "uom_id", "is_storable"),
        "stock.warehouse": ("view_location_id",),
    }
    _filters = ("product", "location")
    _is_for_a_day = True
    _is_by_location: ClassVar[bool] = False

    def _title(self) -> str:
        return self.env._("Stock by Product")

    def _phrases(self) -> str:
        return self.env._("stock report, stock levels, most stock, which products have most stock")

    def _loose_phrases(self) -> str:
        return self.env._("stock")

    def _sheet(self, request: ReportRequest) -> Sheet:
        env = self.env
        warehouses = env["stock.warehouse"].search([("company_id", "in", request.companies.ids)])
        places = (request.filters.get("location") or warehouses.view_location_id).ids
        products = Domain("product_id.is_storable", "=", True) & Domain("company_id", "in", request.companies.ids)
        if chosen := request.filters.get("product"):
            products &= Domain("product_id", "in", chosen.ids)
        here, to_here = (Domain(name, "child_of", places) for name in ("location_id", "location_dest_id"))
        model, domain = QUANTS, products & here
        stock: dict[tuple, float] = defaultdict(float)
        self._count(stock, QUANTS, domain, "location_id", "quantity", 1)
        if request.date_to < fields.Date.context_today(self):
            # To Odoo, after a date is after that whole day, in the user's time zone.
            done, since = products & Domain("state", "=", "done"), Domain("date", ">", str(request.date_to))
            self._count(stock, MOVES, done & since & here, "location_id", "quantity_product_uom", 1)
            self._count(stock, MOVES, done & since & to_here, "location_dest_id", "quantity_product_uom", -1)
            model, domain = MOVES, done & ~since & (here | to_here)
        lines = [self._line(model, records, quantity) for records, quantity in stock.items() if round(quantity, DIGITS)]
        headings = [env._("Product"), *([env._("Location")] if self._is_by_location else []), env._("Unit")]
        measures = [Measure(env._("On Hand"), kind=Kind.QUANTITY)]
        return Sheet(model, list(domain), headings, measures, lines, is_ranked=True)

    def _count(self, stock: dict[tuple, float], model: str, domain: Domain, place: str, field: str, sign: int) -> None:
        keys = ["product_id", *([place] if self._is_by_location else []), "product_id.uom_id"]
        rows = self.env[model].with_context(active_test=False)
        for *records, quantity in rows._read_group(domain, keys, [f"{field}:sum"]):
            stock[tuple(records)] += sign * quantity

    def _line(self, model: str, records: tuple[Any, ...], quantity: float) -> Line:
        domain: list = [("product_id", "=", records[0].id)]
        if self._is_by_location:
            domain += ["|", ("location_dest_id", "=", records[1].id)] if model == MOVES else []
            domain += [("location_id", "=", records[1].id)]
        return Line(tuple(record.id for record in records), records, [quantity], domain)


class AiReportStockByLocation(models.AbstractModel):
    _name = "ai.report.stock_by_location"
    _inherit = ["ai.report.stock"]
    _description = "SAM Report: Stock by Location"

    _is_by_location = True

    def _title(self) -> str:
        return self.env._("Stock by Location")

    def _phrases(self) -> str:
        return self.env._("stock per location")

    def _loose_phrases(self) -> str:
        return ""
