"""What Undo will not take back, known before Apply."""

from typing import Literal

from odoo.exceptions import UserError
from odoo.models import BaseModel

from .form import Form
from .uses import count_links

CANCEL_BUTTONS = ("action_cancel", "button_cancel")


def undo_limit(form: Form) -> str:
    env = form.record.env
    if not form.record:
        return _limit_of_new(form)
    for name in form.view.lines.keys() & form.asked:
        before, after = form.saved(name), form[name]
        lines = env[form.view.lines[name].model]
        added = [line for line in after.values() if not line.record]
        link = form.view.fields[name].get("relation_field")
        if added and link and _is_kept(lines, [{**line.values(), link: form.record.id} for line in added]):
            return env._("Odoo does not let a line be removed from this record, so this cannot be undone.")
        # A line comes back as a new one, to which nothing that pointed at the old one leads.
        removed = lines.browse(key for key in before if key not in after)
        if removed and any(count_links(removed, ("many2one",)).values()):
            return env._("Other records refer to a line that is removed, so this cannot be undone.")
    return ""


def way_to_remove(records: BaseModel) -> Literal["delete", "archive", "cancel"] | None:
    """Many users may create an order or a lead, but not delete one."""
    if records.has_access("unlink"):
        return "delete"
    if not records.has_access("write"):
        return None
    if records._active_name:
        return "archive"
    return "cancel" if any(hasattr(records, name) for name in CANCEL_BUTTONS) else None


def is_beyond_undo(form: Form) -> bool:
    if not form.record and way_to_remove(form.record) in ("archive", "cancel"):
        return False
    return bool(undo_limit(form))


def _limit_of_new(form: Form) -> str:
    env, way = form.record.env, way_to_remove(form.record)
    if way == "archive":
        return env._("You may not delete such a record, so Undo archives it.")
    if way == "cancel":
        return env._("You may not delete such a record, so Undo cancels it.")
    values = {name: value for name, value in form.values().items() if name not in form.view.lines}
    if not way or _is_kept(form.record, [values]):
        return env._("You may not delete such a record, so this cannot be undone.")
    return ""


def _is_kept(model: BaseModel, values: list[dict]) -> bool:
    """Asks the model's own rules on deleting, about records that are only in memory."""
    if not model._ondelete_methods:
        return False
    records = model.concat(*(model.new(one) for one in values))
    try:
        for rule in model._ondelete_methods:
            rule(records)
    except UserError:
        return True
    return False
