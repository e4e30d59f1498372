"""Amounts in the company's currency: at the rate of their document where it has one, as in Odoo's reports."""

from typing import Any

from odoo import fields
from odoo.tools import format_date

from ....core.flow import ToolError
from ....core.schema import FieldInfo
from .rows import Rows


class Rates:
    def __init__(self, rows: Rows, field: FieldInfo) -> None:
        self.remarks = rows.remarks
        self.env = rows.records.env
        self.own = self.env.company.currency_id
        currency = rows.model.fields[str(field.currency_field)]
        # A document's rate leads to the currency of its own company.
        stored = [currency.hint.rate, "company_id"] if currency.hint.rate else []
        # What a conversion needs to know of a row, in the order in which ``factor`` takes it.
        self.paths = [currency.name, *(stored if all(map(rows.groupable, stored)) else ())]
        self._latest: dict[Any, float] = {}

    def factor(self, currency: Any, rate: float = 0, company: Any = None) -> float:
        if not currency or currency == self.own:
            return 1
        if not rate or not company:
            return self._today(currency)
        if rate == 1:  # also what Odoo stores where it has no rate
            self._rate_of(currency)
        self.remarks.add(
            f"{currency.name} is converted to {self.own.name} at each document's own rate.",
            self.env._("%s is converted at each document's own rate.", currency.name),
        )
        return self.factor(company.currency_id) / rate

    def _today(self, currency: Any) -> float:
        if currency not in self._latest:
            day = self._rate_of(currency).name
            rates = (currency | self.own)._get_rates(self.env.company, fields.Date.context_today(currency))
            self._latest[currency] = rates[self.own.id] / rates[currency.id]
            self.remarks.add(
                f"{currency.name} is converted to {self.own.name} at the rate of {day}, not of each record's day.",
                self.env._(
                    "%(currency)s is converted at the rate of %(date)s.",
                    currency=currency.name,
                    date=format_date(self.env, day),
                ),
            )
        return self._latest[currency]

    def _rate_of(self, currency: Any) -> Any:
        today = fields.Date.context_today(currency)
        domain = [("currency_id", "=", currency.id), ("company_id", "in", [False, self.env.company.root_id.id])]
        rates = self.env["res.currency.rate"]
        rate = rates.search([*domain, ("name", "<=", today)], order="company_id.id, name desc", limit=1)
        rate = rate or rates.search(domain, order="company_id.id, name", limit=1)
        if not rate:
            raise ToolError(f"Odoo has no exchange rate for {currency.name}. Use :sum, which keeps currencies apart.")
        return rate
