"""Amounts due and stock for more records than Odoo can compute one by one: from the rows that they are sums of."""

from odoo.fields import Domain

from ....core.paths import Path
from .coverage import limiting_rules
from .rows import Rows

DUE = {"credit": ("asset_receivable", 1), "debit": ("liability_payable", -1)}
STOCK_LINKS = {"product.product": "product_id", "product.template": "product_id.product_tmpl_id"}


def totals_of(rows: Rows, path: Path) -> dict[int, float] | None:
    """By id, for those that have any. None where the field is no such sum, or the user may not read its rows."""
    if rows.model.name == "res.partner" and path.name in DUE:
        return _due(rows, *DUE[path.name])
    if rows.model.name in STOCK_LINKS and path.name == "qty_available" and "to_date" not in rows.context:
        return _stock(rows, STOCK_LINKS[rows.model.name])
    return None


def _due(rows: Rows, account_type: str, sign: int) -> dict[int, float] | None:
    if "account.move.line" not in rows.records.env or limiting_rules(rows.records.env, "account.move.line"):
        return None
    company = rows.records.env.company.root_id
    domain = Domain("parent_state", "=", "posted") & Domain("company_id", "child_of", company.id)
    domain &= Domain("account_id.account_type", "=", account_type) & Domain("reconciled", "=", False)
    sums = _sums(rows, "account.move.line", domain, "partner_id", "amount_residual")
    return sums and {id_: sign * amount for id_, amount in sums.items()}


def _stock(rows: Rows, link: str) -> dict[int, float] | None:
    # Odoo's own choice of places, which follows the warehouse or location in the context.
    places, _arriving, _leaving = rows.records.env["product.product"]._get_domain_locations()
    if (sums := _sums(rows, "stock.quant", places, link, "quantity")) is not None:
        rows.remarks.add("Ranked by quants, so a kit counts as having no stock.")
    return sums


def _sums(rows: Rows, model: str, domain: Domain, link: str, field: str) -> dict[int, float] | None:
    info = rows.access.schema(model)
    if not info or not {link.partition(".")[0], field} <= info.fields.keys():
        return None
    parts = rows.records.env[model].with_context(active_test=False)
    return {record.id: total for record, total in parts._read_group(domain, [link], [f"{field}:sum"])}
