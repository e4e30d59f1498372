"""A form's unsaved values, cut to what the schema shows, at every depth.

They come as Odoo's web client would save them, and are untrusted: a value of the wrong type counts as absent.
"""

import math
from datetime import date
from typing import Any

from odoo.fields import Command, Field

from ....core.flow import Json
from ....core.location.url import to_id
from ....core.schema import NUMERIC, TO_MANY, FieldInfo, ModelInfo
from ....core.secrets import strip_tokens
from ....core.text import storable, to_json
from ..records.access import Access

MAX_FIELDS = 200
MAX_COMMANDS = 500
MAX_DEPTH = 3
MAX_TEXT_LENGTH = 2000
# Orders and invoices show their totals in one widget, and keep the fields themselves off the form.
TOTALS_WIDGET = "tax_totals"
TOTALS = {
    "amount_untaxed": "base_amount_currency",
    "amount_tax": "tax_amount_currency",
    "amount_total": "total_amount_currency",
}


class UnsavedFilter:
    """An edit of a hidden field also holds back what the form made of it: one unit's subtotal is its price."""

    def __init__(self, access: Access) -> None:
        self.access = access
        self.has_withheld = False
        self._derived: set[Field] = set()
        self._hidden_values: list[str | float] = []

    def admit(self, model: str, values: Json) -> Json:
        """The values by field. A link is an id, and a list holds commands of three items."""
        if not (info := self.access.schema(model)):
            return {}
        self._find_hidden(info, values, 0)
        admitted = self._values(info, values, 0)
        return admitted | self._totals(info, values.get(TOTALS_WIDGET))

    def _find_hidden(self, model: ModelInfo, values: Json, depth: int) -> None:
        for name, value in values.items():
            if name in model.hidden and value is not False and value not in (None, "", []):
                self._withhold(self.access.env[model.name]._fields[name], value)
            elif lines := self._lines_model(model.fields.get(name), depth):
                for _operation, _id, line in _commands(value):
                    self._find_hidden(lines, line, depth + 1)

    def _withhold(self, field: Field, value: object) -> None:
        self.has_withheld = True
        derived = self.access.env.registry.get_dependent_fields(field)
        if field.relational:
            # A quantity or a price depends on the product, but cannot name it.
            self._derived.update(other for other in derived if other.type not in NUMERIC)
            return
        self._derived.update(derived)
        if value and isinstance(value, str | int | float) and value is not True:
            self._hidden_values.append(value)

    def _lines_model(self, field: FieldInfo | None, depth: int) -> ModelInfo | None:
        if not field or field.type not in TO_MANY or depth >= MAX_DEPTH:
            return None
        return self.access.schema(str(field.relation))

    def _may_show(self, model: ModelInfo, name: str) -> bool:
        return name in model.fields and self.access.env[model.name]._fields[name] not in self._derived

    def _values(self, model: ModelInfo, values: Json, depth: int) -> Json:
        admitted: Json = {}
        for name, value in list(values.items())[:MAX_FIELDS]:
            if not self._may_show(model, name) or model.fields[name].type == "binary":
                continue
            field = model.fields[name]
            if field.type in TO_MANY:
                if commands := self._list(field, value, depth):
                    admitted[name] = commands
            elif field.relation:
                admitted[name] = _link(value)
            # An onchange method copies a value without declaring that it does.
            elif isinstance(value, bool) or value not in self._hidden_values:
                admitted[name] = _plain(field, value)
        return admitted

    def _list(self, field: FieldInfo, value: object, depth: int) -> list[list]:
        lines = self._lines_model(field, depth)
        if not lines:
            return []
        return [[operation, id_, self._values(lines, line, depth + 1)] for operation, id_, line in _commands(value)]

    def _totals(self, model: ModelInfo, widget: object) -> Json:
        if not isinstance(widget, dict) or not self._may_show(model, TOTALS_WIDGET):
            return {}
        amounts = {name: widget[key] for name, key in TOTALS.items() if key in widget}
        return self._values(model, amounts, 0)


def _commands(value: object) -> list[tuple[int, int | None, Json]]:
    """Each with an operation, an id and values. "Set" becomes "clear" and a "link" for each id."""
    commands: list[tuple[int, int | None, Json]] = []
    for command in value[:MAX_COMMANDS] if isinstance(value, list) else ():
        if not isinstance(command, list | tuple) or not command or command[0] not in list(Command):
            continue
        operation = int(command[0])
        id_, payload = [*command, None, None][1:3]
        if operation == Command.SET:
            ids = payload[:MAX_COMMANDS] if isinstance(payload, list) else []
            commands.append((int(Command.CLEAR), None, {}))
            commands += [(int(Command.LINK), to_id(linked), {}) for linked in ids]
        else:
            commands.append((operation, to_id(id_), payload if isinstance(payload, dict) else {}))
    return commands


def _link(value: object) -> int | None:
    """Only the id counts. The name beside it could be made of a hidden field."""
    if isinstance(value, list | tuple) and value:
        return to_id(value[0])
    return to_id(value)


def _plain(field: FieldInfo, value: Any) -> str | float | None:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if field.type == "properties" and isinstance(value, list):
        value = {str(item.get("string")): item.get("value") for item in value if isinstance(item, dict)}
    text = str(value) if isinstance(value, str | date) else to_json(value)
    return strip_tokens(storable(text[:MAX_TEXT_LENGTH]))
