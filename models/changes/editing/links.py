"""From a name or an id to the one record that a field's dropdown would offer for it."""

import re

from odoo.fields import Domain
from odoo.models import BaseModel
from odoo.tools import escape_psql

from ....core.changes.values import read_link
from ....core.flow import ToolError
from ....core.text import shorten
from ...location.records.access import Access
from ...location.records.names import MAX_NAMESAKES, bearers, closest, fitting, listed, without_code

MAX_CANDIDATES = 80
MAX_NAME_LENGTH = 300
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
        names = _names(access, found)
        reason = access.env._("Several records are named “%(name)s”: %(names)s", name=shorten(name, 60), names=names)
        raise ToolError(f"{problem} Give the id, or ask the user: {listed(access, found)}", reason)
    problem = f"The form offers nothing named {shorten(name, 60)!r} for {field}."
    reason = access.env._("The form offers nothing named “%s”.", shorten(name, 60))
    if choices._active_name and _search(access, choices.with_context(active_test=False), domain, name)[0]:
        problem += " A record of that name is archived."
        reason = access.env._("“%s” is archived, so the form does not offer it.", shorten(name, 60))
    if partly:
        reason += " " + access.env._("Do you mean one of these? %s", _names(access, partly))
        raise ToolError(f"{problem} If the user means one of these, give its id: {listed(access, partly)}", reason)
    raise ToolError(f"{problem} {_offer(access, choices, domain, name)}", reason)


def check_is_known(access: Access, field: str, choices: BaseModel, name: str) -> None:
    """For a form that cannot be opened yet, whose filter may still tell namesakes apart."""
    access.require(choices._name)
    if not _search(access, choices, Domain.TRUE, name[:MAX_NAME_LENGTH])[0]:
        find_link(access, field, choices, [], name)


def find_links(
    access: Access, choices: BaseModel, domain: Domain | list, given: set[int | str]
) -> dict[int | str, int]:
    """Those of many ids and names that a few searches settle. The rest are for ``find_link``."""
    domain = Domain(domain or [])
    ids, names = [one for one in given if isinstance(one, int)], [one for one in given if isinstance(one, str)]
    found: dict[int | str, int] = {id_: id_ for id_ in choices.search(domain & Domain("id", "in", ids)).ids}
    by_name = bearers(access, choices, domain, names)
    for name in names:
        if len(namesakes := by_name.get(name.strip().lower(), [])) == 1:
            found[name] = namesakes[0]
    return found


def _search(access: Access, choices: BaseModel, domain: Domain, name: str) -> tuple[BaseModel, BaseModel]:
    """The records with this name, and those that the dropdown would list for it."""

    def dropdown(text: str, operator: str = "ilike") -> BaseModel:
        pairs = choices.name_search(text, domain, operator, MAX_CANDIDATES)
        # Without the field's context, which may add an address to each name.
        return access.env[choices._name].browse(id_ for id_, _name in pairs)

    offered = dropdown(escape_psql(name), "=ilike")
    if exact := fitting(offered, name):
        return exact, offered
    # Not escaped: a tax reads the text in its own way.
    offered |= dropdown(name)
    # A name may be shown with parts that cannot be searched for, as in "[CODE] Sofa (Velvet)".
    bare = _VARIANT.sub("", without_code(name))
    if bare and bare != name:
        offered |= dropdown(bare)
    return fitting(offered, name), offered


def _names(access: Access, records: BaseModel) -> str:
    return "; ".join(access.name_of(record) or f"#{record.id}" for record in records[:MAX_NAMESAKES])


def _offer(access: Access, choices: BaseModel, domain: Domain, name: str) -> str:
    """The choices nearest to a name, then the first of the others."""
    near = [id_ for _score, id_, _name in closest(access, choices, domain, name)] if name else []
    records = choices.browse(near) | choices.search(domain, limit=MAX_NAMESAKES)
    return f"Some choices: {listed(access, records.with_env(access.env))}" if records else "It has no choices."
