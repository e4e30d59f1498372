"""A model as one user may see it. Instances are cached and shared, so nothing may change them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .tools.hints import Hint

NUMERIC = ("integer", "float", "monetary")
TEMPORAL = ("date", "datetime")
TO_MANY = ("one2many", "many2many")


@dataclass(frozen=True)
class FieldInfo:
    name: str
    type: str
    label: str
    help: str = ""
    relation: str | None = None
    selection: dict[str, str] = field(default_factory=dict)
    currency_field: str | None = None
    aggregator: str | None = None
    signed_twin: str | None = None
    stored: bool = True
    required: bool = False
    searchable: bool = True
    sortable: bool = True
    groupable: bool = True
    unit_field: str | None = None  # the path to a quantity's unit
    is_share: bool = False  # tools give and take it in per cent
    is_fraction: bool = False  # a share that Odoo stores as 0.15 and shows as 15%
    has_value: bool = True  # false for a field that only lends a widget to a view
    is_private: bool = False  # its value is sent only to a call that names it
    hint: Hint = field(default_factory=Hint)

    @property
    def is_property(self) -> bool:
        """One entry of a properties field, named "<field>.<entry>"."""
        return "." in self.name

    def as_json(self) -> dict[str, Any]:
        values = {
            "relation": self.relation,
            "selection": [list(option) for option in self.selection.items()],
            "currency_field": self.currency_field,
            "required": self.required,
        }
        flags = {"searchable": self.searchable, "sortable": self.sortable, "groupable": self.groupable}
        return {"name": self.name, "type": self.type, "label": self.label, **flags} | {
            k: v for k, v in values.items() if v
        }


@dataclass(frozen=True)
class ModelInfo:
    name: str
    label: str
    fields: dict[str, FieldInfo]
    hidden: frozenset[str] = frozenset()


Schemas = Callable[[str], ModelInfo | None]
