"""Fields that hold JSON, which a widget of their own edits: analytic distributions, properties and tax amounts."""

import copy
from collections.abc import Iterator
from typing import Any

from ....core.changes import values as given
from ....core.flow import Json, ToolError
from ....core.names import fold
from ....core.schema import NUMERIC, TEMPORAL, FieldInfo
from ....core.tools.values import read_boolean
from .form import Form
from .gate import Gate, Refusal
from .links import find_link
from .view import TOTALS

TAX_FIELDS = ("amount_tax", TOTALS)
ANALYTIC_ACCOUNT = "account.analytic.account"


def read_distribution(gate: Gate, form: Form, field: FieldInfo, value: Any) -> dict[str, float]:
    """One account takes it all. Several come with their percentages."""
    shares = value if isinstance(value, dict) else {value: 100} if isinstance(value, int | str) else None
    if not shares:
        raise ToolError(f'{field.name} takes the name of an analytic account, or {{"name": 60, "other name": 40}}.')
    company_ids = [False, *gate.env.company.parent_ids.ids]
    accounts, suited = gate.env[ANALYTIC_ACCOUNT], [("company_id", "in", company_ids)]
    distribution = {}
    for name, share in shares.items():
        link = int(name) if str(name).isdecimal() else name
        percent = given.read_number(field, str(share).rstrip(" %"))
        distribution[str(find_link(gate.access, field.name, accounts, suited, link))] = percent
    return distribution


def distribution_text(gate: Gate, distribution: dict[str, float]) -> str:
    texts = []
    for ids, percent in sorted(distribution.items()):
        accounts = gate.browse(ANALYTIC_ACCOUNT, [int(id_) for id_ in ids.split(",")]).exists()
        texts.append(f"{' + '.join(gate.access.name_of(account) or '' for account in accounts)} {percent:g}%")
    return ", ".join(texts)


def with_properties_gathered(form: Form, values: Json) -> Json:
    """The data tools name an entry as "<field>.<label>"."""
    gathered: Json = {}
    for name, value in values.items():
        holder, _dot, label = name.partition(".")
        if label and form.view.fields.get(holder, {}).get("type") == "properties":
            gathered[holder] = gathered.get(holder, {}) | {label: value}
        else:
            gathered[name] = value
    return gathered


def entries_of(gate: Gate, form: Form, field: FieldInfo, value: Any) -> Iterator[tuple[FieldInfo, Json]]:
    """The properties of this record that SAM may speak of, each with what the form holds of it."""
    known = gate.fields_of_properties(form.view.model, field.name)
    for entry in value or ():
        if info := known.get(f"{field.name}.{entry['name']}"):
            yield info, entry


def read_properties(gate: Gate, form: Form, field: FieldInfo, value: Any) -> list[Json]:
    properties = copy.deepcopy(form[field.name] or []) if field.name in form.view.fields else []
    entries = list(entries_of(gate, form, field, properties))
    for label, wanted in value.items() if isinstance(value, dict) and value else [("", None)]:
        meant = [(info, entry) for info, entry in entries if fold(label) in (fold(info.label), fold(entry["name"]))]
        if len(meant) != 1:
            labels = ", ".join(info.label for info, _entry in entries) or "none"
            raise ToolError(f"{field.name} takes values by the label of a property. This record has: {labels}.")
        [(info, entry)] = meant
        entry["value"] = _read_property(gate, info, entry, wanted)
    return properties


def _read_property(gate: Gate, info: FieldInfo, entry: Json, value: Any) -> Any:
    def link(item: Any) -> int:
        domain = gate.env["ai.location.filter"]._evaluate(entry.get("domain") or "[]", {"uid": gate.env.uid})
        return find_link(gate.access, info.label, gate.env[str(info.relation)], domain, item)

    if info.type == "boolean":
        return read_boolean(info, value)
    if info.type in NUMERIC:
        return given.read_number(info, value)
    if given.is_empty(value):
        return False
    if entry["type"] in ("tags", "many2many"):
        edit, read = given.read_list_edit(info, value), link if info.relation else lambda v: given.read_choice(info, v)
        removed = list(map(read, edit.remove))
        kept = [item for item in map(link_id, entry.get("value") or ()) if item not in removed]
        return list(dict.fromkeys([*kept, *map(read, edit.add)]))
    if info.relation:
        return link(value)
    if info.type == "selection":
        return given.read_choice(info, value)
    if info.type in TEMPORAL:
        return gate.read_moment(info, value)
    if info.type == "html":
        raise Refusal(gate.env._("SAM cannot set %s.", info.label))
    return given.read_text(info.label, value)


def link_id(value: Any) -> Any:
    """A form holds a property's link with its name."""
    return value[0] if isinstance(value, list | tuple) else value


def set_taxes(gate: Gate, form: Form, value: Any) -> None:
    """Types over the tax in the totals, as on a bill whose supplier rounds otherwise."""
    field, totals = gate.field(form.view.model, "amount_tax"), copy.deepcopy(form[TOTALS] or {})
    if not form.input_node(TOTALS):
        raise Refusal(gate.env._("%s is read-only on the form.", field.label))
    groups = [(subtotal, group) for subtotal in totals.get("subtotals", ()) for group in subtotal["tax_groups"]]
    if not groups:
        raise ToolError("No line has a tax whose amount could be typed over. Give the lines their tax_ids.")
    for name, amount in value.items() if isinstance(value, dict) else [("", value)]:
        meant = [pair for pair in groups if not name or fold(name) == fold(pair[1]["group_name"])]
        if len(meant) != 1:
            names = ", ".join(group["group_name"] for _subtotal, group in groups)
            raise ToolError(f"amount_tax takes an amount for each group of taxes, by its name. There are: {names}.")
        [(subtotal, group)] = meant
        if not (wanted := given.read_number(field, amount)):
            raise ToolError("A tax cannot be typed over with 0. Remove it from the lines.")
        difference = wanted - group["tax_amount_currency"]
        for holder in (group, subtotal, totals):
            holder["tax_amount_currency"] += difference
        totals["total_amount_currency"] += difference
    form.asked.add(TOTALS)
    form.changes[TOTALS] = totals
