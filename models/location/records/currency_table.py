"""Odoo's analyses of sales, purchases and invoices join a temporary table of rates, which ``read_only`` forbids."""

from typing import Any

from odoo import fields, models
from odoo.tools import SQL

from .read_only import is_read_only

METHOD = "_get_simple_currency_table"


def install(currencies: type[models.BaseModel]) -> None:
    """On the registry's class: SAM does not depend on account, so an override could be loaded under its method."""
    if not hasattr(currencies, METHOD) or METHOD in vars(currencies):
        return

    def get_table(self: Any, companies: models.BaseModel) -> SQL:
        if is_read_only() and not self._check_currency_table_monocurrency(companies):
            return _as_subquery(self, companies)
        return getattr(super(currencies, self), METHOD)(companies)

    setattr(currencies, METHOD, get_table)


def _as_subquery(currencies: Any, companies: Any) -> SQL:
    """The rows that Odoo would put in the table, from its own builders."""
    main, today = currencies.env.company, fields.Date.today()
    domestic = companies.filtered(lambda company: company.currency_id == main.currency_id)
    factor = main.currency_id._get_rates(main, today)[main.currency_id.id]
    parts = [currencies._get_table_builder_current("period", main, companies - domestic, today, factor)]
    if domestic:
        parts.append(currencies._get_table_builder_domestic_currency(domestic, False))
    return SQL(
        "(%s) AS account_currency_table(company_id, period_key, date_from, date_next, rate_type, rate)",
        SQL(" UNION ALL ").join(SQL("(%s)", part) for part in parts),
    )
