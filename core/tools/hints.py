"""What Odoo's metadata does not say about a field. An addon adds its own by extending ``ai.schema._hints``."""

from dataclasses import dataclass

COMPANY_CURRENCY = "currency"  # also the key under which a result names it
Condition = tuple[str, str, object]


@dataclass(frozen=True)
class Hint:
    note: str = ""  # for the model: the way to the right figure
    currency: str | None = None  # the field that names the amount's currency, or COMPANY_CURRENCY
    unit: str | None = None  # the path to the quantity's unit
    in_product_unit: str | None = None  # the field with the same quantity, converted
    negative_if: Condition | None = None  # the rows in which the value counts against the others
    includes_children: str | None = None  # the parent link, where a record's value covers those under it
    instalments: tuple[str, str, Condition] | None = None  # the list of parts, their date, and which are open
    archived_if: tuple[str, ...] = ()  # the choices that only archived records have
    context_key: str | None = None  # a condition on the field sets this key, and filters nothing


_PRODUCT_UNIT = Hint(unit="product_id.uom_id")
_CONVERTED = Hint(currency=COMPANY_CURRENCY)
_OF_FAMILY = Hint(includes_children="parent_id")
_UNSIGNED_LINE = Hint(
    note="For net figures use price_subtotal and quantity of account.invoice.report, or balance (sales are negative).",
    negative_if=("move_id.move_type", "in", ["out_refund", "in_invoice", "in_receipt"]),
)
_STOCK = Hint(
    note='For one place or a past day, query product.product with ["warehouse_id","=",…], ["location_id","=",…] '
    'or ["to_date","=","2026-01-31"].'
)

# By model and field.
HINTS = {
    "account.move": {
        "invoice_date_due": Hint(
            note="It is the last instalment's date. For what is overdue, sum amount_residual of account.move.line "
            "with display_type payment_term, by date_maturity.",
            instalments=("line_ids", "date_maturity", ("amount_residual", "!=", 0)),
        ),
    },
    "account.move.line": dict.fromkeys(("price_subtotal", "price_total", "quantity"), _UNSIGNED_LINE),
    "account.invoice.report": {
        **dict.fromkeys(("price_subtotal", "price_average", "price_margin", "inventory_value"), _CONVERTED),
        "price_total": Hint(currency="company_currency_id"),
    },
    "purchase.report": dict.fromkeys(("price_total", "untaxed_total", "price_average"), _CONVERTED),
    "purchase.order.line": {"product_qty": Hint(in_product_unit="product_uom_qty"), "product_uom_qty": _PRODUCT_UNIT},
    "mrp.production": {"product_qty": Hint(in_product_unit="product_uom_qty"), "product_uom_qty": _PRODUCT_UNIT},
    "stock.move": {"product_uom_qty": Hint(in_product_unit="product_qty"), "product_qty": _PRODUCT_UNIT},
    "stock.move.line": {
        "quantity": Hint(in_product_unit="quantity_product_uom"),
        "quantity_product_uom": _PRODUCT_UNIT,
    },
    "product.product": {
        "warehouse_id": Hint(context_key="warehouse_id"),
        "location_id": Hint(context_key="location"),
        "to_date": Hint(context_key="to_date"),
        **dict.fromkeys(("qty_available", "virtual_available", "free_qty"), _STOCK),
    },
    "product.template": dict.fromkeys(("warehouse_id", "location_id", "qty_available", "virtual_available"), _STOCK),
    "product.category": {"product_count": _OF_FAMILY},
    "res.partner": dict.fromkeys(
        ("total_invoiced", "sale_order_count", "purchase_order_count", "opportunity_count", "task_count"), _OF_FAMILY
    ),
    "fleet.vehicle.log.contract": {"cost_generated": Hint(unit="cost_frequency")},
    "crm.lead": {"won_status": Hint(archived_if=("lost",))},
}
