"""From a name or an id to the one record that a field's dropdown would offer for it."""

import re

from odoo.fields import Domain
from odoo.models import BaseModel
from odoo.tools import escape_psql

from ....core.changes.values import read_link
from ....core.flow import ToolError
from ....core.names import fold
from ....core.paths import nearest
from ....core.text import shorten, to_json
from ...location.records.access import Access

MAX_CANDIDATES = 80
MAX_LISTED = 8
MAX_NAME_LENGTH = 300
_CODE = re.compile(r"^\[[^\]]*\]\s*")
_VARIANT = re.compile(r"\s*\([^()]*\)$")


def find_link(access: Access, field: str, choices: BaseModel, domain: Domain | list, value: object) -> int:
    """``choices`` is the linked model, with the field's context."""
    info = access.require(choices._name)
    given, domain = read_link(field, value), Domain(domain or [])
    if isinstance(given, int):
        if choices.search_count(domain & Domain("id", "=", given), limit=1):
            return given
        problem = f"{field} cannot be {choices._name} {given}: the form does not offer it to this user."
        raise ToolError(f"{problem} {_offer(access, choices, domain, '')}")
    if "display_name" not in info.fields:
        raise ToolError(f"Records of {choices._name} can only be given by id.")
    name = given[:MAX_NAME_LENGTH]
    found = _search(access, choices, domain, name)
    if len(found) == 1:
        return found.ids[0]
    if found:
        problem = f"{shorten(name, 60)!r} fits several records for {field}."
        raise ToolError(f"{problem} Give the id, or ask the user: {_listed(access, found)}")
    problem = f"The form offers nothing named {shorten(name, 60)!r} for {field}."
    raise ToolError(f"{problem} {_offer(access, choices, domain, name)}")


def _search(access: Access, choices: BaseModel, domain: Domain, name: str) -> BaseModel:
    """The records with exactly this name, or else all that the dropdown would list."""

    def dropdown(text: str, operator: str = "ilike") -> BaseModel:
        pairs = choices.name_search(escape_psql(text), domain, operator, MAX_CANDIDATES)
        # Without the field's context, which may add an address to each name.
        return access.env[choices._name].browse(id_ for id_, _name in pairs)

    listed = dropdown(name, "=ilike") | dropdown(name)
    candidates = listed
    # A name may be shown with parts that cannot be searched for, as in "[CODE] Sofa (Velvet)".
    bare = _VARIANT.sub("", _CODE.sub("", name))
    if bare and bare != name:
        candidates |= dropdown(bare)
    for spelling in (_shown_name, _name_without_code, _own_name):
        if exact := [record.id for record in candidates if spelling(record).casefold() == name.casefold()]:
            return candidates.browse(exact)
    return candidates.filtered(lambda record: fold(_name_without_code(record)) == fold(name)) or listed


def _shown_name(record: BaseModel) -> str:
    return record.display_name or ""


def _name_without_code(record: BaseModel) -> str:
    return _CODE.sub("", _shown_name(record))


def _own_name(record: BaseModel) -> str:
    return str(record[record._rec_name or "display_name"])


def _offer(access: Access, choices: BaseModel, domain: Domain, name: str) -> str:
    """The choices nearest to a name, among those that share the start of a word with it."""
    records = choices.search(domain, limit=MAX_CANDIDATES)
    if len(records) == MAX_CANDIDATES and name:
        for word in name.split()[:4]:
            records |= choices.browse(id_ for id_, _name in choices.name_search(word[:4], domain, limit=MAX_CANDIDATES))
    if not records:
        return "It has no choices."
    records = records.with_env(access.env)
    if name:
        by_name = {access.name_of(record) or "": record.id for record in records}
        close = nearest(name, {shown: shown for shown in by_name}, MAX_LISTED)
        records = records.browse(by_name[shown] for shown in close)
    return f"Some choices: {_listed(access, records)}"


def _listed(access: Access, records: BaseModel) -> str:
    return to_json([[record.id, access.name_of(record)] for record in records[:MAX_LISTED]])
