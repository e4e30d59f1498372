"""A query's filter as facets of Odoo's search bar."""

import re
from collections import defaultdict
from collections.abc import Callable

from odoo.fields import Domain

from ....core.parts import Facet
from ....core.text import shorten, to_json
from ...location.records.access import WithMovingDays
from ...location.records.domains import conjuncts, paths, to_list
from .checking import Checker
from .remarks import Remarks
from .rows import Rows

MAX_LABEL_LENGTH = 400
_RELATIVE_DATE = re.compile(r'"\s*(today|now)\b')


def has_facets(rows: Rows) -> bool:
    """Whether facets alone lead from the screen's view to these rows."""
    screen = rows.screen
    if not screen or screen.model != rows.model.name or rows.computed(rows.filter):
        return False
    return rows.scope == "all" or (rows.scope == "screen" and not screen.record_id)


def facets_of(rows: Rows, describe: Callable[[Domain], str]) -> list[Facet]:
    """What the query adds to its scope. The database must be able to test all of it."""
    env = rows.records.env
    facets = []
    for term in rows.terms:
        facet = Facet(label=term.meaning.name, domain=to_list(term.domain))
        if term.meaning.model == rows.model.name and term.meaning.domain:
            facet["moving"] = term.meaning.domain
        facets.append(facet)
    moving = _by_field(_with_moving_days(rows))
    for names, domain in _by_field(rows.asked).items():
        facet = Facet(label=shorten(describe(domain), MAX_LABEL_LENGTH), domain=to_list(domain))
        if names in moving and moving[names] != domain:
            facet["moving"] = to_list(moving[names])
        facets.append(facet)
    if rows.stock.context:
        facets.append(Facet(label=", ".join(rows.stock.words), domain=[], context=rows.stock.context))
    if rows.with_archived and (active := rows.records._active_name):
        facets.append(Facet(label=env._("Archived included"), domain=[[active, "in", [True, False]]]))
    return facets


def _with_moving_days(rows: Rows) -> Domain:
    """The checked filter with its dates still relative. Empty if it has no such date."""
    if not _RELATIVE_DATE.search(to_json(to_list(rows.stock.filter))):
        return Domain.TRUE
    access = WithMovingDays(rows.access.env, rows.access.only)
    checker = Checker(access, Remarks(), rows.checker.corrects)
    checker.names = rows.checker.names  # it has found them already
    return checker.check(rows.model, rows.stock.filter)


def _by_field(domain: Domain) -> dict[frozenset[str], Domain]:
    """Both ends of a range make one facet."""
    parts = defaultdict(list)
    for part in () if domain.is_true() else conjuncts(domain):
        parts[frozenset(paths(part))].append(part)
    return {names: Domain.AND(conditions) for names, conditions in parts.items()}
