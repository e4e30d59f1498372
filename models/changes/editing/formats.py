"""Values in the words and formats that a form would use."""

from datetime import date, datetime
from typing import Any

from odoo import api
from odoo.fields import Datetime
from odoo.models import BaseModel
from odoo.tools import format_date, format_duration, format_time, formatLang

from ....core.changes import rich_text, widgets
from ....core.changes.arch import Spot, literal_items
from ....core.schema import NUMERIC, TO_MANY, FieldInfo
from ....core.secrets import strip_tokens
from .form import Form
from .gate import Gate
from .view import UNSHOWN_TYPES


class Formats:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.env = gate.env

    def text(self, form: Form, field: FieldInfo, value: Any) -> str:
        if field.type == "boolean":
            return self.env._("Yes") if value else self.env._("No")
        if field.type == "monetary":
            return self._number(form, field, value or 0)
        if field.type in NUMERIC:
            units = (unit for spot in form.visible_spots(field.name) for unit in spot.units())
            unit = next((unit.node.text.strip() for unit in units if not form.hides(unit.hidden_if)), "")
            return f"{self._number(form, field, value or 0)}{'' if unit == '%' else ' '}{unit}".strip()
        if not value:
            return ""
        if field.relation:
            linked = self.gate.browse(field.relation, list(value) if field.type in TO_MANY else [value])
            return ", ".join(self.gate.access.name_of(record) or f"#{record.id}" for record in linked)
        if field.type == "date":
            return show_date(self.env, value)
        if field.type == "datetime":
            moment = Datetime.context_timestamp(self.env["base"], datetime.fromisoformat(value))
            return f"{show_date(self.env, moment.date())} {format_time(self.env, moment.time(), time_format='short')}"
        if field.type == "html":
            return strip_tokens(rich_text.to_text(value, self.env._("[picture]")))
        return field.selection.get(value, str(value))

    def amount_of(self, record: BaseModel) -> str:
        """Of an order, an invoice or a payment."""
        fields = self.gate.fields_of(record._name)
        for name in ("amount_total", "amount"):
            if name in fields and fields[name].type == "monetary" and (currency := fields[name].currency_field):
                return self.amount(record[name], record[currency].id)
        return ""

    def amount(self, amount: float, currency_id: int) -> str:
        return formatLang(self.env, amount, currency_obj=self.env["res.currency"].browse(currency_id))

    def banner(self, form: Form, alert: Spot) -> str:
        shown = {
            name: field for name, field in self.gate.fields_in(form.view).items() if field.type not in UNSHOWN_TYPES
        }

        def words(node: Any) -> list[str]:
            is_button = node.tag in ("button", "a") and "btn" in node.get("class", "")
            if is_button or form.evaluate(node.get("invisible", "")):
                return []
            if node.tag == "field":
                field = shown.get(node.get("name"))
                return [self.text(form, field, form[field.name])] if field and form[field.name] else []
            inner = [word for child in node.iterchildren("*") for word in (*words(child), child.tail or "")]
            return [node.text or "", *inner]

        return " ".join(" ".join(words(alert.node)).split()) or alert.node.get("title", "")

    def _number(self, form: Form, field: FieldInfo, value: float) -> str:
        view, spots = form.view, form.view.spots(field.name)
        if view.is_percentage(field):
            return f"{value * 100:g}%"
        if view.has_widget(field.name, widgets.CLOCKS):
            return format_duration(value)
        if view.has_widget(field.name, widgets.DURATIONS):
            return self.env._("%s hours", format_duration(value))
        if field.type == "integer":
            return str(value)
        chosen = (literal_items(spot.get("options")).get("currency_field") for spot in spots)
        currency_field = next(filter(None, chosen), field.currency_field)
        currency = self.env["res.currency"]
        if currency_field in form.view.fields:
            currency = currency.browse(form[str(currency_field)])
        digits = currency.decimal_places if currency else 2
        # Never fewer decimals than the value has: 0.125 must not read as 0.13.
        if field.type == "float":
            digits = max(digits, len(f"{value:.6f}".rstrip("0").partition(".")[2]))
        return formatLang(self.env, value, digits=digits, currency_obj=currency if field.type == "monetary" else None)


def show_date(env: api.Environment, day: date | str) -> str:
    """With the month's name, where the language has one: 03/01 would hide a model's mix-up of day and month."""
    return format_date(env, day, date_format="medium")
