"""``onchange`` for many forms of one view at once.

Odoo's own takes one record and starts from an empty cache, which costs some tens of milliseconds a field. Here the
records are in memory together, so each field is computed once for all of them. A form for which that is not the
whole story goes through Odoo's ``onchange`` after all.
"""

from collections import defaultdict
from typing import Any

from odoo.fields import Command
from odoo.models import BaseModel
from odoo.tools import OrderedSet

from ....core.schema import TO_MANY
from .form import Form, read_value

BATCH_FROM = 8  # forms


def settle(forms: list[Form]) -> None:
    """Take in the values that wait on these forms, with all that Odoo changes as a result."""
    alike: dict[tuple, list[Form]] = defaultdict(list)
    for form in forms:
        if form.waiting:
            alike[form.record.env, tuple(form.waiting)].append(form)
    for (env, names), group in alike.items():
        try:
            left = _settle_together(group, names)
        finally:
            env.transaction.clear()
        for form in left:
            waiting, form.waiting, form.in_batch = form.waiting, {}, False
            for name, value in waiting.items():
                form.set(name, value)


def _settle_together(forms: list[Form], names: tuple[str, ...]) -> list[Form]:
    """Returns those whose lines change too."""
    view, records = forms[0].view, _in_memory(forms)
    for name in names:
        # A person sees Odoo's value before typing over it, and computing that may set other fields.
        records.mapped(name)
        _assign(records, name, [form.waiting[name] for form in forms])
        _run_methods(forms, records, name)
    reacting = [name for name in view.spec if records._onchange_methods.get(name) and name not in names]
    for name in reacting:
        if name not in view.lines:
            moved = [(form, one) for form, one in zip(forms, records, strict=True) if _differs(form, one, name)]
            _run_methods([form for form, _one in moved], [one for _form, one in moved], name)

    shown = [name for name in _affected(forms[0], records, names) if name not in view.lines]
    outcomes = [{name: read_value(record, name) for name in shown} for record in records]
    left = [form for form, record in zip(forms, records, strict=True) if _lines_differ(form, record)]
    for form, values in zip(forms, outcomes, strict=True):
        if form not in left:
            form.changes |= form.waiting
            form.waiting = {}
            form.changes |= {name: value for name, value in values.items() if not _is_same(value, form[name])}
    return left


def _in_memory(forms: list[Form]) -> BaseModel:
    model, parent = forms[0].record.browse(), forms[0].parent
    link = parent and parent.view.fields[forms[0].field].get("relation_field")
    shared = {}
    if parent and link:
        shared[link] = parent.record.new(parent.values(), origin=parent.record or None)
    records = [model.new({**form.values(), **shared}, origin=form.record or None) for form in forms]
    return model.concat(*records)


def _assign(records: BaseModel, name: str, values: list[Any]) -> None:
    """As assigning it on each record does, but with one walk over its dependents."""
    field = records._fields[name]
    with records.env.protecting(records.pool.field_computed.get(field, [field]), records):
        for record, value in zip(records, values, strict=True):
            record[name] = [Command.set(value)] if field.type in TO_MANY else value
        records.modified([name])
    if field.inherited:
        for record in records:
            record[name] = record[name]


def _run_methods(forms: list[Form], records: BaseModel | list[BaseModel], name: str) -> None:
    for form, record in zip(forms, records, strict=True):
        result: dict[str, OrderedSet] = {"warnings": OrderedSet()}
        record._apply_onchange_methods(name, result)
        form.warnings += ["\n".join(filter(None, (title, text))) for title, text, _type in result["warnings"]]


def _affected(form: Form, records: BaseModel, names: tuple[str, ...]) -> list[str]:
    """The fields that can have changed. An onchange method may set any."""
    link = form.parent and form.parent.view.fields[form.field].get("relation_field")
    fields = {records._fields[name] for name in names}
    fields |= {dependent for field in fields for dependent in records.pool.get_dependent_fields(field)}
    own = {field.name for field in fields if field.model_name == records._name}
    has_methods = any(records._onchange_methods.get(name) for name in own)
    return [name for name in form.view.spec if name != link and (has_methods or name in own)]


def _lines_differ(form: Form, record: BaseModel) -> bool:
    for name in form.view.lines.keys() & form.view.spec.keys():
        lines, held = form[name], record[name]
        if len(lines) != len(held):
            return True
        for line, one in zip(lines.values(), held, strict=True):
            columns = [
                column for column in line.view.spec if one._fields[column].store and one._fields[column].column_type
            ]
            link = form.view.fields[name].get("relation_field")
            if any(_differs(line, one, column) for column in columns if column != link):
                return True
    return False


def _differs(form: Form, record: BaseModel, name: str) -> bool:
    return not _is_same(read_value(record, name), form[name])


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return sorted(one) == sorted(other)
    return (one or False) == (other or False)
