"""The stored names and texts that a question holds, whole or in part, among those that the user may read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

from odoo.fields import Domain
from odoo.tools import escape_psql

from ....core.chat.sql.question import Question, Span, keys, telling_keys
from ....core.chat.sql.table import NAME, Column
from ...location.records.names import named_in
from .columns import Columns

MIN_LENGTH = 3


@dataclass(frozen=True)
class Mention:
    """Words that state a condition. Those that are not firm may be mere words."""

    span: Span
    column: Column
    value: str  # as the model is shown it; empty for a flag
    domain: Domain
    is_firm: bool
    is_whole: bool = True


class Values:
    def __init__(self, columns: Columns, question: Question, title: Span) -> None:
        self.columns, self.question, self.title = columns, question, title
        self._search = cache(self._stored)  # several columns may link to one model

    def mentions(self, column: Column) -> Iterator[Mention]:
        question, parts = self.question, defaultdict(list)
        for value, ids in self._of(column):
            if span := self._place_of(value):
                yield Mention(span, column, value, self._is(column, value, ids), question.is_name(span))
            elif (column.field.relation and not column.is_away) or column is self.columns.table.name:
                span = frozenset(place for place, key in enumerate(question.keys) if key in telling_keys(value))
                parts[span - self.title].append((value, ids))
        for span, fitting in parts.items():
            is_phrase = span and max(span) - min(span) < len(span) and re.search(r"[^\W\d]{3}", question.quote(span))
            if is_phrase and (question.is_proper(span) or column.is_main or column.is_line):
                yield self._part(column, span, fitting)

    def _part(self, column: Column, span: Span, fitting: list[tuple[str, list[int]]]) -> Mention:
        """Such as "Marc" or "chairs". Words that are in several names stand for all of these."""
        words, is_firm = self.question.quote(span), self.question.is_proper(span)
        fitting = [fit for fit in fitting if keys(fit[0])[0] == self.question.keys[min(span)]] or fitting
        value, ids = fitting[0]
        if len(fitting) == 1:
            return Mention(span, column, value, self._is(column, value, ids), is_firm, is_whole=False)
        words = words if words.lower() in value.lower() else words.removesuffix("s")
        return Mention(span, column, words, Domain(column.path.name, "ilike", escape_psql(words)), False, False)

    def _place_of(self, value: str) -> Span:
        if len(value) < MIN_LENGTH or not re.search(r"[^\W\d]", value):
            return frozenset()
        # It may end as a plural or a genitive does.
        if match := re.search(rf"(?i)(?<![a-z\d]){re.escape(value)}(e?s)?(?![a-z\d])", self.question.text):
            return self.question.between(*match.span())
        return next((span for span, gloss in self.question.glosses if gloss == value), frozenset())

    def _of(self, column: Column) -> list[tuple[str, list[int]]]:
        *links, info = column.path.steps
        if info.type == "one2many" or not all(step.groupable or step.stored for step in column.path.steps):
            return []
        if info.relation:
            records = self.columns.access.env[info.relation]
            return self._search(info.relation, NAME if NAME in records._fields else records._rec_name)
        owner = links[-1].relation if links else self.columns.model.name
        return self._search(owner, info.name) if not links or info.name == "city" else []

    def _stored(self, model: str, name: str) -> list[tuple[str, list[int]]]:
        access, question = self.columns.access, self.question
        info = access.require(model).fields.get(name)
        if not info or info.type != "char" or not info.groupable:
            return []
        text = " | ".join([question.text, *(gloss for _span, gloss in question.glosses)])
        words = [word[0].lower() for word in question.words if len(word[0]) >= MIN_LENGTH]
        words += [word.removesuffix("s") for word in words]
        domain = access.hidden_documents(access.require(model))
        return self.columns.attempt(partial(named_in, access.env[model], domain, name, text, words)) or []

    def _is(self, column: Column, value: str, ids: list[int]) -> Domain:
        if not column.field.relation:
            return Domain(column.path.name, "=", value)
        records = self.columns.access.env[column.field.relation]
        # A department stands for those under it too. For a company's contacts, the tools see to that.
        is_tree = records._parent_store and records._name != self.columns.model.name
        has_children = is_tree and records.search_count([(records._parent_name, "in", ids)], limit=1)
        return Domain(column.path.name, "child_of" if has_children else "in", ids)
