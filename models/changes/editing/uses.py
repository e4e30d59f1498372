from collections import Counter

from odoo.fields import Domain, Field
from odoo.models import BaseModel

# What people add to a record without linking to it: the model, its link to the record's model, and a filter.
ADDITIONS = (
    ("mail.message", "model", Domain("message_type", "in", ["comment", "email"])),
    ("mail.activity", "res_model", Domain.TRUE),
    ("ir.attachment", "res_model", Domain("res_field", "=", False)),
)


def count_uses(record: BaseModel) -> dict[str, int]:
    """How many records of each model refer to this one. Deleting it would empty their links, or delete them too."""
    # sudo: a use counts even where this user cannot see it; only the name of its model is ever shown
    env = record.sudo().with_context(active_test=False).env
    uses: Counter[str] = Counter()
    # A product is used through its variants.
    used = [record, *record.sudo()["product_variant_ids"]] if record._name == "product.template" else [record]
    for name, model in env.registry.items():
        if model._abstract or model._transient or not model._auto:
            continue
        for one in used:
            links = [field.name for field in model._fields.values() if _links_to(field, one._name)]
            uses[name] += sum(env[name].search_count([(link, "in", one.ids)]) for link in links)
    for name, model_field, domain in ADDITIONS:
        if name in env:
            about = Domain(model_field, "=", record._name) & Domain("res_id", "=", record.id)
            uses[name] += env[name].search_count(about & domain)
    return dict(+uses)


def _links_to(field: Field, model: str) -> bool:
    return field.type in ("many2one", "many2many") and field.comodel_name == model and field.store
