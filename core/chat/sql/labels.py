"""Which columns a question names, by their labels."""

from typing import NamedTuple

from .question import Question, Span, telling_keys
from .table import Column

MAX_NAMED = 4  # beside the main ones
NEAR = 30  # columns, for which a part of the label is enough


class Fit(NamedTuple):
    share: float = 0  # of the label; 1 only for the label as it is
    span: Span = frozenset()


def fit_of(question: Question, column: Column) -> Fit:
    fits = [Fit()]
    for term in column.terms:
        shared = question.sharing(term)
        span = question.find(term) if shared else None
        share = 0.9 * len(shared) / max(len(telling_keys(term)), 1)
        fits.append(Fit(1, span) if span else Fit(share, frozenset().union(*shared.values())))
    return max(fits, key=lambda fit: (fit.share, len(fit.span)))


def named_columns(fits: dict[Column, Fit], said: Span) -> list[Column]:
    """A word that is not ``said`` otherwise goes to the column that fits best, and to a second if that is in doubt."""
    near, named = list(fits)[:NEAR], dict[Column, Fit]()
    free = [(column, Fit(fit.share, fit.span - said)) for column, fit in fits.items()]
    free.sort(key=lambda pair: (pair[0].is_away, -len(pair[1].span), -pair[1].share, not pair[0].is_main))
    for column, (share, span) in free:
        least = 0.8 if column not in near and not column.is_line else 0.5 if column.is_flag else 0.4
        rivals = [other for other, fit in named.items() if span <= fit.span]
        is_outdone = len(rivals) > 1 or any(named[one].share == 1 or (one.is_main and share < 1) for one in rivals)
        has_room = column.is_main or sum(not other.is_main for other in named) < MAX_NAMED
        if span and share > least and has_room and not is_outdone:
            named[column] = Fit(share, span)
    return list(named)
