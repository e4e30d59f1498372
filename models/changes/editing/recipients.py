"""The outsiders whom Odoo emails on saving, as far as that can be foreseen.

Saving finds any that the card has not announced, but then the user must press Apply again.
"""

from typing import Any

from odoo import fields

from ....core.changes.preview import Recipient
from .form import Form
from .gate import Gate


def foreseen_recipients(gate: Gate, form: Form) -> list[Recipient]:
    if not form.changes or "message_ids" not in form.record._fields:
        return []
    contacts = gate.env["res.partner"].browse(sorted(_invited(form) | _written_to(form)))
    outsiders = contacts.filtered(lambda contact: contact.partner_share and contact.email)
    return [Recipient(id=contact.id, name=gate.access.name_of(contact) or "") for contact in outsiders]


def _invited(form: Form) -> set[int]:
    if form.view.model != "calendar.event" or not {"partner_ids", "start"} <= form.view.fields.keys():
        return set()
    is_ahead = form["start"] and form["start"] > str(fields.Datetime.now())
    if is_ahead and form["start"] != form.saved("start"):
        return set(form["partner_ids"])
    return set(form["partner_ids"]) - set(form.saved("partner_ids")) if form.record else set()


def _written_to(form: Form) -> set[int]:
    """A stage may have a template that goes to the record's customer."""
    record: Any = form.record
    if type(record)._track_template is type(record.env["mail.thread"])._track_template:
        return set()
    values = {name: value for name, value in form.values().items() if name not in form.view.lines}
    changed = [name for name in values if form[name] != form.saved(name)]
    in_memory = record.new(values, origin=record or None)
    try:
        has_template = bool(in_memory._track_template(changed))
        return set(in_memory._mail_get_partners()[in_memory.id].ids) if has_template else set()
    finally:
        in_memory.invalidate_recordset(flush=False)
