"""``onchange`` for many forms of one view at once.

Odoo's own takes one record and starts from an empty cache, which costs some tens of milliseconds a field. Here the
records are in memory together, so each field is computed once for all of them. A form for which that is not the
whole story goes through Odoo's ``onchange`` after all, and so do all if the first comes out otherwise there.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import psycopg2.errors

from odoo.fields import Command
from odoo.models import BaseModel
from odoo.tools import OrderedSet

from ....core.flow import Json
from ....core.schema import TO_MANY
from .form import Form, read_value
from .guards import previewing

BATCH_FROM = 8  # forms


def settle(forms: list[Form], check_time: Callable[[], None]) -> None:
    """Take in the values that wait on these forms, with all that Odoo changes as a result."""
    alike: dict[tuple, list[Form]] = defaultdict(list)
    for form in forms:
        if form.waiting:
            alike[form.record.env, tuple(form.waiting)].append(form)
    for (env, names), group in alike.items():
        sample = _alone(group[0].clone(), group[0].waiting)
        try:
            with previewing(env, env["ai.toolbox"]._timeout()):
                outcomes = _work_out(group, names)
        except (psycopg2.errors.ReadOnlySqlTransaction, ValueError):
            outcomes = {}  # some code writes, or expects one record
        first = outcomes.get(group[0], {})
        if any(not _is_same(sample[name], first.get(name, group[0][name])) for name in sample.view.stored_names):
            outcomes = {}
        for form in group:
            waiting, form.waiting = form.waiting, {}
            if form in outcomes:
                form.changes |= waiting
                form.changes |= {
                    name: value for name, value in outcomes[form].items() if not _is_same(value, form[name])
                }
            else:
                check_time()
                _alone(form, waiting)


def _alone(form: Form, values: Json) -> Form:
    form.set_apart()
    for name, value in values.items():
        form.set(name, value)
    return form


def _work_out(forms: list[Form], names: tuple[str, ...]) -> dict[Form, Json]:
    """The values of each form, unless it has lines that may change too."""
    view, model = forms[0].view, forms[0].record.browse()
    typed = {model._fields[name] for name in names}
    reached = typed | {dependent for field in typed for dependent in model.pool.get_dependent_fields(field)}
    own = {field.name for field in reached if field.model_name == model._name}
    # An onchange method may set any field.
    has_methods = any(model._onchange_methods.get(name) for name in own)
    records = _in_memory(forms)
    for name in names:
        # A person sees Odoo's value before typing over it, and computing that may set other fields.
        records.mapped(name)
        _assign(records, name, [form.waiting[name] for form in forms])
        _run_methods(forms, records, name)
    for name in view.spec if has_methods else ():
        if model._onchange_methods.get(name) and name not in names and name not in view.lines:
            moved = [(form, one) for form, one in zip(forms, records, strict=True) if _differs(form, one, name)]
            _run_methods([form for form, _one in moved], [one for _form, one in moved], name)

    affected = [name for name in view.spec if name != forms[0].link and (has_methods or name in own)]
    shown = [name for name in affected if name not in view.lines]
    models = {field.model_name for field in reached}
    lists = [
        name for name in view.spec if name in view.lines and (name in affected or view.lines[name].model in models)
    ]
    return {
        form: {name: read_value(record, name) for name in shown}
        for form, record in zip(forms, records, strict=True)
        if not any(_may_change(form, record, name) for name in lists)
    }


def _may_change(form: Form, record: BaseModel, name: str) -> bool:
    """Of a list with no columns, such as a product's hidden list of variants, a form holds only who is in it."""
    if form.view.lines[name].spec:
        return bool(form[name] or record[name])
    return set(form[name]) != {line._origin.id for line in record[name]}


def _in_memory(forms: list[Form]) -> BaseModel:
    """With the stored values, as in ``onchange``. A computation may compare its new value with the old."""
    model, parent = forms[0].record.browse(), forms[0].parent
    shared = {}
    if parent and forms[0].link:
        shared[forms[0].link] = parent.record.new(parent.values(), origin=parent.record or None)
    names = [name for name in forms[0].view.stored_names if model._fields[name].store]
    saved = {record.id: record for record in model.browse(form.record.id for form in forms if form.record)}
    records = []
    for form in forms:
        stored = {name: saved[form.record.id][name] for name in names if form.record}
        record = model.new(stored, origin=form.record or None)
        record._update_cache({**form.values(), **shared}, validate=False)
        records.append(record)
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


def _differs(form: Form, record: BaseModel, name: str) -> bool:
    return not _is_same(read_value(record, name), form[name])


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return sorted(one, key=repr) == sorted(other, key=repr)
    return (one or False) == (other or False)
