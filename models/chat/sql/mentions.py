"""What a question names on this screen: columns, filters, states, records and days."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from odoo import fields
from odoo.fields import Domain
from odoo.tools import get_lang

from ....core.chat.sql import english
from ....core.chat.sql.periods import periods
from ....core.chat.sql.question import Question, Span, keys
from ....core.chat.sql.table import NAME, Column, slug
from ....core.schema import FieldInfo
from ...location.records.domains import paths
from .columns import BACKGROUND, Columns
from .names import Mention, Names

MAIN_COLUMNS = 25  # values are looked for in these, and in those of the list view
MAX_NEAR_COLUMNS = 4
TICKS = "is_ticked"


class Mentions:
    """Reading a question also offers the columns that it names, and gives them hints."""

    def __init__(self, columns: Columns, question: Question) -> None:
        self.columns = columns
        self.table = table = columns.table()
        self.question = question
        self.env = columns.access.env
        self.flags: dict[Column, Domain] = {}
        self.found: list[Mention] = []
        self.known_words: set[str] = set()  # those of the screen's filters and choices
        titles = [columns.screen.title or "", columns.model.label]
        initials = ["".join(word[0] for word in keys(title)) + end for title in titles for end in ("", "s")]
        self._own_words = {key for title in (*titles, table.columns[NAME].field.label) for key in keys(title)}
        self._own_words = self._own_words | {word for word in initials if len(word) > 1}
        self._read()

    @property
    def conditions(self) -> list[Mention]:
        return sorted((mention for mention in self.found if mention.is_condition), key=lambda m: min(m.span))

    def _read(self) -> None:
        question, names = self.question, Names(self.columns, self.question)
        for cue in (english.EVERYONE, english.UNFILTERED, english.CHART):
            question.taken.update(*question.spans(cue))
        candidates = [*self._periods(), *self._glossary(), *self._filters(), *self._choices(), *self._labels()]
        names.named = {mention.column for mention in candidates if mention.span and not mention.is_condition}
        candidates += names.whole(self._main())
        self._accept(candidates)
        self._accept(list(self._fallbacks()))
        question.taken.update(index for index, word in enumerate(question.words) if word.key in self._own_words)
        question.taken.update(*question.spans(english.LINES) if self.columns.lines else ())
        near = self._offer_near_columns()
        self._accept(names.partial(self._main(), near))
        self._offer_lines()

    def _accept(self, candidates: list[Mention]) -> None:
        """The longest phrase wins its words, and of equals the earlier kind."""
        question = self.question
        for mention in sorted(candidates, key=lambda mention: -len(mention.span)):
            if not mention.span or mention.span & question.taken:
                continue
            if mention.is_condition:
                negation = question.negation_of(mention.span)
                if question.is_merely_included(mention.span) or (negation and mention.period):
                    question.taken |= negation | {max(mention.span)}
                    continue
                question.taken |= negation
                is_own_name = {question.words[index].key for index in mention.span} <= self._own_words
                is_firm = mention.is_firm and (not is_own_name or bool(negation) or question.is_predicate(mention.span))
                mention = replace(mention, is_negated=bool(negation), is_firm=is_firm)
            question.taken |= mention.span
            self.found.append(mention)
            self._offer(mention)

    def _offer(self, mention: Mention) -> None:
        if not (column := mention.column):
            return
        if column.name not in self.table.columns:
            self.table.columns[column.name] = column
            self.flags[column] = Domain(mention.domain or [])
        column.is_offered = True
        column.is_named |= not mention.is_condition
        column.hints += mention.hints

    def _main(self) -> list[Column]:
        columns = [column for column in self.table.columns.values() if column not in self.flags]
        main = self.columns.layout.ranked[:MAIN_COLUMNS]
        return [column for column in columns if column.is_listed or column.lines or column.field.name in main]

    def _periods(self) -> Iterator[Mention]:
        today = fields.Date.context_today(self.columns.records)
        for period in periods(self.question.text, today, int(get_lang(self.env).week_start)):
            yield Mention(self.question.between(*period.place), period=period)

    def _glossary(self) -> Iterator[Mention]:
        for cue, pattern in english.COLUMNS:
            if column := self.table.like(pattern):
                yield from (Mention(span, column) for span in self.question.spans(cue))
        if stock := self.table.like("qty_available"):
            for cue, operator in english.STOCK:
                yield from (Mention(span, stock, Domain(stock.path, operator, 0)) for span in self.question.spans(cue))
        for cue, name, states in english.STATES:
            info = self.columns.model.fields.get(name)
            if info and (known := [state for state in states if state in info.selection]):
                column, labels = self.table.add(info.label, info), tuple(info.selection[state] for state in known)
                yield from (
                    Mention(span, column, Domain(name, "in", known), hints=labels) for span in self.question.spans(cue)
                )

    def _filters(self) -> Iterator[Mention]:
        screen, filters = self.columns.screen, self.env["ai.location.filter"]
        if screen.selected_ids or screen.all_selected:
            yield from (self._flag(span, TICKS, Domain.TRUE) for span in self.question.spans(english.TICKED))
        context = {**self.env.context, **screen.view_context, "uid": self.env.uid}
        for item in () if screen.record_id else filters._items(screen.model, screen.view_id("search")):
            for option in (item.attributes, *item.options.values()) if item.kind in ("filter", "date") else ():
                span = self._find_filter(option.get("string", ""))
                is_telling = self._is_telling(span)
                is_hidden = option.get("invisible") and len(span) < 2
                if is_telling and not is_hidden and option.get("domain"):
                    domain = self.columns.attempt(partial(filters._domain, option["domain"], context))
                    if domain and self._can_test(domain):
                        yield self._flag(span, f"is_{slug(option['string'])}", domain)

    def _find_filter(self, label: str) -> Span:
        """In a list of opportunities, "open" is enough to name "Open Opportunities"."""
        self.known_words.update(keys(label))
        first, _space, last = label.rpartition(" ")
        is_implied = first and set(keys(last)) <= self._own_words
        return self.question.find(label) or self.question.find(first if is_implied else "")

    def _is_telling(self, span: Span) -> bool:
        """A lone everyday word, such as "waiting", names a filter only after "are"."""
        if len(span) != 1:
            return bool(span)
        return min(span) in self.question.telling() or self.question.is_predicate(span)

    def _can_test(self, domain: Domain) -> bool:
        return all(path.partition(".")[0] in self.columns.model.fields for path in paths(domain))

    def _flag(self, span: Span, name: str, domain: Domain) -> Mention:
        return Mention(span, Column(name, name, FieldInfo(name, "boolean", name)), domain)

    def _choices(self) -> Iterator[Mention]:
        for column in self._main():
            labels = {label: Domain(column.path, "in", [key]) for key, label in column.field.selection.items()}
            if column.field.type == "boolean" and column.field.searchable and column.field.name != "active":
                labels = {re.sub(r"^(Is|Has)( an?)? ", "", column.label): Domain(column.path, "=", True)}
            for label, domain in labels.items():
                self.known_words.update(keys(label))
                span = self.question.find(label)
                if self._is_telling(span):
                    yield Mention(span, column, domain, hints=(label,) if column.field.selection else ())

    def _labels(self) -> Iterator[Mention]:
        for column in list(self.table.columns.values())[1:]:
            for label in {column.label, column.field.label}:
                is_own_name = set(keys(label)) <= self._own_words and not self.table.is_one_record
                if not is_own_name:
                    yield Mention(self.question.find(label), column)

    def _fallbacks(self) -> Iterator[Mention]:
        """For "late", "archived" and "my" where the search view has no such filter."""
        question, records = self.question, self.columns.records
        if deadline := self.table.like(english.DEADLINES):
            if self.table.is_one_record:
                yield Mention(question.find("late"), deadline)
            else:
                yield self._flag(question.find("late"), "is_late", Domain(deadline.path, "<", "today"))
        if self.table.is_one_record:
            return
        if records._active_name in self.columns.model.fields:
            yield self._flag(question.find("archived"), "is_archived", Domain(records._active_name, "=", False))
        if owner := next((column for column in self._main() if column.field.relation == "res.users"), None):
            for span in question.spans(english.MINE):
                yield Mention(span, owner, Domain(owner.path, "in", [self.env.uid]), hints=(self.env.user.name,))

    def _offer_near_columns(self) -> Span:
        """Columns that share a word with the question. Returns those words."""
        question = self.question
        shared: set[int] = set()
        columns = [column for column in self.table.columns.values() if column.field.name not in BACKGROUND]
        near = [(column, span) for column in columns if (span := question.sharing(column.label) - question.taken)]
        for column, span in sorted(near, key=lambda pair: -len(pair[1]))[:MAX_NEAR_COLUMNS]:
            column.is_offered = True
            shared |= span
        return frozenset(shared)

    def _offer_lines(self) -> None:
        lines = [column for column in self.table.columns.values() if column.lines]
        is_asked = self.question.has(english.LINES) or any(column.is_offered for column in lines)
        for column in lines if is_asked or self.table.is_one_record else ():
            column.is_offered |= column.name in ("product", "quantity", "line_total")
