"""Whether the values that a query adds up belong together: their signs, their units and their currencies."""

from collections.abc import Collection
from typing import Any

from odoo import fields
from odoo.fields import Domain
from odoo.tools import format_date

from ....core.flow import ToolError
from ....core.paths import Path, resolve
from ....core.schema import FieldInfo
from .rows import Rows


class Sums:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.env = rows.records.env
        self.domain = Domain(rows.domain, internal=True)

    def check_sign(self, field: FieldInfo, apart_by: Collection[str]) -> None:
        """``apart_by`` has the paths that the query keeps apart."""
        negative, advice = field.hint.negative_if, field.hint.note
        if field.signed_twin in self.rows.model.fields:
            negative, advice = (str(field.signed_twin), "<", 0), f"For a net figure use {field.signed_twin}."
        sign = negative and self._stored(negative[0])
        if not negative or not sign or not field.searchable:
            return
        if any(name.endswith(("move_type", "payment_type")) or name == sign.name for name in apart_by):
            return
        counted = self.domain & Domain(field.name, "!=", 0)
        sides = (counted & Domain(*negative), counted & ~Domain(*negative))
        if all(self.rows.records.search_count(side, limit=1) for side in sides):
            self.rows.remarks.add(
                f"{field.name} is positive for refunds and bills too, and these rows go both ways. {advice}",
                self.env._(
                    "%s counts credit notes and bills as positive, so its total is not a net figure.", field.label
                ),
            )

    def mixed_unit(self, field: FieldInfo) -> Path | None:
        """The path to the field's unit, if the rows have more than one."""
        unit = field.unit_field and self._stored(field.unit_field)
        if not unit:
            return None
        domain = self.domain & Domain(unit.name, "!=", False)
        if field.stored:
            domain &= Domain(field.name, "!=", 0)
        return unit if len(self.rows.records._read_group(domain, [unit.name], limit=2)) > 1 else None

    def rates(self, currencies: Any) -> dict[int, float]:
        """What to multiply each currency by to get the company's, today. The remarks say which rates those are."""
        company, today = self.env.company, fields.Date.context_today(self.rows.records)
        own = company.currency_id
        rates = (currencies | own)._get_rates(company, today)
        for currency in currencies - own:
            self._remark_on_rate(currency, own)
        return {id_: rates[own.id] / rate for id_, rate in rates.items()}

    def _remark_on_rate(self, currency: Any, own: Any) -> None:
        today = fields.Date.context_today(self.rows.records)
        domain = [("currency_id", "=", currency.id), ("company_id", "in", [False, self.env.company.root_id.id])]
        rates = self.env["res.currency.rate"]
        rate = rates.search([*domain, ("name", "<=", today)], order="company_id.id, name desc", limit=1)
        rate = rate or rates.search(domain, order="company_id.id, name", limit=1)
        if not rate:
            raise ToolError(f"Odoo has no exchange rate for {currency.name}. Use :sum, which keeps currencies apart.")
        self.rows.remarks.add(
            f"{currency.name} is converted to {own.name} at the rate of {rate.name}, not of each record's day.",
            self.env._(
                "%(currency)s is converted at the rate of %(date)s.",
                currency=currency.name,
                date=format_date(self.env, rate.name),
            ),
        )

    def _stored(self, dotted: str) -> Path | None:
        """None where the user may not read the path, or the database cannot group by it."""
        try:
            path = resolve(self.rows.access.schema, self.rows.model, dotted)
        except ToolError:
            return None
        return path if all(step.groupable for step in path.steps) else None
