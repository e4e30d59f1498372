from typing import Any

from odoo.fields import Domain


def head_of_list(record: Any, name: str, limit: int | None) -> tuple[Any, int]:
    """The first records of a to-many field, and how many it has. ``record[name]`` would load them all."""
    field = record._fields[name]
    if not (record and limit and field.type == "one2many" and field.store and field.inverse_name and not field.compute):
        targets = record[name]
        return targets[:limit] if limit and len(targets) > limit else targets, len(targets)
    # The search that One2many.read() makes.
    comodel = record.env[field.comodel_name].with_context(**field.context)
    domain = field.get_comodel_domain(record) & Domain(field.inverse_name, "in", record.ids)
    if comodel._active_name and comodel.env.context.get("active_test", True):
        domain &= Domain(comodel._active_name, "=", True)
    comodel = comodel.with_context(active_test=field.context.get("active_test", False))
    head = comodel.search(domain, limit=limit).with_env(record.env)
    return head, len(head) if len(head) < limit else comodel.search_count(domain)
