"""What refers to a record. Deleting it would empty those links, and changing it may contradict them."""

from collections import Counter, defaultdict

from odoo.fields import Domain, Many2one, One2many
from odoo.models import BaseModel

# What people add to a record without linking to it: the model, its link to the record's model, and a filter.
ADDITIONS = (
    ("mail.message", "model", Domain("message_type", "in", ["comment", "email"])),
    ("mail.activity", "res_model", Domain.TRUE),
    ("ir.attachment", "res_model", Domain("res_field", "=", False)),
)
Uses = dict[int, Counter[str]]  # by record, how many of each model


def count_uses(records: BaseModel) -> Uses:
    """All that would go with the records, or lose its link."""
    uses = count_links(records)
    # sudo: a use counts even where this user cannot see it; only the name of its model is ever shown
    records = records.sudo()
    # A product is used through its variants.
    if records._name == "product.template":
        _add_through(uses, records, "product_variant_ids")
    for name, model_field, domain in ADDITIONS:
        if name in records.env:
            about = Domain(model_field, "=", records._name) & Domain("res_id", "in", records.ids)
            added = records.env[name].with_context(active_test=False)
            for id_, count in added._read_group(about & domain, ["res_id"], ["__count"]):
                uses[id_][name] += count
    return uses


def count_successors(records: BaseModel) -> Uses:
    """What was made from a document or from its lines, as an invoice is from an order."""
    if "state" not in records._fields:
        return defaultdict(Counter)
    uses = count_links(records)
    for field in records._fields.values():
        if not isinstance(field, One2many) or not field.store:
            continue
        inverse = records.env[field.comodel_name]._fields.get(field.inverse_name or "")
        if isinstance(inverse, Many2one) and inverse.ondelete == "cascade":
            # sudo: as above
            _add_through(uses, records.sudo(), field.name)
            for counts in uses.values():
                del counts[field.comodel_name]
    return uses


def count_links(records: BaseModel, types: tuple[str, ...] = ("many2one", "many2many")) -> Uses:
    # sudo: as above
    env = records.sudo().with_context(active_test=False).env
    uses: Uses = defaultdict(Counter)
    for name, model in env.registry.items() if records else ():
        if model._abstract or model._transient or not model._auto:
            continue
        for field in model._fields.values():
            if field.comodel_name == records._name and field.type in types and field.store:
                groups = env[name]._read_group([(field.name, "in", records.ids)], [field.name], ["__count"])
                for record, count in groups:
                    uses[record.id][name] += count
    return defaultdict(Counter, {id_: uses[id_] for id_ in records.ids if id_ in uses})


def _add_through(uses: Uses, records: BaseModel, name: str) -> None:
    of_parts = count_links(records[name])
    for record in records:
        for part in record[name]:
            uses[record.id] += of_parts[part.id]
