"""A form's values and banners as text, with what its widgets add: units, clocks and decimals."""

from datetime import datetime
from typing import Any

from odoo.fields import Datetime
from odoo.models import BaseModel
from odoo.tools import format_duration, formatLang

from ....core.changes import rich_text, widgets
from ....core.location.arch import ViewNode, literal_items
from ....core.schema import NUMERIC, TEMPORAL, TO_MANY, FieldInfo
from ....core.secrets import strip_tokens
from ...location.records.formats import NAMED_MONTH, Formats
from .form import Form
from .gate import Gate
from .view import UNSHOWN_TYPES
from .widget_values import distribution_text, entries_of, link_id


class Wording:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.env = gate.env
        self.formats = Formats(gate.env, NAMED_MONTH)

    def text(self, form: Form, field: FieldInfo, value: Any) -> str:
        if field.type == "boolean":
            return self.formats.text(field, bool(value))
        if field.type == "monetary":
            return self._number(form, field, value or 0)
        if field.type in NUMERIC:
            units = (unit for node in form.visible_nodes(field.name) for unit in node.units())
            unit = next((unit.element.text.strip() for unit in units if not form.hides(unit.hidden_if)), "")
            return f"{self._number(form, field, value or 0)}{'' if unit == '%' else ' '}{unit}".strip()
        if not value:
            return ""
        if field.type == "properties":
            return self._properties(form, field, value)
        if field.type == "json":
            return distribution_text(self.gate, value)
        if field.relation:
            linked = self.gate.browse(field.relation, list(value) if field.type in TO_MANY else [value])
            return ", ".join(self.gate.access.name_of(record) or f"#{record.id}" for record in linked)
        if field.type == "datetime":
            value = Datetime.context_timestamp(self.env["base"], datetime.fromisoformat(value))
        if field.type == "html":
            return strip_tokens(rich_text.to_text(value, self.env._("[picture]")))
        return self.formats.text(field, str(value) if field.type in TEMPORAL else value)

    def _properties(self, form: Form, field: FieldInfo, value: Any) -> str:
        lines = []
        for info, entry in entries_of(self.gate, form, field, value):
            if held := entry.get("value"):
                items = held if entry["type"] in ("tags", "many2many") else [held]
                ids = list(map(link_id, items))
                texts = [self.text(form, info, [id_] if info.type in TO_MANY else id_) for id_ in ids]
                lines.append(f"{info.label}: {', '.join(texts)}")
        return "\n".join(lines)

    def amount_of(self, record: BaseModel) -> str:
        """Of an order, an invoice or a payment."""
        fields = self.gate.fields_of(record._name)
        for name in ("amount_total", "amount"):
            if name in fields and fields[name].type == "monetary" and (currency := fields[name].currency_field):
                return self.formats.amount(record[name], record[currency].id)
        return ""

    def banner(self, form: Form, alert: ViewNode) -> str:
        shown = {
            name: field for name, field in self.gate.fields_in(form.view).items() if field.type not in UNSHOWN_TYPES
        }
        words = []
        for piece in alert.pieces():
            if piece.is_button or form.hides(piece.hidden_if):
                continue
            if not piece.is_field:
                words.append(piece.text)
            elif piece.text in shown and form[piece.text]:
                words.append(self.text(form, shown[piece.text], form[piece.text]))
        return " ".join(" ".join(words).split()) or alert.get("title")

    def _number(self, form: Form, field: FieldInfo, value: float) -> str:
        view, nodes = form.view, form.view.nodes(field.name)
        if view.is_percentage(field):
            return f"{value * 100:g}%"
        if view.has_widget(field.name, widgets.CLOCKS):
            return format_duration(value)
        if view.has_widget(field.name, widgets.DURATIONS):
            return self.env._("%s hours", format_duration(value))
        if field.type == "integer":
            return str(value)
        chosen = (literal_items(node.get("options")).get("currency_field") for node in nodes)
        currency_field = next(filter(None, chosen), field.currency_field)
        currency = self.env["res.currency"]
        if currency_field in form.view.fields:
            currency = currency.browse(form[str(currency_field)])
        digits = currency.decimal_places if currency else 2
        # Never fewer decimals than the value has: 0.125 must not read as 0.13.
        if field.type == "float":
            digits = max(digits, len(f"{value:.6f}".rstrip("0").partition(".")[2]))
        return formatLang(self.env, value, digits=digits, currency_obj=currency if field.type == "monetary" else None)
