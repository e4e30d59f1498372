"""Finds the records and texts that a question names, among those that the user may read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from odoo.fields import Domain
from odoo.tools import escape_psql

from ....core.chat.sql.periods import Period
from ....core.chat.sql.question import Question, Span, keys
from ....core.chat.sql.table import NAME, PARTIES, Column
from ....core.names import stem
from ...location.records.domains import paths
from .columns import BACKGROUND, Columns

MAX_WORDS = 8
MAX_CANDIDATES = 60
MIN_WORD_LENGTH = 3


@dataclass(frozen=True)
class Mention:
    """Words of the question. With a ``domain`` or a ``period`` they state a condition, else they name the column."""

    span: Span
    column: Column | None = None
    domain: Domain | None = None
    period: Period | None = None
    hints: tuple[str, ...] = ()
    is_negated: bool = False
    is_firm: bool = True  # otherwise it holds only if the model's query has it too

    @property
    def is_condition(self) -> bool:
        return self.domain is not None or self.period is not None

    @property
    def fields(self) -> frozenset[str]:
        return frozenset(paths(self.domain)) if self.domain is not None else frozenset()


class Names:
    def __init__(self, columns: Columns, question: Question) -> None:
        self.columns = columns
        self.question = question
        self.env = columns.access.env
        words = (question.words[index].text for index in question.telling())
        self.words = [stem(word) for word in words if len(word) >= MIN_WORD_LENGTH][:MAX_WORDS]
        self.named: set[Column | None] = set()
        self._found: dict[str, dict[str, list[int]]] = {}

    def whole(self, columns: list[Column]) -> list[Mention]:
        matches = []
        for column in columns:
            for name, ids in self._candidates(column).items():
                span = self.question.find(name)
                if len(span) == len(keys(name)) and span & set(self.question.telling()):
                    matches.append(Mention(span, column, self._is(column, name, ids), hints=(name,)))
        return self._likeliest_first(matches)

    def partial(self, columns: list[Column], doubtful: Span) -> list[Mention]:
        """Such as "Marc" or "chairs", among the words that nothing else explains."""
        matches = []
        for column in (column for column in columns if column.field.relation or self._names_people(column)):
            found = self._candidates(column)
            spans = {name: self.question.sharing(name) - self.question.taken for name in found}
            best = max(spans.values(), key=len, default=frozenset())
            names = [name for name, span in spans.items() if span == best]
            if not best or not (match := self._part(column, best, {name: found[name] for name in names})):
                continue
            if not best & doubtful:
                matches.append(match)
        return sorted(self._likeliest_first(matches), key=lambda match: -len(match.span))

    def _names_people(self, column: Column) -> bool:
        return column.name == NAME and self.columns.model.name in PARTIES

    def _part(self, column: Column, span: Span, found: dict[str, list[int]]) -> Mention | None:
        first = self.question.words[min(span)]
        leading = {name: ids for name, ids in found.items() if keys(name)[0] == first.key}
        is_proper = first.text[0].isupper() and min(span) > 0
        if not (leading or is_proper or column.lines):
            return None
        is_firm = is_proper or bool(column.lines) or column.is_party or self._names_people(column)
        names = found if column.lines else leading or found
        shortest = min(names, key=len)
        if all(name.startswith(shortest) for name in names) and not column.lines:
            return Mention(
                span, column, self._is(column, shortest, names[shortest]), hints=(shortest,), is_firm=is_firm
            )
        words = [stem(self.question.words[index].text) for index in sorted(span)]
        domain = Domain.AND(Domain(column.path, "ilike", word) for word in words)
        return Mention(span, column, domain, hints=(self.question.quote(span),), is_firm=is_firm)

    def _is(self, column: Column, name: str, ids: list[int]) -> Domain:
        if not column.field.relation:
            return Domain(column.path, "=", name)
        records = self.env[column.field.relation]
        # A company stands for its contacts too, and a department for those under it.
        is_tree = (
            records._parent_name in records._fields
            and not records._inherits
            and records._name != self.columns.model.name
        )
        has_children = is_tree and records.search_count([(records._parent_name, "in", ids)], limit=1)
        return Domain(column.path, "child_of" if has_children else "in", ids)

    def _likeliest_first(self, matches: list[Mention]) -> list[Mention]:
        """One person can be a customer and a salesperson. The column that has rows with them is meant."""
        ranked = []
        for match in matches:
            assert match.column and match.domain is not None
            is_on_screen = self._exists(self.columns.shown & match.domain)
            is_telling = len(match.span) > 1 or self.question.words[min(match.span)].text[0].isupper()
            if is_on_screen or is_telling or self._exists(match.domain):
                is_named = match.column in self.named or bool(self.question.sharing(match.column.label) - match.span)
                if self.question.is_owner(match.span):
                    is_named = match.column.name == NAME
                ranked.append((not is_named, not is_on_screen, match))
        return [match for *_rank, match in sorted(ranked, key=lambda item: item[:2])]

    def _exists(self, domain: Domain) -> bool:
        return bool(self.columns.attempt(partial(self.columns.records.search_count, domain, limit=1)))

    def _candidates(self, column: Column) -> dict[str, list[int]]:
        """Names that hold one of the question's words, each with the ids of its records."""
        info = column.field
        if not self.words or not info.searchable or info.name in BACKGROUND or info.type == "one2many":
            return {}
        if not info.relation and (info.type != "char" or not (info.stored or column.name == NAME)):
            return {}
        key = info.relation or column.path
        if key not in self._found:
            self._found[key] = {}
            for name, id_ in self.columns.attempt(lambda: list(self._search(column))) or ():
                self._found[key].setdefault(name, []).append(id_)
        return self._found[key]

    def _search(self, column: Column) -> Iterator[tuple[str, int]]:
        records, name = self.columns.records, column.field.name
        if relation := column.field.relation:
            records, name = self.env[relation], "name"
            info = self.columns.access.require(relation).fields.get(name)
            if not info or not info.searchable:
                return
        holds = Domain.OR(Domain(name, "ilike", escape_psql(word)) for word in self.words)
        for record in records.search_fetch(holds, [name], limit=MAX_CANDIDATES, order="id"):
            if keys(str(record[name])):
                yield str(record[name]), record.id
