"""The outsiders whom Odoo emails, as far as a preview can tell, which saves nothing and presses nothing.

Apply finds any that the card has not named. It rolls a save back, and holds the email of a button.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from odoo import fields

from ....core.changes.preview import Recipient
from .form import Form
from .gate import Gate


def foreseen_recipients(gate: Gate, form: Form) -> list[Recipient]:
    """Those whom saving the form emails."""
    if not form.changes or "message_ids" not in form.record._fields:
        return []
    return _outsiders(gate, _invited(form) | _written_to(form) | _subscribed(form))


def possible_recipients(gate: Gate, forms: list[Form]) -> list[Recipient]:
    """Only pressing a button shows whether it writes to anyone. If it does, then as a rule to these."""
    ids: set[int] = set()
    for form in forms:
        if "message_ids" in form.record._fields:
            with _as_edited(form) as record:
                ids.update(record.sudo()._mail_get_partners()[record.id].ids)  # sudo: as in _outsiders
            ids.update(_outside_followers(form).partner_id.ids)
    return _outsiders(gate, ids)


def _outsiders(gate: Gate, ids: set[int]) -> list[Recipient]:
    # sudo: Odoo writes to a contact whether or not the user may open it; the name is read as the user
    contacts = gate.env["res.partner"].sudo().browse(sorted(ids))
    outsiders = contacts.filtered(lambda contact: contact.partner_share and contact.email).sudo(False)
    return [Recipient(id=one.id, name=gate.access.name_of(one) or gate.env._("a contact")) for one in outsiders]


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
    with _as_edited(form) as edited:
        has_template = bool(edited._track_template(_changed(form)))
        return set(edited._mail_get_partners()[edited.id].ids) if has_template else set()


def _subscribed(form: Form) -> set[int]:
    """A follower hears of the kinds of change that they have subscribed to, such as a new stage."""
    record: Any = form.record
    if not (followers := _outside_followers(form)):
        return set()
    tracked = record._track_get_fields().intersection(_changed(form))
    with _as_edited(form) as edited:
        subtype = tracked and edited._track_subtype({name: record[name] for name in tracked})
    if not subtype or subtype.internal:
        return set()
    return set(followers.filtered(lambda follower: subtype in follower.subtype_ids).partner_id.ids)


def _outside_followers(form: Form) -> Any:
    # sudo: as in _outsiders
    return form.record.sudo()["message_follower_ids"].filtered("partner_id.partner_share")


def _changed(form: Form) -> list[str]:
    return [name for name in form.values() if name not in form.view.lines and form[name] != form.saved(name)]


@contextmanager
def _as_edited(form: Form) -> Iterator[Any]:
    """The record with the form's values, in memory."""
    if form.record and not form.changes:
        yield form.record
        return
    values = {name: value for name, value in form.values().items() if name not in form.view.lines}
    record = form.record.new(values, origin=form.record or None)
    try:
        yield record
    finally:
        record.invalidate_recordset(flush=False)
