"""What a question names on this screen: stored names, choices, filters, columns, numbers and days."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from odoo import fields
from odoo.fields import Domain
from odoo.tools import escape_psql, get_lang

from ....core.chat.sql import language
from ....core.chat.sql.question import Question, Span, keys, telling_keys
from ....core.chat.sql.synonyms import DEADLINES, STATES
from ....core.chat.sql.table import Column, slug
from ....core.paths import Path
from ....core.schema import FieldInfo
from ...location.records.domains import paths
from ...location.records.names import named_in
from .columns import BACKGROUND, Columns
from .dictionary import dictionary

MAX_SEARCHED = 30  # values are looked for in the first columns only
MAX_NAMED_COLUMNS = 4
MIN_NAME_LENGTH = 3


@dataclass(frozen=True)
class Mention:
    """Words that state a condition. One that is not firm may be a mere word, so a query is free to ignore it."""

    span: Span
    column: Column
    value: str  # as the model is shown it; empty for a flag
    domain: Domain
    is_firm: bool = True


class Mentions:
    def __init__(self, columns: Columns, text: str) -> None:
        self.columns = columns
        self.table = columns.table
        self.env = env = columns.access.env
        self.languages = list(dict.fromkeys([language.ENGLISH, language.language_of(text), env.lang or "en"]))
        foreign = tuple(code for code in self.languages if not code.startswith(language.ENGLISH))
        self.question = question = Question(text, dictionary(self._modules(), foreign))
        titles = f"{columns.screen.title or ''} {columns.model.label}"
        initials = "".join(word[0] for word in self.table.title.split())
        self._titles = telling_keys(titles)
        self.title = frozenset().union(*question.sharing(f"{titles} {initials}").values())
        self.today = fields.Date.context_today(columns.records)
        self.periods = list(language.periods(question, self.languages, self.today, int(get_lang(env).week_start)))
        self.months = language.months(question, self.languages)
        self._values: dict[tuple[str, str], list[tuple[str, list[int]]]] = {}
        self._labels = {column: self._label(column) for column in self.table.columns.values()}
        self.all = [*self._names(), *self._choices(), *self._flags()]
        self.found = self._strongest(self.all)
        self.taken = frozenset().union(*(one.span for one in (*self.found, *self.periods) if getattr(one, "is_firm", True)))
        self.numbers = [number for number in language.numbers(question, self.languages) if not number.span <= self.taken]
        self.named = self._named_columns()

    def _modules(self) -> tuple[str, ...]:
        """Those whose translations have this screen's words. Countries are in base."""
        own = [self.columns.records._fields[column.path.steps[0].name] for column in self.table.columns.values()]
        return tuple(sorted({"base", *(field._module for field in own[:MAX_SEARCHED] if field._module)}))

    def _searched(self) -> list[Column]:
        columns = [column for column in self.table.columns.values() if column.domain is None]
        further = [column for column in columns[MAX_SEARCHED:] if column.is_line or column.is_away or self._labels[column][0] == 1]
        return [column for column in (*columns[:MAX_SEARCHED], *further) if not BACKGROUND.fullmatch(column.field.name)]

    def _label(self, column: Column) -> tuple[float, Span]:
        """How much of one of its labels the question has, and where."""
        best: tuple[float, Span] = (0, frozenset())
        for term in column.terms:
            shared = self.question.sharing(term)
            span = self.question.find(term) if shared else frozenset()
            fit = (1.0, span) if span else (0.9 * len(shared) / max(len(telling_keys(term)), 1), frozenset().union(*shared.values()))
            best = max(best, fit, key=lambda pair: (pair[0], len(pair[1])))
        return best

    def label_span(self, column: Column) -> Span:
        """The words that name the column, other than those that are part of a value."""
        return self._labels.get(column, (0, frozenset()))[1] - self.taken

    def is_whole_label(self, column: Column) -> bool:
        return self._labels[column][0] == 1

    def _named_columns(self) -> list[Column]:
        """Each word goes to the column that fits it best, and to a second one unless that has it as its whole label."""
        said, near = self.title.union(*(mention.span for mention in self.found)), list(self._labels)[:MAX_SEARCHED]
        fits = [(column, self._labels[column][0], self.label_span(column) - said) for column in self._labels]
        fits = [(column, fit, span) for column, fit, span in fits if span and fit > (0.4 if column in near or column.is_line else 0.8)]
        fits.sort(key=lambda one: (one[0].is_away, -len(one[2]), -one[1], not one[0].is_main))
        named: list[tuple[Column, float, Span]] = []
        for column, fit, span in fits:
            rivals = [(other, other_fit) for other, other_fit, other_span in named if span <= other_span]
            is_outdone = len(rivals) > 1 or any(best == 1 or (other.is_main and fit < 1) for other, best in rivals)
            has_room = column.is_main or sum(not other.is_main for other, *_fit in named) < MAX_NAMED_COLUMNS
            if has_room and not is_outdone and (fit > 0.5 or not column.is_flag):
                named.append((column, fit, span))
        return [column for column, _fit, _span in named]

    def _names(self) -> Iterator[Mention]:
        for column in self._searched():
            values = self._stored(column) if column.is_line or not self.table.is_one_record else []
            whole = [(self._place_of(value), value, ids) for value, ids in values]
            for span, value, ids in whole:
                if span:
                    is_firm = len(span) > 1 or self.question.is_proper(span)
                    yield Mention(span, column, value, self._is(column, value, ids), is_firm)
            if column.field.relation and not column.is_away or column is self.table.name:
                yield from self._parts(column, [(value, ids) for span, value, ids in whole if not span])

    def _place_of(self, value: str) -> Span:
        if len(value) < MIN_NAME_LENGTH or not re.search(r"[^\W\d]", value):
            return frozenset()
        # It may end as a plural or a genitive does.
        match = re.search(rf"(?<![a-z\d]){re.escape(value)}(e?s)?(?![a-z\d])", self.question.text, re.IGNORECASE)
        if match:
            return self.question.between(*match.span())
        return next((span for span, gloss in self.question.glosses if gloss == value), frozenset())

    def _parts(self, column: Column, values: list[tuple[str, list[int]]]) -> Iterator[Mention]:
        """Such as "Marc" or "chairs". Words that are in several names stand for all of these."""
        by_span: dict[Span, list[tuple[str, list[int]]]] = {}
        for value, ids in values:
            own = telling_keys(value)
            span = frozenset(place for place, key in enumerate(self.question.keys) if key in own) - self.title
            if span and max(span) - min(span) < len(span) and len(self.question.quote(span)) >= MIN_NAME_LENGTH:
                by_span.setdefault(span, []).append((value, ids))
        for span, fitting in by_span.items():
            words = self.question.quote(span)
            is_proper = self.question.is_proper(span)
            if not re.search(r"[^\W\d]{3}", words) or not (is_proper or column.is_main or column.is_line):
                continue
            leading = [fit for fit in fitting if keys(fit[0])[0] == self.question.keys[min(span)]]
            is_firm = is_proper and not any(span <= label[1] for label in self._labels.values())
            if len(leading or fitting) == 1:
                [(value, ids)] = leading or fitting
                yield Mention(span, column, value, self._is(column, value, ids), is_firm)
            else:
                words = words if words.lower() in fitting[0][0].lower() else words.removesuffix("s")
                yield Mention(span, column, words, Domain(column.path.name, "ilike", escape_psql(words)), is_firm)

    def _stored(self, column: Column) -> list[tuple[str, list[int]]]:
        info, domain = column.field, Domain.TRUE
        if not all(step.groupable or step.stored for step in column.path.steps) or info.type == "one2many":
            return []
        if info.relation:
            owner, name = info.relation, "name"
        elif info.type == "char" and len(column.path.steps) == 1:
            owner, name = self.columns.model.name, info.name
        elif info.name == "city":
            owner, name = str(column.path.steps[-2].relation), info.name
        else:
            return []
        model = self.columns.access.require(owner)
        name = name if name in model.fields else self.env[owner]._rec_name
        target = model.fields.get(name)
        if (owner, name) not in self._values and target and target.type == "char" and target.groupable:
            text = " | ".join([self.question.text, *(gloss for _span, gloss in self.question.glosses)])
            words = [word.text.lower() for word in self.question.words if len(word.text) >= MIN_NAME_LENGTH]
            words += [word.removesuffix("s") for word in words]
            domain = self.columns.access.hidden_documents(model)
            self._values[owner, name] = self.columns.attempt(partial(named_in, self.env[owner], domain, name, text, words)) or []
        return self._values.get((owner, name), [])

    def _is(self, column: Column, value: str, ids: list[int]) -> Domain:
        if not column.field.relation:
            return Domain(column.path.name, "=", value)
        records = self.env[column.field.relation]
        # A department stands for those under it too. For a company's contacts, the tools see to that.
        is_tree = records._parent_store and records._name != self.columns.model.name
        has_children = is_tree and records.search_count([(records._parent_name, "in", ids)], limit=1)
        return Domain(column.path.name, "child_of" if has_children else "in", ids)

    def _choices(self) -> Iterator[Mention]:
        for column in self._searched():
            for key, label in column.choices.items():
                span = self.question.find(label) or self.question.find(column.field.selection[key])
                if span and telling_keys(label) and column.field.searchable and not column.is_away and not self.table.is_one_record:
                    yield Mention(span, column, label, Domain(column.path.name, "in", [key]), len(span) > 1 or self.question.is_proper(span))

    def _flags(self) -> Iterator[Mention]:
        if self.table.is_one_record:
            return
        model, flags = self.columns.model, dict(self._filters())
        for label, (name, states) in STATES.items():
            if name in model.fields and len(set(states) & model.fields[name].selection.keys()) > (label == "Quotation"):
                flags.setdefault(label, Domain(name, "in", [one for one in states if one in model.fields[name].selection]))
        deadline = next((name for name in DEADLINES if name in model.fields), None)
        if deadline and not flags.keys() & {"Late", "Overdue"}:
            flags["Overdue"] = Domain(deadline, "<", "today")
        for label, domain in flags.items():
            if span := self._place_of_filter(label):
                flag = Column(f"is_{slug(label)}", Path((FieldInfo("filter", "boolean", label),)), label, [label], domain=domain)
                yield Mention(span, flag, "", domain, len(span) > 1)

    def _place_of_filter(self, label: str) -> Span:
        """In a list of opportunities, "open" is enough to name "Open Opportunities"."""
        short = " ".join(word for word in label.split() if not set(keys(word)) <= self._titles)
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

    def _strongest(self, mentions: list[Mention]) -> list[Mention]:
        """The longest phrase wins its words. Of its meanings, those stay that have rows on screen."""
        kept: list[Mention] = []
        taken = set().union(*(period.span for period in self.periods))
        for span in sorted({mention.span for mention in mentions}, key=lambda span: (-len(span), min(span))):
            if span <= self.title or span & taken:
                continue
            rivals = [mention for mention in mentions if mention.span == span]
            rivals.sort(key=lambda one: (not self._is_whole(one), not self._labels.get(one.column, (0, span))[1] - span, one.column.is_away))
            # A mere word, or a part of a name, more likely belongs to a column's label.
            labels = [(column, words) for column, (fit, words) in self._labels.items() if fit == 1 and span <= words]
            is_label = any(span < words or column.is_main or not self._is_whole(rivals[0]) for column, words in labels)
            if is_label and not (rivals[0].is_firm and self._is_whole(rivals[0])):
                continue
            likely = [one for one in rivals if self._is_whole(one) == self._is_whole(rivals[0])]
            present = [one for one in likely if self._has_rows(one.domain)]
            present = present or [one for one in likely if one.is_firm and "ilike" not in str(one.domain)][:1]
            present = [one for one in present if not one.column.is_away] or present
            present = [one for one in present if one.column.is_main] or present
            taken |= span if present else set()
            # What holds for every row would only tempt the model.
            is_name = len(span) > 1 or self.question.is_proper(span)
            if is_name or all(self._has_rows(~one.domain) for one in present[:2]):
                kept += present[:2]
        for mention in mentions:
            if mention.column.domain is not None:
                self.table.add(mention.column)
        return kept

    def _is_whole(self, mention: Mention) -> bool:
        return not mention.value or bool(mention.column.choices) or bool(self._place_of(mention.value)) and "ilike" not in str(mention.domain)

    def _has_rows(self, domain: Domain) -> bool:
        return bool(self.columns.attempt(partial(self.columns.records.search_count, self.columns.shown & domain, limit=1)))
