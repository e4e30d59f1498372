"""From a name or an id to the one record that a field's dropdown would offer for it."""

import re
from collections import defaultdict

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
# What Odoo's dropdowns search besides the fields that a model declares for that.
IDENTIFIERS = ("code", "default_code", "barcode", "login")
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
    found, partly = _search(access, choices, domain, name)
    if len(found) == 1:
        return found.ids[0]
    if found:
        problem = f"{shorten(name, 60)!r} fits several records for {field}."
        raise ToolError(f"{problem} Give the id, or ask the user: {_listed(access, found)}")
    problem = f"The form offers nothing named {shorten(name, 60)!r} for {field}."
    if choices._active_name and _search(access, choices.with_context(active_test=False), domain, name)[0]:
        problem += " A record of that name is archived."
    if partly:
        raise ToolError(f"{problem} If the user means one of these, give its id: {_listed(access, partly)}")
    raise ToolError(f"{problem} {_offer(access, choices, domain, name)}")


def find_links(choices: BaseModel, domain: Domain | list, given: set[int | str]) -> dict[int | str, int]:
    """Those of many ids and names that one search settles. The rest are for ``find_link``."""
    names = [name for name in given if isinstance(name, str)]
    columns = [name for name in _identifying_fields(choices) if choices._fields[name]._description_searchable]
    spelt = {spelling for name in names for spelling in (name, _CODE.sub("", name))}
    wanted = Domain("id", "in", [id_ for id_ in given if isinstance(id_, int)])
    wanted |= Domain.OR(Domain(column, "in", list(spelt)) for column in columns)
    records = choices.search(Domain(domain or []) & wanted, limit=2 * len(given) + MAX_CANDIDATES)
    if len(records) == 2 * len(given) + MAX_CANDIDATES:
        return {}  # a namesake may have been cut off
    found: dict[int | str, int] = {id_: id_ for id_ in given & set(records.ids) if isinstance(id_, int)}
    bearers = defaultdict(list)
    for record in records if names else ():
        for spelling in {text.casefold() for read in _SPELLINGS for text in read(record)}:
            bearers[spelling].append(record.id)
    return found | {name: bearers[name.casefold()][0] for name in names if len(bearers[name.casefold()]) == 1}


def fitting(records: BaseModel, name: str) -> BaseModel:
    """Those that bear this whole name: as it is shown, as it is stored, or as a code or a login."""
    for spellings in _SPELLINGS:
        if exact := [record.id for record in records if name.casefold() in map(str.casefold, spellings(record))]:
            return records.browse(exact)
    return records.filtered(lambda record: fold(name) in map(fold, _name_without_code(record)))


def _search(access: Access, choices: BaseModel, domain: Domain, name: str) -> tuple[BaseModel, BaseModel]:
    """The records with this name, and those that the dropdown would list for it."""

    def dropdown(text: str, operator: str = "ilike") -> BaseModel:
        pairs = choices.name_search(text, domain, operator, MAX_CANDIDATES)
        # Without the field's context, which may add an address to each name.
        return access.env[choices._name].browse(id_ for id_, _name in pairs)

    listed = dropdown(escape_psql(name), "=ilike")
    if exact := fitting(listed, name):
        return exact, listed
    # Not escaped: a tax reads the text in its own way.
    listed |= dropdown(name)
    # A name may be shown with parts that cannot be searched for, as in "[CODE] Sofa (Velvet)".
    bare = _VARIANT.sub("", _CODE.sub("", name))
    if bare and bare != name:
        listed |= dropdown(bare)
    return fitting(listed, name), listed


def _shown_name(record: BaseModel) -> list[str]:
    return [record.display_name or ""]


def _name_without_code(record: BaseModel) -> list[str]:
    return [_CODE.sub("", record.display_name or "")]


def _own_name(record: BaseModel) -> list[str]:
    return [str(record[record._rec_name or "display_name"])]


def _identifiers(record: BaseModel) -> list[str]:
    return [record[name] for name in _identifying_fields(record) if record[name]]


_SPELLINGS = (_shown_name, _name_without_code, _own_name, _identifiers)


def _identifying_fields(model: BaseModel) -> list[str]:
    fields = model.env["ai.schema"]._describe(model._name).fields
    names = dict.fromkeys((model._rec_name or "name", *IDENTIFIERS, *(model._rec_names_search or ())))
    return [name for name in names if name in fields and fields[name].type == "char"]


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
