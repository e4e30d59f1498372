"""Where a query asks for rows that the screen's filter hides."""

from odoo.fields import Domain

from ....core.flow import ToolError
from ....core.text import shorten, to_json
from ...location.records.domains import conjuncts, parse_domain, paths, to_list
from .rows import Rows

HIDES_ROWS = "leaves out other rows that match"


def check_screen_filter(rows: Rows, asked: Domain = Domain.TRUE, tested: frozenset[str] = frozenset()) -> None:
    """An analysis gives the conditions of its SQL as ``asked``, and the fields of those as ``tested``.

    Both filters are meant to hold where they test different fields. Where they test the same one, the screen's can
    undo what was asked, and only the model knows which of the two the user means.
    """
    screen = rows.screen
    if rows.scope != "screen" or not screen or screen.record_id or screen.model != rows.model.name:
        return
    if screen.filter_is_hidden or not screen.search_domain:
        return
    roots = tested | _roots(rows.filter)
    terms = conjuncts(parse_domain(screen.search_domain))
    rivals = [term for term in terms if _roots(term) & roots - {"id"}]
    others = Domain.AND(term for term in terms if not any(term is rival for rival in rivals))
    if not rivals or not rows.has_rows_in(others & ~Domain.AND(rivals) & asked):
        return
    hiding = shorten(to_json(to_list(Domain.AND(rivals))), 300)
    if not rows.is_scope_chosen:
        raise ToolError(
            f'The screen\'s filter {hiding} hides rows that this query asks for. Choose: scope "all" ignores the '
            'screen\'s whole filter, and scope "screen" keeps only the rows on screen.'
        )
    rows.remarks.add(
        f"The screen's filter {hiding} {HIDES_ROWS}.",
        rows.records.env._("Other rows match too, but the screen's filter leaves them out."),
    )


def _roots(domain: Domain) -> frozenset[str]:
    return frozenset(path.partition(".")[0] for path in paths(domain))
