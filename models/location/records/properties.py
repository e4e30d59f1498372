"""The entries that users add to a properties field, as fields of their own."""

from collections.abc import Iterator
from typing import Any

from odoo import fields, models

from ....core.flow import Json
from ....core.schema import FieldInfo
from ....core.secrets import is_secret_field

MAX_DEFINITIONS = 500
_TYPES = {"tags": "selection", "monetary": "float"}


def read_definitions(records: models.BaseModel, name: str) -> Iterator[FieldInfo]:
    """They are stored on parents, such as a task's project, and only those that the user can read count."""
    field: Any = records._fields[name]
    parents = records.env[str(records._fields[field.definition_record].comodel_name)]
    if parents._name == "properties.base.definition":
        # sudo: this parent is no business record; it holds the labels that all users see on the model's form
        parents = parents.sudo().search([("properties_field_id.model", "=", field.base_field.model_name)])
    elif parents.has_access("read"):
        defining = [(field.definition_record_field, "!=", False)]
        parents = parents.with_context(active_test=False).search(defining, limit=MAX_DEFINITIONS)
    for parent in parents:
        for definition in parent[field.definition_record_field] or ():
            info = _as_field(name, definition)
            is_secret = is_secret_field("_".join(info.label.split()), info.type)
            is_hidden = info.relation and not records.env["ai.schema"]._describe(info.relation)
            if info.type != "separator" and not is_secret and not is_hidden:
                yield info


def value_of(record: models.BaseModel, field: FieldInfo) -> Any:
    """As ``record[name]``, for a property too. Tags are a list of keys."""
    if not field.is_property:
        return record[field.name]
    holder, _dot, name = field.name.partition(".")
    entries = record.read([holder], load="")[0][holder] or ()
    value = next((entry.get("value", False) for entry in entries if entry["name"] == name), False)
    if field.relation:
        links: Any = (value or []) if field.type == "many2many" else [value]
        return record.env[field.relation].browse(_id_of(link) for link in links if link)
    if field.type == "date":
        return fields.Date.to_date(value)
    if field.type == "datetime":
        return fields.Datetime.to_datetime(value)
    return value


def _id_of(link: int | tuple[int, str]) -> int:
    return link if isinstance(link, int) else link[0]


def _as_field(holder: str, definition: Json) -> FieldInfo:
    kind = str(definition["type"])
    choices = definition.get("selection") or definition.get("tags") or ()
    return FieldInfo(
        name=f"{holder}.{definition['name']}",
        type=_TYPES.get(kind, kind),
        label=definition.get("string") or definition["name"],
        relation=(definition.get("comodel") or "unknown") if kind in ("many2one", "many2many") else None,
        selection={choice[0]: choice[1] for choice in choices},
        stored=False,
        sortable=False,
        groupable=False,
    )
