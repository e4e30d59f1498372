"""What Odoo's metadata does not say about a field. An addon adds its own by extending ``ai.schema._hints``."""

from dataclasses import dataclass, replace

COMPANY_CURRENCY = "currency"  # also the key under which a result names it
Condition = tuple[str, str, object]
# By Odoo's convention, a document in one of these states has not happened. ``counts_if`` says it for other states.
UNREAL_STATES = ("draft", "cancel", "cancelled", "canceled", "refuse", "refused", "rejected")


@dataclass(frozen=True)
class Hint:
    note: str = ""  # for the model: the way to the right figure
    currency: str | None = None  # the field that names the amount's currency, or COMPANY_CURRENCY
    unit: str | None = None  # the path to the quantity's unit
    in_product_unit: str | None = None  # the field with the same quantity, converted
    negative_if: Condition | None = None  # the rows in which the value counts against the others
    is_bought_if: Condition | None = None  # the vendors' side, on which the signed amounts are negative as a rule
    is_ledger: bool = False  # its sign tells debit from credit, so that income is negative
    includes_children: str | None = None  # the parent link, where a record's value covers those under it
    instalments: tuple[str, str, Condition] | None = None  # the list of parts, their date, and which are open
    archived_if: tuple[str, ...] = ()  # the choices that only archived records have
    context_key: str | None = None  # a condition on the field sets this key, and filters nothing
    ratio: tuple[str, str] | None = None  # the part and the whole of a share, whose sums give its average
    rate: str | None = None  # of a currency field: the path to the document's own rate of exchange
    counts_if: Condition | None = None  # the rows that belong in an answer, unless the query chooses by this field
    offsets: tuple[tuple[str, str], ...] = ()  # pairs of choices: a kind of document, and the kind that takes it back
    dated_by: tuple[str, ...] = ()  # the value is today's, whatever past day these dates are bounded by
    is_online_only: bool = False  # named like all payments, but has only those made online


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
_PAID_ONLINE = Hint(
    note="It has only online payments. What was paid is amount_total less amount_residual of the invoices; "
    "the payments are in account.payment.",
    is_online_only=True,
)
_OPEN_TODAY = Hint(dated_by=("date", "invoice_date"))
_LEDGER = Hint(is_ledger=True)
_POSTED = Hint(note="For booked figures, keep only posted ones.", counts_if=("state", "=", "posted"))
_SOLD = Hint(note='For sales, keep only state "sale".', counts_if=("state", "=", "sale"))
_BOUGHT = Hint(note='For purchases, keep only state "purchase".', counts_if=("state", "=", "purchase"))
_APPROVED = Hint(note='Only state "validate" is approved.', counts_if=("state", "=", "validate"))
_REFUNDED = Hint(offsets=(("out_invoice", "out_refund"), ("in_invoice", "in_refund")))
_OWN_RATE = Hint(rate="currency_rate")
_ORDER_RATE = Hint(rate="order_id.currency_rate")

# By model and field.
HINTS = {
    "account.move": {
        "invoice_date_due": Hint(
            note="It is the last instalment's date. For what is overdue, sum amount_residual of account.move.line "
            "with display_type payment_term, by date_maturity.",
            instalments=("line_ids", "date_maturity", ("amount_residual", "!=", 0)),
        ),
        "amount_paid": _PAID_ONLINE,
        **dict.fromkeys(("amount_residual", "amount_residual_signed"), _OPEN_TODAY),
        "currency_id": Hint(rate="invoice_currency_rate"),
        "move_type": replace(_REFUNDED, is_bought_if=("move_type", "in", ["in_invoice", "in_refund", "in_receipt"])),
    },
    "account.move.line": {
        **dict.fromkeys(("price_subtotal", "price_total", "quantity"), _UNSIGNED_LINE),
        **dict.fromkeys(("amount_residual", "amount_residual_currency"), replace(_OPEN_TODAY, is_ledger=True)),
        **dict.fromkeys(("balance", "amount_currency"), _LEDGER),
        "currency_id": Hint(rate="move_id.invoice_currency_rate"),
        "move_type": _REFUNDED,
        "parent_state": Hint(note=_POSTED.note, counts_if=("parent_state", "=", "posted")),
    },
    "account.account": {"current_balance": _LEDGER},
    "account.payment": {
        "amount": Hint(negative_if=("payment_type", "=", "outbound")),
        "partner_type": Hint(is_bought_if=("partner_type", "=", "supplier")),
    },
    "sale.order": {
        "state": _SOLD,
        "amount_paid": _PAID_ONLINE,
        "currency_id": _OWN_RATE,
        "margin_percent": Hint(ratio=("margin", "amount_untaxed")),
    },
    "sale.order.line": {
        "state": _SOLD,
        "currency_id": _ORDER_RATE,
        "margin_percent": Hint(ratio=("margin", "price_subtotal")),
    },
    "sale.report": {"state": Hint(note=_SOLD.note, counts_if=("state", "not in", ["draft", "sent", "cancel"]))},
    "purchase.order": {"state": _BOUGHT, "currency_id": _OWN_RATE},
    "pos.order": {"currency_id": _OWN_RATE},
    "stock.quant": {
        "location_id": Hint(
            note='Every move has its opposite there. For stock, add ["location_id.usage","=","internal"].',
            counts_if=("location_id.usage", "in", ["internal", "transit"]),
        ),
    },
    "account.invoice.report": {
        "state": _POSTED,
        "move_type": _REFUNDED,
        "currency_id": Hint(rate="move_id.invoice_currency_rate"),
        **dict.fromkeys(("price_subtotal", "price_average", "price_margin", "inventory_value"), _CONVERTED),
        "price_total": Hint(currency="company_currency_id"),
    },
    "purchase.report": {
        "state": _BOUGHT,
        **dict.fromkeys(("price_total", "untaxed_total", "price_average"), _CONVERTED),
    },
    "purchase.order.line": {
        "state": _BOUGHT,
        "currency_id": _ORDER_RATE,
        "product_qty": Hint(in_product_unit="product_uom_qty"),
        "product_uom_qty": _PRODUCT_UNIT,
    },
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
    "hr.leave": {"state": _APPROVED},
    "hr.leave.allocation": {"state": _APPROVED},
    "hr.leave.report": {"state": _APPROVED},
    "fleet.vehicle.log.contract": {"cost_generated": Hint(unit="cost_frequency")},
    "crm.lead": {"won_status": Hint(archived_if=("lost",))},
}
