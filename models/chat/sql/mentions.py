"""What a question names on this screen: stored names, choices, filters, columns, numbers and days."""

from collections.abc import Iterator
from functools import partial

from odoo import fields
from odoo.fields import Domain
from odoo.tools import get_lang, groupby

from ....core.chat.sql import language
from ....core.chat.sql.labels import NEAR, Fit, fit_of, named_columns
from ....core.chat.sql.question import Question, Span, keys, telling_keys
from ....core.chat.sql.synonyms import DEADLINES, STATES
from ....core.chat.sql.table import Column, slug
from ....core.paths import Path
from ....core.schema import FieldInfo
from ....core.tools.terms import Origin
from ...location.records.domains import paths
from ...tools.query.terms import AppliedTerm, Terms
from .columns import BACKGROUND, Columns
from .dictionary import dictionary
from .values import Mention, Values


class Mentions:
    """``all`` can back a condition. ``found`` are the likeliest of them, which the model is shown and should use."""

    def __init__(self, columns: Columns, text: str) -> None:
        self.columns, self.table, self.env = columns, columns.table, columns.access.env
        languages = list(dict.fromkeys([language.ENGLISH, language.language_of(text), self.env.lang or "en"]))
        dictionaries = [dictionary(module, code) for code in languages for module in self._modules()]
        self.question = question = Question(text, dictionaries)
        self._titles = f"{columns.screen.title or ''} {columns.model.label}"
        initials = "".join(word[0] for word in self.table.title.split())
        self.title = frozenset().union(*question.sharing(f"{self._titles} {initials}").values())
        self.today = fields.Date.context_today(columns.records)
        self.periods = list(language.periods(question, languages, self.today, int(get_lang(self.env).week_start)))
        self.months = language.months(question, languages)
        self.terms: list[AppliedTerm] = []  # those that are flags
        self.measures: dict[Column, AppliedTerm] = {}
        self.has_unknown_term = False  # one that the company taught, and that this table cannot express
        self._read_terms()
        self.fits = {column: fit_of(question, column) for column in self.table.columns.values()}
        self.all = [*self._values(), *(() if self.table.is_one_record else self._flags())]
        self.found, self.absent = self._likeliest()
        spans = [*(one.span for one in self.found if one.is_firm), *(period.span for period in self.periods)]
        self._taken = frozenset().union(*spans)
        self.numbers = [number for number in language.numbers(question, languages) if number.span - self._taken]
        self.named = named_columns(self.fits, self.title.union(self._taken, *(one.span for one in self.found)))

    def label_span(self, column: Column | None) -> Span:
        """The words that name the column, other than those that are part of a value."""
        return self.fits[column].span - self._taken if column in self.fits else frozenset()

    def _read_terms(self) -> None:
        terms, model = Terms(self.columns.access), self.columns.access.require(self.columns.model.name)
        named = terms.named_in(self.question.text)
        applied = [one for meaning in named if (one := terms.on(meaning, model))]
        for meaning in named:
            is_applied = any(one.meaning.is_called(meaning.name) for one in applied)
            self.has_unknown_term |= meaning.is_taught and not is_applied
        for name in dict.fromkeys(one.meaning.name for one in applied):
            term = terms.apply(name, model)
            field = term.measure.partition(":")[0]
            if field not in model.fields:
                self.terms.append(term)
            elif not self.table.is_one_record:
                self.measures[self.columns.add_measure(field, term.meaning.names)] = term

    def _modules(self) -> list[str]:
        """Those whose translations have this screen's words. Countries are in base."""
        own = [self.columns.records._fields[column.path.steps[0].name] for column in self.table.columns.values()]
        return sorted({"base", *(field._module for field in own[:NEAR] if field._module)})

    def _values(self) -> Iterator[Mention]:
        question, values, choices = self.question, Values(self.columns, self.question, self.title), []
        for place, (column, fit) in enumerate(self.fits.items()):
            is_near = place < NEAR or len(column.path.steps) > 1 or fit.share == 1
            has_one_value = self.table.is_one_record and not column.is_line
            if not is_near or has_one_value or BACKGROUND.fullmatch(column.field.name):
                continue
            yield from values.mentions(column)
            for key, label in column.choices.items() if column.field.searchable and not column.is_away else ():
                if telling_keys(label) and (span := question.find(label) or question.find(column.field.selection[key])):
                    domain = Domain(column.path.name, "in", [key])
                    choices.append(Mention(span, column, label, domain, question.is_name(span)))
        yield from choices

    def _flags(self) -> Iterator[Mention]:
        known, flags = self.columns.model.fields, dict(self._filters())
        taken: Span = frozenset()
        for term in self.terms:
            span = max(map(self.question.find, term.meaning.names), key=len)
            rivals = [label for label in flags if self._place_of_filter(label) & span]
            # The screen's own filter says best what "open" means there, unless the company says otherwise.
            if span and not (rivals and term.meaning.origin == Origin.SHIPPED):
                flags = {label: domain for label, domain in flags.items() if label not in rivals}
                taken |= span
                yield self._flag(term.meaning.name, span, term.domain, term.meaning.is_taught)
        for label, (name, states) in STATES.items():
            if present := [state for state in states if name in known and state in known[name].selection]:
                flags.setdefault(label, Domain(name, "in", present))
        if (deadline := next(filter(known.get, DEADLINES), None)) and not flags.keys() & {"Late", "Overdue"}:
            flags["Overdue"] = Domain(deadline, "<", "today")
        for label, domain in flags.items():
            if (span := self._place_of_filter(label)) and not span & taken:
                yield self._flag(label, span, domain)

    def _flag(self, label: str, span: Span, domain: Domain, is_firm: bool = False) -> Mention:
        flag = Column(f"is_{slug(label)}", Path((FieldInfo("", "boolean", label),)), label, [], domain=domain)
        return Mention(span, self.table.add(flag), "", domain, is_firm or len(span) > 1)

    def _place_of_filter(self, label: str) -> Span:
        """In a list of opportunities, "open" is enough to name "Open Opportunities"."""
        short = " ".join(word for word in label.split() if not set(keys(word)) <= telling_keys(self._titles))
        return self.question.find(label) or self.question.find(short)

    def _filters(self) -> Iterator[tuple[str, Domain]]:
        screen, filters = self.columns.screen, self.columns.english.env["ai.location.filter"]
        context = {**self.env.context, **screen.view_context, "uid": self.env.uid}
        for item in filters._items(screen.model, screen.view_id("search")):
            label, written = item.attributes.get("string", ""), item.attributes.get("domain")
            if item.kind == "filter" and written and self._place_of_filter(label):
                domain = self.columns.attempt(partial(filters._domain, written, context))
                if domain and all(path.partition(".")[0] in self.columns.model.fields for path in paths(domain)):
                    yield label, domain

    def _likeliest(self) -> tuple[list[Mention], list[Mention]]:
        """The longest phrase wins its words, in the meanings that have rows. Also gives the states that have none."""
        kept, absent = list[Mention](), list[Mention]()
        taken = set().union(*(period.span for period in self.periods))
        phrases = groupby(self.all, lambda one: one.span)
        for span, rivals in sorted(phrases, key=lambda pair: (-len(pair[0]), min(pair[0]))):
            rivals = [one for one in rivals if one.is_whole] or rivals
            rivals.sort(key=lambda one: (not self.fits.get(one.column, Fit()).span - span, one.column.is_away))
            if span <= self.title or span & taken or self._is_a_label(rivals[0]):
                continue
            firm = [one for one in rivals if one.is_firm]
            present = [one for one in rivals if self._has_rows(one.domain)] or firm[:1]
            present = [one for one in present if not one.column.is_away] or present
            present = ([one for one in present if one.column.is_main] or present)[:2]
            states = [one for one in rivals if one.column.is_flag or (one.column.choices and one.column.is_main)]
            absent += [] if present else states[:1]  # "how many are done" must then give 0
            taken |= span if present else set()
            # A word that holds for every row would only tempt the model.
            if self.question.is_name(span) or all(self._has_rows(~one.domain) for one in present):
                kept += present
        return kept, absent

    def _is_a_label(self, mention: Mention) -> bool:
        """A mere word, or a part of a name, more likely belongs to a column's label."""
        labels = [(column, fit) for column, fit in self.fits.items() if fit.share == 1 and mention.span <= fit.span]
        if not mention.is_whole:
            return bool(labels)
        return not mention.is_firm and any(mention.span < fit.span or column.is_main for column, fit in labels)

    def _has_rows(self, domain: Domain) -> bool:
        columns = self.columns
        return bool(columns.attempt(partial(columns.records.search_count, columns.shown & domain, limit=1)))
